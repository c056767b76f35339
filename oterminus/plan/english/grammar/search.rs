//! Requests for the lines, or the files, that hold some text.

use oterminus_macros::pattern;

use super::selection::{Names, Selection, any_case};
use super::table::Table;
use super::terms::{self, Term};
use super::unmarked;
use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::slots::kinds;
use crate::plan::english::words::{Mask, Positions, positions, set_of};
use crate::registry::Role;

/// Each `Mask` holds the words that asked for it, and is empty if none did.
#[derive(Default)]
struct Search {
    terms: Vec<Term>,
    selection: Selection,
    any_case: Mask,
    exact_case: Mask,
    whole_words: Mask,
    regex: Mask,
    numbered: Mask,
    context: Vec<(Role, u64, Mask)>,
}

/// Adds the stages that search `files`, or else the files or folders that the request names.
pub fn read(reading: &mut Reading, files: &mut Option<Match>) -> Option<()> {
    let is_about_names =
        pattern!("name|filename start|begin|end|contain, !name of file", "in name|filename, !name of file");
    if files.is_none() && reading.says(is_about_names) {
        return None;
    }
    let mut search = Search::default();
    search.read_options(reading);
    search.read_terms(reading, files);
    reading.is_doubtful |= search.is_doubtful(reading, files.is_some());
    search.add_stages(reading, files.as_ref())?;
    reading.tolerate(pattern!(
        "find|filter|keep|appear|contain|use|set|call|write|wrote|typed|hardcode|\
            hardcoded|pinned|logged",
        "line|word|comment|statement|message|note|marker|event|request|response|status|\
            level|version|value|reference",
        "file|folders|name|log|code|source|content|place|spot|everywhere|time|total|\
            every|each|exact|literal"
    ));
    Some(())
}

impl Search {
    fn read_options(&mut self, reading: &mut Reading) {
        self.any_case = any_case(reading);
        self.exact_case = reading.flag(pattern!(
            "case sensitive|sensitively",
            "exact|match|same case",
            "in? all? uppercase|capitals|caps|upper_case|lowercase|lower_case"
        ));
        let sentence = reading.sentence;
        let is_term = |found: &Match| {
            found.slots.count_ones() == 1
                && found.slots & sentence.known & sentence.meaning("find|asking|appear") == 0
        };
        let whole_word = pattern!(
            "{text} as whole|separate|standalone|complete? word",
            "whole|exact|standalone word {text}"
        );
        if let Some(found) = reading.peek(whole_word).filter(is_term) {
            reading.taken |= found.words;
            self.whole_words = found.words;
            self.terms.push(Term::text(reading, &found));
        }
        self.whole_words |= reading.flag(pattern!(
            "whole|exact|standalone|separate|complete|full|entire|isolated word",
            "as word",
            "on_its_own|by_itself|standing_alone"
        ));
        self.whole_words |=
            reading.flag(pattern!("not as? part|inside|within of? longer|other|bigger|another? word"));
        self.regex = reading.flag(pattern!("extended? regex|regexp|regular_expression"));
        self.numbered = reading.flag(pattern!(
            "prefix|precede|prepend .. line number",
            "line number",
            "numbered",
            "number of line, which|what|with|where, !lines"
        ));
        self.context = context(reading);
    }

    /// A word may be a term, a file, a kind or a folder. Each gets its turn by how sure its marks are.
    fn read_terms(&mut self, reading: &mut Reading, files: &mut Option<Match>) {
        let Self { terms, selection, .. } = self;
        if files.is_none() {
            selection.limits(reading);
            selection.place(reading);
            // "the '.md' files" is no term.
            if reading.peek(pattern!("{kind}")).is_some_and(|kind| kind.words.count_ones() > 1) {
                selection.kinds(reading);
            }
        }
        terms.extend(terms::marked(reading));
        if files.is_none() {
            *files = reading.take(pattern!("{file}")).filter(|_| selection.folders.is_empty());
        }
        if files.is_none() && selection.names.is_empty() {
            selection.kinds(reading);
        }
        let start =
            files.as_ref().map(|files| Table::peek(&reading.sentence.site.cwd.join(files.text()), None));
        if terms.iter().all(|term| term.is_inverted) {
            terms.splice(..0, unmarked::read(reading, start.as_ref(), terms.is_empty()));
        }
        if files.is_none() {
            selection.bare_place(reading);
        }
        let removed =
            reading.flag(pattern!("without|delete|hidden|filtered_out|left_out|taken_out|dropped $"));
        if let (Some(last), true) = (terms.last_mut(), removed != 0) {
            last.is_inverted = true;
        }
        if let Some((files, start)) = files.as_ref().zip(start) {
            // To leave out what is not there would be an odd wish, so the words may mean something else.
            let contain = reading.sentence.meaning("contain");
            let is_absent = |term: &Term| {
                term.is_inverted
                    && term.is_casual
                    && !term.is_regex
                    && term.words & contain == 0
                    && !start.mentions(&term.texts[0])
            };
            reading.is_doubtful |=
                terms.iter().any(|term| is_absent(term) || term.texts[0].eq_ignore_ascii_case(&files.text()));
        }
    }

