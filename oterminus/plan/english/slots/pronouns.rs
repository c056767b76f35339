//! The path that "it", "there" or "the folder" stands for.

use super::files::sorts;
use crate::meaning::{Meaning, Op};
use crate::packs;
use crate::plan::english::sentence::{Place, Sentence};
use crate::registry::Use;

impl Sentence<'_> {
    /// What "it" means after the step before. In "zip src, then delete it" that may be either of two.
    /// After a question about a file, to save "it" is to save the answer.
    fn thing(&self) -> Option<&String> {
        let unpacked = self.used_before(|usage| matches!(usage, Use::Unpack(_)));
        if let Some(archive) = unpacked.filter(|_| self.meaning("delete").any()) {
            return Some(archive);
        }
        let thing = self.referents.thing.as_ref()?;
        let was_read = match &self.referents.last {
            Some(Meaning::Rows(inquiry)) => inquiry.save.is_none(),
            last => matches!(last, Some(Meaning::Lines(_) | Meaning::Value { .. })),
        };
        // "Remove it" after a search may be about the match.
        let was_searched = match &self.referents.last {
            Some(Meaning::Lines(lines)) => matches!(lines.ops.first(), Some(Op::Search(_))),
            _ => false,
        };
        if was_read && self.meaning("save|export|write").any() || was_searched && self.meaning("delete").any()
        {
            return None;
        }
        let has_a_source = self.referents.files.as_ref().is_some_and(|files| !files.named.contains(thing));
        (!has_a_source || !self.meaning("delete").any()).then_some(thing)
    }

    /// The path that the step before put to such a use.
    fn used_before(&self, is_wanted: fn(Use) -> bool) -> Option<&String> {
        let Some(Meaning::Call(call)) = &self.referents.last else { return None };
        let field =
            packs::form_of(call)?.fields.iter().find(|field| field.path_use().is_some_and(is_wanted))?;
        call.values.iter().find(|(name, _)| name == field.name).map(|(_, path)| path)
    }

    /// A path that this request named earlier comes before one of the step or the request before.
    pub(super) fn referred_to(&self, at: usize) -> Option<Place> {
        let place = |(path, is_folder): (String, bool)| Place { path, is_folder, end: at + 1 };
        let latest = |fits: &dyn Fn(&(String, bool)) -> bool| {
            let own = (0..at)
                .rev()
                .filter(|before| !self.is_little(*before))
                .filter_map(|before| self.place(before));
            // Files do not go to where this same clause takes them from.
            let is_a_goal =
                self.follows(at, "into|to") || self.lower(at) == "there" && !self.follows(at, "in");
            let is_apart =
                |place: &&Place| !is_a_goal || self.tokens[place.end - 1..at].iter().any(|token| token.pause);
            let own = own
                .filter(|place| place.end <= at)
                .filter(is_apart)
                .map(|place| (place.path.clone(), place.is_folder));
            own.chain(self.referents.paths.iter().rev().cloned()).find(|path| fits(path)).map(place)
        };
        let is_existential =
            self.follows(at, "is|are|was|were|be") || self.is(at + 1, "is|are|was|were|exist");
        let is_definite =
            self.follows(at, "the|that") || self.follows(at, "new") && self.follows(at - 1, "the|that");
        let has_name = self.is(at + 1, "named|itself")
            || at + 1 < self.len() && !self.is_known(at + 1) && !self.tokens[at].pause;
        match self.lower(at) {
            "there" if is_existential => None,
            "there" => latest(&|(_, is_folder)| *is_folder),
            "it" if self.follows(at, "in|into|to|from") => latest(&|(_, is_folder)| *is_folder),
            "its" if self.is(at + 1, "folder|content|file") => None,
            "that" if self.follows(at, "changing") && (self.is(at + 1, "joint") || at + 1 == self.len()) => {
                latest(&|(path, _)| Some(path) == self.thing())
            }
            "it" | "its" => {
                // In "a.txt is in docs, delete it", the subject is meant.
                let is_subject =
                    |before: &usize| !self.is_little(*before) && !self.comes_after(*before, "joint");
                if let Some(subject) =
                    (0..at).filter(is_subject).find_map(|before| self.place(before).filter(|it| it.end <= at))
                {
                    return Some(Place { end: at + 1, ..subject.clone() });
                }
                let is_named_here =
                    (0..at).any(|before| !self.is_little(before) && self.place(before).is_some());
                latest(&|(path, _)| is_named_here || Some(path) == self.thing())
            }
            _ if !is_definite || has_name || self.is_plural(at) => None,
            // What is deleted after a move is never the folder that was just filled.
            _ if self.is_noun(at, true) => {
                let filled = self
                    .used_before(|usage| matches!(usage, Use::Target | Use::Destination | Use::UnpackInto));
                let spared = filled.filter(|_| self.meaning("delete").any());
                latest(&|(path, is_folder)| *is_folder && Some(path) != spared)
            }
            "copy" => Some(&self.referents.copies.as_ref()?.named)
                .filter(|all| all.len() == 1)
                .map(|all| place((all[0].clone(), false))),
            "result" | "output" => latest(&|(path, _)| Some(path) == self.referents.thing.as_ref()),
            "file" => latest(&|(_, is_folder)| !is_folder),
            _ => {
                let (sorts, end) = sorts(self, at).filter(|(_, end)| !self.is_plural(end - 1))?;
                Some(Place {
                    end,
                    ..latest(&|(path, _)| sorts.iter().any(|sort| packs::is_of_sort(path, sort)))?
                })
            }
        }
    }
}
