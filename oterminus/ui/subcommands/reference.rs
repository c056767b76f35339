//! The generated pages: the manual's reference, and the manual page.

use std::path::PathBuf;
use std::{fs, io};

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::registry::Site;
use crate::ui::cli;
use crate::ui::console::exit;
use crate::ui::console::print::{self, Stream};
use crate::{settings, text};

const FOLDER: &str = "website/docs/reference";

macro_rules! built {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("OUT_DIR"), "/", $name)))
    };
}

/// Compares the pages in a folder, or of the checkout that we are in, with this program, or brings them up to it.
pub fn run(write: bool, folder: Option<PathBuf>, site: &Site) -> u8 {
    let of_checkout = || site.cwd.ancestors().map(|top| top.join(FOLDER)).find(|folder| folder.is_dir());
    let Some(folder) = folder.or_else(of_checkout) else {
        return print::fail(
            exit::FAILED,
            format_args!("There is no {FOLDER} here. Run this in a checkout, or name a folder."),
        );
    };
    let settings = settings::reference_page();
    let pages = [
        built!("capability-map.md"),
        built!("command-families.md"),
        built!("registry.json"),
        ("settings.md", &settings),
    ];
    let mut code = exit::OK;
    for (name, page) in pages {
        let path = folder.join(name);
        let name = path.display();
        if fs::read(&path).is_ok_and(|old| old == page.as_bytes()) {
            print::out(format_args!("{name} is up to date."));
        } else if !write {
            code = print::fail(
                exit::FAILED,
                format_args!("{name} is stale. Run `oterminus reference --write`."),
            );
        } else if let Err(error) = fs::write(&path, page) {
            code = print::fail(exit::FAILED, format_args!("Cannot write {name}: {}.", text::cause(&error)));
        } else {
            print::out(format_args!("Wrote {name}"));
        }
    }
    code
}

/// One page. The generator's own list of subcommands would point to a page for each.
pub fn manpage() -> io::Result<()> {
    let command = cli::command().version(env!("CARGO_PKG_VERSION")).disable_version_flag(true);
    let mut subcommands = Roff::new();
    subcommands.control("SH", ["SUBCOMMANDS"]);
    describe(&mut subcommands, command.clone(), "oterminus");
    let (man, mut page) = (Man::new(command), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    let mut description = Roff::new();
    description.control("SH", ["DESCRIPTION"]).text([roman(cli::EXAMPLES)]).to_writer(&mut page)?;
    man.render_options_section(&mut page)?;
    subcommands.to_writer(&mut page)?;
    Stream::Out.write(page);
    Ok(())
}

fn describe(roff: &mut Roff, command: clap::Command, name: &str) {
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let name = format!("{name} {}", subcommand.get_name());
        if subcommand.has_subcommands() {
            describe(roff, subcommand.clone(), &name);
            continue;
        }
        let usage = subcommand.clone().bin_name(name).render_usage().to_string();
        let forms: Vec<&str> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        roff.control("TP", []).text([bold(forms.join("; "))]).text([roman(about)]);
    }
}
