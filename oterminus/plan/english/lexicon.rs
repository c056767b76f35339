//! What a word can mean: its inflections, a one-edit correction, and the lexicon's meanings.

/// Every word of the lexicon, the packs' phrases and the grammar, with its meanings.
static VOCABULARY: phf::Map<&'static str, &'static [&'static str]> =
    include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

const ENDINGS: [(&str, &str); 8] =
    [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")];

pub fn known(word: &str) -> Option<&'static str> {
    VOCABULARY.get_key(word).copied()
}

pub fn meanings(word: &str) -> &'static [&'static str] {
    VOCABULARY.get(word).copied().unwrap_or_default()
}

/// Whether some form of a lower-case word has one of these meanings, which `|` separates.
pub fn is(word: &str, wanted: &str) -> bool {
    let has =
        |form: &&str| wanted.split('|').any(|meaning| meaning == *form || meanings(form).contains(&meaning));
    forms(word).iter().any(has)
}

/// The known words that this lower-case word is, or is an inflection of.
pub fn forms(word: &str) -> Vec<&'static str> {
    let mut forms = Vec::from_iter(known(word));
    for (ending, base) in ENDINGS {
        let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() + base.len() > 2) else {
            continue;
        };
        // "notes" is not a form of "not".
        forms.extend(known(&[stem, base].concat()).filter(|stem| !is_uninflected(stem)));
        // "zipped", "running"
        if let [.., before, last] = stem.as_bytes()
            && before == last
            && last.is_ascii()
            && ending.len() > 1
        {
            forms.extend(known(&stem[..stem.len() - 1]));
        }
    }
    forms
}

fn is_uninflected(word: &str) -> bool {
    meanings(word).iter().any(|meaning| ["filler", "not"].contains(meaning))
        || ["for", "and", "out", "new", "not"].contains(&word)
}

/// The forms of the known word one slip away. The likeliest slips are tried first, and a wrong
/// letter only in a long word, since short words are all one letter from each other.
pub fn corrected(word: &str) -> Vec<&'static str> {
    if !(3..=16).contains(&word.len()) || !word.bytes().all(|b| b.is_ascii_lowercase()) {
        return Vec::new();
    }
    let length = word.len();
    let splice = |at: usize, cut: usize, new: &str| [&word[..at], new, &word[at + cut..]].concat();
    let letters = |at: usize| (0..26).map(move |letter| (at, &"abcdefghijklmnopqrstuvwxyz"[letter..=letter]));
    let swapped = (0..length - 1).map(|at| splice(at, 2, &[&word[at + 1..at + 2], &word[at..=at]].concat()));
    let missing = (1..=length).flat_map(letters).map(|(at, letter)| splice(at, 0, letter));
    let extra = (1..length).filter(|_| length > 4).map(|at| splice(at, 1, ""));
    let wrong =
        (1..length).filter(|_| length > 5).flat_map(letters).map(|(at, letter)| splice(at, 1, letter));
    let mut guesses = swapped
        .chain(missing.filter(|_| length > 3 || !word.contains(['a', 'e', 'i', 'o', 'u', 'y'])))
        .chain(extra)
        .chain(wrong);
    let is_word = |guess: &String| known(guess).or_else(|| known(guess.strip_suffix('s')?)).is_some();
    // A word borrowed from another language keeps the root: "modificated", "processus".
    let roots = (6..=length).rev().take(5).map(|end| &word[..end]);
    let mut cognates =
        roots.flat_map(|root| ["", "e", "y", "ate", "ation"].map(|ending| [root, ending].concat()));
    guesses.find(is_word).or_else(|| cognates.find(is_word)).map(|guess| forms(&guess)).unwrap_or_default()
}
