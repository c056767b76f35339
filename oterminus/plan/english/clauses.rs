//! Cuts a request into clauses, and tells the ones that ask for something from those that only
//! tell its story: "my disk is full, what is the biggest file?"

use oterminus_macros::pattern;

use super::scan::Scan;
use super::sentence::Sentence;
use super::slots::places::looks_like_a_path;
use super::slots::{amounts, files};
use super::words::Words;

const SUBJECTS: &str =
    "i|we|im|ive|someone|somebody|he|she|they|it|its|thats|theres|there|you|everyone|nobody";
const OBJECTS: &str = "it|them|the|my|our|all|every|each|those|these|this|that|everything|me|some";
const RELATIVES: &str = "that|which|who|whose|what|where|i|we|nobody";
/// A fragment that starts with one of these goes on with the clause before it.
const CONTINUING: &str =
    "joint|only|just|but|or|not|without|including|the|all|any|even|that|which|whose|plus";
/// So many words that we do not know may come before a request: "hey there", "oi".
const LONGEST_INTERJECTION: usize = 2;
/// "in my Tax Returns folder"
const LONGEST_PLACE: usize = 5;

/// What a clause does, which decides whether it can ask for a change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Order,
    Prohibition,
    Question,
    /// "I need…", "the logs should be…"
    Wish,
    /// A statement, or a reason.
    Story,
    /// It has no verb of its own.
    Fragment,
}

/// A run of words with one mood.
pub struct Clause {
    pub words: Words,
    pub mood: Mood,
    /// The first word after its courtesies. In an order, that is the verb.
    pub head: usize,
}

/// A step's clauses, and the words in them that a reading may pass over.
pub struct Clauses {
    pub all: Vec<Clause>,
    /// Words that add nothing, wherever they stand.
    pub idle: Words,
    /// The clauses that tell a story, and with them the wishes and fragments that may be one.
    pub stories: Words,
    pub remarks: Words,
    /// A last few words that say what it is for: "for the audit".
    pub purpose: Words,
}

impl Clauses {
    pub fn new(sentence: &Sentence) -> Self {
        let scan = Scan::new(sentence, Words::NONE);
        let is_start = |at: &usize| {
            *at == 0
                || sentence.tokens[at - 1].pause
                || starts_a_reason(sentence, *at)
                || starts_a_request(sentence, *at)
        };
        let starts: Vec<usize> = (0..sentence.len()).filter(is_start).chain([sentence.len()]).collect();
        let all: Vec<Clause> =
            starts.windows(2).map(|ends| Clause::new(sentence, ends[0], ends[1])).collect();
        let of = |moods: &[Mood]| -> Words {
            all.iter().filter(|clause| moods.contains(&clause.mood)).map(|clause| clause.words).collect()
        };
        let openers: Words =
            all.iter().map(|clause| Words::span(clause.words.start()..clause.head)).collect();
        let asked = of(&[Mood::Order, Mood::Question, Mood::Prohibition]) - openers;
        let named = all.iter().filter(|it| it.mood == Mood::Fragment && !is_loose(sentence, it, true));
        let (wished, named): (_, Words) = (of(&[Mood::Wish]), named.map(|clause| clause.words).collect());
        let is_an_afterthought =
            named.start() < wished.start() && !wished.iter().any(|at| is_entity(sentence, at));
        let request = [asked, wished.filter(|_| !is_an_afterthought), named, of(&[Mood::Fragment]) - openers]
            .into_iter()
            .find(|words| words.any())
            .unwrap_or(sentence.all());
        let is_aside = |clause: &&Clause| match clause.mood {
            // "Permission denied on run.sh, make it executable" names what "it" is.
            Mood::Fragment
                if clause.words.end() <= asked.start() && sentence.is(asked.start() + 1, "it|them|those") =>
            {
                true
            }
            Mood::Fragment => is_loose(sentence, clause, clause.words.start() < request.start()),
            _ => clause.mood == Mood::Wish,
        };
        let stories = (of(&[Mood::Story]) - request) | examples(sentence, &all);
        let asides: Words = all.iter().filter(is_aside).map(|clause| clause.words).collect();
        let tail =
            scan.all(pattern!("for")).last().map(|found| Words::span(found.words.start()..sentence.len()));
        let is_purpose =
            |tail: &Words| !tail.iter().any(|at| is_entity(sentence, at) || sentence.is(at, "limiting"));
        let (idle, purpose) = (
            (openers - sentence.meaning("recursive")) | figures_of_speech(scan),
            tail.filter(is_purpose).unwrap_or_default(),
        );
        Self { all, idle, stories, remarks: stories | (asides - request), purpose }
    }

