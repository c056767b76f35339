//! Each recipe is run as the page has it, its result is checked, and what it changed is undone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use pretty_assertions::assert_eq;
use walkdir::WalkDir;

use crate::support::{BIN, World};
use crate::{blocks, read};

pub const PAGE: &str = "website/docs/recipes.md";

struct Recipe {
    heading: &'static str,
    /// A script that makes the files.
    scene: &'static str,
    /// Judges the folder afterwards, and what was printed.
    check: fn(&World, &str),
}

const RECIPES: &[Recipe] = &[
    Recipe {
        heading: "Tidy a folder",
        scene: "mkdir Downloads && cd Downloads && touch bill.pdf cat.jpg song.mp3",
        check: |world, _| {
            let sorted = ["Audio/song.mp3", "Documents/bill.pdf", "Images/cat.jpg"];
            assert_eq!(names(world), sorted.map(|name| format!("Downloads/{name}")));
        },
    },
    Recipe {
        heading: "Number the photos of a trip",
        scene: "mkdir trip && cd trip && printf b > IMG_20.jpg && printf a > IMG_10.jpg && touch plan.txt",
        check: |world, _| {
            assert_eq!(names(world), ["trip/lisbon-001.jpg", "trip/lisbon-002.jpg", "trip/plan.txt"]);
            assert_eq!(world.read("trip/lisbon-001.jpg"), "a");
        },
    },
    Recipe {
        heading: "Drop duplicate files",
        scene:
            "mkdir Pictures && cd Pictures && echo a > copy.jpg && echo a > first.jpg && echo b > other.jpg
            touch -t 202001010000 first.jpg",
        check: |world, _| {
            assert_eq!(names(world), ["Pictures/first.jpg", "Pictures/other.jpg"]);
            assert!(world.home.join(".local/share/Trash/files/copy.jpg").exists());
        },
    },
    Recipe {
        heading: "Pack away old logs",
        scene: "mkdir logs && cd logs && echo a > old.log && echo b > new.log
            touch -t 202001010000 old.log old.txt",
        check: |world, _| {
            assert_eq!(names(world), ["logs/new.log", "logs/old.txt", "old-logs.zip"]);
            let mut zip = zip::ZipArchive::new(File::open(world.cwd.join("old-logs.zip")).unwrap()).unwrap();
            assert_eq!(zip.len(), 1);
            assert_eq!(std::io::read_to_string(zip.by_index(0).unwrap()).unwrap(), "a\n");
        },
    },
    Recipe {
        heading: "Change a name all through a project",
        scene: "mkdir docs && echo 'see staging.example.com' | tee README.md docs/guide.md hosts.txt",
        check: |world, _| {
            let texts = ["README.md", "docs/guide.md", "hosts.txt"].map(|name| world.read(name));
            assert_eq!(texts, ["see example.com\n", "see example.com\n", "see staging.example.com\n"]);
        },
    },
    Recipe {
        heading: "Add up a spreadsheet",
        scene: r"printf 'item,region,amount\nnails,north,3\nglue,south,4.5\ntape,north,2\n' > sales.csv",
        check: |_, printed| assert_eq!(printed, "region,sum_amount\nnorth,5\nsouth,4.5\n"),
    },
    Recipe {
        heading: "Free a disk",
        scene: "mkdir Videos && cd Videos && echo a > clip.mp4
            head -c 65536 /dev/urandom > film.mp4 && touch -t 202001010000 film.mp4 disc.iso",
        check: |world, printed| {
            assert!(printed.starts_with("64.0 KiB\tVideos/film.mp4\n"), "{printed}");
            assert_eq!(names(world), ["Videos/clip.mp4", "Videos/disc.iso"]);
        },
    },
];

/// Each file's size and first bytes.
fn files(world: &World) -> BTreeMap<String, (u64, String)> {
    let paths = WalkDir::new(&world.cwd).into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.is_file()).map(|path| {
        let mut start = Vec::new();
        File::open(&path).unwrap().take(256).read_to_end(&mut start).unwrap();
        let name = path.strip_prefix(&world.cwd).unwrap().display().to_string();
        (name, (fs::metadata(&path).unwrap().len(), start.escape_ascii().to_string()))
    });
    files.collect()
}

fn names(world: &World) -> Vec<String> {
    files(world).into_keys().collect()
}

/// A real shell reads the lines, as it would for a reader.
fn follow(section: &str, world: &World) -> String {
    let lines = blocks(section, "console").into_iter().flat_map(str::lines);
    let lines: Vec<&str> = lines.filter_map(|line| line.strip_prefix("$ ")).collect();
    let script = format!("oterminus() {{ \"$BIN\" --yes \"$@\"; }}\n{}", lines.join("\n"));
    let output = world.program("sh").args(["-ec", &script]).env("BIN", BIN).output().unwrap();
    assert!(output.status.success(), "{lines:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_recipe_does_what_it_says_and_is_undone() {
    let page = read(PAGE);
    let sections: Vec<_> = page.split("\n## ").skip(1).map(|it| it.split_once('\n').unwrap()).collect();
    let headings: Vec<&str> = sections.iter().map(|(heading, _)| *heading).collect();
    assert_eq!(headings, RECIPES.iter().map(|recipe| recipe.heading).collect::<Vec<_>>());

    for (recipe, (heading, section)) in RECIPES.iter().zip(sections) {
        let world = World::new();
        world.shell(recipe.scene);
        let before = files(&world);
        (recipe.check)(&world, &follow(section, &world));
        if files(&world) != before {
            let undone = world.run(&["undo", "--yes"]);
            assert_eq!((undone.code, files(&world)), (0, before), "{heading}: {undone:?}");
        }
    }
}
