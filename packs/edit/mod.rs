//! `replace` and `edit`: how they are typed and asked for.

use super::*;
use crate::builtin::{Alteration, Edits, Obstacle, Selection};

#[derive(Pack)]
#[pack(id = "edit", extends = Filesystem)]
pub struct EditPack;

/// Change the text in one file or many, with a diff beforehand.
#[derive(Capability)]
#[capability(id = "text_editing", label = "Text editing", pack = EditPack)]
pub struct TextEditing;

choice! {
    pub enum LineEnding { Unix = "unix" | "lf", Windows = "windows" | "crlf" | "dos" }
}

/// Replace text in files. Every other byte stays, as do the mode, the owner and links.
#[derive(Command)]
#[command(name = "replace", capability = TextEditing, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, custom)]
#[phrase(
    "replace|swap|exchange|switch out? appear? of? word|address|url|regex|number? {text:literal} .. \
     with|by|for|to word? {with:literal}, !names|filename"
)]
#[phrase("substitute appear? of? word? {text:literal} .. with|by word? {with:literal}, !names|filename")]
#[phrase(
    "change|update|turn|correct|fix|bump appear? of? word|address|url|typo|port|number|year|version|name? \
     {text:literal} .. to|into word? {with:literal}, !names|filename|from"
)]
#[phrase(
    "change|update|switch|set {on_lines:literal} flag|setting|option? from {text:literal} to {with:literal}, \
     !names|filename"
)]
#[phrase(
    "change|update|bump|switch {:text}? from {text:literal} to {with:literal}, \
     !names|filename|permission|extension|owner|ending|endings"
)]
#[phrase(
    "rename|change|replace variable|function|method|class|identifier {text:literal} .. to|with \
     {with:literal}",
    word
)]
#[phrase(
    "replace|change|turn entry? match regex|word? {text:literal} .. with|by|to|into {with:literal}, \
     !names|filename",
    regex
)]
#[phrase(
    "find word? {text:literal} .. and replace|swap|change it|them? with|by|for|to {with:literal}, \
     !names|filename"
)]
#[phrase(
    "word? {text:literal} should|must|need_to|have_to be|become|say|read replaced|changed? with|by|to? \
     {with:literal}, &in, !names|filename|permission"
)]
#[phrase("entry match regex|word? {text:literal} should? become {with:literal}", regex)]
#[phrase("say|use|read|write {with:literal} instead_of {text:literal}, !names|filename|rename")]
#[phrase(
    "rename word? {text:literal} to {with:literal} in|across|throughout|everywhere, &files|code|everywhere, \
     !names|filename",
    word
)]
#[phrase("delete|strip appear of word? {text:literal}, !names|filename|line")]
#[phrase("delete|strip word {text:literal}, !names|filename|line")]
#[phrase("delete|strip {text:quoted} from {paths:file}, !names|filename|line")]
#[words(
    "find_and search_and make fix correct replace update globally appear use wherever everywhere text \
     content page inside_the"
)]
#[example(
    "replace colour with color in all the txt files",
    "files --ext txt | replace --text colour --with color"
)]
#[example("replace src --text cat --with dog --word")]
#[example("replace notes.txt --regex --text 'te(.)t' --with 'ne${1}t'")]
#[refuses(
    "replace notes.txt --regex --text '(' --with x",
    "replace notes.txt --regex --text '(t)' --with '$1x'",
    "replace ~ --text a --with b"
)]
#[note(
    "It matches a line at a time. A literal number is not found inside a longer one, so `80` leaves `8080`."
)]
#[note("A walk leaves out what is binary, hidden or ignored by git. A file with no match is not touched.")]
pub struct Replace {
    /// The files or folders, unless a pipe gives them.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "In which file?")]
    paths: Vec<ChosenPath>,
    /// What to look for.
    #[flag("--text", ask = "Replace what text?")]
    text: Wording,
    /// What replaces it. Without this, it is removed.
    #[flag("--with")]
    with: Option<Wording>,
    /// Only on the lines that hold this too, in any case.
    #[flag("--on-lines")]
    on_lines: Option<Wording>,
    /// Only where it is a whole word.
    #[flag("--word")]
    #[cue("as? whole|exact|full|complete|standalone|entire word|match match? only?")]
    #[cue("word, !string|text|phrase|substring|pattern|expression|literal")]
    word: bool,
    /// It is a regular expression, and `$1` in `--with` is its first group.
    #[flag("--regex")]
    #[cue("regex|regexp|regular_expression")]
    regex: bool,
    /// It may be in any case.
    #[flag("--ignore-case")]
    #[cue("ignore|regardless|whatever|any|either of? anycase")]
    #[cue("case_insensitive|case_insensitively")]
    ignore_case: bool,
}