    pub fn of(&self, at: usize) -> Option<&Clause> {
        self.all.iter().find(|clause| clause.words.has(at))
    }
}

impl Clause {
    pub fn new(sentence: &Sentence, start: usize, end: usize) -> Self {
        let words = Words::span(start..end);
        let head = after_openers(sentence, start, end);
        let clause = |mood, head| Self { words, mood, head };
        let scan = Scan::new(sentence, sentence.all() - words);
        let wish = pattern!(
            "i|we|im? not? wish to|if|you_to|me_to|that|whether?",
            "i|we would love to?",
            "want|need|trying to"
        );
        // A slip is not corrected into a verb right after another: "replace acme" is no "replace came".
        let is_finite =
            |at: usize| sentence.is(at, "finite") && !(at == head + 1 && sentence.corrected.has(at));
        let first_verb = (head..end).find(|at| is_finite(*at) || is_past(sentence, *at));
        let is_relative = |verb: usize| (head + 1..verb).any(|at| sentence.is(at, RELATIVES));
        let states =
            first_verb.is_some_and(|verb| verb > head && !is_relative(verb) && sentence.is(verb, "finite"));
        if starts_a_reason(sentence, start)
            && (!sentence.is(start, "so|and") || is_an_instance(sentence, start + 1))
            || (is_past(sentence, head)
                || start > 0
                    && head == start
                    && sentence.lower(head).ends_with("ing")
                    && (!sentence.is_known(head) || sentence.is(head, "purpose")))
                && sentence.is(head + 1, OBJECTS)
        {
            return clause(Mood::Story, start);
        }
        if let Some(found) = scan.at(head, wish).filter(|found| !found.words.touches(sentence.meaning("not")))
        {
            // "I want to know which…" is a question, and "so I need to open them" a reason.
            let rest = Self::new(sentence, found.words.end(), end);
            let asks = rest.mood == Mood::Question || sentence.is(rest.head, "know|find|count");
            return clause(if asks && start == 0 { Mood::Question } else { Mood::Wish }, rest.head);
        }
        let mood = match () {
            _ if head == end => Mood::Fragment,
            _ if scan.at(head, pattern!("i|we|im look_for|searching|hunting")).is_some() => Mood::Question,
            _ if sentence.is(head, "do_not|dont|never|no_need|better_not|avoid|not_to") => Mood::Prohibition,
            _ if sentence.is(head, "can_not|have_not|had_not") => Mood::Story,
            _ if sentence.is(head, "question|count") && !sentence.is(head, "count_the") => Mood::Question,
            _ if is_order(sentence, head) && first_verb != Some(head + 1) => Mood::Order,
            _ if sentence.is(head, "finite") && !sentence.is(head, "stating") => Mood::Question,
            _ if scan
                .peek(pattern!("should|must|ought_to|need_to_be|have_to_be|need_to_go|have_to_go|have_to_become|need_to_become|belong"))
                .is_some() =>
            {
                Mood::Wish
            }
            _ if scan.peek(pattern!("wants|needs|would_like, !not")).is_some() => Mood::Wish,
            _ if scan.peek(pattern!("file|ones need, !not", "{kind} need, !not")).is_some() => Mood::Wish,
            _ if states || sentence.is(head, SUBJECTS) || sentence.is(head, "already") => Mood::Story,
            _ if first_verb.is_some_and(|verb| sentence.is(verb + 1, OBJECTS) && !is_relative(verb)) => {
                Mood::Story
            }
            _ if start == 0 && scan.peek(pattern!("instead_of")).is_some() => Mood::Wish,
            _ => Mood::Fragment,
        };
        let wanted = scan.peek(pattern!("wants|needs|would_like me_to|to?")).filter(|_| mood == Mood::Wish);
        let is_someones =
            |end: &usize| !(head..*end).any(|at| is_entity(sentence, at) || sentence.is(at, "file|not"));
        clause(mood, wanted.map(|found| found.words.end()).filter(is_someones).unwrap_or(head))
    }
}

fn is_past(sentence: &Sentence, at: usize) -> bool {
    let word = sentence.lower(at);
    word.ends_with("ed") && !word.ends_with("eed")
}

