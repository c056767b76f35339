//! Whole requests, and their steps.

use super::super::plan;
use super::*;

#[track_caller]
fn check_plans(table: &str) {
    check(table, |scene, request| plan(request, &scene.context).map_or("no".into(), |it| line(&it)));
}

#[test]
fn a_plural_is_a_selection_however_many_files_fit() {
    check_plans(
        "
        make all files in www 644 => files www --type file | modes --to 644
        move the pdfs to Papers => files . --type file --depth 1 --ext pdf | move --to Papers
    ",
    );
}

#[test]
fn a_request_is_cut_into_steps_at_its_verbs() {
    check_plans(
        "
        make a folder called out and move a.txt into it => mkdir out --then move a.txt --to out
        make a folder called Stuff and move a.txt into it => mkdir Stuff --then move a.txt --to Stuff
        copy a.txt to docs, then delete b.txt => cp a.txt docs --then trash b.txt
        move the pdfs to docs and the jpegs to backup => files . --type file --depth 1 --ext pdf | move --to docs --then files . --type file --depth 1 --ext jpg --ext jpeg | move --to backup
        move the pdfs and the jpegs to docs => files . --type file --depth 1 --ext pdf --ext jpg --ext jpeg | move --to docs
        find the pdfs and delete them => files . --type file --ext pdf | trash
        copy a.txt to docs and then frobnicate b.txt => no
        show a.txt, then show b.txt, then show a.txt, then show b.txt, then show a.txt, then show b.txt => no
    ",
    );
}

#[test]
fn a_change_that_was_not_plainly_ordered_gets_no_plan() {
    check_plans(
        "
        move a.txt or b.txt to backup => no
        move notes.txt to backup, but I want to keep the original => no
        my boss said never to do this: move notes.txt to docs => no
    ",
    );
}

#[test]
fn after_an_archive_is_made_a_pronoun_is_the_archive_or_is_not_guessed() {
    check_plans(
        "
        zip www, then move that to docs => zip -r www.zip www --then mv www.zip docs
        zip www, then delete it => no
        zip www and delete that => no
    ",
    );
}

#[test]
fn a_word_is_not_taken_for_what_it_only_resembles() {
    check_plans(
        "
        take away my edits to a.txt => no
        it hates long extensions, make .jpeg into .jpg => no
        find my documents, the pdf ones => files . --type file --ext pdf
    ",
    );
}

#[test]
fn to_delete_is_to_trash() {
    check_plans(
        "
        delete a.txt => trash a.txt
        remove the docs folder => trash docs
        erase the pdfs => files . --type file --depth 1 --ext pdf | trash
        permanently delete a.txt => no
    ",
    );
}

/// The stages of the plan, or of all that is offered in its place.
fn stages(scene: &Scene, request: &str) -> Vec<&'static crate::registry::Form> {
    let proposals = plan(request, &scene.context).map_or_else(|decline| decline.suggestions, |it| vec![it]);
    proposals.iter().flat_map(Proposal::stages).map(|stage| stage.write().form).collect()
}

#[test]
fn rm_is_neither_planned_nor_offered() {
    let scene = Scene::new();
    for verb in
        ["rm", "delete", "force delete", "recursively remove", "wipe", "shred", "get rid of", "use rm on"]
    {
        for object in ["a.txt", "docs", "the pdfs", "everything", "a.txt for good"] {
            let request = format!("{verb} {object}");
            assert!(stages(&scene, &request).iter().all(|form| form.spec.name != "rm"), "{request}");
        }
    }
}

#[test]
fn a_question_offers_no_change() {
    let forms = stages(&Scene::new(), "who last touched Cargo.toml");
    assert!(forms.iter().all(|form| form.risk == crate::registry::Risk::Safe), "{forms:?}");
}
