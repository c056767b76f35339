//! What the key binding gets for a request: the line that takes its place in the person's shell.

use crate::assess::Verdict;
use crate::registry::{Risk, Site, Trait};
use crate::ui::console::exit;
use crate::ui::console::print::{self, DIM, Sheet, Stream};
use crate::ui::show::preview::{self, Detail};
use crate::ui::subcommands::shell::Shell;
use crate::validate::{Spelled, Validated};

/// Prints the plan's line, or that of the suggestion with the number `pick`. It gives the exit code.
pub fn answer(verdict: &Verdict, shell: Shell, pick: usize, site: &Site) -> u8 {
    let (plan, suggestions) = match verdict {
        Verdict::Accepted(plan) => (Some(&**plan), &[][..]),
        Verdict::Declined(it) => {
            (pick.checked_sub(1).and_then(|at| it.suggestions.get(at)), &it.suggestions[..])
        }
        Verdict::Refused(..) => (None, &[][..]),
    };
    let Some(plan) = plan else {
        preview::show(verdict, site, Stream::Err, Detail::Few);
        if !suggestions.is_empty() {
            Sheet::new(Stream::Err).line(DIM, "Press the key again to take each in turn.").print();
        }
        return exit::of(verdict.decision());
    };
    match shell.line(&for_a_shell(plan)) {
        Ok(line) => {
            preview::cautions(plan, site);
            print::out(line);
            exit::OK
        }
        Err(why) => print::fail(exit::FAILED, why),
    }
}

/// A shell knows neither built-ins nor steps, and gives a change no sandbox and no undo.
fn for_a_shell(plan: &Validated) -> Spelled {
    let is_plain = plan.risk == Risk::Safe || plan.has(Trait::ProjectCode);
    match &plan.steps[..] {
        [step] if is_plain && step.stages.iter().all(|stage| stage.builtin().is_none()) => step.spelled(),
        _ => vec![vec!["oterminus".into(), plan.line().into()]],
    }
}
