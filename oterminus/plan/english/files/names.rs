//! "with draft in the name", "ending in .bak", "that mention garlic".

use oterminus_macros::pattern;

use super::{Chunk, Parser, Role};
use crate::meaning::{Sort, Test};
use crate::packs;
use crate::plan::english::lines::terms;
use crate::plan::english::matcher::Match;
use crate::plan::english::words::Words;
use crate::registry::Pattern;

type Namer = fn(&str) -> Vec<Sort>;

impl Parser<'_, '_> {
    pub(super) fn name(&mut self, at: usize) -> Option<Chunk> {
        if let Some(found) = self.scan.at(at, pattern!("name? start|begin with dot|period")) {
            let is_included = self.scan.sentence.meaning("including").any();
            self.files.with_hidden |= is_included;
            let tests = Vec::from_iter((!is_included).then(|| Test::Is(vec![Sort::Name(".*".into())])));
            return Some((tests, found.words, "how they are named"));
        }
        if let Some(found) = self.scan.at(at, pattern!("with|have|has? no|without file? extension")) {
            return Some((
                vec![Test::Is(vec![Sort::Name("?*.*".into())]).negated()],
                found.words,
                "how they are named",
            ));
        }
        let ways: [(&[Pattern], Namer); 6] = [
            (
                pattern!(
                    "contain word? {text} or {text} somewhere|anywhere? in name|filename|title|file_name",
                    "contain word? {text} somewhere|anywhere? in name|filename|title|file_name",
                    "{quoted} in name|filename|title|file_name",
                    "with? name|filename|file_name contains|containing|contain|includes|including word? \
                     {text}"
                ),
                within,
            ),
            (pattern!("name|filename? start|begin with|by word? {text}", "prefix with? {text}"), starting),
            (
                pattern!(
                    "name|filename? end|finish with|in|by word|extension? {text}",
                    "ending {text}",
                    "suffix with? {text}"
                ),
                ending,
            ),
            (pattern!("with|of? extension {text}", "of type {text}", "with {text} extension"), extension),
            (pattern!("like|match pattern? {glob}", "match pattern? {quoted}"), whole),
            (pattern!("named like|exactly? {text}"), whole),
        ];
        let (found, namer) =
            ways.iter().find_map(|(patterns, namer)| Some((self.scan.at(at, patterns)?, namer)))?;
        // "even if the names differ", "the names of the PDFs"
        let is_a_noun = self.scan.sentence.lower(at) == "names"
            || self.scan.sentence.is(at, "name_of") && !self.scan.sentence.comes_after(at, "with|by");
        if is_a_noun
            && !self.scan.sentence.is(at + 1, "start|begin|end|finish|contain|includes|including|like")
        {
            return None;
        }
        // "name the files", "the name of the folder"
        if self.scan.sentence.is(at, "name|name_of|call")
            && found.words.count() == 2
            && !self.scan.sentence.follows(at, "with|whose|the")
            && !self.scan.sentence.lower(at).ends_with("ed")
        {
            return None;
        }
        let (texts, words) = self.with_alternatives(&found);
        // People say "named" of a part of a name too. The disk tells which is meant.
        let is_a_part = |text: &String| {
            let text = text.to_lowercase();
            let is_whole = |name: &String| {
                *name == text || name.strip_prefix(&text).is_some_and(|rest| rest.starts_with('.'))
            };
            self.scan.sentence.is(words.end(), "something")
                || self.role == Role::Question
                    && !text.contains(['*', '.'])
                    && !self.nearby().iter().any(is_whole)
                    && self.nearby().iter().any(|name| name.contains(&text))
        };
        let namer =
            if self.scan.sentence.is(at, "named") && texts.iter().all(is_a_part) { within } else { *namer };
        let sorts: Vec<Sort> = texts.iter().flat_map(|text| namer(text)).collect();
        // An extension is one word. Several are the request going on.
        if sorts.iter().any(|sort| matches!(sort, Sort::Extension(text) if text.contains(' '))) {
            return None;
        }
        if !self.head.any() && self.scan.sentence.is(at, "filenames|file_names|names") {
            (self.head, self.number) = (Words::one(at), Some(super::Number::Many));
        }
        self.scan.tolerate(pattern!("name|filename|extension|exact|something"));
        Some((vec![Test::Is(sorts)], words, "how they are named"))
    }

