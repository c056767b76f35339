//! The files and folders that a request names. The file system is asked about each candidate, since
//! listing a big folder is slow.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use crate::packs;
use crate::plan::english::lexicon;
use crate::plan::english::sentence::{Place, Sentence};
use crate::plan::english::words::Words;
use crate::usual::UsualFolders;

const LONGEST_NAME: usize = 4;
/// What is tried for "the notes" or "the config file".
const LIKELY_ENDINGS: [&str; 9] = ["md", "txt", "yaml", "yml", "toml", "json", "csv", "log", "sh"];
const FILE_NOUNS: [&str; 10] =
    ["file", "document", "script", "archive", "tarball", "symlink", "log", "spreadsheet", "image", "logfile"];
const FOLDER_NOUNS: [&str; 6] = ["folder", "directory", "dir", "subfolder", "subdirectory", "subdir"];

/// A search below the current folder gives up past this many folders, or at one this big.
const MAX_FOLDERS: usize = 200;
const MAX_FOLDER_BYTES: u64 = 32 << 10;

/// Whether a word is written as only a file's name or a path would be.
pub fn looks_like_a_path(word: &str) -> bool {
    let has_ending =
        word.rsplit_once('.').is_some_and(|(stem, ending)| !stem.is_empty() && packs::is_extension(ending));
    (has_ending || word.contains('/') && lexicon::known(word).is_none())
        && !word.contains("://")
        && !word.contains(['*', '?'])
}

pub fn with_home(word: &str, home: &Path) -> String {
    let rest = word.strip_prefix('~').or(word.strip_prefix("$HOME"));
    match rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("{}{rest}", home.display()),
        None => word.into(),
    }
}

/// The folder above one, spelled from where the person stands.
pub fn parent(folder: &Path) -> String {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(above)) if above.as_os_str().is_empty() => ".".into(),
        (Some(_), Some(above)) => above.to_string_lossy().into(),
        _ if folder.as_os_str().is_empty() => "..".into(),
        _ => join(&folder.to_string_lossy(), ".."),
    }
}

pub fn join(folder: &str, name: &str) -> String {
    if folder == "." { name.into() } else { Path::new(folder).join(name).to_string_lossy().into() }
}

