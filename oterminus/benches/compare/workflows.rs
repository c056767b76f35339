//! Renaming, replacing, duplicates, space and extraction, each beside the best tool for that job.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Target::AtMost;
use crate::groups::Bench;
use crate::timing::{finish, race, race_after};
use crate::{Result, Row};

/// Each job is run at its size, and at ten times that.
const SCALES: [usize; 2] = [1, 10];
/// Ten times the job may take this much longer, which leaves room for a sort and for noise.
const LINEAR: f64 = 12.0;
const MEGABYTE: usize = 1_000_000;

/// Ours and the peer's time at one scale, and any further rows.
type Measured = ([f64; 2], Vec<Row>);

fn at_both_scales(
    work: fn(usize) -> String,
    most: f64,
    measure: fn(usize) -> Result<Measured>,
) -> Result<Vec<Row>> {
    let (mut rows, mut ours) = (Vec::new(), Vec::new());
    for scale in SCALES {
        let (times, more) = measure(scale)?;
        rows.push(Row::ratio(work(scale), times, AtMost(most)));
        rows.extend(more);
        ours.push(times[0]);
    }
    rows.push(Row::ratio("ours at the larger size, to the smaller", [ours[1], ours[0]], AtMost(LINEAR)));
    Ok(rows)
}

fn rounds(scale: usize) -> usize {
    if scale == 1 { 7 } else { 3 }
}

/// The programs run with a short `PATH` of their own, so each is looked for on ours.
pub fn peer(name: &str) -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(name));
    Ok(candidates.find(|it| it.is_file()).ok_or(format!("`{name}` is not on PATH"))?)
}

/// So many files, 100 to a folder.
fn grow(top: &Path, files: usize, content: impl Fn(usize) -> Vec<u8>) -> Result<()> {
    for number in 0..files {
        let folder = top.join(format!("{}/{}", number / 10_000, number / 100 % 100));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{number}.txt")), content(number))?;
    }
    rustix::fs::sync();
    Ok(())
}

/// Text that compresses to about half.
fn noise(seed: usize, length: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    let words = std::iter::repeat_with(|| format!("{:x} ", rng.u32(..1 << 20)));
    words.flat_map(String::into_bytes).take(length).collect()
}

pub fn rename() -> Result<Vec<Row>> {
    at_both_scales(
        |scale| format!("renaming {} files, to `f2`", 10_000 * scale),
        1.0,
        |scale| {
            let bench = Bench::new()?;
            let path = |number: usize, ending: &str| bench.project.join(format!("photo-{number}.{ending}"));
            (0..10_000 * scale).try_for_each(|number| fs::write(path(number, "jpg"), ""))?;
            let ours = bench.ours(&["--yes", "files --ext jpeg | rename --ext jpg"]);
            let f2 = bench.program(peer("f2")?, &["-f", r"\.jpeg$", "-r", ".jpg", "--exec", "--quiet"]);
            let times = race_after(rounds(scale), [ours, f2], |_, _| {
                (0..10_000 * scale)
                    .try_for_each(|number| fs::rename(path(number, "jpg"), path(number, "jpeg")))?;
                bench.renew_home().map(|()| rustix::fs::sync())
            })?;
            Ok((times, Vec::new()))
        },
    )
}

