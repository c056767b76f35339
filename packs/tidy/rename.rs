//! `rename`: how it is typed and asked for.

use super::*;
use crate::builtin::Clash;

choice! {
    pub enum LetterCase { Lower = "lower", Upper = "upper", Title = "title" }
}

choice! {
    pub enum NamePart { Whole = "name", Stem = "stem", Ending = "ext" }
}

word! {
    pub struct NewExtension(Text, "an extension such as `jpg`", |text| {
        Extension::parse(text.as_ref()).is_some()
    }, |word| {
        let bare = word.trim_start_matches('*');
        bare.strip_prefix('.').or(Some(bare).filter(|it| is_extension(&it.to_lowercase()))).map(String::from)
    })
}

word! {
    pub struct FirstName(Text, "the first name of a series, such as `trip-001`", |text| {
        Series::new(text).is_some()
    })
}

/// Rename many files at once. Chains and swaps of names work.
#[derive(Command)]
#[command(name = "rename", capability = FilesystemMutation, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, shallow, defaults_here, custom)]
#[phrase("rename .. to|as|into {ext:literal}")]
#[phrase("change|switch|swap|turn .. to|into|for {ext:extension}, !word|appear")]
#[phrase("change|switch|swap|set|replace|fix .. to|with|for|into {ext:literal}, &extension|ending|suffix")]
#[phrase("make|rename|should|need|want .. end in|with {ext:extension}")]
#[phrase("give|rename|should|need .. {ext:literal} extension|ending")]
#[phrase(
    "replace|swap|exchange|switch|change|turn|convert out? appear? of? word? {text:literal} .. \
     with|by|for|to|into word? {with:literal}, &name|filename"
)]
#[phrase("rename word? {text:literal} to|as {with:literal}, &in name|filename|file_name")]
#[phrase("{text:literal} should|must|need_to|have_to be|become {with:literal}, &in name|filename|file_name")]
#[phrase("rename .. {text:literal} become|turn_into {with:literal}")]
#[phrase("rename .. use|with {with:literal} instead_of|for|not {text:literal}")]
#[phrase("replace|swap|change|turn them with|for|to|into {with:literal}, &space, &name|filename", text = " ")]
#[phrase("delete|strip them, &spaces, &name|filename", text = " ")]
#[phrase("add|put|insert word? {suffix:literal} after, &name|filename, !extension")]
#[phrase("name|filename should|must|need_to start|begin with {prefix:literal}")]
#[phrase("rename .. so .. start|begin with {prefix:literal}")]
#[phrase("rename .. replace|swap|change|turn word? {text:literal} with|by|for|to|into {with:literal}")]
#[phrase("{with:literal} instead_of|in_place_of|rather_than {text:literal}, &name|filename|rename")]
#[phrase(
    "delete|strip|drop|cut|take|chop word? {text:literal} part|bit? from|off|out_of|out|in, &name|filename, \
     !with|whose|called"
)]
#[phrase("rename .. delete|strip|drop|without word? {text:literal}")]
#[phrase("delete|strip|drop|cut|take|chop prefix|leading {text:literal}", at = "start")]
#[phrase("delete|strip|drop|cut|take|chop {text:literal} prefix", at = "start")]
#[phrase("delete|strip|drop|cut|take|chop suffix {text:literal}", at = "end")]
#[phrase("delete|strip|drop|cut|take|chop {text:literal} suffix", at = "end")]
#[phrase("lowercase|lower_case|small_letter, &name|filename|rename|extension", case = "lower")]
#[phrase("^ opener? lowercase|lower_case, &files", case = "lower")]
#[phrase("make .. lowercase|lower_case, &files", case = "lower")]
#[phrase(
    "uppercase|upper_case|capital_letter|capitals|caps, &name|filename|rename|extension",
    case = "upper"
)]
#[phrase("title_case|titlecase, &name|filename|rename", case = "title")]
#[phrase("prefix .. with|by word? {prefix:literal}")]
#[phrase("add|give|put|need|rename .. prefix of? {prefix:literal}")]
#[phrase("add|give|put|need|rename .. {prefix:literal} as? prefix")]
#[phrase("add|put|prepend|need|insert|want word? {prefix:literal} to|at|in|on|onto first of?")]
#[phrase("add|put|insert word? {prefix:literal} before, &name|filename")]
#[phrase("prepend word? {prefix:literal} to|onto")]
#[phrase("add word? {prefix:literal} to, &name|filename|files")]
#[phrase("add word? {suffix:literal} to, &name|filename|files")]
#[phrase("add|give {ext:literal} extension, &no|without extension")]
#[phrase("capitalize|capitalise each|every? word?, &name|filename", case = "title")]
#[phrase("suffix .. with|by word? {suffix:literal}")]
#[phrase("add|give|put|need|rename .. suffix of? {suffix:literal}")]
#[phrase("add|give|put|need|rename .. {suffix:literal} as? suffix")]
#[phrase("add|put|append|need|insert|want|tack word? {suffix:literal} to|at|in|on|onto end of?")]
#[phrase("add|put|insert|append word? {suffix:literal} .. before extension")]
#[phrase("append|tack word? {suffix:literal} to|on|onto")]
#[phrase("rename|number|renumber|call .. {number:literal} {number:literal}")]
#[phrase("rename|number|renumber|call .. {number:literal}, so_on|etc|onward|sequentially|in_sequence|upward")]
#[phrase("^ opener? number|renumber .. {number:literal}")]
#[phrase("^ opener? number|renumber the|all|these|those|them|my, !line", number = "01_*")]
#[phrase(
    "add|put|prepend|prefix|insert|start|rename, modified? date, first|prefix|prepend|before, \
     &name|filename|prefix|rename, !last",
    date_prefix = "%F_"
)]
#[phrase(
    "add|put|append|suffix|insert|rename, modified? date, end|suffix|append|after, \
     &name|filename|suffix|rename",
    date_suffix = "_%F"
)]
#[phrase(
    "add|put|insert, modified? date, &name|filename, !first|last|prefix|suffix|before|after",
    date_prefix = "%F_"
)]
#[words(
    "name filename rename change make convert turn use extension ending before instead so_on etc \
     sequentially in_sequence like like_the_others be obviously start_with start_at start_from going_by \
     alphabetically in_alphabetical_order in_name_order in_order by_name keep_the_extension \
     keep_their_extension same_extension existing"
)]
#[example("rename the txt files to .md", "files --depth 1 --ext txt | rename --ext md")]
#[example("replace spaces with dashes in the file names", "files --depth 1 | rename --text ' ' --with -")]
#[example("files --ext txt --sort oldest | rename --number note-01")]
#[example("rename notes.txt todo.txt --regex --text '(.+)\\.txt' --with 'old-$1.md'")]
#[refuses(
    "files --ext txt | rename --text notes --with todo",
    "rename notes.txt --text notes",
    "rename notes.txt --prefix a/"
)]
#[note(
    "Flags apply in the order of this list. A name that would be empty, hidden, too long, taken or given \
     twice refuses the change."
)]
pub struct RenameFiles {
    /// What to rename, unless a pipe gives it.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ . ..", ask = "Rename what?")]
    pub paths: Vec<ChosenPath>,
    /// Replace this text. One with no extension in it is not looked for in the extension.
    #[flag("--text")]
    pub text: Option<Wording>,
    /// What replaces it. Without this, it is removed.
    #[flag("--with")]
    pub with: Option<Wording>,
    /// The text is a regular expression over the whole name, and `$1` in `--with` is its first group.
    #[flag("--regex")]
    #[cue("regex|regexp|regular_expression")]
    pub regex: bool,
    /// Only where the name starts or ends with it.
    #[flag("--at")]
    #[cue("from|at|off start|beginning|front of?, &delete|strip|drop|cut|take|chop|replace", "start")]
    #[cue("from|at|off end of?, &delete|strip|drop|cut|take|chop|replace", "end")]
    pub at: Option<Edge>,
    /// Number the files, from this first name on. A `*` in it is the old name.
    #[flag("--number")]
    pub number: Vec<FirstName>,
    /// Number the oldest first. Otherwise they go in the selection's order, with 2 before 10.
    #[flag("--by-date")]
    #[cue("chronological|chronologically order?")]
    #[cue("by|in modified? date|time order?, &number|renumber|so_on|etc|sequentially")]
    pub by_date: bool,
    /// Change the letters' case.
    #[flag("--case")]
    #[cue("lowercase|lower_case", "lower")]
    pub case: Option<LetterCase>,
    /// What `--text` and `--case` apply to: the whole name, its stem or its extension.
    #[flag("--part")]
    #[cue("but? keep|leave extension alone|as_is|as_it_is|same|unchanged|untouched?", "stem")]
    #[cue("but? extension stay|remain alone|as_is|as_it_is|same|unchanged|untouched?", "stem")]
    #[cue("but? not|without touch|change extension", "stem")]
    #[cue("but? not_the|not_their|but_not extension", "stem")]
    #[cue("extension, &lowercase|lower_case|uppercase|upper_case|capitals, !name|filename", "ext")]
    pub part: Option<NamePart>,
    /// Put this before the name.
    #[flag("--prefix")]
    pub prefix: Option<Wording>,
    /// Put this before the extension, or after it if it starts with a dot.
    #[flag("--suffix")]
    pub suffix: Option<Wording>,
    /// Put the date of its last change before the name, in a format such as `%F_`.
    #[flag("--date-prefix")]
    #[cue("like|as|e.g|format|in {:literal} format?, &date, !end|suffix|append|after")]
    pub date_prefix: Option<DateStyle>,
    /// Put that date before the extension.
    #[flag("--date-suffix")]
    pub date_suffix: Option<DateStyle>,
    /// The date is today's.
    #[flag("--today")]
    #[cue("today|current date")]
    pub today: bool,
    /// Give them this extension.
    #[flag("--ext")]
    pub ext: Option<NewExtension>,
    /// What to do where a name is taken. Without this, the change is refused.
    #[flag("--if-taken")]
    pub if_taken: Option<Clash>,
}

