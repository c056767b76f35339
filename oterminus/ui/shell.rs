//! What we hand to the person's own shell: completions, a key binding and the command that it asks for.

use std::ffi::OsString;

use clap::ValueEnum;

use crate::registry::quote;
use crate::text;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Shell {
    pub fn key_binding(self) -> &'static str {
        match self {
            Self::Bash => include_str!("bindings/init.bash"),
            Self::Zsh => include_str!("bindings/init.zsh"),
            Self::Fish => include_str!("bindings/init.fish"),
        }
    }

    /// A script that completes the options and subcommands of `command`.
    pub fn completion(self, command: &clap::Command) -> Vec<u8> {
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
        script
    }

    /// Stages as a line that this shell reads back as the same words.
    pub fn line(self, stages: &[Vec<OsString>]) -> Result<String, String> {
        let stage = |words: &Vec<OsString>| {
            words.iter().map(|word| self.word(word)).collect::<Result<Vec<_>, _>>().map(|it| it.join(" "))
        };
        Ok(stages.iter().map(stage).collect::<Result<Vec<_>, _>>()?.join(" | "))
    }

    fn word(self, word: &OsString) -> Result<String, String> {
        let Some(word) = word.to_str().filter(|word| !word.contains(text::is_hidden)) else {
            return Err(format!("{} cannot be shown on a command line.", quote(word)));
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
