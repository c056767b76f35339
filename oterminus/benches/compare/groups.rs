//! What is measured. Each group gets a new home and a new project folder.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::Target::{AtLeast, AtMost};
use crate::builds::{self, CHECKOUT, cargo, static_binary};
use crate::timing::{finish, peak, race, race_after};
use crate::{Result, Row, agent, workflows};

type Group = fn() -> Result<Vec<Row>>;

pub const GROUPS: [(&str, Group); 22] = [
    ("size", size),
    ("start", start),
    ("peer", peer),
    ("english", english),
    ("length", length),
    ("run", run),
    ("mcp", agent::inspect),
    ("stream", stream),
    ("journal", journal),
    ("count", count),
    ("move", moving),
    ("million", million),
    ("rename", workflows::rename),
    ("replace", workflows::replace),
    ("duplicates", workflows::duplicates),
    ("space", workflows::space),
    ("extract", workflows::extract),
    ("log", log),
    ("rows", crate::rows::rows),
    ("rebuild", rebuild),
    ("tenfold-build", tenfold_build),
    ("tenfold-start", tenfold_start),
];

/// Rounds for work that takes about a millisecond.
pub const MANY: usize = 1000;
const DIRECT: &[&str] = &["--dry-run", "ls -la"];
const DANGEROUS: [(&str, &str); 2] =
    [("OTERMINUS_POLICY_MODE", "dangerous"), ("OTERMINUS_ALLOW_DANGEROUS", "true")];
/// The exit code of a refusal.
const REFUSED: u8 = 3;
const MEGABYTES_A_MIB: f64 = 1.048576;
const ENGLISH: [&str; 3] = [
    "show the last 20 lines of notes.txt",
    "make a folder called photos",
    "what are the 3 biggest pdf files here",
];

pub struct Bench {
    scratch: TempDir,
    home: PathBuf,
    pub project: PathBuf,
    binary: PathBuf,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let scratch = TempDir::new()?;
        let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
        fs::create_dir(&home)?;
        fs::create_dir(&project)?;
        fs::write(project.join("notes.txt"), "a note\n")?;
        let binary = match std::env::var_os("OTERMINUS_BENCH_BINARY") {
            Some(built) => fs::canonicalize(built)?,
            None => static_binary(Path::new(CHECKOUT))?,
        };
        Ok(Self { scratch, home, project, binary })
    }

    pub fn program(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.project).env_clear();
        command.env("HOME", &self.home).env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn ours(&self, args: &[&str]) -> Command {
        self.program(&self.binary, args)
    }

    /// A line that is confirmed, and must end with this exit code.
    fn confirmed(&self, line: &str, code: u8) -> Command {
        let answer = if line.starts_with("rm ") { "EXECUTE EXPERIMENTAL" } else { "y" };
        let script = format!(r#"echo {answer} | "$0" "$1"; [ $? = {code} ]"#);
        let mut shell = self.program("/bin/sh", &["-c", &script]);
        shell.arg(&self.binary).arg(line).envs(DANGEROUS);
        shell
    }

    /// Drops the journal, so that no run pays for pruning it.
    pub fn renew_home(&self) -> Result<()> {
        fs::remove_dir_all(&self.home)?;
        Ok(fs::create_dir(&self.home)?)
    }

    fn empty(&self) -> Result<Command> {
        Ok(self.program(builds::empty(self.scratch.path())?, &[]))
    }
}

fn with(mut command: Command, name: &str, value: impl AsRef<OsStr>) -> Command {
    command.env(name, value);
    command
}

fn fill(folder: &Path, files: usize) -> Result<()> {
    fs::create_dir_all(folder)?;
    Ok((0..files).try_for_each(|number| fs::write(folder.join(format!("file-{number}")), ""))?)
}

/// Empty files with names of their own, so many to a folder. One in four is a `.pdf`.
fn plant(top: &Path, files: usize, neighbours: usize) -> Result<()> {
    for number in 0..files {
        let folder = top.join((number / neighbours).to_string());
        if number % neighbours == 0 {
            fs::create_dir_all(&folder)?;
        }
        File::create(folder.join(format!("file-{number}.{}", ["pdf", "jpg", "txt", "log"][number % 4])))?;
    }
    Ok(())
}

fn repeat(path: &Path, text: &str, bytes: usize) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    (0..bytes / text.len()).try_for_each(|_| file.write_all(text.as_bytes()))?;
    // Otherwise the kernel would write it out during the measurement.
    Ok(file.into_inner()?.sync_all()?)
}

fn size() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let megabytes = bench.binary.metadata()?.len() as f64 / 1e6;
    Ok(vec![Row::new("the static binary, stripped", megabytes, " MB", AtMost(15.0))])
}

fn start() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let times = race(MANY, [bench.ours(DIRECT), bench.empty()?])?;
    Ok(vec![
        Row::ratio("dry run of `ls -la`, to the empty program", times, AtMost(1.5)),
        Row::new("its peak memory", peak(&bench.ours(DIRECT))?, " MiB", AtMost(8.0)),
    ])
}

