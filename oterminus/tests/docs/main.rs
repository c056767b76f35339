//! What the README and the manual show is true of the real program.

mod limits;
mod recipes;
mod requests;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(checkout(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let files = WalkDir::new(checkout("website/docs")).sort_by_file_name().into_iter();
    let files = files.map(|entry| entry.unwrap().into_path());
    let manual =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "md" || ending == "mdx"));
    manual.chain([checkout("README.md")]).collect()
}

/// The text of each fenced block in this language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(info, _)| info.split(' ').next() == Some(language)).map(|(_, text)| text).collect()
}

#[test]
fn the_quoted_compile_error_is_the_real_one() {
    let guide = read("website/docs/adding-a-command.md");
    let error = read("oterminus-macros/tests/ui/safety/safe_that_writes.stderr");
    pretty_assertions::assert_eq!(blocks(&guide, "text"), [error]);
}

#[test]
fn the_guides_declaration_is_the_one_that_is_compiled() {
    let guide = read("website/docs/adding-a-command.md");
    let compiled = read("oterminus-macros/tests/ui/sound.rs").replace("Tools", "TextInspection");
    let declaration = |source: &str| source.split_once("\n\n").unwrap().1.to_string();
    pretty_assertions::assert_eq!(declaration(blocks(&guide, "rust")[0]), declaration(&compiled));
}

#[test]
fn the_built_in_on_its_page_is_the_one_that_is_compiled() {
    let page = read("website/docs/built-ins.md");
    let compiled = read("oterminus-macros/tests/ui/sound_builtin.rs").replace("Tools", "FilesystemMutation");
    pretty_assertions::assert_eq!(blocks(&page, "rust")[0], compiled.split_once("\n\n").unwrap().1);
}

#[test]
fn the_readmes_first_command_copies_the_manual() {
    let readme = read("README.md");
    let request = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let world = support::World::new();
    world.write("website/docs/index.md", "text");
    let ran = world.answer(&request.split(' ').collect::<Vec<_>>(), "y\n");
    assert_eq!(ran.code, 0, "{ran:?}");
    assert_eq!(world.read("manual/index.md"), "text");
}

/// The site's own links are checked when it is built.
#[test]
fn the_readmes_links_lead_to_files() {
    let readme = read("README.md");
    let targets: Vec<_> =
        readme.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()).collect();
    assert!(!targets.is_empty());
    let broken: Vec<_> = targets.into_iter().filter(|target| !checkout(target).exists()).collect();
    assert!(broken.is_empty(), "{broken:?}");
}
