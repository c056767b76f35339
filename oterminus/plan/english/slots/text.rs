//! Slots that any words could fill: text to look for, and new names. Both end where the request's
//! own words resume.

use super::places::looks_like_a_path;
use super::{Filling, amounts};
use crate::packs;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::words::Words;

/// Words that shape a request, and so are a name or a search term only when it says so.
const STRUCTURAL: &str = "file|folder|line|entry|word|count|not|without|then|only|or|anycase|appear|recursive|\
    everywhere|here|named|contain|first|last|each|but|if|unless|either";
const NEVER_A_TERM: &str = "vague|setting|what|where|which|how|who|anything|something|everything";
const AFTER_A_TERM: &str = "asking|sort|including|comment|statement|message|time|case|character|sign|symbol|\
    bigger|smaller|older|newer|modified|should|extension|executable|readonly";
/// The little words that may come between "called" and the name. Any other starts the name.
const BEFORE_A_NAME: &str = "it|them|this|that|the|a|an|is|be|just|simply|exactly|as|in|to|and|of";
const NEVER_A_NAME: &str = "create|empty|hidden|link|copy|backup_of|parent|delete|move|rename|vague|asking|\
        including|name|something|another|somewhere|alter";

/// Quoted text, or each run of words from here that could be text.
pub fn runs(sentence: &Sentence, at: usize) -> Vec<Filling> {
    let token = &sentence.tokens[at];
    let is_announced =
        at > 0 && ["word", "string", "term", "named", "called"].contains(&&*sentence.tokens[at - 1].lower);
    let is_announced = is_announced
        || sentence.is(at + 1, "in") && (at + 2..at + 4).any(|next| sentence.is(next, "name|filename"));
    let is_shouted = token.text.len() > 1 && token.text == token.text.to_uppercase();
    let shapes = |at: usize| {
        !sentence.corrected.has(at)
            && (sentence.is_little(at) && !sentence.is(at, "greeting") || sentence.is(at, STRUCTURAL))
    };
    let is_joint = (sentence.little - sentence.corrected).has(at);
    if token.quoted || shapes(at) && (is_shouted || is_announced && !is_joint) {
        return vec![(vec![token.text.clone()], at + 1)];
    }
    if shapes(at) || sentence.is(at, NEVER_A_TERM) && sentence.is_known(at) && !is_announced && !is_shouted {
        return Vec::new();
    }
    let is_number = token.text.starts_with(|c: char| c.is_ascii_digit());
    let stops = |next: usize| {
        let is_apart = sentence.tokens[next - 1].pause || sentence.tokens[next].quoted;
        let resumes = (shapes(next) || sentence.is(next, AFTER_A_TERM)) && !sentence.follows(next, "out_of");
        let is_path = looks_like_a_path(&sentence.tokens[next].text) && sentence.place(next).is_some();
        is_apart || resumes || is_path || is_number && sentence.is_known(next) || sentence.is(next, "setting")
    };
    let end = (at + 1..sentence.len()).take(5).take_while(|next| !stops(*next)).last().unwrap_or(at) + 1;
    (at + 1..=end).rev().map(|end| (vec![sentence.text(Words::span(at..end))], end)).collect()
}

