//! Which of a command's options are missing from a program that BusyBox or uutils supplies.

use std::process::Command;

use crate::disk;
use crate::registry::{Place, Spec};

/// The options that we may give the program, and that its own help does not name.
pub fn unlisted_options(spec: &Spec, program: &str) -> Vec<&'static str> {
    let output = disk::find_program(program.as_ref()).map(|path| Command::new(path).arg("--help").output());
    let Some(Ok(output)) = output else { return Vec::new() };
    let help = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let fields = spec.forms.iter().flat_map(|form| form.fields).filter(|field| field.place != Place::Operand);
    let mut options: Vec<_> = fields.filter_map(|field| field.spellings.first().copied()).collect();
    options.retain(|option| option.starts_with('-') && !is_listed(option, &help));
    options.sort_unstable();
    options.dedup();
    options
}

/// A letter may stand in a cluster, as in `[-afv]`, or among choices with no dash, as in `c|x|t`.
fn is_listed(option: &str, help: &str) -> bool {
    let mut words = help.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let is_among_letters = |letter: &str| {
        let mut clusters = help.split("[-").skip(1).filter_map(|rest| rest.split([']', ' ']).next());
        let mut choices =
            help.split_whitespace().filter(|word| word.contains('|')).flat_map(|it| it.split('|'));
        clusters.any(|it| !it.starts_with('-') && it.contains(letter)) || choices.any(|it| it == letter)
    };
    words.any(|word| word == option) || option.len() == 2 && is_among_letters(&option[1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_wherever_a_help_may_put_it() {
        let help = "Usage: box a|b [-cd] [--every] FILE\n\t-f,--force\tGo on\n\t--depth=N";
        let options = ["-a", "-d", "-e", "-f", "-o", "--force", "--depth", "--dep"];
        let missing: Vec<_> = options.into_iter().filter(|option| !is_listed(option, help)).collect();
        assert_eq!(missing, ["-e", "-o", "--dep"]);
    }
}
