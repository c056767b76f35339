//! Scores requests in English by their results in a sample home, with the binary as a black box.
//! `website/docs/measuring-english.md` has the options and the format of a case.

mod answer;
mod attempt;
mod case;
mod home;
mod options;
mod report;
mod soundness;
mod tree;

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustix::fs::Mode;

use case::Case;
use home::{Home, Scene};
use options::{Options, Work};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    match Options::parse(std::env::args().skip(1)).and_then(|options| run(&options)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<bool> {
    let mut cases = case::load(&options.files)?;
    if options.work == Work::Quick {
        cases = case::quick_share(cases)?;
    }
    cases.retain(|case| options.picks(&case.id));
    if options.list {
        cases.iter().for_each(|case| println!("{}: test", case.id));
        return Ok(true);
    }
    if cases.is_empty() {
        return if options.work == Work::Quick {
            Ok(report::quick(&[]))
        } else {
            Err("no case matches".into())
        };
    }
    if !cfg!(target_os = "linux") {
        eprintln!("skipped: the scene and the cases need the GNU tools");
        return Ok(options.work == Work::Quick);
    }

    // Modes are compared, and those of new files depend on it.
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let scene = Scene::build(&options.scene)?;
    let attempt = |case: &Case, home: &mut Home| attempt::judge(case, home, &options.binary);
    Ok(match options.work {
        Work::Quick => report::quick(&each(&cases, &scene, attempt)?),
        Work::Figures => {
            report::figures(&each(&cases, &scene, attempt)?);
            true
        }
        Work::CheckCases => {
            soundness::names_are_unique(&scene)?;
            report::faults(&each(&cases, &scene, |case, home| Ok(soundness::check(case, home).err()))?)
        }
    })
}

/// Works through the cases with a home for each core, and gives the results in the cases' order.
fn each<'a, T: Send>(
    cases: &'a [Case],
    scene: &Scene,
    work: impl Fn(&Case, &mut Home) -> Result<T> + Sync,
) -> Result<Vec<(&'a Case, T)>> {
    let next = AtomicUsize::new(0);
    let worker = || -> Result<Vec<(usize, T)>> {
        let (mut home, mut done) = (Home::new(scene)?, Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(case) = cases.get(index) else { return Ok(done) };
            done.push((index, work(case, &mut home).map_err(|error| format!("{}: {error}", case.id))?));
        }
    };
    let cores = thread::available_parallelism()?.get().min(cases.len());
    let shares = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect::<Result<Vec<_>>>()
    })?;
    let mut done: Vec<_> = shares.into_iter().flatten().collect();
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(index, result)| (&cases[index], result)).collect())
}
