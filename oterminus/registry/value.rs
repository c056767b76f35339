//! Value types carry the rules: a value that exists has passed its check.

use std::ffi::{OsStr, OsString};

use super::Use;

/// What English and the validator need to know about a type.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Path(Use),
    Number,
    Choice,
    Host,
    Url,
    Mode,
    Revision,
    Text,
}

impl Kind {
    pub const fn writes(self) -> bool {
        matches!(self, Self::Path(usage) if usage.writes())
    }

    /// Whether only a built-in may have a field of it.
    pub const fn needs_edits(self) -> bool {
        matches!(self, Self::Path(Use::Choose | Use::Target))
    }

    pub const fn is_archive(self) -> bool {
        matches!(self, Self::Path(Use::Unpack(_) | Use::Pack))
    }
}

/// A `Value`'s rules as data, so that a static `Field` can hold them.
pub struct ValueType {
    pub kind: Kind,
    /// Completes "… is not", as in "a number from 1 to 10".
    pub expects: &'static str,
    pub choices: &'static [&'static str],
    pub accepts: fn(&OsStr) -> bool,
    /// The word as the program takes it, which an alias is not.
    pub spell: fn(&OsStr) -> Option<OsString>,
    pub hear: fn(&str) -> Option<String>,
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a supported type for a field",
    note = "use a value type such as `ReadPath`, `Number` or `Text`, or declare one with `word!` or `choice!`"
)]
/// A type that a field can have: it is parsed from one word, and gives one back.
pub trait Value: Sized {
    const KIND: Kind;
    const EXPECTS: &'static str;
    const CHOICES: &'static [&'static str] = &[];
    const TYPE: &'static ValueType = &ValueType {
        kind: Self::KIND,
        expects: Self::EXPECTS,
        choices: Self::CHOICES,
        accepts: |word| Self::parse(word).is_some(),
        spell: |word| Self::parse(word).map(|value| value.word()),
        hear: Self::hear,
    };

    fn parse(word: &OsStr) -> Option<Self>;
    fn word(&self) -> OsString;

    /// The value that some unquoted English words stand for in a `literal` slot, as "spaces" may for a space.
    fn hear(words: &str) -> Option<String> {
        Some(words.into())
    }
}

/// A whole number within bounds.
pub struct Number<const MIN: u64, const MAX: u64>(pub u64);

impl<const MIN: u64, const MAX: u64> Number<MIN, MAX> {
    /// "a number from MIN to MAX", made by the compiler.
    const SENTENCE: &'static ([u8; 64], usize) = &{
        let (mut bytes, mut length) = ([0; 64], 0);
        let parts: [(&[u8], u64); 2] = [(b"a number from ", MIN), (b" to ", MAX)];
        let mut part = 0;
        while part < 2 {
            let (words, number) = parts[part];
            bytes.split_at_mut(length).1.split_at_mut(words.len()).0.copy_from_slice(words);
            length += words.len();
            let mut place = 10u64.pow(if number == 0 { 0 } else { number.ilog10() });
            while place > 0 {
                bytes[length] = b'0' + (number / place % 10) as u8;
                (length, place) = (length + 1, place / 10);
            }
            part += 1;
        }
        (bytes, length)
    };
}

impl<const MIN: u64, const MAX: u64> Value for Number<MIN, MAX> {
    const KIND: Kind = Kind::Number;
    const EXPECTS: &'static str = match str::from_utf8(Self::SENTENCE.0.split_at(Self::SENTENCE.1).0) {
        Ok(sentence) => sentence,
        Err(_) => "a number",
    };

    fn parse(word: &OsStr) -> Option<Self> {
        let digits = word.to_str().filter(|text| !text.starts_with('+'))?;
        digits.parse().ok().filter(|number| (MIN..=MAX).contains(number)).map(Self)
    }

    fn word(&self) -> OsString {
        self.0.to_string().into()
    }
}

/// Declares a text type: its kind, what it expects, its check, and perhaps its `Value::hear`.
macro_rules! word {
    ($(#[$doc:meta])* $vis:vis struct $name:ident($kind:ident, $expects:literal, $check:expr $(, $hear:expr)?)) => {
        $(#[$doc])*
        $vis struct $name(pub String);

        impl $crate::registry::Value for $name {
            const KIND: $crate::registry::Kind = $crate::registry::Kind::$kind;
            const EXPECTS: &'static str = $expects;

            fn parse(word: &std::ffi::OsStr) -> Option<Self> {
                let check: fn(&str) -> bool = $check;
                word.to_str().filter(|text| check(text)).map(|text| Self(text.into()))
            }

            fn word(&self) -> std::ffi::OsString {
                self.0.as_str().into()
            }

            $(fn hear(words: &str) -> Option<String> {
                let hear: fn(&str) -> Option<String> = $hear;
                hear(words)
            })?
        }
    };
}

/// Declares an enum of words, or with `impl` gives words to one that exists. A variant's first word
/// is the one that is rendered.
macro_rules! choice {
    ($(#[$doc:meta])* $vis:vis enum $name:ident {
        $($variant:ident = $word:literal $(| $alias:literal)*),+ $(,)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $vis enum $name { $($variant),+ }

        $crate::registry::choice! { impl $name { $($variant = $word $(| $alias)*),+ } }
    };
    (impl $name:ident { $($variant:ident = $word:literal $(| $alias:literal)*),+ $(,)? }) => {
        impl $name {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl $crate::registry::Value for $name {
            const KIND: $crate::registry::Kind = $crate::registry::Kind::Choice;
            const EXPECTS: &'static str = concat!("one of", $(" `", $word, "`"),+);
            const CHOICES: &'static [&'static str] = &[$($word),+];

            fn parse(word: &std::ffi::OsStr) -> Option<Self> {
                match word.to_str()? {
                    $($word $(| $alias)* => Some(Self::$variant),)+
                    _ => None,
                }
            }

            fn word(&self) -> std::ffi::OsString {
                self.as_str().into()
            }
        }
    };
}

pub(crate) use {choice, word};
