//! The words around a request that only tell its story: "my disk is full, what is the biggest file?"

use oterminus_macros::pattern;

use super::reading::Reading;
use super::sentence::Sentence;
use super::slots::places::looks_like_a_path;
use super::slots::{amounts, kinds};
use super::words::{Mask, Positions, positions, set_of, span};

/// Words that limit a request wherever they stand.
const LIMITS: &str = "without|then|reverse|hidden|recursive|top_level|anycase|biggest|smallest|newest|\
    oldest|unique|alphabetical";

const MAX_ASIDES: usize = 4;

/// A clause that starts with one of these is an order or a question, whatever verbs follow.
const ORDERS: &str = "asking|find|count|create|copy|move|rename|when|why|not|file|line|folder|delete";

/// A clause that starts with one of these is a statement.
const STATEMENTS: &str = "i|we|im|ive|someone|somebody|he|she|they|there_is|there_are|there_was|it|its|\
    thats|theres|that_is|new_here|new_to|can_not|cant|forgot|not_sure|no_idea|getting|\
    about_to|trying_to|going_to|just_got";

#[derive(Default)]
pub struct Remarks {
    /// Words that a reading may use, but need not explain.
    pub forgiven: Mask,
    /// The same, for a plan that has no use for another value: "for safekeeping".
    pub purpose: Mask,
    /// Whole remarks that name nothing. Their words might mislead, so a reading may do without them.
    pub asides: Vec<Mask>,
}

impl Remarks {
    pub fn new(sentence: &Sentence) -> Self {
        let blank = Reading::new(sentence, 0);
        let openers = pattern!(
            "because|cause|cuz|coz|bc|so_i|so_that|so_we|so_it|so_everyone|so_you|so_they|\
                so_people|so_the|so_my|so_nobody|so_no_one|as_our|as_my|as_a_precaution|\
                in_preparation|as_that|as_i|as_it|as_we|since_i|since_we|since_it|before_i|\
                before_we|but_i|but_can_not|but_cant|but_not_sure|but_forgot|in_case|and_i"
        );
        let openers = set_of(blank.all(openers).map(|opener| opener.words.start()));
        let mut starts = vec![0];
        starts.extend((1..sentence.len()).filter(|at| sentence.tokens[at - 1].pause || openers.has(*at)));
        starts.push(sentence.len());
        let mut remarks = Self::default();
        for ends in starts.windows(2) {
            let clause = span(ends[0]..ends[1]);
            let story = story(sentence, clause, openers.has(ends[0]) && starts.len() > 2);
            let weighty = set_of(positions(story).filter(|at| is_weighty(sentence, *at)));
            remarks.forgiven |= story & !weighty;
            if story & !sentence.little != 0 && weighty == 0 {
                remarks.asides.push(story);
            }
            if story != clause && clause != sentence.all() && is_loose(sentence, clause) {
                remarks.asides.push(clause);
            }
        }
        if remarks.asides.len() > 1 {
            remarks.asides.truncate(MAX_ASIDES);
            remarks.asides.push(remarks.asides.iter().fold(0, |all, aside| all | aside));
        }
        let last_for = positions(sentence.meaning("for")).last().map_or(0, |at| span(at..sentence.len()));
        let is_purpose = (last_for & !sentence.little).count_ones() <= 3
            && !positions(last_for).any(|at| is_weighty(sentence, at));
        remarks.purpose = if is_purpose { last_for } else { 0 };
        let tails = pattern!(
            "for my|our|a|an|tomorrow|later",
            "for the {word} {word}? $, !find",
            "before the|my|our|tomorrow|anyone|someone|i|we|it",
            "to buy|see_if|see_what|see_whether|paste|share|send|give|put_in|attach|email|\
                check|make_sure|be_safe|save_space|free_up"
        );
        let tail = blank.peek(tails).map_or(0, |found| span(found.words.start()..sentence.len()));
        if (tail & !sentence.little).count_ones() <= 4 && !positions(tail).any(|at| is_weighty(sentence, at))
        {
            remarks.forgiven |= tail;
        }
        remarks
    }
}