pub fn replace() -> Result<Vec<Row>> {
    let work =
        |scale| format!("replacing in {} of {} files, to `rg -l` and `sd`", 1000 * scale, 100_000 * scale);
    at_both_scales(work, 2.0, |scale| {
        let bench = Bench::new()?;
        let line =
            |number: usize| if number.is_multiple_of(100) { "a needle here\n" } else { "nothing here\n" };
        // With it, the larger tree would be past the limit of a selection.
        fs::remove_file(bench.project.join("notes.txt"))?;
        let text = noise(0, 2000);
        grow(&bench.project, 100_000 * scale, |number| [&text, line(number).as_bytes()].concat())?;
        let ours = bench.ours(&["--yes", "replace . --text needle --with thread"]);
        let pipeline = |old: &str, new: &str| -> Result<Command> {
            let mut shell = bench
                .program("/bin/sh", &["-c", &format!(r#""$0" -l0 {old} . | xargs -0r "$1" {old} {new}"#)]);
            shell.args([peer("rg")?, peer("sd")?]);
            Ok(shell)
        };
        let times = race_after(rounds(scale), [ours, pipeline("needle", "thread")?], |_, _| {
            finish(&mut pipeline("thread", "needle")?)?;
            bench.renew_home().map(|()| rustix::fs::sync())
        })?;
        Ok((times, Vec::new()))
    })
}

pub fn duplicates() -> Result<Vec<Row>> {
    at_both_scales(
        |scale| format!("duplicates among {} MB, to `jdupes`", 400 * scale),
        1.0,
        |scale| {
            let (bench, common) = (Bench::new()?, noise(0, MEGABYTE / 5));
            // All have one size. Half are pairs, a quarter differ at the start and a quarter only at the end.
            let content = |number: usize| {
                let mark = |mark: usize| format!("{mark:016}").into_bytes();
                let (start, end) =
                    [(number, 0), (number - number % 4, 0), (number, 1), (number - number % 4, number)]
                        [number % 4];
                [&mark(start)[..], &common[32..], &mark(end)].concat()
            };
            grow(&bench.project, 2000 * scale, content)?;
            let jdupes = bench.program(peer("jdupes")?, &["--recurse", "--quiet", "."]);
            let fclones = bench.program(peer("fclones")?, &["group", "."]);
            let [ours, jdupes, fclones] =
                race(rounds(scale), [bench.ours(&["--yes", "duplicates ."]), jdupes, fclones])?;
            Ok((
                [ours, jdupes],
                vec![Row::ratio("the same, to `fclones`", [ours, fclones], crate::Target::None)],
            ))
        },
    )
}

pub fn space() -> Result<Vec<Row>> {
    at_both_scales(
        |scale| format!("space in {} files, to the faster of `du` and `dust`", 100_000 * scale),
        1.0,
        |scale| {
            let bench = Bench::new()?;
            grow(&bench.project, 100_000 * scale, |_| Vec::new())?;
            let (du, dust) = (bench.program("du", &["-xhd1"]), bench.program(peer("dust")?, &["-xPd1"]));
            let [ours, du, dust] = race(3 * rounds(scale), [bench.ours(&["--yes", "space ."]), du, dust])?;
            Ok(([ours, du.min(dust)], Vec::new()))
        },
    )
}

pub fn extract() -> Result<Vec<Row>> {
    at_both_scales(
        |scale| format!("extracting a `.tar.gz` of {} MB, to `tar -xf`", 200 * scale),
        1.5,
        |scale| {
            let bench = Bench::new()?;
            let (tree, out) = (bench.project.join("tree"), bench.project.join("out"));
            let texts: Vec<Vec<u8>> = (0..16).map(|seed| noise(seed, MEGABYTE / 5)).collect();
            grow(&tree, 1800 * scale, |number| texts[number % texts.len()].clone())?;
            finish(
                &mut bench.program("tar", &["-I", "gzip -1", "-cf", "tree.tar.gz", "--remove-files", "tree"]),
            )?;
            let commands = [
                bench.ours(&["--yes", "extract tree.tar.gz --to out"]),
                bench.program("tar", &["-xf", "tree.tar.gz", "-C", "out"]),
            ];
            fs::create_dir(&out)?;
            let times = race_after(rounds(scale).min(5), commands, |_, _| {
                fs::remove_dir_all(&out).and_then(|()| fs::create_dir(&out))?;
                bench.renew_home().map(|()| rustix::fs::sync())
            })?;
            Ok((times, Vec::new()))
        },
    )
}
