//! `oterminus doctor`. It changes nothing, and each finding says how to mend it.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::Access;

use super::{models, toolboxes};
use crate::context::Context;
use crate::disk::{self, Toolbox};
use crate::packs::{COMMANDS, PACKS};
use crate::plan::model::Client;
use crate::record::log;
use crate::registry::{Form, Pack, Platform, Site, Spec, Trait, quote};
use crate::sandbox::{self, Level, Unsupported};
use crate::settings::{Sandbox, Settings, file};
use crate::text;
use crate::ui::console::exit;
use crate::ui::console::print::{self, BAD, GOOD, Sheet, Stream, WARN};
use crate::ui::console::spinner::Spinner;

/// How many of a log's last records are read.
const SAMPLE: usize = 100;

enum Finding {
    Pass(String),
    Warn(String),
    Fail(String),
}

use Finding::{Fail, Pass, Warn};

pub fn run(site: Site) -> u8 {
    let mut failed = false;
    let mut report = |subject: &str, finding: Finding| {
        failed |= matches!(finding, Fail(_));
        let (style, tag, sentence) = match finding {
            Pass(sentence) => (GOOD, "PASS", sentence),
            Warn(sentence) => (WARN, "WARN", sentence),
            Fail(sentence) => (BAD, "FAIL", sentence),
        };
        Sheet::new(Stream::Out).tagged(style, tag, format_args!("{subject}: {sentence}")).print();
    };

    let path = file::path(&site);
    let (in_file, loaded) = (Settings::from_file(&path), Settings::load(&site));
    loaded.iter().for_each(|settings| print::set_colour(settings.color_mode));
    report(
        "config",
        match &in_file {
            Ok(Some(_)) => Pass(format!("{} is valid.", path.display())),
            Ok(None) => {
                Pass("There is no file, so the defaults hold. `oterminus config init` makes one.".into())
            }
            Err(why) => {
                Fail(format!("{why} `oterminus config edit` opens it. The checks below use the defaults."))
            }
        },
    );
    if let (Ok(_), Err(why)) = (&in_file, &loaded) {
        report("variables", Fail(format!("{why} Mend it or remove it. The checks below use no variable.")));
    }
    let settings = loaded.ok().or(in_file.ok().flatten()).unwrap_or_default().anchor(&site);
    for warning in &settings.warnings {
        report(".env", Warn(format!("{warning} Set it in your shell or your config, or remove the line.")));
    }
    for root in settings.allowed_roots.0.iter().filter(|root| !Path::new(root).is_dir()) {
        report(
            "allowed_roots",
            Warn(format!("{} is not a folder. Create it, or take it off the list.", quote(root))),
        );
    }
    report(
        "audit log",
        match settings.audit_enabled {
            true => log(&settings.audit_path(&site), "audit_log_path"),
            false => Warn("It is off. `oterminus config set audit_enabled true` turns it on.".into()),
        },
    );
    report(
        "history",
        match settings.history_enabled {
            true => log(&settings.history_file(&site), "history_path"),
            false => Pass("It is not saved. `oterminus config set history_enabled true` keeps it.".into()),
        },
    );
    let context = Context::new(site, settings);
    report("sandbox", sandbox(&context));
    for pack in PACKS {
        programs(pack, &context)
            .into_iter()
            .for_each(|finding| report(&format!("{} pack", pack.id), finding));
    }
    for kind in Toolbox::ALL {
        toolbox(kind, &context).into_iter().for_each(|finding| report(kind.name(), finding));
    }
    report("model", model(&context.settings));
    if failed { exit::USAGE } else { exit::OK }
}

fn log(path: &Path, key: &str) -> Finding {
    let name = quote(path);
    let nearest = path.ancestors().find(|it| it.exists()).unwrap_or(path);
    let obstacle = match (nearest == path, nearest.is_dir()) {
        (true, true) => Some("it is a folder".into()),
        (false, false) => Some(format!("{} is not a folder", quote(nearest))),
        _ => rustix::fs::access(nearest, Access::READ_OK | Access::WRITE_OK)
            .err()
            .map(|error| format!("{}: {}", quote(nearest), text::cause(&error.into()))),
    };
    if let Some(why) = obstacle {
        return Fail(format!("{name} cannot be written: {why}. Mend that, or set `{key}`."));
    }
    if path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o077 != 0) {
        return Warn(format!("Other users can open it. Run: chmod 600 {name}"));
    }
    match log::tail(path, SAMPLE) {
        Ok(tail) if tail.damaged == 0 => Pass(format!("{name} can be written.")),
        Ok(tail) => Warn(format!(
            "{name} has {} near its end. No other record is harmed; an editor can remove the damage.",
            text::count(tail.damaged, "damaged line")
        )),
        Err(why) => Fail(format!("{why} Mend that, or set `{key}`.")),
    }
}

fn sandbox(context: &Context) -> Finding {
    let mend = "It needs Linux 5.13 or later, with `landlock` in the kernel's `lsm=` list.";
    match (context.settings.sandbox, sandbox::support()) {
        (Sandbox::Off, _) => Warn("It is off. Set `sandbox` to `auto` to confine commands.".into()),
        (_, Ok(level)) => sandbox_in_use(level),
        (Sandbox::Auto, Err(why)) => Warn(format!("Commands run unconfined, since {why}. {mend}")),
        (Sandbox::Require, Err(why)) => {
            Fail(format!("It is required, but {why}. {mend} Or set `sandbox` to `auto`."))
        }
    }
}