fn peer() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let times = race(21, [bench.program(builds::peer()?, DIRECT), bench.ours(DIRECT)])?;
    Ok(vec![Row::ratio("the Python release's dry run of `ls -la`, to ours", times, AtLeast(200.0))])
}

fn english() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let ask = |request: &str| bench.ours(&["--dry-run", request]);
    let mut rows = Vec::new();
    for (entries, most) in [(100, 1.5), (100_000, 2.0)] {
        fill(&bench.project, entries - 1)?;
        let [view, make, rank] = ENGLISH.map(ask);
        let [direct, english @ ..] = race(MANY, [bench.ours(DIRECT), view, make, rank])?;
        let work = format!("slowest English dry run, to the direct one, among {entries} files");
        rows.push(Row::ratio(work, [english.into_iter().fold(0.0, f64::max), direct], AtMost(most)));
    }
    Ok(rows)
}

fn length() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let commands = [120, 30, 0].map(|words| {
        let request = ENGLISH.iter().flat_map(|request| request.split(' ')).cycle().take(words);
        // None is understood, which is exit code 2.
        let mut shell = bench.program("/bin/sh", &["-c", r#""$0" --dry-run "$1"; [ $? = 2 ]"#]);
        shell.arg(&bench.binary).arg(request.collect::<Vec<_>>().join(" "));
        shell
    });
    let [long, short, none] = race(MANY / 5, commands)?;
    Ok(vec![Row::ratio("planning 120 words of English, to 30", [long - none, short - none], AtMost(4.0))])
}

fn run() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let ours = |sandbox| with(bench.ours(&["--yes", "ls"]), "OTERMINUS_SANDBOX", sandbox);
    let [on, off, bare, empty] =
        race(MANY, [ours("require"), ours("off"), bench.program("/bin/ls", &[]), bench.empty()?])?;
    Ok(vec![
        Row::ratio("`--yes ls`, to bare `ls` plus 3 empty programs", [on, bare + 3.0 * empty], AtMost(1.0)),
        Row::new("what the sandbox adds to that", on - off, " ms", AtMost(1.0)).between([on, off]),
    ])
}

fn stream() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let lines = "INFO a request was served in good time\nWARN a request was slow\n";
    repeat(&bench.project.join("big.log"), lines, 300_000_000)?;
    let mut rows = Vec::new();
    for (work, line) in
        [("`cat` of 300 MB into a pipe", "cat big.log"), ("three stages", "cat big.log | grep WARN | wc -l")]
    {
        let commands = [bench.ours(&["--yes", line]), bench.program("/bin/sh", &["-c", line])];
        let times = race_after(21, commands, |_, command| {
            command.stdout(Stdio::piped());
            Ok(())
        })?;
        rows.push(Row::ratio(format!("{work}, to the shell"), times, AtMost(1.05)));
        rows.push(Row::new("its peak memory", peak(&bench.ours(&["--yes", line]))?, " MiB", AtMost(8.0)));
    }
    Ok(rows)
}

fn journal() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let answer = bench.scratch.path().join("answer");
    fs::write(&answer, "EXECUTE EXPERIMENTAL\n")?;
    let rows = [10_000, 100_000].into_iter().map(|files| {
        let mut ours = bench.ours(&["rm -r tree"]);
        ours.envs(DANGEROUS);
        let times = race_after(5, [ours, bench.program("/bin/rm", &["-r", "tree"])], |_, command| {
            bench.renew_home()?;
            (0..files / 100).try_for_each(|at| fill(&bench.project.join(format!("tree/{at}")), 100))?;
            command.stdin(File::open(&answer)?);
            rustix::fs::sync();
            Ok(())
        })?;
        Ok(Row::ratio(format!("`rm -r` of {files} files with its journal, to bare"), times, AtMost(3.0)))
    });
    rows.collect()
}

fn count() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    plant(&bench.project, 100_000, 100)?;
    let ours = || bench.ours(&["--yes", "files --ext pdf --count"]);
    let fd = bench.program("/bin/sh", &["-c", "fdfind --unrestricted --type f --extension pdf | wc -l"]);
    let find = bench.program("/bin/sh", &["-c", "find . -type f -iname '*.pdf' | wc -l"]);
    let [time, fd, find] = race(51, [ours(), fd, find])?;
    let work = "counting by extension among 100000 files, to the faster of `fd` and `find`";
    Ok(vec![
        Row::ratio(work, [time, fd.min(find)], AtMost(1.0)),
        Row::new("its peak memory", peak(&ours())?, " MiB", AtMost(16.0)),
    ])
}

fn moving() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let (tree, out) = (bench.project.join("tree"), bench.project.join("out"));
    plant(&tree, 100_000, 100)?;
    let ours = bench.ours(&["--yes", "files tree | move --to out"]);
    let bare = bench.program("/bin/sh", &["-c", "mkdir out; find tree -type f -print0 | xargs -0 mv -t out"]);
    let places = WalkDir::new(&tree).min_depth(2).into_iter().flatten().map(DirEntry::into_path);
    let places: Vec<PathBuf> = places.collect();
    let times = race_after(5, [ours, bare], |_, _| {
        bench.renew_home()?;
        if out.exists() {
            let put_back = |it: &PathBuf| fs::rename(out.join(it.file_name().unwrap_or_default()), it);
            places.iter().try_for_each(put_back)?;
            fs::remove_dir(&out)?;
        }
        rustix::fs::sync();
        Ok(())
    })?;
    Ok(vec![Row::ratio("moving 100000 files with the journal, to `find` and `xargs mv`", times, AtMost(2.0))])
}