impl Rules for RenameFiles {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        self.number.truncate(1);
        Naming::new(self).map(drop).map_err(|error| error.to_string())
    }

    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        let is_glued = self.date_prefix.is_none()
            && self.prefix.iter().all(|it| it.0.ends_with(JOINERS))
            && self.suffix.iter().all(|it| it.0.starts_with(JOINERS));
        if !is_glued && !said("name|filename|rename|prefix|suffix|extension") {
            return Some("Does that go in their names? If so, say “name”.".into());
        } else if !is_glued && !said("first|last|prefix|suffix|prepend|append|before|after|begin") {
            return Some("At the start of their names, or at the end? Say which.".into());
        } else if said("capitalize|capitalise") && !said("word") {
            return Some(
                "Each word's first letter, or all of them? Say “title case” or “upper case”.".into(),
            );
        }
        let FirstName(first) = self.number.first()?;
        if first.bytes().all(|byte| byte.is_ascii_digit()) && !said("rename|call") {
            return Some("Each name would be only its number. To keep the names, say “number them”.".into());
        }
        let series = Series::new(first)?;
        let goes_on =
            self.number.iter().zip(0..).all(|(name, at)| series.name(at, b"*", b"") == name.0.as_bytes());
        (!goes_on).then(|| "These names are no series. Give the first, and say “and so on”.".into())
    }
}
