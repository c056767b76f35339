//! Whether a phrase's paths play the parts that the words give them, and where a new one lies.

use std::path::Path;

use oterminus_macros::pattern;

use super::frame::Frame;
use crate::meaning::Files;
use crate::plan::english::matcher::{Filled, Match};
use crate::plan::english::scan::Doubt;
use crate::plan::english::slots::places::{self, join};
use crate::registry::{Class, Trait, Use, quote};

impl Frame<'_> {
    /// What comes after "to" is never what is moved. Nor does "move a.pdf to Papers" rename it.
    pub fn has_sound_paths(&self) -> bool {
        let sentence = self.scan.sentence;
        let sources: Vec<_> = self.with_use(|usage| matches!(usage, Use::Copy | Use::Move)).collect();
        let follows_to = |value: &&Filled| {
            sentence.comes_after(value.words.start(), "into|to")
                && !sentence.comes_after(value.words.start() - 1, "how|wish|please")
        };
        let is_folder_like = |value: &Filled| {
            let (name, words) = (Path::new(&value.text), value.words);
            let drops_extension = name.extension().is_none()
                && !value.text.contains("/.")
                && !value.text.starts_with('.')
                && sources.iter().any(|source| Path::new(&source.text).extension().is_some());
            let is_called_folder = sentence.is_noun(words.end(), true)
                || sentence.comes_after(words.start(), "folder")
                || sentence.follows(words.start(), "named") && sentence.follows(words.start() - 1, "folder");
            let is_new = value.class != Some(Class::Sibling) && !sentence.site.exists(name);
            let is_a_file = |source: &&Filled| !sentence.site.is_folder(&source.text);
            is_called_folder && !sentence.site.exists(name) && sources.iter().any(is_a_file)
                || is_new
                    && (drops_extension
                        || is_called_folder
                        || sources.len() > 1
                        || value.text.ends_with('/')
                        || sentence.follows(words.start(), "into"))
        };
        let is_a_goal = |value: &Filled| sentence.comes_after(value.words.start(), "to|into|on");
        if self.with_use(|usage| usage == Use::Pack).any(is_a_goal)
            || self.with_use(|usage| usage == Use::Write).any(|it| sentence.is(it.words.start(), "it"))
        {
            return false;
        }
        sources.is_empty()
            || !sources.iter().any(follows_to)
                && !self.with_use(|usage| usage == Use::Destination).any(is_folder_like)
    }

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
            let usage = value.field.and_then(|at| form.fields[at].path_use());
            value.text == ".."
                && matches!(usage, Some(Use::Target | Use::Destination))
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

    /// A folder that is not here may be meant to lie by the files: as their "subfolder", or because one
    /// of that name is there already.
    pub fn place_near(&mut self, files: Option<&Files>) {
        let (sentence, form) = (self.scan.sentence, self.form);
        let is_missing = |value: &Filled| {
            value.field.and_then(|at| form.fields[at].path_use()) == Some(Use::Target)
                && !form.has(Trait::Packs)
                && value.words.any()
                && !value.text.contains('/')
                && sentence.place(value.words.start()).is_none_or(|it| !sentence.site.exists(&it.path))
                && !sentence.site.exists(&value.text)
                && !sentence.referents.paths.contains(&(value.text.clone(), true))
        };
        let Some(target) = self.values.iter().position(is_missing) else { return };
        let [folder] = self.source_folders(files)[..] else { return };
        if folder.file_name().is_none() {
            return;
        }
        let Filled { text: name, words, .. } = &self.values[target];
        let (inside, beside) = (join(&folder.to_string_lossy(), name), join(&places::parent(folder), name));
        let is_below =
            words.iter().any(|at| sentence.lower(at).starts_with("sub") && sentence.is_noun(at, true))
                || sentence.lower(words.end()) == "there";
        let is_new = sentence.follows(words.start(), "a|an|new") || sentence.is(words.start(), "a|an|new");
        if is_below {
            self.values[target].text = inside;
        } else if let Some(near) =
            [inside, beside].into_iter().find(|it| !is_new && sentence.site.is_folder(it))
        {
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

    /// "Copy a.txt to docs and backup" does not copy `backup`.
    pub fn doubt_a_second_target(&mut self) {
        let sentence = self.scan.sentence;
        let is_another =
            |at: usize| sentence.place(at).is_some_and(|it| it.is_folder && it.end == sentence.len());
        let has_another = |value: &Filled| {
            let next = (value.words.end() + 1..sentence.len()).find(|at| !sentence.is_little(*at));
            value.words.any() && sentence.is(value.words.end(), "and") && next.is_some_and(is_another)
        };
        if self.with_use(|usage| matches!(usage, Use::Target | Use::Destination)).any(has_another) {
            self.scan.doubt(Doubt::Unable("A step has one destination. Ask for each in turn.".into()));
        }
    }

    /// Decides which folder a bare new name is in: the one that the request mentions apart from it, or
    /// for a second name of something, that thing's own.
    pub fn place_outputs(&mut self) {
        let (site, form) = (self.scan.sentence.site, self.form);
        let source = self.with_use(Use::is_input).next().map(|value| value.text.clone());
        let usage = |value: &Filled| form.fields[value.field?].path_use();
        let is_new = |value: &Filled| {
            let is_there = value.class != Some(Class::Sibling) && site.is_folder(&value.text);
            usage(value).is_some_and(|usage| !usage.is_input()) && !value.text.contains('/') && !is_there
        };
        if !self.values.iter().any(is_new) {
            return;
        }
        let folder =
            self.scan.take(pattern!("in|into|to|on {folder}")).filter(|found| found.values.len() == 1);
        let beside = source.as_ref().and_then(|source| Path::new(source).parent()?.to_str());
        for value in self.values.iter_mut().filter(|value| is_new(value)) {
            let is_second_name = value.class == Some(Class::Sibling)
                || !value.words.any() && usage(value) == Some(Use::Destination);
            if let Some(folder) =
                folder.as_ref().map(Match::text).or(beside.filter(|_| is_second_name).map(String::from))
            {
                value.text = join(&folder, &value.text);
            }
        }
    }
}
