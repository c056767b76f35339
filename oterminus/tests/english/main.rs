//! The built-in planner, through the real binary: what each kind of wording plans, and what it must not.

#[path = "../support/mod.rs"]
mod support;

mod git;
mod names;
mod rows;
mod workflows;

use pretty_assertions::assert_eq;
use serde_json::Value;
use support::World;

fn project() -> World {
    let world = World::new().with(&[("OTERMINUS_PLANNER", "builtin")]);
    world.shell("mkdir -p lib/net shots spare 'Tax Papers' ~/Downloads; touch lib/net/dial.rs shots/a.png shots/b.png shots/c.PNG 'copy of diary.txt'");
    world.write("diary.txt", "Monday: paint the shed\nTuesday: varnish\n");
    world.write("to read.txt", "Middlemarch\n");
    world.write("README.md", "# Shed\n");
    world.write("worker.log", "INFO up\nWARN slow\nERROR down\n");
    world.write("stock.csv", "part,bin,amount\nnail,top,30\nbolt,low,4\n");
    world.write("start.sh", "true\n");
    world.shell("tar -cf shots.tar shots");
    world
}

fn line(world: &World, plan: &Value) -> String {
    let stages: Vec<Vec<String>> = serde_json::from_value(plan["stages"].clone()).unwrap();
    let stages: Vec<_> = stages.iter().map(|argv| argv.join(" ")).collect();
    stages.join(" | ").replace(world.home.to_str().unwrap(), "~")
}

/// Each line of a table is a request, `=>`, and its plan, or `no` if it must not be accepted.
fn check(table: &str) {
    let world = project();
    let plan = |request: &str| match world.plan(request) {
        plan if plan["decision"] == "accepted" => format!("{request} => {}", line(&world, &plan)),
        _ => format!("{request} => no"),
    };
    let rows: Vec<_> = table.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let planned: Vec<_> = rows.iter().map(|row| plan(row.split_once(" => ").unwrap().0)).collect();
    assert_eq!(planned, rows);
}

#[test]
fn names_are_found_as_people_say_them() {
    check(
        r#"
        list the Tax Papers folder => ls Tax Papers
        what is in my downloads => ls ~/Downloads
        print "to read.txt". => cat to read.txt
        print to\ read.txt => cat to read.txt
        read the readme => cat README.md
        last 2 lines of the worker log => tail -n 2 worker.log
        show me diary dot txt => cat diary.txt
        count the lines of dial.rs => wc -l lib/net/dial.rs
        first line of absent.txt => head -n 1 absent.txt
        list what is in the folder named "Tax Papers" => ls Tax Papers
        "#,
    );
}

#[test]
fn up_is_counted_from_where_the_files_are() {
    check(
        "
        move lib/net/dial.rs up one level => move lib/net/dial.rs --to lib
        move everything in shots to the parent folder => files shots --type any --depth 1 | move --to .
        move diary.txt up one level => move diary.txt --to ..
        move shots/a.png to .. => mv shots/a.png ..
        move shots/a.png and diary.txt up one level => no
        ",
    );
}

#[test]
fn a_destination_that_is_not_here_may_lie_by_the_files() {
    check(
        "
        move the pngs in shots into a subfolder called kept => files shots --type file --depth 1 --ext png | move --to shots/kept
        move the pngs in shots into a new folder called kept => files shots --type file --depth 1 --ext png | move --to kept
        move the pngs in shots to Old => files shots --type file --depth 1 --ext png | move --to Old
        ",
    );
    let world = project();
    world.shell("mkdir lib/wire lib/net/drafts");
    let plan = |request: &str| line(&world, &world.plan(request));
    assert_eq!(plan("copy lib/net/dial.rs to drafts"), "copy lib/net/dial.rs --to lib/net/drafts");
    assert_eq!(plan("copy lib/net/dial.rs to wire"), "copy lib/net/dial.rs --to lib/wire");
    assert_eq!(plan("copy lib/net/dial.rs to a new folder called wire"), "copy lib/net/dial.rs --to wire");
}

#[test]
fn two_like_steps_keep_their_own_files_and_places() {
    let steps = steps(&project(), "copy diary.txt to a and worker.log to b");
    assert_eq!(steps, ["copy diary.txt --to a", "copy worker.log --to b"]);
    check("copy diary.txt to spare and worker.log to lib, then delete the originals => no");
}

#[test]
fn a_condition_after_an_exception_may_belong_to_it() {
    check(
        "
        rows of stock.csv except nail from low => no
        rows of stock.csv excluding nail and low => no
        rows of stock.csv from low except nail => rows stock.csv --where bin = low --where part != nail
        rows of stock.csv except nail and bolt => rows stock.csv --where part != nail --where part != bolt
        ",
    );
}

