//! What we hand to the person's own shell: completions, a key binding and the command that it asks for.

use std::ffi::OsString;

use clap::ValueEnum;

use crate::registry::quote;
use crate::text;

/// A shell that we can write completions, a key binding and quoted words for.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

/// A word that is not text, or that a terminal would obey and not show.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be shown on a command line.", quote(.0))]
pub struct UnprintableWord(OsString);

impl Shell {
    pub fn key_binding(self) -> &'static str {
        match self {
            Self::Bash => include_str!("bindings/init.bash"),
            Self::Zsh => include_str!("bindings/init.zsh"),
            Self::Fish => include_str!("bindings/init.fish"),
        }
    }

    /// A script that completes the options and subcommands of `command`.
    pub fn completion(self, command: &clap::Command) -> String {
        let generator = match self {
            Self::Bash => clap_complete::Shell::Bash,
            Self::Zsh => clap_complete::Shell::Zsh,
            Self::Fish => clap_complete::Shell::Fish,
        };
        // The generators would offer what is hidden.
        let mut visible = clap::Command::new("oterminus")
            .disable_help_flag(true)
            .disable_help_subcommand(true)
            .args(command.get_arguments().filter(|it| !it.is_hide_set()))
            .subcommands(command.get_subcommands().filter(|it| !it.is_hide_set()));
        let mut script = Vec::new();
        clap_complete::generate(generator, &mut visible, "oterminus", &mut script);
        let script = String::from_utf8_lossy(&script).into_owned();
        // Nor do they know that any other first word starts a request.
        let names = visible.get_subcommands().map(clap::Command::get_name).collect::<Vec<_>>().join("|");
        match self {
            Self::Bash => script + &include_str!("bindings/requests.bash").replace("SUBCOMMANDS", &names),
            Self::Zsh => {
                const CASE: &str = "case $line[1] in\n";
                script.replacen(CASE, &format!("{CASE}(^({names})) _files && ret=0 ;;\n"), 1)
            }
            Self::Fish => script + &fish_values(&visible, &[]),
        }
    }

    /// Stages as a line that this shell reads back as the same words.
    pub fn line(self, stages: &[Vec<OsString>]) -> Result<String, UnprintableWord> {
        let stage = |words: &Vec<OsString>| {
            words.iter().map(|word| self.word(word)).collect::<Result<Vec<_>, _>>().map(|it| it.join(" "))
        };
        Ok(stages.iter().map(stage).collect::<Result<Vec<_>, _>>()?.join(" | "))
    }

    fn word(self, word: &OsString) -> Result<String, UnprintableWord> {
        let Some(word) = word.to_str().filter(|word| !word.contains(text::is_hidden)) else {
            return Err(UnprintableWord(word.clone()));
        };
        // Bash expands the `~` of `a=~` and `a=b:~`, and fish a leading `%self`.
        let is_plain =
            quote(word) == word && !word.starts_with('%') && !word.contains("=~") && !word.contains(":~");
        Ok(match self {
            _ if is_plain => word.into(),
            Self::Fish => format!("'{}'", word.replace('\\', r"\\").replace('\'', r"\'")),
            Self::Bash | Self::Zsh => format!("'{}'", word.replace('\'', r"'\''")),
        })
    }
}

/// The generator for fish leaves out the values of a positional argument.
fn fish_values(command: &clap::Command, path: &[&str]) -> String {
    let values = command.get_positionals().take(1).flat_map(clap::Arg::get_possible_values);
    let values = values.map(|it| it.get_name().to_owned()).collect::<Vec<_>>().join(" ");
    let mut script = String::new();
    if !values.is_empty() {
        let condition = format!(
            r#"string match -q -- "{}" (string join " " -- (commandline -opc)[2..])"#,
            path.join(" ")
        );
        script += &format!("complete -c oterminus -n '{condition}' -f -a '{values}'\n");
    }
    for subcommand in command.get_subcommands() {
        script += &fish_values(subcommand, &[path, &[subcommand.get_name()]].concat());
    }
    script
}
