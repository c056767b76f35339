//! The static description of packs, capabilities, commands, forms and fields.

use super::value::choice;
use super::{Args, Command, Fault, Kind, Phrase, Platform, Saying, Use, ValueType};

choice! {
    /// Ordered, so that the highest of several wins.
    pub enum Risk { Safe = "safe", Write = "write", Dangerous = "dangerous" }
}

choice! {
    impl Platform { Linux = "linux", Darwin = "darwin" | "macos", Windows = "windows" | "win32" }
}

choice! {
    /// A preset of disabled packs. Each pack says which profiles disable it.
    pub enum Profile { Beginner = "beginner", Safe = "safe", Developer = "developer", Power = "power" }
}

impl Platform {
    /// An empty list means every platform.
    fn among(self, platforms: &[Self]) -> bool {
        platforms.is_empty() || platforms.contains(&self)
    }
}

/// How far a command is trusted, which decides who may propose it and whether it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Maturity {
    Structured,
    /// A model may not propose it.
    DirectOnly,
    /// Typed only, and behind the very strong confirmation.
    ExperimentalOnly,
    /// Described, but not executable and not offered.
    Planned,
    Blocked,
}

/// A fact about a form that the rest of the program acts on.
#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    /// Contacts another host.
    Network,
    /// Runs the project's own code, which can be neither confined nor undone.
    ProjectCode,
    /// Changes our own folder, and starts no program.
    ChangesFolder,
    /// Hands a file to a desktop app, which may run it.
    StartsApp,
    /// Its escape sequences reach the terminal.
    RawOutput,
    /// Follows links while it recurses.
    FollowsLinks,
    /// Sets modes, owners or times, which the sandbox cannot narrow by path.
    SetsMetadata,
    /// Its program may rely on a file capability or a set-ID bit, which the sandbox would strip.
    Privileged,
    /// Looks into other processes, which Landlock would hide from it. It may write nothing at all.
    InspectsProcesses,
    /// Reports the environment, so we leave that as it is.
    PlainEnvironment,
    /// Its first word may be a cluster of flags with no dash.
    BareFlags,
    /// Its output starts with a line of headings.
    Header,
    /// What it does cannot be taken back, so it needs the strong confirmation.
    Irreversible,
    /// In English it takes a folder's own entries, unless the words say more.
    Shallow,
    /// In English it takes what is in the current folder, if the words name no files.
    DefaultsHere,
    /// It leaves the files that it takes as they are.
    KeepsSources,
    /// Its target is one file that holds them all, and not a folder that they go into.
    Packs,
}

choice! {
    /// What passes between the stages of a pipeline. Edits go only to the applier.
    pub enum Medium { Nothing = "nothing", Files = "files", Rows = "rows", Text = "text", Edits = "edits" }
}

/// A built-in's input and output.
#[derive(Clone, Copy)]
pub struct Ports {
    pub takes: Medium,
    pub gives: Medium,
}

/// A fact about a field. The first group shapes parsing; the second says what a switch means.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// This switch picks the form.
    Selects,
    /// A bare `-5` sets it.
    Numeric,
    /// It is written at the end of the cluster of switches.
    Clusters,
    OptionalValue,
    /// This operand may start with a dash.
    Dashed,
    /// This operand takes the words after `--`.
    AfterDashes,
    /// With no value, the program reads the current folder.
    Implied,
    /// It may be left out when a pipe feeds the command.
    Piped,

    Dangerous,
    Recursive,
    FollowsLinks,
    KeepsLinks,
    NoClobber,
    /// A source that is not there is no failure.
    IgnoresMissing,
    Parents,
    KeepsSource,
    Symbolic,
    SetsMetadata,
    /// It runs until it is stopped, so the default timeout spares it.
    Endless,
    /// With it a built-in gives text, such as a count, in place of its usual output.
    Summarizes,
}

/// What a person can switch off as a whole.
pub struct Pack {
    pub id: &'static str,
    pub platforms: &'static [Platform],
    pub disabled_in: &'static [Profile],
    /// It is off wherever this one is.
    pub extends: Option<&'static Pack>,
}

impl Pack {
    /// Itself, and each pack that it extends.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |pack| pack.extends)
    }
}

/// A workflow that commands belong to.
pub struct Capability {
    pub id: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    pub pack: &'static Pack,
}

/// Lets a declaration name its pack by a type, so that rustc checks the name.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a pack", note = "derive `Pack` for it")]
pub trait IsPack {
    const PACK: &'static Pack;
}

/// Lets a declaration name its capability by a type, so that rustc checks the name.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a capability", note = "derive `Capability` for it")]
pub trait IsCapability {
    const CAPABILITY: &'static Capability;
}

/// Leads from a declared command's type to its static description.
pub trait HasSpec {
    const SPEC: &'static Spec;
}

type Words = &'static [&'static str];