#[test]
fn what_is_left_out_is_a_folder_or_a_file_where_there_is_one() {
    check(
        "
        zip this folder without net => files . --type file --not-in net --hidden | pack --to archive.zip --if-taken number
        search for TODO excluding shots => grep -rnI --exclude-dir=shots TODO .
        delete everything in shots except b.png => files shots --type any --depth 1 --not-name b.png | trash
        ",
    );
}

#[test]
fn a_folder_that_holds_what_was_to_be_left_out_is_warned_of() {
    let world = project();
    let plan = world.plan("delete everything in lib except the rust files");
    assert!(plan["warnings"].to_string().contains("lib/net/dial.rs is not left out"), "{plan}");
    world.shell("touch -d '2 years ago' shots shots/*.png");
    let warnings = || world.plan("delete everything older than a year")["warnings"].to_string();
    assert!(warnings().contains("shots/c.PNG is not left out"), "{}", warnings());
    world.shell("touch -d '2 years ago' shots/c.PNG");
    assert_eq!(warnings(), "[]");
}

#[test]
fn each_path_keeps_the_part_that_its_preposition_gives_it() {
    check(
        "
        remove diary.txt from shots.tar => no
        copy diary.txt to spare and lib => no
        move the files in shots here => files shots --type file --depth 1 | move --to .
        copy the txt files to spare and make them read-only => no
        back up diary.txt and then empty it => no
        delete a.png from shots and spare => no
        remove a.png from the shots folder and the lib folder => no
        delete shots/a.png through shots/c.PNG => no
        delete the lib shots => no
        add diary.txt to spare => no
        zip each folder => no
        move both to spare => no
        make diary.txt readable only by the group => no
        remove numbers from the png file names in shots => no
        sort stock.csv by bin then amount descending => no
        delete all png files in subfolders => files . --type file --min-depth 2 --ext png | trash
        delete the text files that contain Monday and DONE => no
        list the files from april and june => no
        ",
    );
}

#[test]
fn after_an_extraction_it_is_the_archive_that_is_deleted() {
    let world = project();
    world.run(&["--yes", "extract shots.tar into lib and delete it"]);
    assert!(world.cwd.join("lib/shots/a.png").exists() && !world.cwd.join("shots.tar").exists());
}

#[test]
fn an_exception_spares_all_that_its_word_could_mean() {
    let world = project();
    world.shell(
        "mkdir -p box/photos box/2024 box/other; touch box/photos/in.txt box/a.jpg box/b.pdf box/c.txt",
    );
    let left = |request| {
        assert_eq!(world.run(&["--yes", request]).code, 0, "{request}");
        let left = world.run(&["--yes", "ls", "box"]).stdout;
        world.run(&["undo", "--yes"]);
        left
    };
    assert_eq!(left("delete everything in box except the pdfs and photos"), "a.jpg\nb.pdf\nphotos\n");
    assert_eq!(left("delete everything in box except the 2024 folder"), "2024\n");
}

/// The steps of a plan that must be accepted.
fn steps(world: &World, request: &str) -> Vec<String> {
    let plan = world.plan(request);
    assert_eq!(plan["decision"], "accepted", "{plan}");
    plan["steps"].as_array().unwrap().iter().map(|step| line(world, step)).collect()
}

#[test]
fn what_is_to_be_kept_is_not_what_is_deleted() {
    let world = project();
    world.shell("mkdir db; for n in 1 2 3 4; do touch -d \"$n days ago\" db/$n.sql; done; touch 1.sql");
    for (request, last) in [
        ("delete the sql files in db except 4.sql and the newest one", "files db/2.sql db/3.sql"),
        ("delete the sql files in db except the newest 2 and 4.sql", "files db/3.sql"),
        ("list the sql files in db then delete all but the newest", "files db/2.sql db/3.sql db/4.sql"),
    ] {
        assert_eq!(steps(&world, request), [format!("{last} --type any --depth 0 | trash")]);
    }
    world.shell("mkdir tmp archive; touch x.tmp db/old.txt");
    assert_eq!(
        steps(&world, "delete tmp and bak files"),
        ["files . --type file --depth 1 --ext tmp --ext bak | trash"]
    );
    assert_eq!(
        steps(&world, "delete all text files in subfolders"),
        ["files . --type file --min-depth 2 --ext txt | trash"]
    );
    assert_eq!(
        steps(&world, "move 2.sql from db to archive and x.tmp to spare"),
        ["mv db/2.sql archive", "mv x.tmp spare"]
    );
    assert_ne!(world.plan("move x.tmp to db and delete 1.sql there")["decision"], "accepted");
    assert_eq!(steps(&world, "delete 1.sql and 2.sql from db"), ["trash db/1.sql db/2.sql"]);
    assert_eq!(steps(&world, "move everything in db to spare then delete the folder")[1], "trash db");
    let plan = world.plan("zip the pngs in shots into p.zip, move it to spare and delete the originals");
    assert_eq!(plan["decision"], "ambiguous");
}