/// The part of a clause that asks for nothing.
fn story(sentence: &Sentence, clause: Mask, gives_reason: bool) -> Mask {
    let only = Reading::new(sentence, sentence.all() & !clause);
    let start = clause.start();
    // "My manager wants…", "For the memo I need…"
    let wish = only.peek(pattern!(
        "i|we also? need|want|like|wonder|hope|try|have_to|must|would_love",
        "asked|asks|told|wants|needs|wanted|requested|requires",
        "would like|love",
        "and need|want|require",
        "^ it would .. to know|see|have|learn",
        "^ it would .. if you"
    ));
    let subject =
        positions(clause).find(|at| !sentence.is(*at, "and|but|so|oh|ok|well|hi|hey|ugh|apparently"));
    let is_statement = subject.is_some_and(|at| {
        let has_verb = || {
            only.says(pattern!(
                "is|are|was|were|has|have|keeps|say|said|seem|looks|look_off|look_wrong|feels|\
                died|crashed|broke|failed|gives|fails|throws|points|swears|thinks|claims|reports|\
                complains|mentions|can_not|will|wont|cant|can_not|got|sent|gave|asked|asks|told|\
                wants|needs, !that|which|whose|who .. is|are|was|were|has|have"
            ))
        };
        let is_noun = sentence.is(at, "my|our|the|a|this|something")
            || !sentence.is_little(at) && !sentence.is(at, ORDERS);
        sentence.is(at, STATEMENTS) || is_noun && has_verb()
    });
    let is_alone = sentence.all() & !clause & !(sentence.fillers & !sentence.meaning("you")) == 0;
    let is_exclamation = clause & sentence.known & !sentence.little == 0
        && (clause & !sentence.little).count_ones() == 1
        && clause.count_ones() <= 2
        && !sentence.is(start, "joint");
    let is_order = positions(clause & !sentence.fillers).next().is_some_and(|at| sentence.is(at, ORDERS));
    // "who wrote this? group project drama"
    let is_afterthought = start > 0
        && sentence.tokens[start - 1].stop
        && !is_order
        && !sentence.is(start, "only|just|joint|the|please");
    // "The build fails on CI: which files changed?"
    let end = clause.end();
    let next = positions(sentence.all() & !span(0..end))
        .find(|at| !sentence.is(*at, "so|please|can|could|would|you|just"));
    let is_preface = !is_order
        && next.is_some_and(|at| {
            sentence.is(at, "asking|find|count|create|copy|move|rename|when|why")
                || sentence.is(at, "is|are|do|does|did|i_need|i_want")
        })
        && (!sentence.is(start, "only|just|joint") || sentence.is(start, "for_the|for_my|for_our|as|to"))
        && clause & sentence.meaning("file|line|folder|entry") == 0;
    match wish.filter(|_| is_statement || !is_order) {
        _ if gives_reason => clause,
        Some(wish) if is_statement || wish.words.count_ones() > 1 => clause & span(0..wish.words.end()),
        _ if is_alone => 0,
        _ if is_statement || is_preface || is_afterthought || is_exclamation => clause,
        _ => only
            .peek(pattern!(
                "^ sorry|thanks|thank|apologies|quick_question|stupid_question|dumb_question|\
            noob_question|silly_question"
            ))
            .map_or(0, |_| clause),
    }
}

/// Whether a clause is about something else: it has words that we do not know, and is neither a
/// limit on the request nor a second step.
fn is_loose(sentence: &Sentence, clause: Mask) -> bool {
    let start = clause.start();
    let only = Reading::new(sentence, sentence.all() & !clause);
    let is_reason = only.says(pattern!(
        "^ want|need|trying|wanna|just_want|looking|checking to? see|know|check|confirm|\
        verify|make_sure|find_out|against",
        "^ checking|getting|seeing",
        "^ need it|them for",
        "^ for the|my|our|a"
    ));
    let limits_or_follows = sentence.is(start, "only|just|and|in|with|by|from|of|to|as|not")
        || sentence.is(start, ORDERS) && !sentence.is(start, "asking")
        || sentence.is(start, "unsupported|kill|alter")
        || only.says(pattern!("it|them|ones|file|folder|line|only|result|output"));
    let is_foreign = clause & !sentence.known & !sentence.corrected != 0;
    (is_reason || is_foreign && !limits_or_follows) && !positions(clause).any(|at| is_weighty(sentence, at))
}

fn is_weighty(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    let is_name =
        looks_like_a_path(&token.text) || !sentence.is_known(at) && sentence.site.exists(&token.text);
    let is_amount = amounts::size(sentence, at).is_some()
        || token.text.starts_with(|c: char| c.is_ascii_digit()) && !token.text.ends_with('%');
    let is_kind = !sentence.is_little(at) && kinds::patterns(&token.lower, false).is_some();
    token.quoted || is_name || is_amount || is_kind || sentence.is(at, LIMITS)
}
