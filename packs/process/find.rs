use std::io::Cursor;

use super::*;
use crate::builtin::{Call, Flow, Obstacle, Query};
use crate::process::{Process, Table};
use crate::text;

/// A longer command line is cut.
const MAX_LINE_CHARS: usize = 200;

/// Say whether a program is running, or list the zombies.
#[derive(Command)]
#[command(name = "processes", capability = ProcessInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = text)]
pub enum Processes {
    /// Say yes or no to whether a program is running. For no, the exit code is 1.
    #[phrase("{name:program} server|daemon|service|job|process|app|script? is? running|up|alive|active")]
    #[phrase("running {name:program}, process|instance|anything|any")]
    #[words("process running machine whether instance background up job program app service")]
    #[example("is nginx running", "processes --named nginx")]
    #[says("Say whether {name} is running")]
    Named {
        /// The program, or the script that an interpreter runs. `redis` finds `redis-server` too.
        #[flag("--named", required, ask = "Which program?")]
        name: Name,
    },
    /// List the processes that have ended, and whose parents have not taken note.
    #[phrase("zombie|defunct")]
    #[words("process machine running parent around")]
    #[example("are there any zombie processes", "processes --zombies")]
    Zombies {
        /// List them, each with its parent.
        #[flag("--zombies", selects)]
        zombies: bool,
    },
}

impl Query for Processes {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let table = process_table()?;
        let lines: Vec<String> = match self {
            Self::Named { name: Name(name) } => {
                let is_meant =
                    |it: &&Process| it.id != std::process::id() && !it.is_zombie && it.goes_by(name);
                let found: Vec<String> = table.0.iter().filter(is_meant).map(process_line).collect();
                if found.is_empty() {
                    return Ok(Flow::No(format!("No, {} is not running.", text::quote(name))));
                }
                [format!("Yes, {} is running.", text::quote(name))].into_iter().chain(found).collect()
            }
            Self::Zombies { .. } => {
                let with_parent = |zombie: &Process| {
                    let parent = table.get(zombie.parent).map_or("?", |parent| &parent.name);
                    format!(
                        "{}  child of {} ({})",
                        process_line(zombie),
                        zombie.parent,
                        text::visible(parent)
                    )
                };
                table.0.iter().filter(|process| process.is_zombie).map(with_parent).collect()
            }
        };
        call.notes.extend(lines.is_empty().then(|| "None found.".into()));
        Ok(Flow::Text(Box::new(Cursor::new(lines.into_iter().map(|line| line + "\n").collect::<String>()))))
    }
}

pub fn process_table() -> Result<Table, Obstacle> {
    Table::read().map_err(|error| Obstacle::Io { name: "The list of processes".into(), error })
}

/// Its id, its owner and its command line.
pub fn process_line(process: &Process) -> String {
    let line = text::excerpt(&process.command_line(), MAX_LINE_CHARS);
    text::visible(&format!("{}  {}  {line}", process.id, process.owner())).into()
}