    /// "…draft or copy", "….gz and .zip".
    fn with_alternatives(&self, found: &Match) -> (Vec<String>, Words) {
        let (mut texts, mut words) = (found.texts(), found.words);
        let sentence = self.scan.sentence;
        let is_alike =
            |more: &Match| sentence.is(more.words.start(), "or|nor") || more.text().starts_with(['.', '*']);
        while words.end() == found.slots.end() || words != found.words {
            let listed = || {
                self.scan
                    .at(words.end(), pattern!("{text}"))
                    .filter(|_| sentence.tokens[words.end() - 1].pause)
            };
            let more = self.scan.at(words.end(), pattern!("or|nor|and word? {text}")).or_else(listed);
            let Some(more) = more.filter(is_alike) else { break };
            texts.push(more.text());
            words |= more.words;
        }
        (texts, words)
    }

    /// What the files hold. "With" and "have" mark a text only if more points to it.
    pub(super) fn content(&mut self, at: usize) -> Option<Chunk> {
        let sentence = self.scan.sentence;
        let found = self.scan.at(
            at,
            pattern!(
                "contain|about|use|import|call exact|literal? word? {text} somewhere|anywhere? in them|it",
                "contain|about|use|import|call exact|literal? word? {text} inside",
                "contain|about|use|import|call exact|literal? word? {text}",
                "in_which|where written|appear word? {text}",
                "in_which|where word? {text} appear"
            ),
        )?;
        let is_another_matter = sentence.is(found.slots.end(), "permission|mode|extension|byte")
            || sentence.follows(at, "and") && sentence.is(at, "call|use");
        // "…whose name does not contain draft"
        let subject = (Words::span(0..at) - sentence.fillers - sentence.meaning("not")).iter().next_back();
        if let Some(name) = subject
            .filter(|it| sentence.is(*it, "name|filename"))
            .or(self.head.iter().find(|it| sentence.is(*it, "names|filenames")))
            .filter(|_| self.head.any())
        {
            return Some((
                vec![Test::Is(within(&found.text()))],
                found.words | Words::one(name),
                "how they are named",
            ));
        }
        let is_text = sentence
            .is(at, "mention|containing|contains|say|reference|talk_about|refer_to|in_which|where")
            || sentence.lower(at) == "contain"
            || (found.words - found.slots).touches(sentence.meaning("word|them|it|inside"))
            || terms::stands_out(sentence, found.slots.start()) && self.sorts(found.slots.start()).is_none();
        let is_place =
            sentence.place(found.slots.start()).is_some_and(|place| sentence.site.exists(&place.path));
        if !is_text
            || is_another_matter
            || self.role == Role::Text
            || !self.head.any()
            || is_place && !sentence.tokens[found.slots.start()].quoted
        {
            return None;
        }
        let (texts, words) = self.with_alternatives(&found);
        let texts =
            texts.into_iter().map(|text| terms::without_plural(sentence, found.slots, text)).collect();
        self.scan.tolerate(pattern!("comment|word|content|somewhere|anywhere"));
        Some((vec![Test::Contains(texts)], words, "what they hold"))
    }
}

fn escaped(text: &str) -> String {
    if text.contains('*') { text.into() } else { glob::Pattern::escape(text) }
}

pub fn within(text: &str) -> Vec<Sort> {
    let signs = [
        ("space", " "),
        ("underscore", "_"),
        ("hyphen", "-"),
        ("dash", "-"),
        ("bracket", "("),
        ("parenthese", "("),
    ];
    if ["number", "digit"].contains(&text.trim_end_matches('s')) {
        return vec![Sort::Name("*[0-9]*".into())];
    }
    let text =
        signs.iter().find(|(name, _)| *name == text.trim_end_matches('s')).map_or(text, |(_, sign)| sign);
    vec![Sort::Name(format!("*{}*", escaped(text).trim_matches('*')))]
}

fn starting(text: &str) -> Vec<Sort> {
    vec![Sort::Name(format!("{}*", escaped(text).trim_end_matches('*')))]
}

/// A name ends in `_old` with or without an extension after it.
fn ending(text: &str) -> Vec<Sort> {
    let (text, pattern) = (text.trim_start_matches('*'), escaped(text.trim_start_matches('*')));
    match text.strip_prefix('.') {
        Some(ending) => extension(ending),
        None if packs::is_extension(text) => extension(text),
        None if text.contains('.') => vec![Sort::Name(format!("*{pattern}"))],
        None => vec![Sort::Name(format!("*{pattern}")), Sort::Name(format!("*{pattern}.*"))],
    }
}

fn extension(text: &str) -> Vec<Sort> {
    vec![Sort::Extension(text.trim_start_matches(['*', '.']).into())]
}

/// People leave the extension out of a name.
pub fn whole(text: &str) -> Vec<Sort> {
    let with_extension = (!text.contains(['.', '*'])).then(|| format!("{}.*", escaped(text)));
    [escaped(text)].into_iter().chain(with_extension).map(Sort::Name).collect()
}
