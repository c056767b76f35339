//! Renaming, sorting into folders, editing text, duplicates, space and extraction.

use super::{check, line, project};

#[test]
fn many_files_are_renamed() {
    check(
        "
        rename the .png files in shots to .jpg => files shots --type file --depth 1 --ext png | rename --ext jpg
        the pngs in shots should end in .jpg instead => files shots --type file --depth 1 --ext png | rename --ext jpg
        change the pngs in shots to jpg => no
        replace acme with apex in the filenames => files . --type file --depth 1 | rename --text acme --with apex
        underscores instead of spaces in the txt names => files . --type file --depth 1 --ext txt | rename --text   --with _
        in shots make the file names lowercase => files shots --type file --depth 1 | rename --case lower
        list the files with lowercase names => no
        add old_ to the names of the txt files => files . --type file --depth 1 --ext txt | rename --prefix old_
        add old to the names of the txt files => no
        add today's date to the start of the file names => files . --type file --depth 1 | rename --date-prefix %F_ --today
        rename the pngs in shots to day-01, day-02 and so on => files shots --type file --depth 1 --ext png | rename --number day-01
        rename the pngs in shots to day-2024 => no
        number the pngs in shots starting from 1 => no
        remove (Live) from the file names => files . --type file --depth 1 | rename --text (Live)
        add 2026 - to the start of the file names => no
        remove the .log extension => no
        rename the pngs in shots to day-1 and night-7 => no
        ",
    );
}

#[test]
fn only_the_files_with_no_extension_are_given_one() {
    let world = project();
    world.write("LICENCE", "");
    assert_eq!(
        line(&world, &world.plan("add .txt to the files with no extension")),
        "files . --type file --depth 1 --not-name ?*.* | rename --suffix .txt"
    );
}

#[test]
fn files_are_sorted_into_folders() {
    check(
        "
        sort shots into folders by month => organize shots --by month
        give each file type in shots its own folder (pdf, md and so on) => files shots --type file --depth 1 | organize --by extension
        shots is a mess, tidy it into subfolders by file type => organize shots --by extension
        sort the files by type => no
        organize this folder by year and month => organize . --by month
        flatten lib, it is too deep => flatten lib
        ",
    );
}

#[test]
fn a_change_that_the_words_leave_open_is_offered() {
    let world = project();
    let offer = |request: &str| {
        let plan = world.plan(request);
        assert_ne!(plan["decision"], "accepted", "{plan}");
        plan["suggestions"].get(0).map(|it| line(&world, it)).unwrap_or_default()
    };
    assert_eq!(offer("sort this folder by kind"), "organize . --by kind");
    assert!(offer("add today's date to the txt names").ends_with("rename --date-prefix %F_ --today"));
    assert!(!offer("sort stock.csv by category").contains("organize"));
}

#[test]
fn text_is_taken_as_it_was_typed_or_not_at_all() {
    check(
        "
        in diary.txt change read-only to Jane Doe => replace diary.txt --text read-only --with Jane Doe
        replace the word shed with barn in diary.txt => replace diary.txt --text shed --with barn --word
        make diary.txt say soy milk instead of oat milk => replace diary.txt --text oat milk --with soy milk
        replace milk with oat milk in diary.txt => replace diary.txt --text milk --with oat milk
        replace hello world with goodbye in diary.txt => replace diary.txt --text hello world --with goodbye
        change Sign in to Log in in diary.txt => replace diary.txt --text Sign in --with Log in
        change Sign up to Join now in diary.txt => no
        change timeout from 30 to 60 in diary.txt => replace diary.txt --text 30 --with 60 --on-lines timeout
        replace double quotes with single quotes in diary.txt => replace diary.txt --text \" --with '
        replace shed with barn in lib => files lib --type file | replace --text shed --with barn
        replace spaces with underscores in all files => no
        replace -v2 with v3 in diary.txt => replace diary.txt --text=-v2 --with v3
        change the port to 8080 in diary.txt => no
        change timeout to 30 in diary.txt => no
        replace the first shed with barn in diary.txt => no
        replace shed with barn => no
        delete the WARN lines from worker.log => edit worker.log --delete-lines WARN
        delete the long lines from worker.log => no
        delete the lines that don't contain WARN from worker.log => no
        add eggs to diary.txt => edit diary.txt --append eggs
        add read today's mail to diary.txt => edit diary.txt --append read today's mail
        add today's date to diary.txt => no
        add worker.log to diary.txt => no
        empty worker.log but don't delete the file => edit worker.log --empty
        there are spaces at the ends of lines in diary.txt, remove them => edit diary.txt --trim
        ",
    );
}

#[test]
fn space_is_found_and_freed() {
    check(
        "
        are there duplicates in shots => files shots --type file | duplicates
        delete the duplicate photos, keeping the newest => files . --type file --kind photo | dedupe --keep newest
        shots has some twice. Remove the extra copies => files shots --type file | dedupe --keep oldest
        find duplicates in shots and Downloads => files shots ~/Downloads --type file | duplicates
        how much space is left in shots => df -h shots
        the 3 biggest folders in lib => space lib --by folder --limit 3
        which file types take the most space => space --by extension --limit 20
        unpack shots.tar into out => extract shots.tar --to out
        ",
    );
}

#[test]
fn a_folder_that_a_remark_is_about_is_where_the_files_are() {
    check("shots is a mess, delete the pngs => files shots --type file --depth 1 --ext png | trash");
}
