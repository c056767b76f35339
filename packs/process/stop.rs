use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::builtin::Obstacle;
use crate::forecast::{Forecast, Foresight, Row, Subject, Tone};
use crate::process::{self, Process, Signal, Stop, Table};
use crate::text::quote;

#[derive(Pack)]
#[pack(id = "process_control", extends = ProcessPack)]
pub struct ProcessControlPack;

/// Stop processes by name, port or id.
#[derive(Capability)]
#[capability(id = "process_control", label = "Stopping processes", pack = ProcessControlPack)]
pub struct ProcessControl;

word! {
    /// With one of these words, a line is English.
    pub struct ProcessName(Text, "a process's id or name", |text| {
        let english = "process processes pid port server service everything whatever it that them";
        let is_plain = !text.is_empty() && !text.starts_with(['-', '%']) && !text.contains(['\0', '/']);
        is_plain && !english.split(' ').any(|word| word == text)
    })
}

/// What was named, and is not there.
#[derive(Debug, thiserror::Error)]
enum NoProcess {
    #[error("No process has the id {0}.")]
    Id(String),
    #[error("No process is named {0}.")]
    Name(String),
    #[error("No process is named {0}. Did you mean {1}?")]
    NearName(String, String),
    #[error("No process listens on port {0}.")]
    Port(u64),
}

#[derive(Debug, thiserror::Error)]
enum StopRefusal {
    #[error("Say what to stop: a name, an id, or `--port` and a number.")]
    Nothing,
    #[error("Give one signal: TERM or KILL.")]
    TwoSignals,
    #[error("Port {0} is held by a process that you may not look into.")]
    Hidden(u64),
    #[error("{0}.")]
    Spared(Spared),
}

/// A process that gets no signal.
#[derive(Debug, thiserror::Error)]
#[error("{id} ({name}) {why}")]
struct Spared {
    id: u32,
    name: String,
    why: Immunity,
}

#[derive(Debug, thiserror::Error)]
enum Immunity {
    #[error("is the first process, which all the others need")]
    First,
    #[error("is OTerminus, or what it runs in")]
    Ours,
    #[error("has ended, and stays listed until its parent {0} takes note or ends")]
    Zombie(u32),
    #[error("is a part of the kernel")]
    Kernel,
    #[error("belongs to {0}, and you may not signal it")]
    Foreign(String),
}

/// Ask processes to end.
#[derive(Command)]
#[command(name = "kill", capability = ProcessControl, risk = write, maturity = structured)]
#[command(irreversible, custom, platforms(linux))]
#[phrase(
    "kill|killall|pkill|terminate|stop|quit|shut_down running|stuck|frozen|hung? {targets:program} \
     process|instance|server|app|program|job?"
)]
#[phrase("end|close {targets:program} process|app|program")]
#[phrase("kill|terminate|stop|end|quit|shut_down process|program|app named {targets:word}")]
#[phrase(
    "kill|terminate|stop|end|quit|shut_down process|pid|process_id with? pid|id|number? {targets:number}"
)]
#[phrase("kill|terminate {targets:number}")]
#[phrase(
    "kill|terminate|stop|end|shut_down .. on|using|holding|hogging|blocking|at|to port? {port}, \
     port|listen, !stop listening"
)]
#[phrase("kill|free|free_up|release port {port}")]
#[words(
    "process program app server dev whatever what anything thing running listen bound sit tcp stuck frozen \
     hung gracefully"
)]
#[example("stop the process on port 4567", "kill --port=4567")]
#[example("terminate myapp", "kill myapp")]
#[refuses("kill", "kill 1", "kill -- -1", "kill -HUP nginx", "kill %1")]
#[note(
    "OTerminus sends the signal itself, to the very processes that it showed: never to pid 1, itself, or \
     what it runs in."
)]
pub struct Kill {
    /// Send TERM, as it does anyway. A process can tidy up, or refuse.
    #[flag("-TERM", "-15", "-SIGTERM")]
    term: bool,
    /// Send KILL. A process ends at once, and what it has not saved is lost.
    #[flag("-KILL", "-9", "-SIGKILL", dangerous)]
    #[cue("force|forcibly|forcefully|sigkill")]
    force: bool,
    /// Whatever listens on this port.
    #[flag("--port")]
    port: Option<Number<1, 65535>>,
    /// Each is an id, or the whole name of a program or a script.
    #[operand]
    targets: Vec<ProcessName>,
}

