//! Whether a phrase's paths play the parts that the words give them.

use std::path::Path;

use super::frame::Frame;
use crate::builtin::stem_and_ending;
use crate::meaning::Files;
use crate::packs;
use crate::plan::english::matcher::Filled;
use crate::plan::english::scan::Doubt;
use crate::plan::english::words::Words;
use crate::registry::{Class, Risk, Trait, Use, quote};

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
                && !sentence.text(words).contains("/.")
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
        let is_gone_to = |value: &Filled| sentence.comes_after(value.words.start(), "to|into|on");
        if self.with_use(|usage| usage == Use::Pack).any(is_gone_to)
            || self.with_use(|usage| usage == Use::Write).any(|it| sentence.is(it.words.start(), "it"))
        {
            return false;
        }
        sources.is_empty()
            || !sources.iter().any(follows_to)
                && !self.with_use(|usage| usage == Use::Destination).any(is_folder_like)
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
        if self.with_use(is_a_goal).any(has_another) {
            self.refuse_several_destinations();
        }
    }

    pub fn refuse_several_destinations(&mut self) {
        self.scan.doubt(Doubt::Unable("A step has one destination. Ask for each in turn.".into()));
    }

    /// The words that name something, which a change may not pass over however well they fit it: the
    /// `Archive` of "zip src as Archive", or the `backup` of "copy a.txt to backup".
    pub fn names(&self) -> Words {
        let sentence = self.scan.sentence;
        let lacks_a_goal = self.form.fields.iter().filter_map(|field| field.path_use()).any(is_a_goal)
            && self.with_use(is_a_goal).next().is_none();
        let is_the_goal =
            |at: usize| lacks_a_goal && !sentence.is_little(at) && sentence.comes_after(at, "to|into");
        // "a folder for bank statements"
        let leads_a_name = |at: usize| {
            let is_next = |value: &Filled| value.class == Some(Class::New) && value.words.start() == at + 1;
            !sentence.is_known(at) && !sentence.tokens[at].pause && self.values.iter().any(is_next)
        };
        let is_a_name = |at: usize| sentence.is_a_name(at) || is_the_goal(at) || leads_a_name(at);
        self.scan.free().filter(|at| self.form.risk > Risk::Safe && is_a_name(at))
    }

    /// "Rename a.jpg to beach" is seldom meant to drop the extension, or "copy a.txt to a2" to make a folder.
    pub fn doubt_a_bare_name(&mut self, files: Option<&Files>) -> Option<()> {
        let (sentence, form) = (self.scan.sentence, self.form);
        let (stem, ending) = self.only_file(files)?;
        let is_bare = |value: &&mut Filled| {
            value.path_use(form).is_some_and(is_a_goal)
                && value.words.any()
                && !sentence.tokens[value.words.start()].quoted
                && !sentence.text(value.words).contains(['.', '/'])
                && sentence.place(value.words.start()).is_none()
        };
        let value =
            self.values.iter_mut().find(is_bare).filter(|value| !sentence.site.exists(&value.text))?;
        let name = Path::new(&value.text).file_name()?.to_str().filter(|name| *name != stem)?.to_string();
        let whole = quote(format!("{name}{ending}"));
        let is_like_a_copy = form.has(Trait::KeepsSources)
            && !form.has(Trait::Packs)
            && name.starts_with(&stem)
            && value.words.count() == 1
            && sentence.follows(value.words.start(), "to")
            && !sentence.meaning("extract|unzip|untar").any();
        if value.class == Some(Class::Sibling) {
            value.text += &ending;
            self.scan
                .doubt(Doubt::Guess(format!("Is that {whole}? For no extension, put the name in quotes.")));
        } else if is_like_a_copy {
            self.scan
                .ask(format!("Is {} a new folder? Say “folder”, or name the file {whole}.", quote(&name)));
        }
        Some(())
    }

    /// The stem and the extension of the one file that is copied or moved.
    fn only_file(&self, files: Option<&Files>) -> Option<(String, String)> {
        let named = files.into_iter().flat_map(|files| &files.named);
        let sources = self.with_use(|usage| matches!(usage, Use::Copy | Use::Move)).map(|it| &it.text);
        let [source] = Vec::from_iter(named.chain(sources))[..] else { return None };
        let name = Path::new(source).file_name()?.to_str()?;
        let (stem, ending) = name.split_at(stem_and_ending(name.as_bytes()).0.len());
        let is_known = packs::is_extension(&ending.rsplit('.').next()?.to_lowercase());
        (is_known && !self.scan.sentence.site.is_folder(source)).then(|| (stem.into(), ending.into()))
    }
}

pub fn is_a_goal(usage: Use) -> bool {
    matches!(usage, Use::Target | Use::Destination)
}