/// A verb that we know, or any open word with an object.
fn is_order(sentence: &Sentence, at: usize) -> bool {
    let is_open =
        !sentence.little.has(at) && !sentence.is(at, "limiting|not|but|or|if|file|folder|line|entry");
    let has_object = (sentence.is(at + 1, OBJECTS) && !sentence.is(at + 1, "that|this")
        || is_before_a_path(sentence, at))
        && !sentence.tokens[at].pause;
    let is_verb = sentence.is(at, "asking|find|count|changing|beyond|keep")
        || is_open && has_object && sentence.place(at).is_none() && !sentence.is_plural(at);
    is_verb && !is_past(sentence, at)
}

/// "Flatten Pictures/2024": a word that a pack brings, with what it is done to.
fn is_before_a_path(sentence: &Sentence, at: usize) -> bool {
    let is_a_path = || sentence.tokens.get(at + 1).is_some_and(|next| sentence.site.exists(&next.text));
    sentence.is_known(at)
        && !sentence.is(at, "vague|question|opener")
        && !is_entity(sentence, at)
        && is_a_path()
}

/// "(PDF, docx and so on)" shows what is meant, and picks nothing out.
fn examples(sentence: &Sentence, clauses: &[Clause]) -> Words {
    let and_so_on = sentence.meaning("so_on|etc");
    let only_lists = |clause: &&Clause| {
        (clause.words - and_so_on - sentence.little)
            .iter()
            .all(|at| files::sorts(sentence, at).is_some() || sentence.is(at, "like|e.g"))
    };
    let list: Words =
        clauses.iter().skip(1).rev().take_while(only_lists).map(|clause| clause.words).collect();
    let goes_on_from_a_kind = list.any() && files::sorts(sentence, list.start() - 1).is_some();
    list.filter(|_| list.touches(and_so_on) && !goes_on_from_a_kind)
}

fn after_openers(sentence: &Sentence, start: usize, end: usize) -> usize {
    let mut at = start;
    while at < end {
        let is_sequence =
            sentence.is(at, "first|next|after|finally") && (at + 1 == end || is_order(sentence, at + 1));
        let next = sentence.end_of("opener", at).or(is_sequence.then_some(at + 1));
        let Some(next) = next.or_else(|| after_interjection(sentence, at, end)) else { break };
        at = next.min(end);
    }
    at
}

fn after_interjection(sentence: &Sentence, at: usize, end: usize) -> Option<usize> {
    let is_foreign = |at: &usize| {
        !sentence.is_known(*at)
            && !is_entity(sentence, *at)
            && sentence.lower(*at).chars().all(char::is_alphabetic)
    };
    let next = (at..end).take(LONGEST_INTERJECTION).take_while(is_foreign).last()? + 1;
    let is_request = sentence.is(next, "opener|question|count") && !sentence.is(next, "and|then|that|which")
        || sentence.is(next, "asking|find|changing") && sentence.is(next + 1, OBJECTS);
    let is_mistyped_verb =
        sentence.corrected.has(at) && sentence.is(at, "asking|find|changing|opener|question");
    (is_request && !is_mistyped_verb).then_some(next)
}

/// "…so delete them", "…if you could unpack it".
fn starts_a_request(sentence: &Sentence, at: usize) -> bool {
    let is_polite =
        sentence.is(at, "if_you_could|to_know") && !sentence.follows(at, "wish") && at + 3 < sentence.len();
    is_polite
        || follows_a_place(sentence, at)
        || sentence.is(0, "for") && sentence.is(at, "i|we") && sentence.is(at + 1, "wish")
        || sentence.is(at, "so")
            && (is_order(sentence, at + 1) || sentence.is(at + 1, "please|can_you|could_you"))
}

/// "In notes.txt replace…"
fn follows_a_place(sentence: &Sentence, at: usize) -> bool {
    let starts_a_clause = |start: usize| start == 0 || sentence.tokens[start - 1].pause;
    let leads_here = |start: usize| {
        let path = (start + 1..at).find(|next| !sentence.fillers.has(*next));
        starts_a_clause(start)
            && sentence.is(start, "in")
            && path.and_then(|it| sentence.place(it)).is_some_and(|it| it.end == at)
    };
    sentence.is(at, "changing|beyond|alter") && (at.saturating_sub(LONGEST_PLACE)..at).any(leads_here)
}

