//! The folder that something goes to. It may be there, or be named for the first time.

use super::Filling;
use super::places::{join, looks_like_a_path};
use super::text::new_names;
use crate::plan::english::sentence::Sentence;

/// "Documents", "a new folder called Tax Returns in Documents", "an old folder".
pub fn folder(sentence: &Sentence, at: usize) -> Vec<Filling> {
    let past =
        |at: usize, words: &str| words.split('|').find_map(|word| sentence.end_of(word, at)).unwrap_or(at);
    let after_new = past(at, "new|separate");
    let after_noun = if sentence.is_noun(after_new, true) { after_new + 1 } else { at };
    let start = if after_noun > at {
        past(after_noun + usize::from(sentence.is(after_noun, "here")), "named")
    } else {
        at
    };
    let is_announced = |end: usize| start > at || sentence.is_noun(end, true);
    let Some(token) = sentence.tokens.get(start) else { return Vec::new() };
    // A place is looked for far and wide. A name that is called new is taken as it is typed.
    let is_new = after_new > at || sentence.follows(at, "a|an");
    if let Some(place) = sentence.place(start).filter(|_| !is_new) {
        return Vec::from_iter(place.is_folder.then(|| (vec![place.path.clone()], place.end)));
    }
    if start == at && after_new > at {
        return folder(sentence, after_new);
    }
    let mut names = new_names(sentence, start);
    let is_last_word =
        sentence.is(start, "out") && sentence.follows(start, "into|to") && start + 1 == sentence.len();
    if names.is_empty()
        && (!sentence.is_little(start) && is_announced(start + 1) || is_last_word)
        && !sentence.is(start, "vague|another|folder")
    {
        names.push((vec![sentence.spelled_out(&token.text)], start + 1));
    }
    names.retain(|(_, end)| {
        (is_announced(*end) || !sentence.follows(at, "a|an|one")) && !sentence.is(start, "own")
    });
    // "to cats.jpg" is a file's new name.
    names.retain(|(name, end)| {
        is_announced(*end) || !looks_like_a_path(name[0].rsplit('/').next().unwrap_or_default())
    });
    let completed = |(name, end): Filling| {
        let end = end + usize::from(sentence.is_noun(end, true));
        let is_on = sentence.is(end, "on|in|under") && is_announced(end - 1);
        let parent = (end + 1..sentence.len()).take(2).filter(|_| is_on).find_map(|at| sentence.place(at));
        match parent.filter(|parent| parent.is_folder) {
            Some(parent) => (vec![join(&parent.path, &name[0])], parent.end),
            None => (name, end),
        }
    };
    names.into_iter().map(completed).collect()
}