impl Sentence<'_> {
    /// Where Downloads, Desktop or another of the usual folders is.
    pub fn usual_folder(&self, name: &str) -> Option<&Path> {
        self.usual_folders.get_or_init(|| UsualFolders::read(self.site)).named(name)
    }

    /// A path as it was typed, from the home if it starts with `~` or with a usual folder that is not here.
    pub fn spelled_out(&self, path: &str) -> String {
        let in_usual =
            path.split_once('/').filter(|(top, _)| !self.site.exists(top)).and_then(|(top, rest)| {
                let folder = self.usual_folder(top)?;
                (folder.ends_with(top) && folder.is_dir()).then(|| join(&folder.to_string_lossy(), rest))
            });
        in_usual.unwrap_or_else(|| with_home(path, &self.site.home))
    }

    /// The place whose words start here, with its noun and its folder: "the file a.txt in docs".
    pub fn place(&self, at: usize) -> Option<&Place> {
        self.named_place(at)
            .or_else(|| self.antecedents.get(at)?.get_or_init(|| self.referred_to(at)).as_ref())
    }

    /// This looks only forwards and a pronoun only backwards, so that neither waits on itself.
    fn named_place(&self, at: usize) -> Option<&Place> {
        let find = || self.described(at).or_else(|| self.after_noun(at)).or_else(|| self.spoken_of(at));
        self.places.get(at)?.get_or_init(find).as_ref()
    }

    /// The words of every place that is named, and not just spoken of.
    pub fn path_words(&self) -> Words {
        let places = (0..self.len()).filter_map(|at| {
            Some(Words::span(at..self.named_place(at).filter(|place| place.path != ".")?.end))
        });
        places.collect::<Words>() - self.little
    }

    /// The `archive` of "move a.txt to archive" is a folder, and so no verb.
    pub fn is_a_goal(&self, at: usize) -> bool {
        self.follows(at, "to|into")
            && !self.follows(at - 1, "wish|how|way")
            && (self.is_a_letter(at)
                || self.place(at).is_some_and(|place| place.path != "." && self.site.is_folder(&place.path)))
    }

    pub fn is_noun(&self, at: usize, for_folder: bool) -> bool {
        let nouns: &[&str] = if for_folder { &FOLDER_NOUNS } else { &FILE_NOUNS };
        nouns.contains(&self.lower(at))
            || self.corrected.has(at) && self.is(at, if for_folder { "folder" } else { "file" })
    }

    fn after_noun(&self, at: usize) -> Option<Place> {
        if !self.is_noun(at, true) && !self.is_noun(at, false) || self.tokens[at].pause {
            return None;
        }
        let name = if ["named", "called", "entitled", "titled"].contains(&self.lower(at + 1)) {
            at + 2
        } else {
            at + 1
        };
        self.described(name).filter(|place| self.is_noun(at, place.is_folder))
    }

    /// "here", "my home folder", "the parent directory".
    fn spoken_of(&self, at: usize) -> Option<Place> {
        let home = self.site.home.to_string_lossy();
        let known = [("here", "."), ("home", &home), ("parent_folder", ".."), ("root_filesystem", "/")];
        let (path, end) = known.iter().find_map(|(words, path)| Some((path, self.end_of(words, at)?)))?;
        Some(Place { path: (*path).into(), is_folder: true, end })
    }

    fn described(&self, at: usize) -> Option<Place> {
        let first = self.tokens.get(at)?;
        if self.is_little(at) && !["my", "out"].contains(&self.lower(at)) && !self.is(at + 1, "folder") {
            return None;
        }
        if self.is_kind_noun(at) {
            return None;
        }
        let mut names = vec![(self.spelled_out(&first.text), at + 1)];
        for next in (at + 1..self.len()).take(LONGEST_NAME - 1) {
            let token = &self.tokens[next];
            if first.quoted || token.quoted || self.tokens[next - 1].pause || self.is_little(next) {
                break;
            }
            names.push((format!("{} {}", names[names.len() - 1].0, token.text), next + 1));
        }
        names.iter().rev().find_map(|(name, end)| self.resolve(name, at, *end))
    }

    /// "Move the screenshots" is about files of that kind, even beside a folder of that name.
    fn is_kind_noun(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        // "Logs older than a week in logs"
        let is_their_folder = |later: usize| self.follows(later, "in") && self.lower(later) == token.lower;
        let is_counted = self.follows(at, "the|my|all|any|every|many|those|these|which|what")
            || self.is(at + 1, "in")
            || (at + 1..self.len()).any(is_their_folder)
            || self.is(at + 1, "and|or") && self.is(at + 3, "files");
        token.text == token.lower
            && !token.quoted
            && packs::sorts(&token.lower, false).is_some()
            && is_counted
            && !self.is_noun(at + 1, true)
            && !self.comes_after(at, "in|to|into|from|on|under|folder")
    }

    fn resolve(&self, name: &str, at: usize, end: usize) -> Option<Place> {
        let follows = !self.tokens[end - 1].pause;
        let noun = [true, false].into_iter().find(|for_folder| follows && self.is_noun(end, *for_folder));
        let before = at.checked_sub(1).map_or("", |before| self.lower(before));
        let is_called_folder = noun == Some(true) || FOLDER_NOUNS.contains(&before);
        let is_definite = noun.is_some() || is_called_folder || ["the", "my", "our"].contains(&before);
        let is_plain_word = end == at + 1 && self.is_known(at);
        let mut spellings = vec![name.to_string()];
        if is_definite
            || ["in", "to", "into", "of", "on", "under", "from", "inside", "is"].contains(&before)
            || end > at + 1
        {
            spellings.push(name.split(' ').map(capitalized).collect::<Vec<_>>().join(" "));
        }
        if self.guesses {
            spellings.extend([name.to_lowercase(), capitalized(name), upper_stem(name)]);
            spellings.extend(self.completions(
                name,
                end,
                is_definite && !is_called_folder
                    || !is_plain_word && (at < 2 || self.is_little(at - 1) || self.is(at - 1, "asking")),
            ));
        }
        spellings.dedup();
        let found = |path: String, end: usize| {
            let full = self.site.cwd.join(&path);
            let foreseen = || self.referents.paths.iter().find(|(own, _)| Path::new(own) == Path::new(&path));
            let is_folder = match full.symlink_metadata() {
                Ok(_) => full.is_dir(),
                Err(_) => foreseen()?.1,
            };
            Some(Place { path, is_folder, end })
        };
        let after = end + usize::from(noun.is_some());
        if let Some(shared) = self.folder_of_a_list(after)
            && let Some(place) = found(join(&shared.path, name), end)
        {
            return Some(place);
        }
        let folder = self.container(after).filter(|_| !is_plain_word || is_definite);
        let inside = folder
            .and_then(|folder| spellings.iter().find_map(|it| found(join(&folder.path, it), folder.end)));
        if inside.is_some() {
            return inside;
        }
        let in_home = || {
            let is_meant = is_called_folder
                || self.comes_after(at, "on|to")
                || ["my", "to", "into", "in", "on", "from", "under"].contains(&before)
                || name != name.to_lowercase();
            found(is_meant.then(|| self.usual_folder(name))??.to_string_lossy().into(), end)
        };
        let is_name =
            looks_like_a_path(name) || is_definite && (noun.is_some() || !is_plain_word) || is_called_folder;
        let below = || {
            let start = folder.map_or(".", |folder| &folder.path);
            found(self.only_one_below(start, &spellings)?, folder.map_or(end, |folder| folder.end))
        };
        // What is not there at all is still planned for, and the preview warns of it.
        let assumed = || {
            let is_folder = is_called_folder || name.ends_with('/') || !name.contains('.');
            let is_path = looks_like_a_path(name) || is_called_folder && !is_plain_word;
            (is_path && end == at + 1).then(|| Place { path: name.into(), is_folder, end })
        };
        let mut place = spellings
            .iter()
            .find_map(|path| found(path.clone(), end))
            .or_else(in_home)
            .or_else(|| if self.guesses && is_name { below().or_else(assumed) } else { None })?;
        if place.end == end && noun.is_some() {
            // "the logs file" is not the folder `logs`.
            place.end += usize::from(noun == Some(place.is_folder));
        }
        Some(place)
    }

    /// The names that "the readme", "server log" or "the deploy script" may be short for.
    fn completions(&self, name: &str, end: usize, is_definite: bool) -> Vec<String> {
        let endings = match self.lower(end) {
            _ if name.contains('.') => &[][..],
            "log" | "logfile" => &["log"],
            "script" => &["sh", "py"],
            "archive" | "tarball" => &["tar.gz", "zip"],
            _ if is_definite => &LIKELY_ENDINGS,
            _ => &[],
        };
        let stems = [name.to_string(), name.to_uppercase()];
        let mut names: Vec<_> =
            endings.iter().flat_map(|end| stems.iter().map(move |it| format!("{it}.{end}"))).collect();
        if let Some((stem, ending)) = name.rsplit_once(' ').filter(|(_, ending)| packs::is_extension(ending))
        {
            names.push(format!("{stem}.{}", ending.to_lowercase()));
        }
        names
    }

    /// The `docs` of "a.txt, b.txt and c.txt from docs", for a name that ends here and is not the last.
    fn folder_of_a_list(&self, end: usize) -> Option<&Place> {
        let next = end + usize::from(self.is(end, "and"));
        let is_listed = next > end || self.tokens[end - 1].pause;
        self.tokens.get(next).filter(|token| is_listed && looks_like_a_path(&token.text))?;
        self.container(next + 1).or_else(|| self.folder_of_a_list(next + 1))
    }

    /// The folder of "… in the docs folder", if those words start here.
    pub fn container(&self, at: usize) -> Option<&Place> {
        let preposition = (at..self.len()).find(|at| !self.fillers.has(*at))?;
        let preposition = preposition + usize::from(self.is(preposition, "out_of"));
        let start = (preposition + 1..self.len()).find(|at| !self.fillers.has(*at))?;
        let starts = [start - 1, start].into_iter().filter(|start| *start > preposition);
        let folders = starts
            .filter(|_| self.is(preposition, "in|from|of|on"))
            .filter_map(|start| self.named_place(start));
        folders.into_iter().find(|place| place.is_folder)
    }

    /// The one entry below a folder that has any of these names, in any case.
    pub fn only_one_below(&self, start: &str, names: &[String]) -> Option<String> {
        let mut folders = VecDeque::from([PathBuf::from(if start == "." { "" } else { start })]);
        let mut matches = Vec::new();
        self.site.may_look(start).then_some(())?;
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = folders.pop_front() else {
                return matches.pop().filter(|_| matches.is_empty());
            };
            let full = self.site.cwd.join(&folder);
            full.metadata().ok().filter(|metadata| metadata.len() <= MAX_FOLDER_BYTES)?;
            for entry in fs::read_dir(full).into_iter().flatten().flatten() {
                let Ok(name) = entry.file_name().into_string() else { continue };
                if names.iter().any(|wanted| wanted.eq_ignore_ascii_case(&name)) {
                    matches.push(folder.join(&name).to_string_lossy().into());
                }
                let is_generated =
                    name.starts_with('.') || ["node_modules", "target"].contains(&name.as_str());
                if !is_generated && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back(folder.join(name));
                }
            }
        }
        None
    }
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// `readme.md` as `README.md`.
fn upper_stem(name: &str) -> String {
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    stem.to_uppercase() + ending
}