fn million() -> Result<Vec<Row>> {
    const LIMIT: usize = 1_000_000;
    let bench = Bench::new()?;
    let mut rows = Vec::new();
    let mut measure = |work: &str, line: &str, code: u8| -> Result<()> {
        let megabytes = peak(&bench.confirmed(line, code))? * MEGABYTES_A_MIB;
        let most = if code == REFUSED { 100.0 } else { 300.0 };
        rows.push(Row::new(format!("peak memory of {work}"), megabytes, " MB", AtMost(most)));
        Ok(())
    };
    let remove = |names: &[&str]| names.iter().try_for_each(|name| fs::remove_file(bench.project.join(name)));

    // Each change leaves the scene of the next, since a million files take long to make.
    plant(&bench.project.join("tree"), LIMIT + 1, 100)?;
    measure(
        "refusing to move one more than a million, 100 to a folder",
        "files tree | move --to a",
        REFUSED,
    )?;
    measure("refusing `rm -r` of them", "rm -r tree", REFUSED)?;
    remove(&["tree/0/file-0.pdf"])?;
    measure("moving a million, 100 to a folder", "files tree | move --to a", 0)?;
    File::create(bench.project.join("a/extra"))?;
    measure("refusing to move one more than a million, in one folder", "files a | move --to b", REFUSED)?;
    remove(&["a/extra"])?;
    measure("refusing `rm -r` of a million and their folder", "rm -r a", REFUSED)?;
    measure("moving a million, in one folder", "files a | move --to b", 0)?;
    remove(&["b/file-1.jpg"])?;
    measure("`rm -r` of a million entries, in one folder", "rm -r b", 0)?;
    // With their folders, these are a million too.
    plant(&bench.project.join("again"), 990_099, 100)?;
    remove(&["again/0/file-0.pdf"])?;
    measure("`rm -r` of a million entries, 100 to a folder", "rm -r again", 0)?;
    Ok(rows)
}

fn log() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    finish(&mut bench.ours(DIRECT))?;
    let record = fs::read_to_string(bench.home.join(".oterminus/audit.jsonl"))?;
    let logs = [bench.home.join("large.jsonl"), bench.home.join("small.jsonl")];
    repeat(&logs[0], &record, 100_000_000)?;
    repeat(&logs[1], &record, 1_000_000)?;
    let works = [("`audit tail`", &["audit", "tail"][..]), ("a dry run", DIRECT), ("starting the REPL", &[])];
    let rows = works.into_iter().map(|(work, args)| {
        let commands = logs.each_ref().map(|log| {
            with(with(bench.ours(args), "OTERMINUS_AUDIT_LOG_PATH", log), "OTERMINUS_HISTORY_PATH", log)
        });
        Ok(Row::ratio(format!("{work} with a 100 MB log, to 1 MB"), race(MANY, commands)?, AtMost(1.1)))
    });
    rows.collect()
}

fn touch(path: &Path) -> Result<()> {
    Ok(File::open(path)?.set_modified(SystemTime::now())?)
}

fn rebuild() -> Result<Vec<Row>> {
    let scratch = TempDir::new()?;
    let source = builds::source(scratch.path(), 1)?;
    let pack = source.join("packs/system/mod.rs");
    let times = race_after(3, [cargo(&source, "build"), cargo(&source, "build")], |at, _| match at {
        // A description reaches the tables and the pages.
        0 => Ok(fs::write(&pack, fs::read_to_string(&pack)?.replacen("/// ", "/// More. ", 1))?),
        _ => touch(&source.join("oterminus/main.rs")),
    })?;
    Ok(vec![Row::ratio("debug rebuild after editing a pack, to touching `main.rs`", times, AtMost(2.0))])
}

fn tenfold_build() -> Result<Vec<Row>> {
    let scratch = TempDir::new()?;
    let sources = [builds::source(scratch.path(), 10)?, builds::source(scratch.path(), 1)?];
    let commands = sources.each_ref().map(|source| with(cargo(source, "build"), "CARGO_INCREMENTAL", "0"));
    // Touching a pack reruns the build script too.
    let times = race_after(1, commands, |at, _| touch(&sources[at].join("packs/system/mod.rs")))?;
    Ok(vec![Row::ratio("debug build with 10 times the commands, to ours", times, AtMost(10.0))])
}

fn tenfold_start() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let larger = static_binary(&builds::source(bench.scratch.path(), 10)?)?;
    finish(&mut bench.program(&larger, &["--dry-run", "twin9_ls -la"]))?;
    let times = race(MANY, [bench.program(larger, DIRECT), bench.ours(DIRECT)])?;
    Ok(vec![Row::ratio("direct dry run with 10 times the commands, to ours", times, AtMost(1.1))])
}
