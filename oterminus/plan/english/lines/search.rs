//! Requests for the lines that hold some text.

use oterminus_macros::pattern;

use super::table::Table;
use super::terms::{self, Term};
use crate::meaning::{Finding, Fit, Op, Search};
use crate::plan::english::files::reach::case_matters;
use crate::plan::english::matcher::Match;
use crate::plan::english::scan::{Doubt, Scan};
use crate::registry::Pattern;

/// One search for each term. It finds the file to search, unless that is `named` already.
pub fn read(scan: &mut Scan, named: &mut Option<Match>) -> Option<Vec<Op>> {
    let sentence = scan.sentence;
    let is_about_names = pattern!(
        "name|filename start|begin|end|contain, !name of file",
        "in name|filename, !name of file",
        "file start|begin|end",
        "^ asking? names|filenames"
    );
    (named.is_some() || !scan.says(is_about_names)).then_some(())?;
    let exact = scan.flag(pattern!("in all? uppercase|upper_case|lowercase|lower_case, !or"));
    let case_matters = exact.then_some(true).or_else(|| case_matters(scan));
    let alone = pattern!(
        "as whole|separate|standalone|complete? word",
        "whole|exact|standalone|separate word",
        "on_its_own|by_itself"
    );
    let whole = scan.take(alone);
    let whole_words = whole.is_some()
        | scan.flag(pattern!("not as? part|inside|within of? longer|other|bigger|another? word"));
    let is_regex = scan.flag(pattern!("extended? regex|regexp|regular_expression"));
    let is_numbered = scan.flag(pattern!("prefix|precede .. line number", "line number", "numbered"));
    let (lines_before, lines_after) = context(scan);

    let mut terms = terms::marked(scan);
    *named = named.take().or_else(|| scan.take(pattern!("{file}")));
    let start = named.as_ref().map(|found| Table::peek(found.text().as_ref(), sentence.site, None));
    if terms.iter().all(|term| term.search.inverted) {
        terms.splice(
            ..0,
            terms::unmarked(
                scan,
                start.as_ref(),
                whole_words || is_numbered || lines_before + lines_after > 0,
            ),
        );
    }
    if let Some(last) = terms.last_mut().filter(|_| {
        scan.flag(pattern!(
            "without|delete|hidden|filtered_out|left_out|taken_out|dropped $, !including|even|plus|and hidden"
        ))
    }) {
        last.search.inverted = true;
    }
    // To leave out what is not there would be an odd wish, so the words may mean something else.
    let is_absent = |term: &&Term| {
        term.search.inverted && term.is_casual && term.search.fit == Fit::Anywhere && !term.is_announced
    };
    if let Some(term) = terms
        .iter()
        .filter(is_absent)
        .find(|term| start.as_ref().is_some_and(|it| !it.mentions(&term.search.texts[0])))
    {
        scan.doubt(Doubt::Guess(format!(
            "Is “{}” a text that the lines hold? If so, put it in quotes.",
            term.search.texts[0]
        )));
    }
    if terms.iter().skip(1).any(|term| !term.search.inverted && term.search.fit == Fit::Anywhere)
        && !scan.says(pattern!("both|and|also|that|which|only"))
    {
        return None;
    }
    for term in terms.iter_mut().filter(|term| !term.is_announced && case_matters.is_none()) {
        let written: Option<Vec<_>> =
            term.search.texts.iter().map(|text| start.as_ref()?.term_for(text)).collect();
        if let Some(texts) = written.filter(|_| term.search.fit == Fit::Anywhere) {
            (term.search.texts, term.is_casual) = (texts, false);
        }
    }
    let is_extracted =
        matches!(terms.first()?.search.fit, Fit::Email | Fit::Url) && !scan.says(pattern!("line"));
    let finding = match () {
        _ if is_extracted
            || scan.flag(pattern!("only|just matching|matched part|text|portion", "only|just matches")) =>
        {
            Finding::Matches
        }
        _ if is_numbered || scan.says(pattern!("where|what_line|which_line, !lines|count")) => {
            Finding::NumberedLines
        }
        _ => Finding::Lines,
    };
    scan.tolerate(pattern!(
        "find|filter|keep|appear|contain|use|set|call|write|hardcode|both",
        "line|word|comment|statement|message|note|marker|event|request|response|status|level|version|value|\
         reference",
        "name|code|source|content|place|time|total|each|exact|literal"
    ));
    let searches = terms.into_iter().enumerate().map(|(index, Term { search, is_casual, .. })| {
        let is_pattern = search.fit == Fit::Anywhere
            && (is_regex || search.texts.iter().any(|text| text.starts_with('^') || text.contains(".*")));
        let (fit, any_case) =
            (if is_pattern { Fit::Regex } else { search.fit }, !case_matters.unwrap_or(!is_casual));
        let search = Search { fit, any_case, ..search };
        Op::Search(if index == 0 {
            Search { whole_words, lines_before, lines_after, finding, ..search }
        } else {
            search
        })
    });
    Some(searches.collect())
}

/// How many lines are wanted before each match, and after it.
fn context(scan: &mut Scan) -> (u64, u64) {
    let sides: [&[Pattern]; 3] = [
        pattern!(
            "{number} line? of? context? before|above and|or after|below",
            "{number} line? of? context? around|surrounding|on_either_side|either_side|on_each_side|\
             each_side|on_both_sides",
            "line on? either_side|each_side",
            "{number} line? of? surrounding? context, !before|after",
            "context of? {number} line?"
        ),
        pattern!(
            "{number} line of? context? come|right? before|preceding|above|leading_up_to|precede|prior",
            "previous|preceding {number} line before?",
            "{number} preceding|previous line",
            "line right? before"
        ),
        pattern!(
            "{number} line of? context? come|right|immediately|directly? \
             after|following|below|follow|underneath|under",
            "next|following {number} line after?",
            "{number} following|next line",
            "line right? after"
        ),
    ];
    let [around, before, after] =
        sides.map(|side| scan.take(side).map_or(0, |found| found.number(0).unwrap_or(1)));
    if around + before + after > 0 {
        scan.tolerate(pattern!("including|context|around"));
    }
    (before.max(around), after.max(around))
}
