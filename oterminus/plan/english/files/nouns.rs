//! What a noun phrase is about: a kind of file, or a path.

use std::path::Path;

use oterminus_macros::pattern;

use super::{Number, Parser, Polarity, Role};
use crate::meaning::{Entry, Reach, Sort, Test};
use crate::plan::english::sentence::Place;
use crate::plan::english::slots::files;
use crate::plan::english::slots::places::{looks_like_a_path, with_home};
use crate::plan::english::words::Words;

pub fn last_name(path: &str) -> String {
    Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy().into())
}

impl Parser<'_, '_> {
    pub(super) fn path(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let token = &sentence.tokens[at];
        if let Some((folder, pattern)) =
            token.text.rsplit_once('/').filter(|(folder, last)| last.contains('*') && !folder.contains('*'))
        {
            self.files
                .places
                .push(with_home(if folder.is_empty() { "/" } else { folder }, &sentence.site.home));
            self.files.reach.get_or_insert(Reach::OWN);
            return self.head_noun(vec![Sort::Name(pattern.into())], Words::one(at));
        }
        // "Where is notes.txt" and "every .DS_Store" are about a name, wherever it is.
        let is_name = (looks_like_a_path(&token.text) || token.text.starts_with('.') && token.text.len() > 2)
            && !token.text.contains('/');
        let is_sought = self.role == Role::Question
            && self
                .scan
                .says(pattern!("find|exist|is_there|are_there|everywhere|do_i_have|which_folder|lost"));
        let is_every = sentence.follows(at, "every|each|all|any")
            || sentence.is_plural(at + 1) && sentence.is(at + 1, "file|folder");
        if is_name
            && (is_sought || is_every)
            && self.polarity == Polarity::Plain
            && files::sorts(sentence, at).is_none()
        {
            return self
                .noun(at)
                .or_else(|| self.head_noun(vec![Sort::Name(token.text.clone())], Words::one(at)));
        }
        let place =
            sentence.place(at).filter(|place| !(Words::span(at..place.end) - self.scan.free()).any())?;
        let words = Words::span(at..place.end);
        // "Zip them as old.zip" names what is made.
        if self.role == Role::Change
            && sentence.follows(at, "as")
            && !sentence.follows(at, "such_as|as_well_as")
        {
            return None;
        }
        if self.role == Role::Change && self.polarity == Polarity::Plain && !self.may_be_one_more(at, place) {
            return None;
        }
        // "The letters in Letters" are its files.
        if sentence.container(at + 1).is_some_and(|folder| folder.path == place.path) {
            return None;
        }
        if is_every && !place.path.contains('/') && self.sorts(at).is_some()
            || sentence.is_little(at) && (self.head.any() || !self.bare.is_empty())
        {
            return None;
        }
        if self.polarity == Polarity::Plain {
            if let Some(words) = self.each_folder_named(at, place) {
                return self.head_noun(vec![Sort::Name(token.text.clone())], words);
            }
            // "The app settings" are not the folder `app`.
            let is_attribute = sentence.follows(at, "the|my|our") && !sentence.tokens[place.end - 1].pause;
            self.scan.needed |= Words::one(place.end)
                .filter(|next| is_attribute && self.role == Role::Change && sentence.is(next, "setting"));
            self.bare.push((at, place.clone()));
            self.scan.claim(words, "which path");
            // A folder goes with all that it holds, which a request may say again.
            let whole = pattern!("and|with|including everything|all|content|whatever in|inside? it|there?");
            if let Some(found) = self
                .scan
                .at(place.end, whole)
                .filter(|found| place.is_folder && !sentence.is(found.words.end(), "file|folder"))
            {
                self.files.reach = Some(Reach::Deep);
                self.scan.taken |= found.words;
            }
            return Some(());
        }
        // "Empty it but leave the folder" names the place once more.
        if self.bare.iter().any(|(_, own)| own.path == place.path) || self.files.places.contains(&place.path)
        {
            self.scan.taken |= words;
            self.spend_negation();
            return Some(());
        }
        // In "all PDFs but cv.pdf from Documents", that is where they all are.
        if let Some(folder) = words
            .iter()
            .find_map(|at| sentence.container(at + 1))
            .filter(|it| it.end == place.end && self.files.places.is_empty())
        {
            self.files.places.push(folder.path.clone());
        }
        // "Except photos" may be that folder or that kind, so both are spared.
        if let Some((sorts, _)) =
            self.sorts(at).filter(|_| place.is_folder && words.count() == 1 && sentence.is_plural(at))
        {
            self.files.tests.push(Test::Is(sorts).negated());
        }
        let name = last_name(&place.path);
        let test = if place.is_folder {
            Test::Inside(name)
        } else {
            Test::Is(vec![Sort::Name(glob::Pattern::escape(&name))])
        };
        self.add((vec![test], words, "what to leave out"))
    }

