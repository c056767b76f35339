//! Splits a line as a POSIX shell would, keeping what was quoted. `|` separates stages; every
//! other operator and substitution is refused by name.

use std::iter::Peekable;
use std::str::Chars;

use crate::text::separates_words;

const NO_SHELL: &str = "and no shell runs here";

/// Why a line is not a plain pipeline: it is unfinished, or only a shell could do what it says.
#[derive(Debug, thiserror::Error)]
pub enum SplitError {
    #[error("A `|` needs a command on each side.")]
    EmptyStage,
    #[error("The line ends in a `\\` that escapes nothing.")]
    TrailingBackslash,
    #[error("A {0} quote is never closed.")]
    OpenQuote(char),
    #[error("`||` and `|&` are shell operators, {NO_SHELL}. Send each command by itself.")]
    Or,
    #[error("`#` starts a comment in a shell, {NO_SHELL}. Quote it, or leave the comment out.")]
    Comment,
    #[error("`;` chains commands, {NO_SHELL}. Send each command by itself, or quote it.")]
    Sequence,
    #[error("`&` and `&&` chain or detach commands, {NO_SHELL}. Join steps with `--then`, or quote it.")]
    And,
    #[error("`<` and `>` redirect, {NO_SHELL}. Name the file as an operand, or redirect OTerminus itself.")]
    Redirect,
    #[error("Parentheses start a subshell, {NO_SHELL}. Quote them.")]
    Subshell,
    #[error("Braces expand in a shell, {NO_SHELL}. Write each name out, or quote it.")]
    Braces,
    #[error("`$(…)` and backticks run a command, {NO_SHELL}. Put single quotes around it to mean the text.")]
    Substitution,
    #[error(
        "`$NAME` is a shell variable, {NO_SHELL}. Write its value (`~` is home), or put single quotes \
         around it."
    )]
    Variable,
}

/// One word of a line, with what is needed to expand it as a shell would.
#[derive(Debug, Default, PartialEq)]
pub struct Word {
    pub text: String,
    /// The same, with what was quoted escaped for `glob::Pattern`.
    pattern: String,
    wild: bool,
    /// It began with an unquoted `~`.
    pub tilde: bool,
}

impl Word {
    pub fn glob(&self) -> Option<&str> {
        self.wild.then_some(&self.pattern)
    }

    fn push_quoted(&mut self, c: char) {
        self.text.push(c);
        self.pattern += &glob::Pattern::escape(c.encode_utf8(&mut [0; 4]));
    }
}

pub fn split(line: &str) -> Result<Vec<Vec<Word>>, SplitError> {
    let mut stages = Vec::new();
    let mut words = Vec::new();
    let mut chars = line.chars().peekable();
    while let Some(&c) = chars.peek() {
        if c == '|' {
            chars.next();
            if chars.peek().is_some_and(|next| "|&".contains(*next)) {
                return Err(SplitError::Or);
            }
            stages.push(std::mem::take(&mut words));
        } else if separates_words(c) {
            chars.next();
        } else {
            words.push(word(&mut chars)?);
        }
    }
    stages.push(words);
    if stages.iter().any(Vec::is_empty) {
        return Err(SplitError::EmptyStage);
    }
    Ok(stages)
}

fn word(chars: &mut Peekable<Chars>) -> Result<Word, SplitError> {
    let mut word = Word { tilde: chars.peek() == Some(&'~'), ..Word::default() };
    if chars.peek() == Some(&'#') {
        return Err(SplitError::Comment);
    }
    let mut brace = None;
    while let Some(c) = chars.next_if(|c| !separates_words(*c) && *c != '|') {
        match c {
            '\\' => word.push_quoted(chars.next().ok_or(SplitError::TrailingBackslash)?),
            '\'' | '"' => quoted(c, chars, &mut word)?,
            ';' => return Err(SplitError::Sequence),
            '&' => {
                return Err(SplitError::And);
            }
            '<' | '>' => {
                return Err(SplitError::Redirect);
            }
            '(' | ')' => return Err(SplitError::Subshell),
            '}' if brace
                .is_some_and(|at| word.text[at..].contains(',') || word.text[at..].contains("..")) =>
            {
                return Err(SplitError::Braces);
            }
            _ => {
                refuse_substitution(c, chars)?;
                brace = brace.or((c == '{').then_some(word.text.len()));
                word.wild |= "*?".contains(c) || c == ']' && word.text.contains('[');
                word.text.push(c);
                word.pattern.push(c);
            }
        }
    }
    Ok(word)
}

fn quoted(quote: char, chars: &mut Peekable<Chars>, word: &mut Word) -> Result<(), SplitError> {
    loop {
        match chars.next().ok_or(SplitError::OpenQuote(quote))? {
            c if c == quote => return Ok(()),
            c if quote == '\'' => word.push_quoted(c),
            '\\' => word.push_quoted(chars.next_if(|next| "\"\\$`".contains(*next)).unwrap_or('\\')),
            c => {
                refuse_substitution(c, chars)?;
                word.push_quoted(c);
            }
        }
    }
}

fn refuse_substitution(c: char, chars: &mut Peekable<Chars>) -> Result<(), SplitError> {
    match (c, chars.peek()) {
        ('`', _) | ('$', Some('(')) => Err(SplitError::Substitution),
        ('$', Some(next)) if next.is_alphanumeric() || "_{@*#?$!".contains(*next) => {
            Err(SplitError::Variable)
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<Vec<String>> {
        split(line)
            .unwrap()
            .into_iter()
            .map(|stage| stage.into_iter().map(|word| word.text).collect())
            .collect()
    }

    #[test]
    fn quotes_and_escapes_read_as_in_a_shell() {
        assert_eq!(texts(r#"a 'b c'd "e\"\n$" f\ g ''"#), [["a", "b cd", "e\"\\n$", "f g", ""]]);
        assert_eq!(texts("a\u{a0}b\tc\u{202f}d \u{3000}"), [["a\u{a0}b", "c\u{202f}d", "\u{3000}"]]);
        assert_eq!(texts("a|b '|' c"), [vec!["a"], vec!["b", "|", "c"]]);
    }

    #[test]
    fn only_unquoted_wildcards_and_tildes_are_special() {
        let words = split(r"'*'.rs '*'*.rs '~' ~/a").unwrap().remove(0);
        assert_eq!(words.iter().map(Word::glob).collect::<Vec<_>>(), [None, Some("[*]*.rs"), None, None]);
        assert_eq!(words.iter().map(|word| word.tilde).collect::<Vec<_>>(), [false, false, false, true]);
    }

    #[test]
    fn each_operator_is_refused_by_name() {
        let cases = [
            ("a; b", "`;`"),
            ("a && b", "`&&`"),
            ("a || b", "`||`"),
            ("a > b", "redirect"),
            ("a $(b)", "`$(…)`"),
            ("a \"`b`\"", "backticks"),
            ("a $HOME", "variable"),
            ("a {b,c}", "Braces"),
            ("a 'b", "never closed"),
            ("a |", "each side"),
            ("a #b", "comment"),
        ];
        for (line, name) in cases {
            assert!(split(line).unwrap_err().to_string().contains(name), "{line}");
        }
    }
}
