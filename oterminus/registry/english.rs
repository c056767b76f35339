//! The compiled form of a pack's phrases, and the roles that commands can play in a plan.

/// Parts may come in any order.
pub struct Pattern(pub &'static [Part]);

/// Whether a pattern takes a part's words, only needs them, or must not find them.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Taken,
    /// The request must hold it, and its words stay free.
    Seen,
    Absent,
}

/// A run of items that a pattern looks for as a whole.
pub struct Part {
    pub presence: Presence,
    /// In order, each with whether it is optional.
    pub items: &'static [(Item, bool)],
}

/// What one position of a `Part` matches.
pub enum Item {
    /// Any one of these. `_` joins the words of a longer choice.
    Words(&'static [&'static str]),
    /// A value. With no class, the field's type decides what fits.
    Slot {
        field: Option<usize>,
        class: Option<Class>,
    },
    Gap,
    Start,
    End,
}

/// What fits a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// Something on disk, or written like a path.
    Path,
    Existing,
    File,
    Folder,
    /// A name for something that is not there yet.
    New,
    /// A new name, beside the path that the request named first.
    Sibling,
    /// A path with one of these endings.
    Ending(&'static [&'static str]),
    /// One word that the grammar has no use for.
    Word,
    /// Quoted text, or a run of words.
    Text,
    Quoted,
    /// Text that is written or removed just as it is given, as the field's type hears it.
    Literal,
    /// One that is written with its dot.
    Extension,
    Number,
    Ordinal,
    Size,
    Duration,
    /// A duration, written as "3 days ago".
    Since,
    Host,
    Url,
    Mode,
    /// A port, written as `:80`.
    Port,
    /// An environment variable's name.
    Variable,
    /// A program's name.
    Program,
    /// The name of a program that is on `PATH`.
    Installed,
    Revision,
    /// A git branch that is there, or a pronoun for one.
    Branch,
    /// One word that is given as a name.
    Label,
    /// All the remaining words.
    Rest,
    /// A kind of file, such as "PDFs" or ".rs".
    Kind,
    Glob,
}

/// One way to ask for a form in English.
pub struct Phrase {
    pub pattern: Pattern,
    /// Fields that it sets, unless the request does. `{field}` in a value is that field's name
    /// without its folder.
    pub presets: &'static [(usize, &'static str)],
}

/// `packs/lowering` composes these. A pack gives each one to a form, with the words that do it; `{}`
/// stands for a value.
#[allow(dead_code, reason = "a pack may declare a role that no plan needs at present")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    // One folder's entries.
    List,
    ListLong,
    ListHidden,
    ListBySize,
    ListByTime,
    ListReversed,

    // Files, by name and attribute.
    Select,
    MaxDepth,
    MinDepth,
    IsFile,
    IsFolder,
    IsLink,
    IsBrokenLink,
    Named,
    NamedAnyCase,
    PathMatches,
    SizeInBytes,
    ModifiedMinutes,
    ModifiedDays,
    AccessedMinutes,
    ModifiedSince,
    NewerThan,
    IsEmpty,
    Permissions,
    OwnedBy,
    InGroup,
    Not,
    Or,
    Open,
    Close,
    PrintSize,
    PrintTime,
    PrintDetails,

    // Space on disk.
    Measure,
    MeasureTotal,
    MeasureFolders,
    MeasureSmallest,
    MeasureFirst,

    // Lines that match.
    Search,
    SearchPattern,
    SearchRecursive,
    SearchAnyCase,
    SearchLiteral,
    SearchRegex,
    SearchWords,
    SearchInverted,
    SearchNumbered,
    SearchCount,
    SearchOnlyMatches,
    SearchNames,
    SearchNamesWithout,
    SearchInclude,
    SearchExclude,
    SearchSkipFolder,
    SearchAfter,
    SearchBefore,
    SearchAround,
    SearchLimit,

    // Lines, shown and shaped.
    Show,
    ShowNumbered,
    ShowReversed,
    First,
    FirstBytes,
    Last,
    LastBytes,
    From,
    Columns,
    ColumnSeparator,
    Characters,
    Sort,
    SortNumbers,
    SortSizes,
    SortReversed,
    SortUnique,
    SortAnyCase,
    SortColumn,
    SortSeparator,
    Tally,
    Repeated,
    Unrepeated,
    CountLines,
    CountWords,
    CountBytes,
    CountCharacters,
}
