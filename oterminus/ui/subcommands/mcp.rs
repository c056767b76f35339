//! The `mcp` subcommand: its options, and the terminal's own pages as text for the server.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::{discover, undo};
use crate::agent::Permits;
use crate::assess::Verdict;
use crate::context::Context;
use crate::mcp::{self, Desk, Pages};
use crate::registry::Site;
use crate::settings;
use crate::ui::console::exit;
use crate::ui::console::print::{self, Sheet};
use crate::ui::show::preview::{self, Detail};
use crate::undo::Reversal;

/// A preview of more effects than this is not tried in full, as it could not fit.
const MOST_EFFECTS: usize = 500;

/// What the person opens to the agent. No client can change it.
#[derive(clap::Args)]
pub struct McpOptions {
    /// A folder that the agent may work in; the first is where its paths start [default: this one]
    #[arg(long = "root", value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    roots: Vec<String>,
    /// Make changes unconfirmed if the client cannot ask you
    #[arg(short, long)]
    yes: bool,
    /// Let it plan the network commands
    #[arg(long)]
    allow_network: bool,
    /// Let it plan what runs a project's own code: its tests, and git's hooks
    #[arg(long)]
    allow_project_code: bool,
    /// Let it read `.env` files, keys and the environment
    #[arg(long)]
    allow_secrets: bool,
}

impl McpOptions {
    /// The folders that were named, and the site in the first of them, whose `.env` then counts.
    pub fn place(&self, site: Site) -> (Vec<PathBuf>, Site) {
        let roots: Vec<PathBuf> = self.roots.iter().map(|root| settings::expand(root, &site)).collect();
        let cwd = roots.first().and_then(|root| root.canonicalize().ok()).filter(|root| root.is_dir());
        (roots, Site { cwd: cwd.unwrap_or(site.cwd), ..site })
    }
}

pub fn run(options: &McpOptions, roots: &[PathBuf], yes: bool, context: Context) -> u8 {
    let permits = Permits {
        network: options.allow_network,
        project_code: options.allow_project_code,
        secrets: options.allow_secrets,
    };
    let desk = match Desk::new(context, roots, permits, yes || options.yes, &AsText) {
        Ok(desk) => desk,
        Err(why) => return print::fail(exit::USAGE, why),
    };
    if io::stdin().is_terminal() {
        print::note(
            "This speaks the Model Context Protocol, and is for an agent's client to start. Ctrl-D ends it.",
        );
    }
    mcp::serve(desk).map_or_else(|why| print::fail(exit::FAILED, why), |()| exit::OK)
}

struct AsText;

impl Pages for AsText {
    fn commands(&self, context: &Context) -> String {
        Sheet::text(|sheet| discover::list_all(sheet, context))
    }

    fn topic(&self, name: &str, context: &Context) -> Option<String> {
        let mut is_known = false;
        let text = Sheet::text(|sheet| is_known = discover::describe(sheet, name, context).is_ok());
        is_known.then_some(text)
    }

    /// Nobody can ask for the rest of a short preview here, so it is whole if that fits.
    fn verdict(&self, verdict: &Verdict, Context { site, settings, .. }: &Context) -> String {
        let written = |detail| Sheet::text(|sheet| preview::write(sheet, verdict, site, detail));
        let may_fit = match verdict {
            Verdict::Accepted(plan) => {
                plan.steps.iter().flat_map(|step| step.effects.summary()).nth(MOST_EFFECTS).is_none()
            }
            Verdict::Refused(..) | Verdict::Declined(_) => false,
        };
        let fits = |text: &String| text.chars().count() <= settings.max_output_chars as usize;
        may_fit.then(|| written(Detail::All)).filter(fits).unwrap_or_else(|| written(Detail::Few))
    }

    fn reversal(&self, id: u64, reversal: &Reversal, site: &Site) -> String {
        Sheet::text(|sheet| undo::preview(sheet, id, reversal, site))
    }
}
