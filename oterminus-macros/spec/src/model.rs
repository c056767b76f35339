//! A declaration as it was written. Syntax nodes are kept so that an error can point at them.

use proc_macro2::Span;
use syn::{Ident, LitStr, Type};

use crate::pattern::Pattern;

pub const RISKS: &[&str] = &["safe", "write", "dangerous"];
pub const MATURITIES: &[&str] = &["structured", "direct_only", "experimental_only", "planned", "blocked"];
pub const PLATFORMS: &[&str] = &["linux", "darwin", "windows"];
pub const PROFILES: &[&str] = &["beginner", "safe", "developer", "power"];

/// What a built-in takes from a pipe, and what it gives. Each is a variant of the program's `Medium`.
pub const INPUTS: &[&str] = &["nothing", "files", "rows", "text"];
pub const OUTPUTS: &[&str] = &["files", "rows", "text", "edits"];

/// Switches of a command or a form. Each is a variant of the program's `Trait`.
pub const TRAITS: &[&str] = &[
    "network",
    "project_code",
    "changes_folder",
    "starts_app",
    "raw_output",
    "follows_links",
    "sets_metadata",
    "privileged",
    "inspects_processes",
    "plain_environment",
    "bare_flags",
    "header",
    "irreversible",
    "shallow",
    "defaults_here",
    "keeps_sources",
    "packs",
];

/// Switches of a field. Each is a variant of the program's `Mark`.
pub const MARKS: &[&str] = &[
    "selects",
    "numeric",
    "clusters",
    "optional_value",
    "dashed",
    "after_dashes",
    "implied",
    "piped",
    "dangerous",
    "recursive",
    "follows_links",
    "keeps_links",
    "no_clobber",
    "ignores_missing",
    "parents",
    "keeps_source",
    "symbolic",
    "sets_metadata",
    "endless",
    "summarizes",
];

pub struct Pack {
    pub ident: Ident,
    pub id: LitStr,
    pub platforms: Vec<Ident>,
    pub disabled_in: Vec<Ident>,
    pub extends: Option<Ident>,
}

pub struct Capability {
    pub ident: Ident,
    pub id: LitStr,
    pub label: String,
    pub description: String,
    pub pack: Option<Ident>,
}

pub struct Command {
    pub ident: Ident,
    pub name: LitStr,
    pub description: String,
    pub capability: Option<Ident>,
    pub maturity: Option<Ident>,
    pub direct: Option<(bool, Span)>,
    pub platforms: Vec<Ident>,
    pub program: Vec<String>,
    pub darwin: Vec<String>,
    pub hardening: Vec<String>,
    pub linux_hardening: Vec<String>,
    pub colour: Vec<String>,
    pub unset: Vec<String>,
    pub env: Vec<String>,
    /// Whether `Rules` is implemented by hand.
    pub custom: bool,
    /// Where it says that our own code carries it out.
    pub builtin: Option<Span>,
    pub notes: Vec<String>,
    pub forms: Vec<Form>,
}

pub struct Form {
    /// `None` for a struct, which is its own single form.
    pub variant: Option<Ident>,
    pub span: Span,
    pub description: String,
    pub risk: Option<Ident>,
    /// Set if it is not its command's.
    pub capability: Option<Ident>,
    pub takes: Option<Ident>,
    pub gives: Option<Ident>,
    /// The command's and the form's own.
    pub traits: Vec<Ident>,
    pub subcommand: Vec<String>,
    pub hardening: Vec<String>,
    pub rows: Option<Vec<String>>,
    pub fields: Vec<Field>,
    pub saying: Option<crate::saying::Saying>,
    pub phrases: Vec<Phrase>,
    pub words: Vec<String>,
    pub roles: Vec<(Ident, LitStr)>,
    pub operations: Vec<(String, Vec<String>)>,
    pub shorthands: Vec<Shorthand>,
    pub examples: Vec<Example>,
    pub refusals: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    Switch,
    One,
    Optional,
    Many,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Flag,
    Operand,
    /// An operand that a flag can give as well.
    Either,
    /// One test or operator of an `Expression`. Several share a Rust field.
    Term,
    Passthrough,
}

pub struct Field {
    pub ident: Ident,
    pub help: String,
    pub place: Place,
    pub arity: Arity,
    /// The type of one value; `None` for a switch.
    pub value: Option<Type>,
    pub required: bool,
    pub spellings: Vec<LitStr>,
    pub darwin: Option<String>,
    pub platforms: Vec<Ident>,
    pub marks: Vec<Ident>,
    pub default: Option<String>,
    pub aliases: Vec<String>,
    pub ask: Option<String>,
    pub dangerous_targets: Vec<String>,
    pub forbidden_prefixes: Vec<String>,
    /// Options that never pass through, and those that pass only as `--name=value`.
    pub except: Vec<String>,
    pub valued: Vec<String>,
    pub cues: Vec<(Pattern, Option<String>)>,
}

pub struct Phrase {
    pub pattern: Pattern,
    pub presets: Vec<(Ident, Option<String>)>,
}

pub struct Shorthand {
    pub name: String,
    pub words: Vec<String>,
    pub number: bool,
}

pub struct Example {
    pub request: Option<String>,
    pub line: LitStr,
}

impl Command {
    pub fn is(&self, maturity: &str) -> bool {
        self.maturity.as_ref().is_some_and(|declared| declared == maturity)
    }

    pub fn executable(&self) -> bool {
        !self.is("blocked") && !self.is("planned") && (self.is("structured") || self.is_direct())
    }

    pub fn is_direct(&self) -> bool {
        self.direct.map_or(!self.is("blocked") && !self.is("planned"), |(direct, _)| direct)
    }

    pub fn network(&self) -> bool {
        self.forms.iter().any(|form| form.has("network").is_some())
    }
}

impl Form {
    pub fn has(&self, name: &str) -> Option<&Ident> {
        self.traits.iter().find(|declared| *declared == name)
    }

    pub fn risk_is(&self, risk: &str) -> bool {
        self.risk.as_ref().is_some_and(|declared| declared == risk)
    }

    pub fn gives_edits(&self) -> bool {
        self.gives.as_ref().is_some_and(|output| output == "edits")
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.ident == name)
    }

    pub fn flag(&self, spelling: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.spellings.iter().any(|own| own.value() == spelling))
    }
}

impl Field {
    pub fn has(&self, mark: &str) -> bool {
        self.marks.iter().any(|declared| declared == mark)
    }
}