impl Rules for Kill {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        match () {
            () if self.targets.is_empty() && self.port.is_none() => Err(StopRefusal::Nothing.to_string()),
            () if self.term && self.force => Err(StopRefusal::TwoSignals.to_string()),
            () => Ok(()),
        }
    }

    fn forecast(&self, _site: &Site, _foresight: &mut Foresight) -> Result<Option<Forecast>, Obstacle> {
        let table = process_table()?;
        let named = self.targets.iter().map(|target| named(&target.0, &table).map_err(Obstacle::own));
        let (lineage, mut chosen, mut warnings) = (table.lineage(), BTreeMap::new(), Vec::new());
        for found in named.chain(self.port.iter().map(|port| listening(port.0, &table))) {
            let (mut spared, mut is_any_left) = (Vec::new(), false);
            for process in found? {
                match immunity(process, &lineage) {
                    Some(why) => spared.push(Spared { id: process.id, name: process.name.clone(), why }),
                    None => {
                        chosen.insert(process.id, process.clone());
                        is_any_left = true;
                    }
                }
            }
            if let Some(spared) = spared.pop_if(|_| !is_any_left) {
                return Err(Obstacle::own(StopRefusal::Spared(spared)));
            }
            warnings.extend(spared.iter().map(|spared| format!("{spared}. It is left alone.")));
        }
        let processes: Vec<Process> = chosen.into_values().collect();
        let (signal, verb, label) =
            if self.force { (Signal::Kill, "Kill", "KILLS") } else { (Signal::Term, "Stop", "STOPS") };
        Ok(Some(Forecast {
            headline: format!(
                "{verb} {} process{}",
                processes.len(),
                if processes.len() == 1 { "" } else { "es" }
            ),
            rows: vec![Row { label, tone: Tone::Loss, items: processes.iter().map(process_line).collect() }],
            warnings,
            subject: Subject::Processes(Stop { processes, signal }),
        }))
    }
}

fn named<'a>(target: &str, table: &'a Table) -> Result<Vec<&'a Process>, NoProcess> {
    if target.bytes().all(|byte| byte.is_ascii_digit()) {
        let process = target.parse().ok().and_then(|id| table.get(id));
        return process.map(|process| vec![process]).ok_or_else(|| NoProcess::Id(target.into()));
    }
    let found: Vec<&Process> = table.0.iter().filter(|process| process.is_named(target)).collect();
    let near: BTreeSet<String> =
        table.0.iter().filter(|it| it.goes_by(target)).map(|it| quote(&it.name)).collect();
    match (found.is_empty(), near.is_empty()) {
        (false, _) => Ok(found),
        (true, true) => Err(NoProcess::Name(quote(target))),
        (true, false) => Err(NoProcess::NearName(quote(target), Vec::from_iter(near).join(" or "))),
    }
}

fn listening(port: u64, table: &Table) -> Result<Vec<&Process>, Obstacle> {
    match u16::try_from(port).ok().and_then(|port| process::listeners(port, table)) {
        None => Err(Obstacle::own(NoProcess::Port(port))),
        Some(found) if found.is_empty() => Err(Obstacle::own(StopRefusal::Hidden(port))),
        Some(found) => Ok(found),
    }
}

fn immunity(process: &Process, lineage: &[u32]) -> Option<Immunity> {
    Some(match process {
        Process { id: 1, .. } => Immunity::First,
        _ if lineage.contains(&process.id) => Immunity::Ours,
        _ if process.is_zombie => Immunity::Zombie(process.parent),
        _ if process.is_kernel => Immunity::Kernel,
        _ if !process.may_be_signalled() => Immunity::Foreign(process.owner()),
        _ => return None,
    })
}
