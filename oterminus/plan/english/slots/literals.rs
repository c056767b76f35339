//! Text that a change writes or removes. A wrong guess here alters files, so with no quotes it is
//! one word, a name such as "Jane Doe", or a few words that a preposition or a pause closes.

use super::{Filling, files};
use crate::plan::english::sentence::Sentence;
use crate::registry::ValueType;

const LONGEST: usize = 5;
/// What a request says about its text, which is that text only after "the word".
const ABOUT_TEXT: &str = "file|folder|line|entry|word|name|extension|permission|mode|owner|content|here|\
    everywhere|not|without|or|but|if|each|vague|question|appear|first|last";

pub fn read(sentence: &Sentence, value: Option<&ValueType>, at: usize) -> Vec<Filling> {
    let fits = |text: &String| value.is_none_or(|value| (value.accepts)(text.as_ref()));
    if sentence.tokens[at].quoted {
        return Vec::from_iter(
            Some(sentence.tokens[at].text.clone()).filter(fits).map(|it| (vec![it], at + 1)),
        );
    }
    let heard = |(typed, end): (String, usize)| {
        let text = value.map_or(Some(typed.clone()), |value| (value.hear)(&typed)).filter(fits)?;
        (text != typed || could_be_meant(sentence, at, &typed)).then(|| (vec![text], end))
    };
    let mut runs = runs(sentence, at);
    // "Double spaces" is one text, and never the word "double".
    let is_spoken = |typed: &str| value.is_some_and(|it| (it.hear)(typed).is_some_and(|text| text != typed));
    runs.drain(..runs.iter().rposition(|(typed, _)| is_spoken(typed)).unwrap_or(0));
    runs.into_iter().filter_map(heard).collect()
}

/// "Change the port to 80" describes a text, where "change the draft_ to final_" gives one.
fn could_be_meant(sentence: &Sentence, at: usize, typed: &str) -> bool {
    let is_announced = sentence.follows(at, "word|prefix|suffix|address|variable|function|extension")
        && !(sentence.follows(at, "text") && sentence.is(at, "file"));
    let is_described = sentence.follows(at, "the|a|an|my|our|their|its|these|those");
    let is_the_date = sentence.is(at, "today_date|yesterday_date");
    stands_out(typed) && !is_the_date
        || is_announced && !sentence.is(at, "joint")
        || !(is_described
            || is_the_date
            || shapes(sentence, at)
            || files::sorts(sentence, at).is_some() && sentence.is_plural(at))
}

fn stands_out(word: &str) -> bool {
    word != "I" && word.contains(|c: char| !c.is_lowercase() && c != ' ')
}

fn shapes(sentence: &Sentence, at: usize) -> bool {
    sentence.is_little(at) && !sentence.is(at, "greeting")
        || sentence.is_known(at) && sentence.is(at, ABOUT_TEXT)
}

/// The word that starts here as it was typed, and where its pieces end.
fn word<'a>(sentence: &'a Sentence, at: usize) -> Option<(&'a str, usize)> {
    let token = sentence.tokens.get(at).filter(|token| !token.quoted)?;
    let is_inside = at > 0 && matches!(sentence.tokens[at - 1].whole, Some((_, 1..)));
    let (text, rest) = token.whole.as_ref().map_or((&token.text, 0), |(whole, rest)| (whole, *rest));
    (!is_inside && at + rest < sentence.len()).then_some((text, at + 1 + rest))
}

/// Each run of words from here that could be the text, and where it ends.
fn runs(sentence: &Sentence, at: usize) -> Vec<(String, usize)> {
    let Some((first, mut end)) = word(sentence, at) else { return Vec::new() };
    let (mut runs, mut text, mut is_a_name) = (vec![(first.to_string(), end)], first.to_string(), true);
    while end < at + LONGEST
        && !sentence.tokens[end - 1].pause
        && (!shapes(sentence, end) || sentence.is_a_particle(end))
        && !shapes(sentence, at)
    {
        let Some((next, after)) =
            word(sentence, end).filter(|(next, _)| *next != "-" && !sentence.site.exists(next))
        else {
            break;
        };
        (text, end, is_a_name) = (format!("{text} {next}"), after, is_a_name && stands_out(next));
        let ends_in_unknown =
            (end == sentence.len() || sentence.tokens[end - 1].pause) && !sentence.is_known(end - 1);
        if is_a_name
            || ends_in_unknown
            || sentence.is(end, "to|with|for|by|from|in|into|at|instead_of|should")
        {
            runs.push((text.clone(), end));
        }
    }
    runs
}