    /// The words of "every `build`" or "all `build` folders", which are about more than the one that is here.
    fn each_folder_named(&self, at: usize, place: &Place) -> Option<Words> {
        let sentence = self.scan.sentence;
        let is_plural = sentence.is(at + 1, "folders|directories");
        let is_all = (at.saturating_sub(2)..at).any(|before| sentence.is(before, "all|any|find|delete"));
        let is_each = sentence.follows(at, "every|each")
            && !sentence.is(at + 1, "file|subfolder")
            && self.sorts(at + 1).is_none();
        let is_its_name =
            place.is_folder && place.path == sentence.tokens[at].text && !place.path.contains('/');
        (is_its_name && !self.head.any() && (is_each || is_all && is_plural))
            .then(|| Words::span(at..place.end + usize::from(is_plural)))
    }

    /// Whether a path can go on a list with those before it.
    fn may_be_one_more(&self, at: usize, place: &Place) -> bool {
        let sentence = self.scan.sentence;
        let Some((start, last)) = self.bare.last() else { return true };
        let between = Words::span(last.end..at);
        let is_listed =
            between.touches(sentence.meaning("and|or|including|with")) || sentence.tokens[last.end - 1].pause;
        // "a.txt from old.zip", "1.sql through 4.sql"
        let is_related =
            between.touches(sentence.meaning("joint")) && !is_listed || sentence.comes_after(at, "to|into");
        // "the build logs", "the api docs"
        let is_compound =
            !is_listed && (last.is_folder || !between.any()) && sentence.follows(*start, "the|my|our|all");
        // "a.txt from docs and backup"
        let is_another_place =
            place.is_folder && Words::span(*start..last.end).touches(sentence.meaning("from|in"));
        !(is_related || is_compound || is_another_place)
    }

    /// One kind of file, and where its words end. An extension need not be a usual one, if a file has it.
    pub(super) fn sorts(&self, at: usize) -> Option<(Vec<Sort>, usize)> {
        let sentence = self.scan.sentence;
        let token = sentence.tokens.get(at).filter(|_| self.scan.free().has(at))?;
        files::sorts(sentence, at).or_else(|| {
            let noun = (at + 1..sentence.len()).take(5).find(|next| sentence.is(*next, "file|folders"));
            let is_listed = noun.is_some() && (token.pause || sentence.is(at + 1, "and|or"));
            // "the NEFs"
            let plural = token
                .lower
                .strip_suffix('s')
                .filter(|_| !sentence.is_known(at) && sentence.follows(at, "the|all|my|and|many"));
            let is_before_noun = noun == Some(at + 1) && !token.pause;
            let end =
                if is_before_noun { at + 2 } else { (is_listed || plural.is_some()).then_some(at + 1)? };
            let is_verb = sentence.is(at, "asking|find|changing")
                && !sentence.follows(at, "the|all|any|every|my|and|or");
            if is_verb
                || sentence.is_little(at) && sentence.lower(at) != "out"
                || sentence.is(at, "vague|limiting|file|folder|question|count")
            {
                return None;
            }
            let ending = format!(
                ".{}",
                plural.filter(|_| !is_before_noun).unwrap_or(&token.lower).trim_start_matches('.')
            );
            let sort = if self.nearby().iter().any(|name| name.ends_with(&ending) && *name != ending) {
                Sort::Extension(ending[1..].into())
            } else {
                let is_called_so = token.text.starts_with('.')
                    || sentence.is(at + 1, "folders")
                        && !token.text.contains('/')
                        && self.nearby().contains(&token.lower);
                is_called_so.then(|| Sort::Name(token.text.clone()))?
            };
            Some((vec![sort], end))
        })
    }