impl Replace {
    fn editor(&self) -> Result<Editor, NeedleError> {
        let how =
            Matching { is_regex: self.regex, whole_words: self.word, any_case: self.ignore_case, edge: None };
        let loosely = Matching { is_regex: false, whole_words: false, any_case: true, edge: None };
        let with = self.with.as_ref().map_or("", |with| &with.0);
        let is_ascii = self.text.0.is_ascii() && with.is_ascii();
        Ok(Editor {
            replace: Some(Needle::new(&self.text.0, with, how)?),
            replaces_on: self.on_lines.as_ref().map(|it| Needle::new(&it.0, "", loosely)).transpose()?,
            needs_unicode: !is_ascii,
            ..Editor::default()
        })
    }
}

impl Rules for Replace {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        self.editor().map(drop).map_err(|error| error.to_string())
    }

    fn doubt(&self, said: &dyn Fn(&str) -> bool, _site: &Site) -> Option<String> {
        let is_a_switch =
            |text: &str| ["true", "false", "on", "off", "yes", "no"].contains(&&*text.to_lowercase());
        let is_value = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) || is_a_switch(text);
        let (text, with) = (&self.text.0, &self.with.as_ref()?.0);
        if text == " " && with.starts_with(JOINERS) && said("files") && !said("content|inside|text|line") {
            return Some("In what the files hold? For their names, say “in the names”.".into());
        }
        // Many settings are `true`, where a port or a year tells itself apart.
        match (&self.on_lines, is_a_switch(text)) {
            (None, true) if said("from") => {
                return Some(format!(
                    "This would change each “{text}”. Name the setting: “change debug from …”."
                ));
            }
            (Some(Wording(name)), false) if !is_value(text) => {
                return Some(format!("Only on the lines that hold “{name}”?"));
            }
            _ => {}
        }
        if !with.contains(' ')
            && is_value(with)
            && text.split_once(' ').is_some_and(|(name, value)| !is_value(name) && is_value(value))
        {
            return Some(format!(
                "This would replace all of “{text}”. To keep its first word, leave that out or give it twice."
            ));
        }
        let is_a_setting =
            text.chars().all(|c| c.is_alphabetic() || "_ ".contains(c)) && !is_value(text) && is_value(with);
        (is_a_setting && !said("replace|swap|substitute|word|appear")).then(|| {
            format!(
                "This would replace the word “{text}” itself. To change its value, give the old value \
                 and the new."
            )
        })
    }
}

impl Alteration for Replace {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        rewrite(files, self.editor().map_err(Obstacle::own)?, edits)
    }
}

/// Delete or add lines, mend line endings and trailing spaces, or empty files.
#[derive(Command)]
#[command(name = "edit", capability = TextEditing, risk = write, maturity = structured)]
#[command(builtin, takes = files, gives = edits, custom)]
#[phrase(
    "delete|strip|drop|take_out out? line .. contain word|regex? {delete_lines:literal}, !line end with"
)]
#[phrase(
    "delete|strip|drop|take_out out? line .. start|begin with word? {delete_lines:literal}",
    at = "start"
)]
#[phrase(
    "delete|strip|drop|take_out out? line .. end|finish with|in word? {delete_lines:literal}",
    at = "end"
)]
#[phrase("delete|strip|drop|take_out out? {delete_lines:literal} line, !empty|duplicate|first|last")]
#[phrase("take line .. contain word? {delete_lines:literal} out")]
#[phrase("delete|strip|trim|clean|fix it|them|that, &trailing whitespace|white_space|space", trim)]
#[phrase(
    "delete|strip|trim|clean|fix it|them|that, &whitespace|white_space|space at|on end of each? line",
    trim
)]
#[phrase("delete|strip them, &empty lines", delete_blank)]
#[phrase("crlf|dos to lf|unix", line_endings = "unix")]
#[phrase("lf to crlf", line_endings = "windows")]
#[phrase("^ opener? truncate", empty)]
#[phrase("^ opener? empty out? the|all|every|each|my, &files|logs, !folder", empty)]
#[phrase("delete|strip|drop|take_out out? empty line", delete_blank)]
#[phrase(
    "delete|strip|drop|take_out out? comment|commented out? line",
    delete_lines = r"^\s*#($|[^!])",
    regex
)]
#[phrase("take empty line out", delete_blank)]
#[phrase(
    "add|append|put|write line|word? saying? {append:literal} to|at|on|onto end|bottom of?, \
     !name|filename|each_line|every_line"
)]
#[phrase("add|append new? line saying|with? {append:literal} to|in")]
#[phrase("add|append word? {append:literal} to {paths:file}, !name|filename")]
#[phrase(
    "convert|change|give|switch|make|fix|use|turn|need, unix|linux|lf style? \
     line_ending|line_break|newline|eol|format, !to_windows|to_crlf|to_dos",
    line_endings = "unix"
)]
#[phrase("convert|change|switch|turn .. to|into unix|lf", line_endings = "unix")]
#[phrase("dos2unix", line_endings = "unix")]
#[phrase("delete|strip|fix windows|dos|crlf line_ending|line_break|newline", line_endings = "unix")]
#[phrase("delete|strip carriage_return", line_endings = "unix")]
#[phrase("convert|change|switch|turn .. to|into windows|crlf|dos", line_endings = "windows")]
#[phrase(
    "give|make|use|need, windows|crlf|dos style? line_ending|line_break|newline",
    line_endings = "windows"
)]
#[phrase("unix2dos", line_endings = "windows")]
#[phrase("delete|strip|trim|clean|fix, trailing whitespace|white_space|space|blank", trim)]
#[phrase("delete|strip|trim|clean|fix, whitespace|white_space|space at|from|on end of each? line", trim)]
#[phrase("^ opener? emptying|truncate|blank out? content? of? {paths:file}", empty)]
#[phrase("delete content|everything of|in {paths:file}", empty)]
#[words(
    "line_ending line_break newline style format from_windows from_crlf from_dos from_lf from_unix crlf \
     keep_the_file keep_it not_delete_the_file do_not_delete_the_file do_not_delete_it without_delete_it \
     without_delete_the_file to_zero_byte to_0_byte in_place in_them in_it"
)]
#[example("delete the lines that contain DONE from todo.txt", "edit todo.txt --delete-lines DONE")]
#[example("edit todo.txt --append 'buy milk'")]
#[example("files src | edit --trim --line-endings windows")]
#[refuses("edit notes.txt", "edit notes.txt --empty --trim", "edit ~ --trim")]
#[note(
    "A walk leaves out what is binary, hidden or ignored by git. A file that would not change is not touched."
)]
pub struct Edit {
    /// The files or folders, unless a pipe gives them.
    #[operand(piped, alias = "path", dangerous_targets = "system ~ ..", ask = "In which file?")]
    paths: Vec<ChosenPath>,
    /// Delete each line that holds this text.
    #[flag("--delete-lines")]
    delete_lines: Option<Wording>,
    /// Only if the line starts or ends with it.
    #[flag("--at")]
    at: Option<Edge>,
    /// That text is a regular expression.
    #[flag("--regex")]
    #[cue("regex|regexp|regular_expression")]
    regex: bool,
    /// That text may be in any case.
    #[flag("--ignore-case")]
    #[cue("ignore|regardless|whatever|any|either of? anycase")]
    #[cue("case_insensitive|case_insensitively")]
    ignore_case: bool,
    /// Delete each line that is empty, or has only spaces.
    #[flag("--delete-blank")]
    delete_blank: bool,
    /// Remove the spaces and tabs that end a line.
    #[flag("--trim")]
    trim: bool,
    /// End each line in this way.
    #[flag("--line-endings")]
    line_endings: Option<LineEnding>,
    /// Add this line at the end, with the file's own line ending.
    #[flag("--append")]
    append: Option<Text>,
    /// Remove all that it holds.
    #[flag("--empty")]
    empty: bool,
}