    fn is_doubtful(&self, reading: &Reading, in_files: bool) -> bool {
        let Selection { folders, names, recursive, .. } = &self.selection;
        // "the log" is one file, which the request fails to name.
        let is_unnamed = |names: &Names| {
            let words = reading.sentence.words(names.words);
            let is_general = ["s", "code", "source"].iter().any(|ending| words.ends_with(ending))
                || words.contains(['*', '.']);
            !is_general && reading.sentence.follows(names.words.start(), "the|that|this")
        };
        let has_loose_term = self.terms.iter().skip(1).any(|term| !term.is_inverted && !term.is_regex);
        let is_placed = in_files || !folders.is_empty() || !names.is_empty() || *recursive != 0;
        folders.is_empty() && names.iter().any(is_unnamed)
            || has_loose_term && !reading.says(pattern!("both|and|also|that|which"))
            || !is_placed && !reading.says(pattern!("find|file|line|appear|mention|count"))
    }

    fn add_stages(&self, reading: &mut Reading, files: Option<&Match>) -> Option<()> {
        let (first, others) = self.terms.split_first()?;
        let names = if files.is_none() { file_subject(reading, self.selection.name_words()) } else { 0 };
        let count = reading.flag(pattern!("count", "how_often|how_much")) | reading.flag(pattern!("count"));
        let times =
            count != 0 && names == 0 && reading.says(pattern!("time|times|occurrence|often|instance, !line"));
        let only_matches =
            reading.flag(pattern!("only|just matching|matched part|text|portion", "only|just matches"));
        let limit = reading.peek(pattern!("first appear|match|time", "appear first"));

        self.add_term(reading, first)?;
        reading.add_if(Role::SearchWords, self.whole_words)?;
        if first.is_inverted && names == 0 {
            reading.add(Role::SearchInverted, "", first.words)?;
        }
        if let Some(files) = files {
            let paths: Vec<String> = files.values.iter().map(|value| value.text.clone()).collect();
            reading.feed(&paths, files.words)?;
        } else {
            add_selection(reading, &self.selection)?;
        }
        let is_one_file = files.is_some_and(|files| files.values.len() == 1);
        let each = if count != 0 && !is_one_file { reading.flag(pattern!("each|per file?")) } else { 0 };
        if names != 0 && each == 0 {
            reading.add(
                if first.is_inverted { Role::SearchNamesWithout } else { Role::SearchNames },
                "",
                names,
            )?;
            others.is_empty().then_some(())?;
        } else if count != 0 && (is_one_file && !times || each != 0) && others.is_empty() {
            return reading.add(Role::SearchCount, "", count);
        } else if times && others.is_empty()
            || only_matches != 0
            || first.is_regex && first.words & reading.sentence.meaning("address|url") != 0
        {
            reading.add(Role::SearchOnlyMatches, "", only_matches | count)?;
        } else if count == 0
            && (self.numbered != 0
                || files.is_none()
                || reading.says(pattern!("where|what_line|which_line, !lines")))
        {
            reading.add(Role::SearchNumbered, "", self.numbered)?;
        }
        for &(role, lines, words) in &self.context {
            reading.add(role, lines, words)?;
        }
        for term in others {
            self.add_term(reading, term)?;
            reading.add_if(Role::SearchInverted, if term.is_inverted { term.words } else { 0 })?;
        }
        if let Some(limit) = limit {
            reading.taken |= limit.words;
            reading.stage(Role::First, 1, limit.words)?;
        }
        if count != 0 {
            reading.stage(Role::CountLines, "", count)?;
        }
        Some(())
    }

