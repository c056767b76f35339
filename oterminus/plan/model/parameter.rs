//! A form's arguments as a model sees them. The prompt, the schema and the reader share this view.

use crate::registry::{Field, Form, Kind, Mark, Place, Platform, Shorthand};

/// The name under which a model gives a form's terms, as the words that would be typed.
pub const EXPRESSION: &str = "expression";

/// One argument that a model may give. All of a form's terms make one `Expression`.
#[derive(Clone, Copy)]
pub enum Parameter {
    Field(usize, &'static Field),
    Shorthand(&'static Shorthand),
    Expression,
}

impl Parameter {
    /// Everything that a reply may name. Whether it may run is the validator's to say.
    pub fn all(form: &'static Form) -> impl Iterator<Item = Self> {
        let fields = form.fields.iter().enumerate();
        let fields = fields.filter(|(_, field)| !matches!(field.place, Place::Term | Place::Passthrough));
        let has_terms = form.fields.iter().any(|field| field.place == Place::Term);
        fields
            .map(|(at, field)| Self::Field(at, field))
            .chain(form.shorthands.iter().map(Self::Shorthand))
            .chain(has_terms.then_some(Self::Expression))
    }

    /// What a model is told of. They are sorted as the keys of the schema are, since a server
    /// holds the model to that order.
    pub fn offered(form: &'static Form, platform: Platform) -> Vec<Self> {
        let mut offered: Vec<Self> = Self::all(form)
            .filter(|parameter| match parameter {
                Self::Field(_, field) => {
                    field.runs_on(platform) && !field.has(Mark::Dangerous) && !field.has(Mark::Selects)
                }
                Self::Shorthand(_) | Self::Expression => true,
            })
            .collect();
        offered.sort_by_key(|parameter| (!parameter.is_required(), parameter.name()));
        offered
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Field(_, field) => field.name,
            Self::Shorthand(shorthand) => shorthand.name,
            Self::Expression => EXPRESSION,
        }
    }

    pub fn answers_to(self, name: &str) -> bool {
        self.name() == name || matches!(self, Self::Field(_, field) if field.aliases.contains(&name))
    }

    /// `None` for a switch.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Field(_, field) => field.kind(),
            Self::Shorthand(shorthand) if shorthand.number => Some(Kind::Number),
            Self::Shorthand(_) | Self::Expression => Some(Kind::Text),
        }
    }

    pub fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Field(_, field) => field.value.map_or(&[], |value| value.choices),
            Self::Shorthand(_) | Self::Expression => &[],
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Expression | Self::Field(_, Field { many: true, .. }))
    }

    /// Whether it is the input that a pipe gives to a later stage.
    pub fn is_piped(self) -> bool {
        matches!(self, Self::Field(_, field) if field.has(Mark::Piped))
    }

    /// Whether a first stage needs it.
    pub fn is_required(self) -> bool {
        self.is_piped() || matches!(self, Self::Field(_, Field { required: true, default: None, .. }))
    }
}