fn sandbox_in_use(level: Level) -> Finding {
    let mut harmless = Command::new(std::env::current_exe().unwrap_or_else(|_| "/proc/self/exe".into()));
    harmless.arg("--version");
    if let Err(why) = sandbox::trial(harmless) {
        return Fail(format!("It was tried, and {why}. Set `sandbox` to `off` to run commands without it."));
    }
    let mut gaps: Vec<String> = level.leaves_open().map(String::from).collect();
    let hides_processes = !sandbox::can_confine_inspectors();
    if hides_processes {
        let inspects = |spec: &&&Spec| spec.forms.iter().any(|form| form.has(Trait::InspectsProcesses));
        let names: Vec<_> = COMMANDS.iter().filter(inspects).map(|spec| spec.name).collect();
        gaps.push(format!(
            "Each of {} runs unconfined, since {}.",
            names.join(", "),
            Unsupported::NoListener
        ));
    }
    let sentences = [vec![format!("{}.", level.stops())], gaps].concat().join(" ");
    if hides_processes || level < Level::Reparenting { Warn(sentences) } else { Pass(sentences) }
}

/// `None` if it supplies no program of ours.
fn toolbox(toolbox: Toolbox, Context { site, settings, .. }: &Context) -> Option<Finding> {
    let specs = COMMANDS.iter().filter(|spec| spec.is_executable() && spec.runs_on(site.platform));
    let supplied: Vec<(&Spec, &str)> = specs
        .filter(|spec| !settings.disables(spec.capability.pack))
        .filter_map(|spec| Some((*spec, program(spec, site.platform)?)))
        .filter(|(_, program)| Toolbox::behind(program) == Some(toolbox))
        .collect();
    let gap = |(spec, program): &(&Spec, &str)| {
        let options = toolboxes::unlisted_options(spec, program);
        (!options.is_empty()).then(|| format!("`{} {}`", spec.name, options.join(" ")))
    };
    let gaps: Vec<String> = supplied.iter().filter_map(gap).collect();
    let names: Vec<&str> = supplied.iter().map(|(_, program)| *program).collect();
    let supplies = format!("It supplies {}.", names.join(", "));
    (!supplied.is_empty()).then(|| match gaps.is_empty() {
        true => Pass(supplies),
        false => Warn(format!(
            "{supplies} These options are not in its help, and may fail: {}. GNU's programs have them.",
            gaps.join(", ")
        )),
    })
}

/// `None` for a command that has no program of its own.
fn program(spec: &Spec, platform: Platform) -> Option<&'static str> {
    let has_own_program = |form: &Form| {
        form.ports.is_none() && !form.has(Trait::ChangesFolder) && !form.has(Trait::ProjectCode)
    };
    let program = spec.darwin.first().filter(|_| platform == Platform::Darwin).or(spec.program.first());
    program.copied().filter(|_| spec.forms.iter().any(has_own_program))
}

/// `None` for a pack that is not for this platform.
fn programs(pack: &Pack, Context { site, settings, .. }: &Context) -> Option<Finding> {
    let specs = COMMANDS.iter().filter(|spec| spec.forms.iter().any(|it| it.capability().pack.id == pack.id));
    let specs: Vec<_> = specs.filter(|spec| spec.is_executable() && spec.runs_on(site.platform)).collect();
    if specs.is_empty() {
        return None;
    }
    if settings.disables(pack) {
        return Some(Pass("It is disabled.".into()));
    }
    let mut programs: Vec<&str> = specs.iter().filter_map(|spec| program(spec, site.platform)).collect();
    programs.dedup();
    let missing: Vec<&str> =
        programs.iter().copied().filter(|name| disk::find_program(name.as_ref()).is_none()).collect();
    Some(match (programs.len(), missing.is_empty()) {
        (0, _) => Pass("It needs no program of its own.".into()),
        (count, true) => Pass(format!("Found its {}.", text::count(count, "program"))),
        _ => Warn(format!(
            "Not on PATH: {}. Install what you need of that, or add `{}` to `disabled_command_packs`.",
            missing.join(", "),
            pack.id
        )),
    })
}

/// A model is optional, so nothing about it fails.
fn model(settings: &Settings) -> Finding {
    let is_used = models::is_wanted(settings) || settings.explain_failures && settings.model.is_some();
    if !is_used {
        return match settings.explain_failures {
            true => {
                Warn("`explain_failures` is on, but no model is set. `oterminus models` lists them.".into())
            }
            false => Pass("None is in use, so the built-in planner reads English alone.".into()),
        };
    }
    let _spinner = Spinner::start(models::LISTING);
    let client = match Client::connect(settings).and_then(|client| client.check_listed().map(|()| client)) {
        Ok(client) => client,
        Err(why) => return Warn(why.to_string()),
    };
    let found = format!("`{}` is at {}.", client.model(), client.address());
    match client.warning() {
        Some(warning) => Warn(format!("{found} {warning}")),
        None => Pass(format!("{found} `oterminus models test` tries it.")),
    }
}
