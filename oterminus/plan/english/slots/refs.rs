//! Slots for git: a branch, the name of a new branch or tag, and a message that has no quotes.

use crate::git::{BRANCHES, REMOTES, Repository, TAGS};
use crate::meaning::Meaning;
use crate::packs;
use crate::plan::english::sentence::Sentence;
use crate::plan::english::words::Words;
use crate::registry::{Kind, Site};

/// Words that may follow "a branch" or "tag it as" without being its name.
const NEVER_A_LABEL: &str = "limiting|opener|light|ordering|setting|here|everywhere|named|not|wish|asking|question|condition|\
    file|folder|link|branch|tag|commit|off|back|instead|today|or|but|named|name|new|another|something|remote|local|locally|anyway";

fn has_ref(site: &Site, prefixes: &[&str], name: &str) -> bool {
    let has = |repository: Repository| prefixes.iter().any(|it| repository.has_ref(&format!("{it}{name}")));
    Repository::nearest(&site.cwd).is_some_and(has)
}

/// Whether the repository here has a branch, a remote branch or a tag of this name.
pub fn is_ref(site: &Site, name: &str) -> bool {
    has_ref(site, &[BRANCHES, REMOTES, TAGS], name)
}

fn is_branch(sentence: &Sentence, at: usize) -> bool {
    let origin = format!("{REMOTES}origin/");
    !sentence.is_little(at) && has_ref(sentence.site, &[BRANCHES, &origin], &sentence.tokens[at].text)
}

/// A branch that the words name or point at.
pub fn branch(sentence: &Sentence, at: usize) -> Option<String> {
    let text = &sentence.tokens[at].text;
    let is_pronoun = sentence.is(at, "it|there") && sentence.place(at).is_none()
        || sentence.lower(at) == "branch" && sentence.follows(at, "that|the") && !names_one(sentence, at + 1);
    if is_pronoun {
        return antecedent(sentence, at);
    }
    let is_called_so = sentence.is(at + 1, "branch")
        || sentence.follows(at, "branch")
        || sentence.follows(at, "named") && sentence.follows(at - 1, "branch");
    // "Delete the logs" is about files, even beside a branch of that name.
    let is_plain_word = sentence.is_known(at) || packs::sorts(&sentence.tokens[at].lower, true).is_some();
    let is_a_goal = sentence.follows(at, "to|onto|on|checkout|out|rename");
    match is_branch(sentence, at) {
        true if is_called_so || !sentence.site.exists(text) && (is_a_goal || !is_plain_word) => {
            Some(text.clone())
        }
        _ if is_called_so && !is_plain_word => label(sentence, at),
        _ => None,
    }
}

fn names_one(sentence: &Sentence, at: usize) -> bool {
    at < sentence.len() && (sentence.is(at, "named") || label(sentence, at).is_some())
}

/// The one branch that this request has named, or else that which the step before made or took.
fn antecedent(sentence: &Sentence, at: usize) -> Option<String> {
    let named: Vec<usize> = (0..at).filter(|before| is_branch(sentence, *before)).collect();
    if let [first, rest @ ..] = &named[..] {
        return rest.is_empty().then(|| sentence.tokens[*first].text.clone());
    }
    let Some(Meaning::Call(call)) = &sentence.referents.last else { return None };
    let form = packs::form_of(call)?;
    let value = |name: &str| {
        form.fields.iter().find(|field| field.name == name && field.kind() == Some(Kind::Revision))?;
        call.values.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    };
    value("name").or_else(|| value("branch"))
}

/// One word that is given as a name. A word of ours is one only where nothing else could stand.
pub fn label(sentence: &Sentence, at: usize) -> Option<String> {
    let token = &sentence.tokens[at];
    let is_last = token.pause || at + 1 == sentence.len() || sentence.is_little(at + 1);
    let is_announced = sentence.follows(at, "named")
        || is_last && sentence.follows(at, "to|as")
        || is_last && sentence.follows(at, "branch|tag") && !sentence.is(at, NEVER_A_LABEL);
    let is_name = token.quoted || !sentence.is_little(at) && (!sentence.is_known(at) || is_announced);
    (is_name && !token.text.contains(['*', '?'])).then(|| token.text.clone())
}

/// All the words from here on, if nothing in them suggests that the text ends sooner, or that it was
/// typed otherwise than its words are kept.
pub fn rest(sentence: &Sentence, at: usize) -> Option<(String, usize)> {
    let (words, end) = (Words::span(at..sentence.len()), sentence.len());
    let is_doubtful = |at: usize| {
        let token = &sentence.tokens[at];
        token.quoted
            || token.pause && at + 1 < end
            || sentence.is(at, "and|then|but|please|pls|thanks|not|is|are|if")
    };
    (!words.iter().any(is_doubtful)).then(|| (sentence.text(words), end))
}
