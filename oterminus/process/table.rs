//! A list of the processes that run.

use std::io;
use std::path::Path;

use super::users;

/// Programs whose first operand says more about a process than their own name does.
const INTERPRETERS: [&str; 9] = ["python", "node", "ruby", "perl", "php", "sh", "bash", "dash", "zsh"];

/// One process as it was when the list was made. It may have ended since.
#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub user: u32,
    /// When it started, in the system's own words. An id is used again, but not with the same start.
    pub started: String,
    /// The kernel's name for it, which may be cut short.
    pub name: String,
    /// There are none for a part of the kernel, or for a zombie.
    pub words: Vec<String>,
    /// It has ended, and its parent has not taken note.
    pub is_zombie: bool,
    pub is_kernel: bool,
}

impl Process {
    pub fn owner(&self) -> String {
        users::name(self.user)
    }

    pub fn command_line(&self) -> String {
        if self.words.is_empty() { format!("[{}]", self.name) } else { self.words.join(" ") }
    }

    /// The kernel's name for it, its program's, and that of the script which an interpreter runs.
    fn names(&self) -> impl Iterator<Item = &str> {
        let base = |at: usize| Path::new(self.words.get(at)?).file_name()?.to_str();
        let program = base(0);
        let is_interpreter = program.is_some_and(|name| INTERPRETERS.contains(&without_version(name)));
        let script = base(1).filter(|_| is_interpreter && !self.words[1].starts_with('-'));
        [Some(self.name.as_str()), program, script].into_iter().flatten()
    }

    /// In any case, and with any version after it: `python` is `Python3.12`.
    pub fn is_named(&self, wanted: &str) -> bool {
        self.names()
            .any(|name| [name, without_version(name)].iter().any(|it| it.eq_ignore_ascii_case(wanted)))
    }

    /// Whether it may be what people call so, as `redis-server` is "redis" and `sshd` is "ssh".
    pub fn goes_by(&self, wanted: &str) -> bool {
        let has_part = |name: &str| {
            let mut parts = name.split(|c: char| !c.is_alphanumeric());
            parts.any(|part| {
                [Some(part), part.strip_suffix('d')]
                    .iter()
                    .flatten()
                    .any(|it| it.eq_ignore_ascii_case(wanted))
            })
        };
        self.is_named(wanted) || self.names().any(has_part)
    }
}

fn without_version(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Every process that we can see, in the order of their ids.
pub struct Table(pub Vec<Process>);

impl Table {
    pub fn read() -> io::Result<Self> {
        let mut all = system::all()?;
        all.sort_by_key(|process| process.id);
        Ok(Self(all))
    }

    pub fn get(&self, id: u32) -> Option<&Process> {
        self.0.iter().find(|process| process.id == id)
    }

    /// Our own id, and that of each process that we run under.
    pub fn lineage(&self) -> Vec<u32> {
        let parent = |id: &u32| self.get(*id).map(|process| process.parent);
        std::iter::successors(Some(std::process::id()), parent).take(self.0.len() + 1).collect()
    }
}

pub(super) use system::one;

#[cfg(target_os = "linux")]
mod system {
    use std::{fs, io};

    use super::Process;

    /// Counted from the field after the name in `/proc/PID/stat`.
    const FLAGS_FIELD: usize = 6;
    const START_FIELD: usize = 19;
    const KERNEL_THREAD: u32 = 0x0020_0000;

    pub fn all() -> io::Result<Vec<Process>> {
        let ids = fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        Ok(ids.filter_map(one).collect())
    }

    /// `None` if it has gone.
    pub fn one(id: u32) -> Option<Process> {
        let read = |file: &str| {
            Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).ok()?).into_owned())
        };
        let (stat, status, line) = (read("stat")?, read("status")?, read("cmdline")?);
        let (name, facts) = stat.split_once('(')?.1.rsplit_once(')')?;
        let facts: Vec<&str> = facts.split_whitespace().collect();
        let number = |key: &str| {
            status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
        };
        Some(Process {
            id,
            parent: facts.get(1)?.parse().ok()?,
            user: number("Uid:")?,
            started: (*facts.get(START_FIELD)?).into(),
            name: name.into(),
            words: line.split('\0').filter(|word| !word.is_empty()).map(String::from).collect(),
            // Its first thread may end while the others go on.
            is_zombie: facts.first() == Some(&"Z") && number("Threads:") <= Some(1),
            is_kernel: facts.get(FLAGS_FIELD)?.parse::<u32>().ok()? & KERNEL_THREAD != 0,
        })
    }
}

/// Without `/proc`, the system's own `ps` is asked.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    use super::Process;

    pub fn all() -> io::Result<Vec<Process>> {
        let columns = "pid=,ppid=,ruid=,state=,lstart=,comm=";
        let output = Command::new("/bin/ps").args(["-axwwo", columns]).env("LC_ALL", "C").output()?;
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(parse).collect())
    }

    pub fn one(id: u32) -> Option<Process> {
        all().ok()?.into_iter().find(|process| process.id == id)
    }

    fn parse(line: &str) -> Option<Process> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ([id, parent, user, state, started @ ..], program) = words.split_first_chunk::<9>()?;
        let program = program.join(" ");
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            user: user.parse().ok()?,
            started: started.join(" "),
            name: Path::new(&program).file_name()?.to_str()?.into(),
            is_zombie: state.starts_with('Z'),
            is_kernel: *id == "0",
            words: vec![program],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(name: &str, line: &str) -> Process {
        let (name, words) = (name.into(), line.split(' ').map(String::from).collect());
        Process {
            id: 2,
            parent: 1,
            user: 0,
            started: String::new(),
            name,
            words,
            is_zombie: false,
            is_kernel: false,
        }
    }

    #[test]
    fn a_process_is_named_by_its_program_or_script_and_never_by_its_other_words() {
        let server = process("python3", "/usr/bin/python3.12 /srv/app.py nginx");
        assert_eq!(
            ["Python", "app.py", "nginx", "app"].map(|it| server.is_named(it)),
            [true, true, false, false]
        );
        assert!(!process("vim", "vim nginx").goes_by("nginx"));
        assert!(!process("sh", "sh -c nginx").goes_by("nginx"));
    }

    #[test]
    fn a_daemon_goes_by_its_short_name() {
        assert!(process("redis-server", "redis-server").goes_by("redis"));
        assert!(process("sshd", "sshd").goes_by("ssh"));
        assert!(!process("redistribute", "redistribute").goes_by("redis"));
    }
}