    pub(super) fn noun(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let Some((mut sorts, mut end)) =
            self.sorts(at).filter(|(_, end)| !(Words::span(at..*end) - self.scan.free()).any())
        else {
            return self.entry(at);
        };
        // "The PDFs and the JPGs" is one list. "The old PDFs and the JPGs" may be two.
        loop {
            let joint =
                ["and", "or", "nor", "plus", "as_well_as"].iter().find_map(|word| sentence.end_of(word, end));
            let Some(start) = joint.or(sentence.tokens[end - 1].pause.then_some(end)) else { break };
            let next =
                (start..sentence.len()).find(|it| !sentence.is(*it, "the|all|any|my|every")).unwrap_or(start);
            let is_apart = next > start && self.polarity == Polarity::Plain && self.files.is_narrowed();
            let Some((more, further)) = self.sorts(next).filter(|_| !is_apart) else { break };
            // "My spreadsheets, the xlsx ones" says which are meant, and adds none.
            if joint.is_none() && next > start && sentence.is(further - 1, "ones") {
                break;
            }
            sorts.extend(more);
            end = further;
        }
        self.head_noun(sorts, Words::span(at..end))
    }

    fn head_noun(&mut self, sorts: Vec<Sort>, words: Words) -> Option<()> {
        let sentence = self.scan.sentence;
        // "A zip" is one that is to be made.
        if self.role == Role::Change && !self.head.any() && sentence.follows(words.start(), "a|an") {
            return None;
        }
        if matches!(self.polarity, Polarity::Not(_))
            && !self.head.any()
            && words.touches(sentence.meaning("file"))
        {
            self.files.entry = Some(Entry::File);
            self.set_head(words, false);
        }
        if self.polarity == Polarity::Plain {
            let start = words.start() - usize::from(sentence.follows(words.start(), "a|an|the"));
            let is_another = start > 0
                && !sentence.follows(start, "is|are|only|just|all")
                && !sentence.tokens[start - 1].pause
                && !self.scan.refers_back
                && !words.touches(sentence.meaning("extension"));
            if self.head.any() && is_another && self.head.end() != words.start() {
                return None;
            }
            let is_pattern = sorts.iter().any(|sort| matches!(sort, Sort::Name(name) if name.contains('*')))
                || sentence.lower(words.start()).starts_with(['*', '.']) && words.count() == 1;
            let nouns = [("folder", Entry::Folder), ("file", Entry::File)]
                .map(|(noun, it)| words.touches(sentence.meaning(noun)).then_some(it));
            let is_any_name =
                sorts.iter().all(|sort| matches!(sort, Sort::Name(name) if !name.contains('.')));
            self.files.entry = match nouns {
                [Some(_), Some(_)] => Some(Entry::Any),
                [folder, file] => folder
                    .or(file)
                    .or(self.files.entry.filter(|it| *it != Entry::Any))
                    .or(Some(if is_any_name { Entry::Any } else { Entry::File })),
            };
            self.set_head(words, is_pattern || words.touches(sentence.meaning("and")));
        }
        if self.polarity != Polarity::Plain && self.role == Role::Change {
            let plurals =
                words.iter().filter(|at| sentence.is_plural(*at) && !sentence.is(*at, "file|folder"));
            let namesakes: Vec<Test> = plurals.filter_map(|at| self.folder_named(at)).collect();
            self.files.tests.extend(namesakes.into_iter().map(Test::negated));
        }
        self.add((vec![Test::Is(sorts)], words, "which kind of file"))
    }

