//! Where a new path lies, when the request gives only its name.

use std::path::Path;

use oterminus_macros::pattern;

use super::frame::Frame;
use super::paths::is_a_goal;
use crate::meaning::Files;
use crate::plan::english::matcher::{Filled, Match};
use crate::plan::english::slots::places::{self, join};
use crate::plan::english::words::Words;
use crate::registry::{Class, Trait, Use, quote};

impl Frame<'_> {
    /// "…into bills.zip on my Desktop" says where the archive goes, and not where the files are.
    pub fn place_target(&mut self) {
        let Some(value) = self.values.iter_mut().find(|value| matches!(value.class, Some(Class::Ending(_))))
        else {
            return;
        };
        let is_last = self.scan.free().start() < value.words.start() && !value.text.contains('/');
        if let Some(folder) =
            self.scan.at(value.words.end(), pattern!("in|on|to {folder}")).filter(|_| is_last)
        {
            value.text = join(&folder.text(), &value.text);
            self.scan.taken |= folder.words;
        }
    }

    /// "Up one level" and "the parent folder" are counted from where the files are.
    pub fn place_above(&mut self, files: Option<&Files>) {
        let (sentence, form) = (self.scan.sentence, self.form);
        let is_spoken_of = |value: &Filled| {
            value.text == ".."
                && value.path_use(form).is_some_and(is_a_goal)
                && !sentence.text(value.words).contains("..")
        };
        let Some(above) = self.values.iter().position(is_spoken_of) else { return };
        let mut parents: Vec<String> = self.source_folders(files).into_iter().map(places::parent).collect();
        parents.dedup();
        match <[String; 1]>::try_from(parents) {
            Ok([parent]) => self.values[above].text = parent,
            Err(parents) if parents.is_empty() => {}
            Err(_) => self.scan.ask("These are in several folders. Name the one that they go to."),
        }
    }

    /// A folder that is not here may be meant to lie by the files, as their "subfolder", or be one that
    /// is near them. "The X folder" may be anywhere below.
    pub fn place_near(&mut self, files: Option<&Files>) {
        let (sentence, form) = (self.scan.sentence, self.form);
        let is_missing = |value: &Filled| {
            value.path_use(form) == Some(Use::Target)
                && !form.has(Trait::Packs)
                && value.words.any()
                && !value.text.contains('/')
                && sentence.place(value.words.start()).is_none_or(|it| !sentence.site.exists(&it.path))
                && !sentence.site.exists(&value.text)
                && !sentence.referents.paths.contains(&(value.text.clone(), true))
        };
        let Some(target) = self.values.iter().position(is_missing) else { return };
        let Filled { text: name, words, .. } = &self.values[target];
        let folders = self.source_folders(files);
        let theirs =
            <[&Path; 1]>::try_from(folders).ok().map(|[it]| it).filter(|it| it.file_name().is_some());
        let inside = theirs.map(|folder| join(&folder.to_string_lossy(), name));
        let beside = theirs.map(|folder| join(&places::parent(folder), name));
        let is_below =
            words.iter().any(|at| sentence.lower(at).starts_with("sub") && sentence.is_noun(at, true))
                || sentence.lower(words.end()) == "there";
        if is_below && let Some(inside) = inside {
            self.values[target].text = inside;
            return;
        }
        if sentence.follows(words.start(), "a|an|new") || sentence.is(words.start(), "a|an|new") {
            return;
        }
        let site = sentence.site;
        // A name such as `build` is found in many folders, where `Receipts` is one of the person's own.
        let is_own = name.starts_with(char::is_uppercase) || sentence.follows(words.start(), "my");
        let is_below_home = site.cwd.parent().is_some_and(|parent| parent.starts_with(&site.home));
        let around =
            [is_below_home.then(|| join("..", name)), Some(join(&site.home.to_string_lossy(), name))];
        let around = around.into_iter().flatten().filter(|_| is_own);
        let is_definite = sentence.follows(words.start(), "the|my");
        let below = is_definite.then_some(name).into_iter();
        let below = below.filter_map(|name| sentence.only_one_below(".", std::slice::from_ref(name)));
        let mut near = inside.into_iter().chain(beside).chain(below).chain(around);
        if let Some(near) = near.find(|path| site.may_look(path) && site.is_folder(path)) {
            self.scan.warnings.push(format!("“{name}” was taken for {}.", quote(&near)));
            self.values[target].text = near;
        }
    }

    /// The folders that the files are taken from.
    fn source_folders<'f>(&'f self, files: Option<&'f Files>) -> Vec<&'f Path> {
        let chosen = || std::iter::successors(files, |it| it.source.as_deref());
        let named = chosen().flat_map(|it| &it.named).chain(self.with_use(Use::is_input).map(|it| &it.text));
        let mut folders: Vec<&Path> = named.filter_map(|path| Path::new(path).parent()).collect();
        if folders.is_empty() {
            folders.extend(chosen().flat_map(|it| &it.places).map(Path::new));
        }
        folders.dedup();
        folders
    }

    /// Decides which folder a bare new name is in: the one that the request mentions apart from it, or
    /// for a second name of something, that thing's own.
    pub fn place_outputs(&mut self) {
        let (site, form) = (self.scan.sentence.site, self.form);
        let source = self.with_use(Use::is_input).next().map(|value| value.text.clone());
        // Whoever names a file that was found further down has its folder in mind.
        let was_found = self.with_use(Use::is_input).any(|value| {
            value.words.count() == 1 && {
                let typed = &self.scan.sentence.tokens[value.words.start()].text;
                typed.contains('.') && !typed.contains('/')
            }
        });
        let is_new = |value: &Filled| {
            let is_there =
                !matches!(value.class, Some(Class::Sibling | Class::New)) && site.is_folder(&value.text);
            value.path_use(form).is_some_and(|usage| !usage.is_input())
                && !value.text.contains('/')
                && !is_there
        };
        if !self.values.iter().any(is_new) {
            return;
        }
        // The `clients` of "into clients backup.zip" is a part of the name.
        let is_apart = |found: &Match| self.values.iter().all(|it| it.words.start() != found.words.end());
        let folder = self.scan.peek(pattern!("in|into|to|on {folder}")).filter(is_apart);
        self.scan.taken |= folder.as_ref().map_or(Words::NONE, |found| found.words);
        if folder.as_ref().is_some_and(|found| found.values.len() > 1) {
            self.refuse_several_destinations();
        }
        let beside = source.as_ref().and_then(|source| Path::new(source).parent()?.to_str());
        for value in self.values.iter_mut().filter(|value| is_new(value)) {
            let is_second_name = value.class == Some(Class::Sibling)
                || (was_found || !value.words.any()) && value.path_use(form) == Some(Use::Destination);
            if let Some(folder) =
                folder.as_ref().map(Match::text).or(beside.filter(|_| is_second_name).map(String::from))
            {
                value.text = join(&folder, &value.text);
            }
        }
    }
}
