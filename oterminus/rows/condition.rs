//! A condition on a row, and how it is written: `region = North or amount > 500`.

use std::fmt;

use serde::{Deserialize, Serialize};

const OR: &str = " or ";

/// How a cell must relate to a comparison's value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operator {
    Is,
    IsNot,
    Below,
    AtMost,
    Above,
    AtLeast,
    Contains,
    Lacks,
    Starts,
    Ends,
}

/// A sign comes before any that it starts with.
const SIGNS: [(&str, Operator); 11] = [
    ("!=", Operator::IsNot),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("!~", Operator::Lacks),
    ("^=", Operator::Starts),
    ("$=", Operator::Ends),
    ("==", Operator::Is),
    ("=", Operator::Is),
    ("<", Operator::Below),
    (">", Operator::Above),
    ("~", Operator::Contains),
];

impl Operator {
    /// The one that holds where this does not, if there is one.
    pub fn negated(self) -> Option<Self> {
        let pairs = [
            (Self::Is, Self::IsNot),
            (Self::Below, Self::AtLeast),
            (Self::Above, Self::AtMost),
            (Self::Contains, Self::Lacks),
        ];
        pairs
            .into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .find(|(own, _)| *own == self)
            .map(|(_, other)| other)
    }

    pub fn is_textual(self) -> bool {
        matches!(self, Self::Contains | Self::Lacks | Self::Starts | Self::Ends)
    }

    fn sign(self) -> &'static str {
        SIGNS.iter().rfind(|(_, own)| *own == self).map_or("", |(sign, _)| sign)
    }
}

/// One test of a row, such as `amount > 500`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// With none, the text is looked for in the whole row.
    pub column: Option<String>,
    pub operator: Operator,
    /// An empty one stands for an empty cell.
    pub value: String,
}

/// It holds if any of its comparisons does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub Vec<Comparison>);

impl Condition {
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut comparisons = Vec::new();
        loop {
            let (column, rest) = piece(text, |text| {
                text.char_indices().map(|(at, _)| at).find(|at| sign(&text[*at..]).is_some())
            })?;
            let (operator, rest) = sign(rest)?;
            let (value, rest) = piece(rest, |text| text.find(OR))?;
            let column = Some(column).filter(|column| !column.is_empty());
            if column.is_none() && !matches!(operator, Operator::Contains | Operator::Lacks) {
                return None;
            }
            comparisons.push(Comparison { column, operator, value });
            if rest.is_empty() {
                return Some(Self(comparisons));
            }
            text = rest.strip_prefix(OR.trim_start())?;
        }
    }
}

fn sign(text: &str) -> Option<(Operator, &str)> {
    SIGNS.iter().find_map(|(sign, operator)| Some((*operator, text.strip_prefix(sign)?)))
}

/// A name or a value, and what follows it. It is in quotes, or stops at `end`.
fn piece(text: &str, end: impl Fn(&str) -> Option<usize>) -> Option<(String, &str)> {
    let Some(quote) = text.trim_start().chars().next().filter(|c| "\"'".contains(*c)) else {
        let (piece, rest) = text.split_at(end(text).unwrap_or(text.len()));
        return Some((piece.trim().into(), rest.trim_start()));
    };
    let (mut piece, mut rest) = (String::new(), &text.trim_start()[1..]);
    loop {
        let (part, after) = rest.split_once(quote)?;
        piece.push_str(part);
        // A quote is doubled to stand for itself.
        let Some(after) = after.strip_prefix(quote) else { return Some((piece, after.trim_start())) };
        piece.push(quote);
        rest = after;
    }
}

fn spelled(text: &str, signs: &str) -> String {
    let is_plain = !text.is_empty()
        && text.trim() == text
        && !text.starts_with(['"', '\''])
        && !text.contains(|c| signs.contains(c));
    if is_plain && !format!(" {text} ").contains(OR) {
        text.into()
    } else {
        format!("\"{}\"", text.replace('"', "\"\""))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Comparison { column, operator, value }) in self.0.iter().enumerate() {
            let column = column.as_ref().map(|column| spelled(column, "=<>~") + " ").unwrap_or_default();
            write!(
                f,
                "{}{column}{} {}",
                if index > 0 { OR } else { "" },
                operator.sign(),
                spelled(value, "")
            )?;
        }
        Ok(())
    }
}
