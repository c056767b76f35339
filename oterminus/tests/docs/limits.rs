//! The limits page gives each size exactly: an input of that size is taken, and a larger one is not.

use std::fs::File;
use std::io::{BufWriter, Write};

use zip::write::SimpleFileOptions;

use crate::read;
use crate::support::{Ran, World};

/// Tries the figure in the page's row for `what`, and one more. The refusal must give the figure.
fn holds(what: &str, attempt: impl Fn(&World, usize) -> Ran) {
    let page = read("website/docs/limits.md");
    let row = page.lines().find_map(|line| line.strip_prefix(&format!("| {what} | "))).unwrap();
    let stated = row.trim_end_matches(" |").replace(',', "");
    let (number, unit) = stated.split_once(' ').unwrap_or((&stated, ""));
    let shift = 10 * ["", "KiB", "MiB"].iter().position(|own| *own == unit).unwrap();
    let limit = number.parse::<usize>().unwrap() << shift;

    let world = World::new();
    let within = attempt(&world, limit);
    assert_eq!(within.code, 0, "{:.500}{:.500}", within.stdout, within.stderr);
    let past = attempt(&world, limit + 1);
    let said = (past.stdout + &past.stderr).replace(".0 ", " ");
    assert!([2, 3].contains(&past.code) && said.contains(&stated), "{}: {said:.500}", past.code);
}

fn padded(text: &str, bytes: usize) -> String {
    format!("{text}{}", " ".repeat(bytes - text.len()))
}

#[test]
fn a_line() {
    holds("a request given as one line", |world, bytes| {
        world.run(&["--dry-run", &(padded("ls", bytes - 1) + ".")])
    });
}

#[test]
fn words() {
    holds("a request given as words, which a shell may have expanded", |world, bytes| {
        // Each word counts with the space after it.
        let (name, first) = ("n".repeat(127), "n".repeat(123 + bytes % 128));
        let mut words = vec!["--dry-run", "cat", &first];
        words.extend(vec![name.as_str(); bytes / 128 - 1]);
        world.run(&words)
    });
}

#[test]
fn english() {
    holds("words in a request for the built-in English planner", |world, words| {
        world.run(&["--dry-run", &format!("{}list the files", "please ".repeat(words - 3))])
    });
}

#[test]
fn stages() {
    holds("stages in a pipeline", |world, stages| {
        world.run(&["--dry-run", &format!("ls{}", " | sort".repeat(stages - 1))])
    });
}

#[test]
fn steps() {
    holds("steps in a plan", |world, steps| {
        world.run(&["--dry-run", &format!("ls{}", " --then ls".repeat(steps - 1))])
    });
}

#[test]
fn matches_of_globs() {
    for line in ["ls *", "ls *[0-4] *[5-9]"] {
        holds("names that one command's globs match", |world, names| {
            for number in 0..names {
                File::create(world.cwd.join(number.to_string())).unwrap();
            }
            world.run(&["--dry-run", line])
        });
    }
}

#[test]
fn members_of_a_zip() {
    holds("members of an archive that is extracted", |world, members| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        (0..members).for_each(|number| archive.start_file(number.to_string(), stored).unwrap());
        world.write("many.zip", archive.finish().unwrap().into_inner());
        world.run(&["--dry-run", "unzip many.zip -d ."])
    });
}

fn untar(world: &World, names: impl Iterator<Item = String>) -> Ran {
    let mut archive = tar::Builder::new(BufWriter::new(File::create(world.cwd.join("many.tar")).unwrap()));
    let mut header = tar::Header::new_gnu();
    header.set_size(0);
    header.set_mode(0o644);
    names.for_each(|name| archive.append_data(&mut header, name, &[][..]).unwrap());
    archive.into_inner().unwrap().flush().unwrap();
    world.run(&["--dry-run", "tar -xf many.tar -C ."])
}

#[test]
fn members_of_a_tar() {
    holds("members of an archive that is extracted", |world, members| {
        untar(world, (0..members).map(|number| number.to_string()))
    });
}

#[test]
fn the_names_of_an_archive() {
    holds("all of its names, with the folders that they imply", |world, bytes| {
        // A folder of 255 bytes, and in it a file whose whole name has 257.
        let names = (0..bytes / 512).map(|number| format!("{number:0255}/f"));
        untar(world, names.chain((bytes % 512 > 0).then(|| "n".repeat(bytes % 512))))
    });
}

#[test]
fn an_edited_file() {
    holds("a file whose text is replaced or edited", |world, bytes| {
        let line = padded("", 1023) + "\n";
        world.write("long.txt", line.repeat(bytes / 1024) + &padded("", bytes % 1024));
        world.run(&["--dry-run", "edit long.txt --append end"])
    });
}

#[test]
fn the_config_file() {
    holds("the config file, or a `.env`", |world, bytes| {
        world.write(world.home.join(".oterminus/config.json"), padded("{}", bytes));
        world.run(&["--dry-run", "ls"])
    });
}

#[test]
fn an_eval_file() {
    holds("an eval file", |world, bytes| {
        let case = r#"[{"id": "vague", "user_input": "copy", "expected_ambiguity_detected": true}]"#;
        world.write("cases.json", padded(case, bytes));
        world.run(&["evals", "--validate-file", "cases.json"])
    });
}
