//! A typed command as a plain sentence, from its form's `#[says]`.

use super::{Argument, Field, Writer, quote};

/// A list of more values than this names the first few, and counts the rest.
const NAMED_VALUES: usize = 4;

/// A form's sentence, as it is declared.
pub struct Saying {
    pub pieces: &'static [Piece],
    /// What to say if there is no output.
    pub empty: Option<&'static str>,
}

/// A part of a `Saying`.
pub enum Piece {
    Text(&'static str),
    /// The field at this index, which must be set.
    Field(usize, Telling),
    /// The first of these whose fields are all set, or nothing.
    Choice(&'static [&'static [Piece]]),
}

/// How a sentence uses a field.
pub enum Telling {
    /// Its values, with "and" between them.
    All,
    /// Its values, with "or" between them.
    Any,
    IsSet,
    /// It must have just this value.
    Is(&'static str),
}

/// What a command will do, with no full stop.
#[derive(Default)]
pub struct Said {
    pub text: String,
    told: Vec<&'static Field>,
}

impl Said {
    /// Whether the sentence accounts for this argument. A default goes without saying.
    pub fn covers(&self, argument: &Argument) -> bool {
        let is_default =
            argument.field.default.is_some_and(|it| argument.value.as_deref() == Some(it.as_ref()));
        is_default || self.told.iter().any(|field| std::ptr::eq(*field, argument.field))
    }
}

impl Writer {
    /// A form that declares no sentence has its description.
    pub fn said(&self) -> Said {
        let declared = self.form.saying.as_ref().and_then(|saying| self.say(saying.pieces));
        declared.unwrap_or_else(|| Said {
            text: self.form.description.trim_end_matches('.').into(),
            ..Said::default()
        })
    }

    /// `None` if they speak of a field that is not set.
    fn say(&self, pieces: &[Piece]) -> Option<Said> {
        let mut whole = Said::default();
        for piece in pieces {
            let Said { text, told } = match piece {
                Piece::Text(text) => Said { text: text.to_string(), ..Said::default() },
                Piece::Field(at, telling) => self.tell(self.form.fields.get(*at)?, telling)?,
                Piece::Choice(choices) => {
                    choices.iter().find_map(|pieces| self.say(pieces)).unwrap_or_default()
                }
            };
            whole.text += &text;
            whole.told.extend(told);
        }
        Some(whole)
    }

    fn tell(&self, field: &'static Field, telling: &Telling) -> Option<Said> {
        let own: Vec<&Argument> = self.arguments.iter().filter(|it| std::ptr::eq(it.field, field)).collect();
        let text = match (telling, &own[..]) {
            (_, []) => return None,
            (Telling::All, _) => list(&own, "and"),
            (Telling::Any, _) => list(&own, "or"),
            (Telling::IsSet, _) => String::new(),
            (Telling::Is(wanted), [only]) if only.value.as_deref() == Some(wanted.as_ref()) => String::new(),
            (Telling::Is(_), _) => return None,
        };
        Some(Said { text, told: vec![field] })
    }
}

fn list(arguments: &[&Argument], conjunction: &str) -> String {
    let named = if arguments.len() > NAMED_VALUES { NAMED_VALUES - 1 } else { arguments.len() };
    let mut words: Vec<String> = arguments[..named].iter().filter_map(|it| word(it)).collect();
    words.extend((named < arguments.len()).then(|| format!("{} more", arguments.len() - named)));
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

fn word(argument: &Argument) -> Option<String> {
    let value = argument.value.as_ref()?;
    Some(if value == "." && argument.field.path_use().is_some() {
        "this folder".into()
    } else {
        quote(value)
    })
}
