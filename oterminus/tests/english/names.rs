//! Changes to one or two named paths, and the names that they give.

use pretty_assertions::assert_eq;

use super::{check, line, project};

#[test]
fn a_name_is_never_passed_over() {
    check(
        "
        copy diary.txt to the backup folder => copy diary.txt --to backup
        copy diary.txt to a new folder called kept => copy diary.txt --to kept
        zip lib as Archive => pack lib --to Archive.zip
        zip lib as My lib.zip => no
        move diary.txt to Trash => trash diary.txt
        create notes.txt in lib and spare => no
        create folders Jan Feb Mar => no
        create folders Jan, Feb and Mar => mkdir Jan Feb Mar
        combine diary.txt and README.md into all.txt => no
        write hello in new.txt => no
        ",
    );
}

#[test]
fn an_extension_is_dropped_only_on_request() {
    check(
        r#"
        rename diary.txt to diary => mv diary.txt diary
        rename diary.txt to "journal" => mv diary.txt journal
        rename README.md to lowercase => rename README.md --case lower
        copy diary.txt to diary2 => no
        create a text file called ideas => no
        "#,
    );
    let world = project();
    world.shell("touch site.tar.gz");
    for (request, offer) in [
        ("rename diary.txt to journal", "mv diary.txt journal.txt"),
        ("copy site.tar.gz as blog", "cp site.tar.gz blog.tar.gz"),
    ] {
        assert_eq!(line(&world, &world.plan(request)["suggestions"][0]), offer);
    }
}

#[test]
fn a_folder_that_is_there_is_not_made_again() {
    check(
        "
        move diary.txt to Downloads/read => move diary.txt --to ~/Downloads/read
        move diary.txt to downloads/read => move diary.txt --to downloads/read
        ",
    );
    let world = project();
    world.shell("mkdir 'Tax Papers/2023'");
    assert_eq!(
        line(&world, &world.plan("move diary.txt to the 2023 folder")),
        "move diary.txt --to Tax Papers/2023"
    );
}

#[test]
fn a_step_after_an_extraction_does_not_take_what_lies_beside_it() {
    let world = project();
    world.shell("tar -cf trip.tar -C shots a.png b.png; touch unrelated.png");
    let is_accepted = |request: &str| world.plan(request)["decision"] == "accepted";
    assert!(!is_accepted("extract trip.tar and delete the pngs"));
    assert!(!is_accepted("extract trip.tar and move it to spare"));
    assert_eq!(world.plan("extract trip.tar and rename it to Lisbon")["suggestions"], serde_json::json!([]));
    assert!(is_accepted("extract trip.tar and delete the tar files"));
    assert!(is_accepted("extract trip.tar here and delete the pngs"));
}

#[test]
fn a_folder_is_taken_whole_only_where_it_is_meant() {
    let world = project();
    world.shell("mkdir cache lib/cache; touch lib/api.md lib/settings.py ~/Downloads/old.iso");
    let plan = |request: &str| line(&world, &world.plan(request));
    assert_eq!(plan("delete all cache folders"), "files . --type folder --name cache | trash");
    assert_eq!(plan("delete every cache"), "files . --type any --name cache | trash");
    assert_eq!(plan("delete all my downloads"), "files ~/Downloads --type any --depth 1 | trash");
    for request in ["delete the api lib", "delete the lib settings"] {
        assert_ne!(world.plan(request)["decision"], "accepted", "{request}");
    }
}

#[test]
fn a_new_name_lies_where_people_expect() {
    check(
        "
        copy dial.rs to dial.rs.bak => cp lib/net/dial.rs lib/net/dial.rs.bak
        create a shots folder in lib => mkdir lib/shots
        create a folder called spare in lib => mkdir lib/spare
        create .nvmrc => touch .nvmrc
        rename spare to build => mv spare build
        ",
    );
    let world = project();
    world.shell("mkdir ~/Vault");
    assert_eq!(line(&world, &world.plan("copy diary.txt to my Vault folder")), "copy diary.txt --to ~/Vault");
}

#[test]
fn a_name_of_several_words_is_whole_or_asked_about() {
    check(
        "
        rename shots to Ada's Shots => mv shots Ada's Shots
        make a folder called Health and Safety => no
        make a folder for boiler manuals => no
        zip lib into spare parts.zip => no
        copy the shots index to spare => no
        add the python files => no
        ",
    );
}

#[test]
fn a_folder_of_the_persons_own_is_found_beside_this_one() {
    let mut world = project();
    world.shell("mkdir ~/Keepers ~/exports ~/Downloads/old; touch ~/Downloads/a.pdf ~/Downloads/b.log");
    world.cwd = world.home.join("Downloads");
    let plan = |request: &str| world.plan(request);
    assert_eq!(line(&world, &plan("move a.pdf to Keepers")), "move a.pdf --to ../Keepers");
    assert_eq!(line(&world, &plan("move a.pdf to exports")), "move a.pdf --to exports");
    assert_ne!(plan("move the old logs to old")["decision"], "accepted");
}

#[test]
fn what_was_downloaded_is_in_downloads() {
    let mut world = project();
    world.cwd = world.home.clone();
    assert!(line(&world, &world.plan("what did I download today")).starts_with("files ~/Downloads "));
}
