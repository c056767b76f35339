//! `oterminus evals`.

use std::path::PathBuf;

use crate::evals::{self, Fixture};
use crate::ui::console::exit;
use crate::ui::console::print::{self, Sheet, Stream};
use crate::{interrupt, text};

/// Which fixtures `oterminus evals` reads, and whether it runs them.
#[derive(clap::Args)]
pub struct EvalsOptions {
    /// Run the fixtures in this folder, not the packaged ones
    #[arg(long, value_name = "DIR", conflicts_with = "validate_file")]
    fixtures_dir: Option<PathBuf>,
    /// Check the format of this fixture file
    #[arg(long, value_name = "FILE")]
    validate_file: Option<PathBuf>,
    /// Run the file's cases too
    #[arg(long, requires = "validate_file")]
    run: bool,
}

/// Reads no settings, so a broken config file does not stop it.
pub fn run(EvalsOptions { fixtures_dir, validate_file, run }: EvalsOptions) -> u8 {
    let fixtures = match (&validate_file, &fixtures_dir) {
        (Some(file), _) => evals::in_files(std::slice::from_ref(file)),
        (None, Some(folder)) => evals::in_folder(folder),
        (None, None) => evals::packaged(),
    };
    match fixtures {
        Ok(fixtures) if validate_file.is_some() && !run => {
            for Fixture { name, cases } in fixtures {
                print::out(format_args!("{name} is valid, with {}.", text::count(cases.len(), "case")));
            }
            exit::OK
        }
        Ok(fixtures) => replay(&fixtures),
        Err(faults) => {
            faults.into_iter().for_each(print::error);
            if validate_file.is_some() { exit::USAGE } else { exit::FAILED }
        }
    }
}

fn replay(fixtures: &[Fixture]) -> u8 {
    let (mut passed, mut total) = (0, 0);
    for Fixture { name, cases } in fixtures {
        for case in cases {
            let differences = match evals::run(case) {
                _ if interrupt::pending() => return exit::INTERRUPTED,
                Ok(differences) => differences,
                Err(error) => {
                    let cause = text::cause(&error);
                    return print::fail(
                        exit::FAILED,
                        format_args!("{name}: {}: cannot make its temporary folder: {cause}.", case.id),
                    );
                }
            };
            total += 1;
            if differences.is_empty() {
                passed += 1;
                continue;
            }
            let mut sheet = Sheet::new(Stream::Out);
            sheet.tagged(print::BAD, "FAIL", format_args!("{name}: {}: “{}”", case.id, case.user_input));
            for difference in differences {
                sheet.verbatim(print::PLAIN, format_args!("  {difference}"));
            }
            sheet.print();
        }
    }
    print::out(format_args!("{passed} of {} passed.", text::count(total, "case")));
    if passed == total { exit::OK } else { exit::FAILED }
}