    pub(super) fn set_head(&mut self, words: Words, is_many: bool) {
        let sentence = self.scan.sentence;
        let quantifiers =
            sentence.meaning("all|every|each|any|everything|anything|whatever") - self.scan.aside;
        let is_many = is_many
            || words.iter().any(|at| sentence.is_plural(at))
            || words.touches(sentence.meaning("mass"))
            || sentence.is(words.end(), "names|extensions|types")
            || self.number == Some(Number::Many);
        self.number = Some(match () {
            _ if quantifiers.start() < words.end() => Number::All,
            _ if is_many => Number::Many,
            _ => Number::One,
        });
        self.head |= words;
    }

    /// "files", "folders", "everything".
    fn entry(&mut self, at: usize) -> Option<()> {
        let sentence = self.scan.sentence;
        let nouns: [(&[_], Entry); 5] = [
            (pattern!("file and|or folder", "folder and|or file"), Entry::Any),
            (pattern!("link file?"), Entry::Link),
            (pattern!("folder"), Entry::Folder),
            (pattern!("file"), Entry::File),
            (
                if self.head.any() || sentence.is(at + 1, "of") {
                    pattern!("entry")
                } else {
                    pattern!("entry|names")
                },
                Entry::Any,
            ),
        ];
        let (found, entry) =
            nouns.iter().find_map(|(noun, entry)| Some((self.scan.at(at, noun)?, *entry)))?;
        if sentence.is(found.words.end(), "size") && !sentence.is_plural(at) {
            self.scan.tolerated |= found.words;
            return Some(());
        }
        // "Into subfolders" says where the files go.
        if self.role == Role::Change && entry == Entry::Folder && sentence.follows(at, "into") {
            return None;
        }
        let is_joined = sentence.comes_after(at, "and|or|plus");
        match (self.polarity, entry) {
            (Polarity::Not(_) | Polarity::Except(_, None), Entry::Folder) => {
                self.files.entry = Some(Entry::File);
                self.files.reach.get_or_insert(Reach::OWN);
                self.spend_negation();
            }
            (Polarity::Not(_) | Polarity::Except(_, None), Entry::File)
                if self.files.entry == Some(Entry::Folder) =>
            {
                self.spend_negation()
            }
            (Polarity::Not(_) | Polarity::Except(..), Entry::File | Entry::Any) if self.head.any() => {}
            // In "except the 2024 folder", the noun is the exception's own.
            (Polarity::Except(_, Some(end)), Entry::Folder) if end == at => {}
            _ if !self.head.any() || self.files.entry.is_none_or(|own| own == Entry::Any) && !is_joined => {
                self.files.entry = Some(entry);
                self.set_head(found.words, false);
            }
            (_, Entry::Any) if found.words.count() > 1 => self.files.entry = Some(entry),
            _ if !is_joined
                && [Some(entry), Some(Entry::File)].contains(&self.files.entry)
                && entry != Entry::Folder => {}
            _ => return None,
        }
        if sentence.follows(at, "only|just|regular|plain") || sentence.is(found.words.end(), "only") {
            self.files.reach = self.files.reach.or((self.role == Role::Question
                && !self.scan.says(pattern!("find|under|count")))
            .then_some(Reach::OWN)
            .filter(|_| {
                sentence.len() == found.words.end()
                    || !self.files.is_narrowed()
                        && self.scan.peek(pattern!("{size}", "{duration}", "that|which|with")).is_none()
            }));
        }
        self.scan.claim(found.words, "what to take");
        Some(())
    }
}