impl Edit {
    fn editor(&self) -> Result<Editor, NeedleError> {
        let how =
            Matching { is_regex: self.regex, any_case: self.ignore_case, edge: self.at, whole_words: false };
        let texts = [self.delete_lines.as_ref().map(|it| &it.0), self.append.as_ref().map(|it| &it.0)];
        Ok(Editor {
            replace: None,
            replaces_on: None,
            delete: texts[0].map(|text| Needle::new(text, "", how)).transpose()?,
            deletes_blank: self.delete_blank,
            trims: self.trim,
            ending: self.line_endings,
            append: texts[1].cloned(),
            needs_unicode: texts.iter().flatten().any(|text| !text.is_ascii()),
        })
    }
}

impl Rules for Edit {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        match (self.editor().map_err(|error| error.to_string())?.does_anything(), self.empty) {
            (true, true) => Err("`--empty` leaves nothing for the other flags to do.".into()),
            (false, false) => Err("Say what to do: `--delete-lines`, `--delete-blank`, `--trim`, \
                 `--line-endings`, `--append` or `--empty`."
                .into()),
            _ => Ok(()),
        }
    }

    fn doubt(&self, said: &dyn Fn(&str) -> bool, site: &Site) -> Option<String> {
        // "The DEBUG lines" gives a text, and "the long lines" does not.
        let describes = |text: &&Wording| {
            !self.regex && !text.0.contains(char::is_uppercase) && !said("contain|start|begin|end|finish")
        };
        if let Some(Wording(text)) = self.delete_lines.as_ref().filter(describes) {
            return Some(format!("Is “{text}” a text that the lines hold? If so, say “lines that contain”."));
        }
        if let Some(Wording(text)) = self.delete_lines.as_ref().filter(|_| said("row|record")) {
            return Some(format!("This would delete each line that holds “{text}”, in whichever column."));
        }
        let line = &self.append.as_ref()?.0;
        if self.paths.is_empty() && line.starts_with(JOINERS) && !line.contains(' ') && !said("line|bottom") {
            return Some("Is that a line for each file to end with? If so, say “line”.".into());
        }
        (site.exists(line) && !site.is_folder(line))
            .then(|| format!("This would add the name “{line}” as a line, and not what that file holds."))
    }
}

impl Alteration for Edit {
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle> {
        if self.empty {
            truncate(files, edits)
        } else {
            rewrite(files, self.editor().map_err(Obstacle::own)?, edits)
        }
    }
}