#[test]
fn a_denial_reaches_only_what_follows_it() {
    check(
        "
        make start.sh executable by the owner but not the group => chmod u+x,g-x start.sh
        make start.sh readable but not writable => chmod u+r,a-w start.sh
        make start.sh not executable => chmod a-x start.sh
        stock.csv rows with amount no more than 10 => rows stock.csv --where amount <= 10
        ",
    );
}

#[test]
fn an_edit_touches_only_the_lines_that_were_meant() {
    for (request, expected) in [
        ("change debug from true to false in a.ini", "debug=false\ncache=true\n\ttrue  x\n"),
        ("delete lines ending with true in a.ini", "\ttrue  x\n"),
        ("replace tabs with 4 spaces in a.ini", "debug=true\ncache=true\n    true  x\n"),
        ("replace double spaces with single spaces in a.ini", "debug=true\ncache=true\n\ttrue x\n"),
    ] {
        let world = project();
        world.write("a.ini", "debug=true\ncache=true\n\ttrue  x\n");
        world.run(&["--yes", request]);
        assert_eq!(std::fs::read_to_string(world.cwd.join("a.ini")).unwrap(), expected, "{request}");
    }
}

#[test]
fn rows_are_named_after_their_file_and_hours_run_over_midnight() {
    let world = project();
    let answer = |request| world.run(&["--yes", request]).stdout;
    world.write("users.csv", "name,role\nann,admin\nbo,user\ncy,user\n");
    assert_eq!(answer("how many users are in users.csv").trim(), "3");
    world
        .write("jobs.csv", "town,state,cost,hours\nely,done,1,9\nely,late,7,8\nrye,done,2,3\nrye,done,6,1\n");
    for request in
        ["which towns have no late rows in jobs.csv", "rows where cost and hours are over 5 in jobs.csv"]
    {
        assert_ne!(world.plan(request)["decision"], "accepted", "{request}");
    }
    world.write(
        "night.log",
        "2025-01-01 23:30:00 ERROR a\n2025-01-02 01:00:00 ERROR b\n2025-01-02 12:00:00 ERROR c\n",
    );
    assert_eq!(answer("how many errors in night.log between 11pm and 2am").trim(), "2");
}

#[test]
fn the_highest_sales_are_a_total() {
    let world = project();
    world.write("till.csv", "region,sales\nnorth,20\neast,25\nnorth,19\neast,1\nnorth,1\n");
    let answer = world.run(&["--yes", "which region has the highest sales in till.csv"]).stdout;
    assert!(answer.contains("north") && answer.contains("40") && !answer.contains("east"), "{answer}");
}

#[test]
fn files_are_chosen_ranked_and_counted() {
    check(
        r"
        files in lib over 2 MB => files lib --type file --larger 2M
        files in lib older than a day => files lib --type file --older 1d
        files in lib that were not changed in the last 3 hours => files lib --type file --older 3h
        find css files in lib => files lib --type file --ext css
        search for pngs in shots => files shots --type file --ext png
        files with notes in the name => files . --type file --name *notes*
        find .rs files, skipping the spare folder => files . --type file --not-in spare --ext rs
        list shots by size in descending order => ls -lhS shots
        the two newest files in lib => files lib --type file --sort newest --limit 2
        how many folders are under lib => files lib --type folder --count
        ",
    );
}

#[test]
fn lines_are_searched_cut_and_ordered() {
    check(
        r#"
        what's in diary.txt => cat diary.txt
        lines of diary.txt about varnish => grep -i varnish diary.txt
        look for "a.b" in diary.txt => grep -F a.b diary.txt
        worker.log with the INFO lines filtered out => grep -v INFO worker.log
        lines of worker.log other than those containing INFO => grep -v INFO worker.log
        WARN or ERROR lines in worker.log => grep -e WARN -e ERROR worker.log
        scan lib for TODOs => grep -rnI TODO lib
        2 first lines of worker.log => head -n 2 worker.log
        show worker.log w/ line nums => cat -n worker.log
        the part and amount columns of stock.csv => rows stock.csv --column part --column amount
        everything but the first line of diary.txt => tail -n +2 diary.txt
        top 2 rows of stock.csv by amount => rows stock.csv --sort amount --descending --limit 2
        unique bins in stock.csv => rows stock.csv --column bin --distinct
        row of stock.csv with the lowest amount => rows stock.csv --sort amount --limit 1 --ties
        "#,
    );
}