/// Names for something that is not there yet. One may have spaces: "called Tax Returns".
pub fn new_names(sentence: &Sentence, at: usize) -> Vec<Filling> {
    let token = &sentence.tokens[at];
    let is_announced =
        sentence.follows(at, "named") || sentence.follows(at, "it") && sentence.follows(at - 1, "named");
    // "to old sales.csv" is no place to put something, if `sales.csv` is what is renamed.
    let is_prefix = !sentence.is_little(at)
        && sentence.follows(at, "to|as")
        && sentence.place(at + 1).is_some_and(|place| place.path.contains('.') && !place.is_folder)
        && !sentence.is(at, "file");
    if is_prefix {
        return vec![(vec![sentence.text(Words::span(at..at + 2))], at + 2)];
    }
    if !token.quoted && !could_be_new(sentence, at, is_announced) {
        return Vec::new();
    }
    // "Sarah's Wedding"
    if let Some((whole, 1)) = token.whole.as_ref().filter(|(whole, _)| whole.contains(['\'', '’'])) {
        let goes_on = |next: &usize| !sentence.tokens[next - 1].pause && !sentence.is_little(*next);
        let rest: Words = (at + 2..sentence.len()).take_while(goes_on).take(2).map(Words::one).collect();
        let name = format!("{whole} {}", sentence.text(rest));
        return vec![(vec![name.trim_end().into()], (at + 2).max(rest.end()).min(sentence.len()))];
    }
    let mut names = vec![(vec![sentence.spelled_out(&token.text)], at + 1)];
    for next in (at + 1..sentence.len()).take(3) {
        let (before, word) = (&sentence.tokens[next - 1], &sentence.tokens[next]);
        let has_ended = before.pause || before.quoted || before.text.contains(['.', '/']);
        // "called latest pointing to"
        let is_title = !token.text.starts_with(char::is_lowercase)
            && !sentence.is(next, "folder")
            && !word.text.starts_with(char::is_lowercase);
        let is_verb =
            sentence.is_known(next) && (word.lower.ends_with("ing") || sentence.is(next + 1, "to|at"));
        let has_ending = word.text.contains('.');
        if has_ended
            || word.quoted
            || sentence.is_little(next)
            || !has_ending
                && !is_title
                && (is_verb || sentence.is(next, STRUCTURAL) && !sentence.is(next, "stuff|things"))
        {
            break;
        }
        if is_announced || is_title || has_ending && !sentence.is_known(at) {
            names.insert(0, (vec![sentence.text(Words::span(at..next + 1))], next + 1));
        }
    }
    names
}

fn could_be_new(sentence: &Sentence, at: usize, is_announced: bool) -> bool {
    let token = &sentence.tokens[at];
    let is_known = sentence.is_known(at);
    // "to Old"
    let is_a_title = token.text != token.lower && sentence.follows(at, "to|into") && sentence.is(at, "vague");
    // "rename dist to build"
    let is_a_title = is_a_title
        || sentence.follows(at, "to")
            && at + 1 == sentence.len()
            && sentence.is(0, "rename")
            && sentence.is(at, "create");
    let describes = is_known
        && (sentence.is(at, STRUCTURAL) || sentence.is(at, NEVER_A_NAME))
        && token.text != token.text.to_uppercase()
        && !is_a_title;
    // "…called dist and cd into it"
    let is_next_step = is_known
        && sentence.follows(at, "and")
        && at + 1 < sentence.len()
        && !sentence.is(at + 1, "in|folder|file|here|please");
    let is_verb = sentence.is(at + 1, "it|them") && !token.pause;
    // "make the file names lowercase"
    let is_a_state = sentence.follows(at, "names")
        || sentence.follows(at, "file|name|filename")
            && !token.text.contains('.')
            && sentence.is(0, "make_the|make_all|make_every|make_my");
    // "every night"
    let is_a_state = is_a_state || sentence.follows(at, "every|each|all") && !token.text.contains(['.', '/']);
    // "the printer"
    let is_a_thing = sentence.follows(at, "the|my")
        && !token.text.contains(['.', '/'])
        && !sentence.is(at + 1, "folder|file");
    let is_article = sentence.is_little(at) && !sentence.is_a_letter(at);
    let is_little = is_article && (!is_announced || sentence.is(at, BEFORE_A_NAME));
    let is_amount = token.text.starts_with(char::is_alphabetic) && amounts::number(sentence, at).is_some();
    let is_too_late = at > 0
        && sentence.fillers.has(at - 1)
        && sentence.follows(at - 1, "called|titled")
        && !sentence.follows(at, BEFORE_A_NAME);
    // "a tests folder in src"
    let is_elsewhere = sentence.follows(at, "a|an|new")
        && sentence.is_noun(at + 1, true)
        && sentence.container(at + 2).is_some();
    !(is_too_late
        || is_a_state
        || is_next_step
        || is_verb
        || is_a_thing
        || is_little
        || is_amount
        || token.text.contains(['*', '?'])
        || token.text.strip_prefix('.').is_some_and(|it| packs::is_extension(it) && it != "env"))
        && (is_announced || !describes && (is_elsewhere || !sentence.site.exists(&token.text)))
}