    fn add_term(&self, reading: &mut Reading, term: &Term) -> Option<()> {
        let sentence = reading.sentence;
        let is_kind = term.texts.iter().any(|text| kinds::patterns(text, false).is_some());
        if !term.is_regex && (term.is_casual && term.words & !sentence.known == 0 || is_kind) {
            reading.strained |= term.words;
        }
        reading.stage(Role::Search, "", 0)?;
        term.texts.iter().try_for_each(|text| reading.add(Role::SearchPattern, text, term.words))?;
        if self.any_case != 0 || term.is_casual && self.exact_case == 0 {
            reading.add(Role::SearchAnyCase, "", self.any_case)?;
        }
        let has = |signs: &str| term.texts.iter().any(|text| text.contains(|c| signs.contains(c)));
        let is_pattern = term.texts.iter().any(|text| text.starts_with('^') || text.contains(".*"));
        if term.is_regex || self.regex != 0 || is_pattern {
            if has(r"\+?(|{") { reading.add(Role::SearchRegex, "", 0) } else { Some(()) }
        } else if has(r"\.[*^$") {
            reading.add(Role::SearchLiteral, "", 0)
        } else {
            Some(())
        }
    }
}

fn add_selection(reading: &mut Reading, selection: &Selection) -> Option<()> {
    selection.depth.is_none().then_some(())?;
    reading.add(Role::SearchRecursive, "", selection.recursive)?;
    for (role, all) in
        [(Role::SearchInclude, &selection.names), (Role::SearchExclude, &selection.skipped_names)]
    {
        for names in all {
            names.patterns.iter().try_for_each(|pattern| reading.add(role, pattern, names.words))?;
        }
    }
    let repository = selection.meets_repository(reading).then(|| (".git".to_string(), 0));
    for (folder, words) in selection.skipped_folders.iter().chain(&repository) {
        reading.add(Role::SearchSkipFolder, std::path::Path::new(folder).file_name()?.to_str()?, *words)?;
    }
    reading.feed(&selection.folders, selection.folder_words)
}

/// The words that ask for files rather than lines: "which scripts mention", but not "in all scripts".
fn file_subject(reading: &mut Reading, kind_words: Mask) -> Mask {
    let sentence = reading.sentence;
    let is_subject = |at: &usize| {
        let before = (0..*at).rev().find(|before| !(sentence.fillers | kind_words).has(*before));
        let is_object =
            |before| sentence.is(before, "in|across|through|from|search|grep|scan|check|among|each|per");
        before.is_none_or(|before| !is_object(before)) || sentence.is(at.saturating_sub(1), "which|what")
    };
    let nouns = (sentence.meaning("file|filename") & !reading.taken | kind_words) & !reading.aside;
    let subject = set_of(positions(nouns).filter(is_subject));
    let only_names =
        reading.flag(pattern!("only|just file? name|filename", "name|filename only", "name of file"));
    let wants_lines = reading.peek(pattern!("line")).is_some() && only_names == 0;
    reading.taken |= subject;
    if wants_lines { 0 } else { subject | only_names }
}

fn context(reading: &mut Reading) -> Vec<(Role, u64, Mask)> {
    let sides: [(Role, &[_]); 3] = [
        (
            Role::SearchAround,
            pattern!(
                "{number} line? of? context? before|above and|or after|below",
                "{number} line? of? context? around|surrounding|on_either_side|either_side|on_each_side|\
                    each_side|on_both_sides",
                "line on? either_side|each_side",
                "{number} line? of? surrounding? context, !before, !after",
                "context of? {number} line?"
            ),
        ),
        (
            Role::SearchAfter,
            pattern!(
                "{number} line of? trailing? context? come|right|immediately|directly? after|following|\
                    below|follow|underneath|beneath|under",
                "next|following {number} line after?",
                "{number} following|next line",
                "line right? after"
            ),
        ),
        (
            Role::SearchBefore,
            pattern!(
                "{number} line of? leading? context? come|right? before|preceding|above|leading_up_to|\
                    precede|prior",
                "previous|preceding {number} line before?",
                "{number} preceding|previous line",
                "line right? before"
            ),
        ),
    ];
    let found = sides.iter().filter_map(|(role, side)| {
        reading.take(side).map(|found| (*role, found.number(0).unwrap_or(1), found.words))
    });
    let found: Vec<_> = found.collect();
    if !found.is_empty() {
        reading.tolerate(pattern!("including|context|around"));
    }
    found
}
