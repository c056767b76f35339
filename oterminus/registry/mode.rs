//! What a mode such as `644` or `go-w` does to an entry.

use crate::disk::{Type, default_mode};

const SET_ID: u32 = 0o6000;
const ANYONE_MAY_RUN: u32 = 0o111;
const ALL: u32 = 0o7777;

/// A mode as `chmod` reads it.
pub enum ModeChange {
    Octal(u32),
    Clauses(Vec<Clause>),
}

/// One part of a symbolic mode, such as `go-w`.
pub struct Clause {
    /// The bits that belong to those it names. `None` is everyone, less what the umask takes.
    who: Option<u32>,
    operator: char,
    rights: String,
}

impl ModeChange {
    pub fn parse(text: &str) -> Option<Self> {
        if (3..=4).contains(&text.len()) && text.bytes().all(|digit| digit.is_ascii_digit()) {
            return u32::from_str_radix(text, 8).ok().map(Self::Octal);
        }
        text.split(',').map(Clause::parse).collect::<Option<_>>().map(Self::Clauses)
    }

    /// The new mode. As with GNU's `chmod`, a folder keeps set-ID bits that the mode does not name.
    pub fn apply(&self, old: u32, is_folder: bool) -> u32 {
        match self {
            Self::Octal(mode) => mode | if is_folder { old & SET_ID } else { 0 },
            Self::Clauses(clauses) => clauses.iter().fold(old, |mode, clause| clause.apply(mode, is_folder)),
        }
    }

    /// For a test of a mode: whether it is this one, or has what the clauses would give.
    pub fn describes(&self, mode: u32) -> bool {
        let holds = |clause: &Clause| match (clause.who, clause.operator) {
            (None, '+') => mode & clause.bits(mode, false) != 0,
            (None, '-') => mode & clause.bits(mode, false) == 0,
            _ => clause.apply(mode, false) == mode,
        };
        match self {
            Self::Octal(wanted) => mode == *wanted,
            Self::Clauses(clauses) => clauses.iter().all(holds),
        }
    }
}

impl Clause {
    fn parse(text: &str) -> Option<Self> {
        let (who, rest) = text.split_at(text.find(['+', '-', '='])?);
        let share = |letter| match letter {
            'u' => Some(0o4700),
            'g' => Some(0o2070),
            'o' => Some(0o1007),
            'a' => Some(ALL),
            _ => None,
        };
        let shares: Vec<u32> = who.chars().map(share).collect::<Option<_>>()?;
        let (operator, rights) = (rest.chars().next()?, &rest[1..]);
        (text.len() > 1 && rights.chars().all(|letter| "rwxXst".contains(letter))).then(|| Self {
            who: shares.into_iter().reduce(|all, share| all | share),
            operator,
            rights: rights.into(),
        })
    }

    /// Its rights, for everyone.
    fn bits(&self, mode: u32, is_folder: bool) -> u32 {
        let bits = self.rights.chars().map(|letter| match letter {
            'r' => 0o444,
            'w' => 0o222,
            'X' if !is_folder && mode & ANYONE_MAY_RUN == 0 => 0,
            'x' | 'X' => ANYONE_MAY_RUN,
            's' => SET_ID,
            _ => 0o1000,
        });
        bits.fold(0, |all, bits| all | bits)
    }

    fn apply(&self, mode: u32, is_folder: bool) -> u32 {
        let bits =
            self.bits(mode, is_folder) & self.who.unwrap_or_else(|| default_mode(Type::Folder) | 0o7000);
        match self.operator {
            '+' => mode | bits,
            '-' => mode & !bits,
            _ => mode & !(self.who.unwrap_or(ALL) & if is_folder { !SET_ID } else { ALL }) | bits,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ModeChange;

    #[test]
    fn a_mode_applies_as_chmod_would_apply_it() {
        let cases = [
            ("644", 0o2755, false, 0o644),
            ("755", 0o2700, true, 0o2755),
            ("go-w,u+x", 0o666, false, 0o744),
            ("a+X", 0o644, false, 0o644),
            ("a+X", 0o600, true, 0o711),
            ("u=r,go=", 0o4777, false, 0o400),
            ("g+s,o+t", 0o755, true, 0o3755),
        ];
        for (text, old, is_folder, new) in cases {
            assert_eq!(ModeChange::parse(text).unwrap().apply(old, is_folder), new, "{text}");
        }
        assert!(["", "+", "999", "u+q", "x+r", "u+r,"].iter().all(|text| ModeChange::parse(text).is_none()));
    }

    #[test]
    fn a_test_holds_of_a_mode_that_needs_no_change() {
        let holds = |text, mode| ModeChange::parse(text).unwrap().describes(mode);
        assert!(holds("o+w", 0o646) && holds("+x", 0o700) && holds("a-w", 0o444) && holds("644", 0o644));
        assert!(!holds("o+w", 0o664) && !holds("+x", 0o644) && !holds("a-w", 0o644) && !holds("644", 0o664));
    }
}