#[test]
fn changes_go_where_they_were_asked_to() {
    check(
        "
        make a folder called Old Receipts in spare => mkdir spare/Old Receipts
        create the folder x/y/z, parents included => mkdir -p x/y/z
        rename lib/net/dial.rs to call.rs => mv lib/net/dial.rs lib/net/call.rs
        move the pngs in shots to spare => files shots --type file --depth 1 --ext png | move --to spare
        move diary.txt to the attic folder => move diary.txt --to attic
        make a link called now pointing to lib => ln -s lib now
        spare is an empty folder, remove it => trash spare
        copy the files in shots to spare => files shots --type file --depth 1 | copy --to spare
        copy copy of diary.txt to spare => cp copy of diary.txt spare
        rename diary.txt to old diary.txt => mv diary.txt old diary.txt
        create a file called my list.txt => touch my list.txt
        make a folder called Tax Documents 2026 => mkdir Tax Documents 2026
        back up lib => cp -R lib lib.bak
        unpack shots.tar here => tar -xf shots.tar -C .
        ",
    );
}

#[test]
fn typos_and_remarks_change_nothing() {
    check(
        "
        sohw the frist 3 lines of worker.log => head -n 3 worker.log
        The plumber keeps ringing, so could you show me diary.txt? => cat diary.txt
        copy diary.txt to spare for safekeeping => cp diary.txt spare
        let me read start.sh before anyone runs it => cat start.sh
        ",
    );
}

#[test]
fn a_word_that_matters_is_never_dropped() {
    check(
        "
        list the haskell files in lib => no
        files in lib over 2 MB or older than a week => no
        let's not pack the lib folder just yet => no
        please do not rename diary.txt, as we still need it => no
        create a folder called out and cd into it => no
        go to lib and list the files => no
        get rid of worker.log i need the space => no
        empty the spare folder => no
        set the timeout in diary.txt => no
        write 'paint' to a file named diary.txt => no
        send diary.txt to the printer => no
        show all but the last 2 lines of diary.txt => no
        total amount for bolts and widgets in stock.csv => no
        shuffle lines of diary.txt => no
        sort these by size => no
        where is the nearest bakery => no
        give me executable files in lib => files lib --type file --mode +x
        which files in lib have the executable bit set => files lib --type file --mode +x
        ",
    );
}

#[test]
fn a_search_keeps_its_text_and_its_sense() {
    check(
        r"
        search lib for Hello World => grep -rnI Hello World lib
        grep for console.log in lib => grep -rinIF console.log lib
        show start.sh without comments => grep -vE ^\s*# start.sh
        search for TODO in all files including hidden => grep -rnI TODO .
        find files ending in (1).pdf => files . --type file --name *(1).pdf
        s/shed/barn/ in diary.txt => no
        find files over 2 MB and files older than a year => no
        ",
    );
}

#[test]
fn a_command_stays_a_command() {
    check(
        "
        grep the diary.txt => grep the diary.txt
        mkdir new => mkdir new
        which sh => which sh
        git tag v2 => no
        printenv HOME PATH => no
        find dial.rs => files . --type file --name dial.rs
        ",
    );
}

#[test]
fn a_decline_names_the_words_and_offers_what_is_near() {
    let world = project();
    let plan = world.plan("list the glittery files in lib");
    assert!(plan["reasons"][0].as_str().unwrap().contains("“glittery”"), "{plan}");
    assert_eq!(line(&world, &plan["suggestions"][0]), "ls lib");

    let plan = world.plan("tidy this up");
    assert_eq!(plan["decision"], "ambiguous");
    assert_eq!(line(&world, &plan["suggestions"][0]), "files . --type file --sort largest --limit 10");
}

#[test]
fn a_folder_that_is_not_there_is_made() {
    let plan = project().plan("move diary.txt to the attic folder");
    let made = &plan["effects"][1];
    assert!(made["kind"] == "create" && made["path"].as_str().unwrap().ends_with("/attic"), "{plan}");
}

#[test]
fn explain_shows_what_each_phrase_says() {
    let ran = project().run(&["--explain", "show the last 7 lines of worker.log"]);
    assert!(ran.stdout.contains("“last 7 lines” says which part to show"), "{ran:?}");
}

#[test]
fn a_table_that_cannot_be_read_is_declined_with_the_cause() {
    let world = project();
    world.write("stock.csv", "part,amount\nbolt,4\nnut,5\nnail, long,3\n");
    let plan = world.plan("how many rows are in stock.csv");
    assert!(plan["decision"] != "accepted" && plan["reasons"].to_string().contains("line 4"), "{plan}");
}