/// All that is declared of one command.
pub struct Spec {
    pub name: &'static str,
    pub description: &'static str,
    pub capability: &'static Capability,
    pub maturity: Maturity,
    pub direct: bool,
    pub platforms: &'static [Platform],
    /// The words that start the argv, and those that replace them on macOS.
    pub program: Words,
    pub darwin: Words,
    /// Options that make the program safe to run. They follow the program's name.
    pub hardening: Words,
    pub linux_hardening: Words,
    /// Options that turn on GNU's colours, added when the output is a terminal.
    pub colour: Words,
    /// Variables that the program must not see. A final `*` matches any ending.
    pub unset: Words,
    /// `NAME=value` pairs that it gets.
    pub env: Words,
    pub notes: Words,
    pub forms: &'static [Form],
}

impl Spec {
    pub fn runs_on(&self, platform: Platform) -> bool {
        platform.among(self.platforms) && platform.among(self.capability.pack.platforms)
    }

    pub fn is_executable(&self) -> bool {
        !matches!(self.maturity, Maturity::Planned | Maturity::Blocked)
    }

    pub fn is_network(&self) -> bool {
        self.forms.iter().any(|form| form.has(Trait::Network))
    }

    pub fn is_builtin(&self) -> bool {
        self.forms.iter().any(|form| form.ports.is_some())
    }

    pub fn examples(&self) -> impl Iterator<Item = &'static Example> {
        self.forms.iter().flat_map(|form| form.examples)
    }
}

/// One way to call a command, with its own risk and fields.
pub struct Form {
    pub spec: &'static Spec,
    /// The variant's name, which a model gives as `operation`. Empty for a struct.
    pub id: &'static str,
    pub description: &'static str,
    pub risk: Risk,
    /// Set if it is not its command's.
    pub own_capability: Option<&'static Capability>,
    /// `None` for a program.
    pub ports: Option<Ports>,
    pub traits: &'static [Trait],
    pub subcommand: Words,
    /// Like the command's, but after the subcommand.
    pub hardening: Words,
    /// Present if the output is a list: the words that make it one line an item.
    pub rows: Option<Words>,
    pub saying: Option<Saying>,
    /// In the order that they are rendered.
    pub fields: &'static [Field],
    pub flags: phf::Map<&'static str, usize>,
    pub phrases: &'static [Phrase],
    /// English words that fit this form and change nothing.
    pub words: Words,
    /// Further names for `operation`, each with the words that it implies.
    pub operations: &'static [(&'static str, Words)],
    pub shorthands: &'static [Shorthand],
    pub examples: &'static [Example],
    /// Lines that must be refused.
    #[cfg_attr(not(test), allow(dead_code, reason = "the sweeping test reads them"))]
    pub refusals: Words,
    pub read: fn(&Args) -> Result<Box<dyn Command>, Fault>,
}

impl std::fmt::Debug for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.title())
    }
}

impl Form {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn capability(&self) -> &'static Capability {
        self.own_capability.unwrap_or(self.spec.capability)
    }

    /// The name with its subcommand, as in `git stash list`.
    pub fn title(&self) -> String {
        [&[self.spec.name], self.subcommand].concat().join(" ")
    }

    pub fn marked(&self, mark: Mark) -> Option<usize> {
        self.fields.iter().position(|field| field.has(mark))
    }
}

/// A model's argument that stands for some words, with `{}` for its value.
pub struct Shorthand {
    pub name: &'static str,
    pub words: Words,
    pub number: bool,
}

/// A command line for help and the tests, with any English that asks for it.
pub struct Example {
    pub request: Option<&'static str>,
    pub line: &'static str,
}

/// Where a field's value stands on the command line.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Flag,
    Operand,
    /// An operand that a flag can give as well.
    Either,
    /// One test or operator of an `Expression`.
    Term,
    Passthrough,
}

/// One flag or operand of a form.
pub struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub place: Place,
    pub many: bool,
    pub required: bool,
    /// `None` for a switch.
    pub value: Option<&'static ValueType>,
    /// The first is the one that we render.
    pub spellings: Words,
    pub darwin: Option<&'static str>,
    pub platforms: &'static [Platform],
    pub marks: &'static [Mark],
    pub default: Option<&'static str>,
    /// Other names that a model may give it.
    pub aliases: Words,
    /// The question to ask when it is missing.
    pub ask: Option<&'static str>,
    /// Paths that it may not name. `..` is any folder above this one, and `system` is `/` or a
    /// folder of the system's own.
    pub dangerous_targets: Words,
    pub forbidden_prefixes: Words,
    /// Options that never pass through, and those that pass only as `--name=value`.
    pub except: Words,
    pub valued: Words,
    pub cues: &'static [Phrase],
}

impl Field {
    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn runs_on(&self, platform: Platform) -> bool {
        platform.among(self.platforms)
    }

    pub fn kind(&self) -> Option<Kind> {
        self.value.map(|value| value.kind)
    }

    pub fn path_use(&self) -> Option<Use> {
        match self.kind()? {
            Kind::Path(usage) => Some(usage),
            _ => None,
        }
    }

    /// How a message names it.
    pub fn label(&self) -> String {
        match (self.place, self.spellings.first()) {
            (Place::Flag | Place::Term, Some(flag)) => format!("`{flag}`"),
            _ => self.name.replace('_', " "),
        }
    }
}
