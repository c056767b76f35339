//! The programs that git starts during a change. Each is named in the preview, and none is confined.

use rustix::fs::{Access, access};

use super::*;
use crate::text::quote;

/// Whatever moves a ref or writes the index starts these.
const ALWAYS: [&str; 2] = ["reference-transaction", "post-index-change"];
/// `--no-verify` skips these.
const VERIFYING: [&str; 2] = ["pre-commit", "commit-msg"];

impl Deed {
    fn hooks(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            Self::Commit => &["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"],
            Self::Amend => &["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"],
            Self::Checkout => &["post-checkout"],
            Self::Stage | Self::Reset | Self::Stash | Self::Unstash | Self::Refs => &[],
        };
        own.iter().copied().chain(ALWAYS)
    }
}

impl GitStep<'_> {
    pub fn name_helpers(&mut self, deed: Deed, skips_checks: bool) {
        for event in deed.hooks() {
            for hook in self.hooks(event) {
                match skips_checks && VERIFYING.contains(&event) {
                    true => self.warnings.push(format!("`--no-verify` skips the hook {hook}.")),
                    false => self.runs_code(format!("the hook {hook}")),
                }
            }
        }
        if deed != Deed::Refs {
            for name in self.repository.filters.names.clone() {
                self.runs_code(format!("the filter {}", quote(name)));
            }
        }
        let driver =
            |(key, _): (&str, &str)| Some(quote(key.strip_prefix("merge.")?.strip_suffix(".driver")?));
        let drivers: Vec<String> = self.repository.settings().filter_map(driver).collect();
        for name in drivers.into_iter().filter(|_| deed == Deed::Unstash) {
            self.runs_code(format!("the merge driver {name}"));
        }
    }

    /// The script of that name, and those that the config sets.
    fn hooks(&self, event: &str) -> Vec<String> {
        let script = self.repository.hooks.join(event);
        let script = access(&script, Access::EXEC_OK).is_ok().then(|| self.site.name(&script));
        let keys = self.repository.settings().filter(|(_, value)| *value == event);
        let configured = keys.filter_map(|(key, _)| key.strip_prefix("hook.")?.strip_suffix(".event"));
        script.into_iter().chain(configured.map(quote)).collect()
    }

    fn runs_code(&mut self, helper: String) {
        self.warnings
            .push(format!("Git runs {helper}. It is not confined, and undo covers only git's own work."));
        self.helpers.push(helper);
    }

    pub fn signs(&mut self) {
        let (key, usual) = match self.repository.setting("gpg.format") {
            Some("ssh") => ("gpg.ssh.program", "ssh-keygen"),
            Some("x509") => ("gpg.x509.program", "gpgsm"),
            _ if self.repository.setting("gpg.openpgp.program").is_some() => ("gpg.openpgp.program", "gpg"),
            _ => ("gpg.program", "gpg"),
        };
        let program = quote(self.repository.setting(key).unwrap_or(usual));
        self.warnings.push(format!("Git signs it with {program}, which is not confined."));
        self.helpers.push(program);
    }
}
