//! The words that a reading does not account for.

use oterminus_macros::pattern;

use super::reading::Reading;
use super::sentence::Sentence;
use super::slots::kinds;
use super::words::{Mask, Positions, positions, set_of};

pub fn of(reading: &Reading, writes: bool) -> Mask {
    let Reading { sentence, aside, taken, tolerated, .. } = *reading;
    let free = sentence.all() & !(taken | aside | sentence.figures_of_speech());
    let manner =
        if writes { sentence.meaning("ordering") } else { sentence.asking | sentence.meaning("slight") };
    let commands =
        reading.stages.iter().fold(0, |words, stage| words | sentence.meaning(stage.form.spec.name));
    let unexplained =
        free & !(tolerated | sentence.little | manner | commands | sentence.meaning("here|setting"));
    let unexplained = set_of(positions(unexplained).filter(|at| !is_echo(sentence, taken, *at, writes)));
    // To drop one of these would change what is asked, whatever else they could be.
    unexplained | free & (sentence.meaning("then") | sentence.meaning("without|delete") & !sentence.little)
}

/// Whether a word only repeats one that is taken, or says what a named file is: "the CSV file a.csv".
fn is_echo(sentence: &Sentence, taken: Mask, at: usize, writes: bool) -> bool {
    let word = sentence.tokens[at].lower.as_str();
    let patterns = kinds::patterns(word.trim_start_matches('.'), true)
        .filter(|_| !word.ends_with('s'))
        .unwrap_or_default();
    positions(taken).any(|other| {
        let text = &sentence.tokens[other].lower;
        let is_described = word == "file" && text.contains('.')
            || patterns.iter().any(|pattern| text.len() >= pattern.len() && text.ends_with(&pattern[1..]));
        is_described
            || text == word
                && !(writes && word.contains('.'))
                && other.abs_diff(at) > 2
                && !sentence.is(at, "not")
    })
}

impl Sentence<'_> {
    /// Turns of phrase that add nothing, though their words elsewhere would.
    pub fn figures_of_speech(&self) -> Mask {
        *self.figures.get_or_init(|| {
            let mut blank = Reading::new(self, 0);
            blank.tolerate(pattern!(
                "or not|no|what $",
                "then|once|asap|quick $",
                "not suppose",
                "^ run|do a|an",
                "is|are fine|ok|enough|good|plenty",
                "has|have|are|is no, confirm|verify|check|make_sure|ensure",
                "have|take|give a|an quick? {word} at|through|inside|in|into|around",
                "make|do|run|perform|execute|give search|ping|list|check|lookup|look|test|diff|\
                    comparison|query|dns|scan|overview|summary|listing",
                "check|see|tell|show once",
                "list|show|print|give|display|do same",
                "after|before|of|in|for|from the same $",
                "without|using {installed}, !line|file",
                "write|put|send, stdout|standard_output|screen|console|terminal",
                "this|my|our {word} machine|site|website|disk"
            ));
            // "But" leaves something out, unless a new clause starts with it.
            let clauses = blank.all(pattern!(
                "but asking|not|without|only|just|i|we|with|in|keep|leave|show|where|what|\
                which|is|are|can|could|do|does|how|who|please|make|put|name|named|sort|\
                smaller|bigger|newer|older|at_most|at_least|recursive|anycase|including"
            ));
            let buts = set_of(clauses.map(|clause| clause.words.start()));
            // Only the figure is idle, not a verb or noun that it ends with.
            buts | blank.tolerated & !self.meaning("search|ping|test|diff|comparison|dns|disk|after|before")
        })
    }
}