/// "…because it is big", "…so I can print them", "…to save space".
fn starts_a_reason(sentence: &Sentence, at: usize) -> bool {
    let has_subject = sentence.is(at + 1, SUBJECTS) || sentence.is(at + 1, "that|my|our|the|people");
    let is_infinitive = at > 0
        && sentence.is(at, "to")
        && !sentence.follows(at, "wish|how|able|me|way|command|please|like|not|have|trying")
        && sentence.is(at + 1, "purpose")
        && at + 2 < sentence.len()
        && !(at + 1..sentence.len()).any(|next| is_entity(sentence, next) || sentence.is(next, "folder"));
    let names_nothing = || {
        !(at..sentence.len())
            .any(|next| is_entity(sentence, next) || sentence.is(next, "line|last|end|start"))
    };
    is_infinitive
        || sentence.is(at, "before")
            && sentence.is(at + 1, "the|my|our")
            && !sentence.comes_after(at, "modified|dated|from|file|line")
            && !sentence.meaning("delete|move").any()
            && names_nothing()
        || sentence.is(at, "because|in_case|in_order_to")
        || sentence.is(at, "so") && (has_subject || is_an_instance(sentence, at + 1))
        || sentence.is(at, "e.g|eg|for_example|i.e")
            && (at + 1..at + 3).any(|next| is_an_instance(sentence, next))
        || sentence.is(at, "since|before|as|but|and")
            && sentence.is(at + 1, "i|we|they|im|it_is|anyone|someone")
            && at > 0
}

/// "app.log becomes app.log.old"
fn is_an_instance(sentence: &Sentence, at: usize) -> bool {
    let is_a_name = |at: usize| sentence.tokens.get(at).is_some_and(|token| token.text.contains('.'));
    is_a_name(at) && sentence.is(at + 1, "become|to|is|turn") && (at + 2..at + 4).any(is_a_name)
}

/// Whether a fragment could be a remark: it names nothing, and does not narrow the clause before it.
fn is_loose(sentence: &Sentence, clause: &Clause, comes_first: bool) -> bool {
    let start = clause.words.start();
    let continues = !comes_first && !sentence.is(start, "for") && sentence.is(start, CONTINUING);
    let weighs = |at: usize| is_entity(sentence, at) || sentence.is(at, "limiting|ones|file|folder");
    !continues && !clause.words.iter().any(weighs)
}

/// A path, a quoted text, an amount or a kind of file.
pub fn is_entity(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    let is_path =
        looks_like_a_path(&token.text) || !sentence.is_known(at) && sentence.site.exists(&token.text);
    token.quoted || is_path || is_amount(sentence, at) || files::sorts(sentence, at).is_some()
}

pub fn is_amount(sentence: &Sentence, at: usize) -> bool {
    let word = sentence.lower(at);
    let is_measure =
        amounts::size(sentence, at).or(amounts::duration(sentence, at)).is_some_and(|(_, end)| end > at + 1);
    is_measure
        || amounts::number(sentence, at).is_some_and(|(number, _)| number > 1)
        || word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('%')
}

/// Turns of phrase that add nothing, though their words elsewhere would.
fn figures_of_speech(mut scan: Scan) -> Words {
    scan.tolerate(pattern!(
        "or not|no|what $",
        "then|once|quick $",
        "leave rest|others|other_stuff|other_files|everything_else \
         alone|where_it_is|where_they_are|as_is|as_it_is? $",
        "if you|possible|any|there_are_any|there_is_any",
        "is|are fine|ok|enough|good|plenty",
        "have|take|give a|an quick? look|peek|glance",
        "without|using {installed}, !line|file",
        "write|put|send, stdout|standard_output|screen|console|terminal",
        "this|my|our {word} machine|site|website|disk"
    ));
    let sentence = scan.sentence;
    let is_idle = |at: usize| match sentence.lower(at) {
        "if" | "whether" => sentence.comes_after(at, "asking|wonder|wish"),
        "but" => sentence.is(
            at + 1,
            "not|dont|do_not|without|only|just|keep|leave|with|bigger|smaller|newer|older|asking",
        ),
        // "do a search", "run a diff"
        "do" | "run" | "make" | "perform" => {
            (at + 1..at + 4)
                .any(|next| sentence.is(next, "search|ping|list|check|lookup|test|diff|comparison|dns|scan"))
                && sentence.is(at + 1, "a|an")
        }
        _ => false,
    };
    scan.tolerated | sentence.all().filter(is_idle)
}
