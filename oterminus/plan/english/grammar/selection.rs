//! Which files a request is about: where they are, what they are called, and what is left out.

use oterminus_macros::pattern;
use walkdir::WalkDir;

use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::slots::places::looks_like_a_path;
use crate::plan::english::words::{Mask, Positions, positions, span};
use crate::plan::glob::MAX_MATCHES;
use crate::registry::Class;

/// Name patterns, any of which will do.
#[derive(Clone)]
pub struct Names {
    pub patterns: Vec<String>,
    pub in_any_case: bool,
    pub words: Mask,
}

#[derive(Default)]
pub struct Selection {
    pub folders: Vec<String>,
    pub folder_words: Mask,
    /// All of these must hold.
    pub names: Vec<Names>,
    pub skipped_names: Vec<Names>,
    pub skipped_folders: Vec<(String, Mask)>,
    pub recursive: Mask,
    pub depth: Option<(u64, Mask)>,
}

impl Names {
    fn of(found: &Match, shape: impl Fn(&str) -> String) -> Self {
        let patterns: Vec<String> = found.values.iter().map(|value| shape(&value.text)).collect();
        Self { patterns, in_any_case: false, words: found.words }
    }

    /// A kind that is named in words matches in any case, and a typed pattern as it is.
    fn kinds(reading: &Reading, found: &Match) -> Self {
        let is_typed = positions(found.slots).any(|at| reading.sentence.tokens[at].text.contains(['*', '.']));
        Self { in_any_case: !is_typed, ..Self::of(found, str::to_string) }
    }

    fn around(found: &Match, before: &str, after: &str) -> Self {
        let shape = |text: &str| {
            if text.contains('*') { text.into() } else { format!("{before}{}{after}", literal(text)) }
        };
        Self { in_any_case: found.text() == found.text().to_lowercase(), ..Self::of(found, shape) }
    }
}

fn literal(name: &str) -> String {
    name.chars().flat_map(|c| "[?\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// The words that say that case does not matter.
pub fn any_case(reading: &mut Reading) -> Mask {
    let words = reading.flag(pattern!(
        "regardless|irrespective|without|whatever|whichever|not|unsure|forget|forgot|\
            any .. anycase, !sensitive",
        "not anycase sensitive",
        "anycase .. not matter|important",
        "anycase, !sensitive, !exact_case, !match_case, !in_capitals, !in_caps"
    ));
    if words != 0 {
        reading.tolerate(pattern!(
            "anycase|matter|sure|care|mind|remember|regard|spelling|spelled|written|uppercase|\
                lowercase|upper|lower|capital|small|or|mixed|either|extension|letter|ignored|\
                manner|treat|equivalent|same|alike|equal|distinguish|distinction|difference|way|\
                search|match|importance|attention|big"
        ));
    }
    words
}

impl Selection {
    /// The folders to start from.
    pub fn starts(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().map(String::as_str).chain(self.folders.is_empty().then_some("."))
    }

    pub fn name_words(&self) -> Mask {
        self.names.iter().fold(0, |words, names| words | names.words)
    }

    /// Whether it would take in a repository's own files, which nobody means.
    pub fn meets_repository(&self, reading: &Reading) -> bool {
        self.names.is_empty()
            && self.starts().all(|folder| folder == ".")
            && reading.sentence.site.exists(".git")
    }

    /// What is left out, and how deep to go. These come first, since they hold negations.
    pub fn limits(&mut self, reading: &mut Reading) {
        let subfolders = pattern!(
            "without|not recurse|descend|go|look|find|count|including|enter|dig? down? into|\
                in? file|entry|those? in? subfolder|subdirectory|subdir|sub_folder|sub_directory|\
                deeper|recursion",
            "top_level only|level?"
        );
        while let Some(found) = reading.take(subfolders) {
            self.depth = Some((1, found.words));
            reading.tolerate(pattern!("but|itself|level"));
        }
        let levels = pattern!(
            "at_most|limited_to|first|down_to|within? {number} folder? level deep|down|below?",
            "at_most? level of? at_most? {number}"
        );
        if let Some(found) = reading.take(levels) {
            self.depth = found.number(0).map(|levels| (levels, found.words));
            reading.tolerate(pattern!("go|deep|down|descend|look|limit"));
        }
        let skipped = pattern!(
            "without|not_including|not_counting entry|file? in|of|from? {folder}",
            "not look|find|go|including? entry|file? in|from|into {folder}"
        );
        while let Some(found) = reading.take(skipped) {
            self.skipped_folders.extend(found.texts(Class::Folder).map(|path| (path.into(), found.words)));
            reading.tolerate(pattern!("but|else"));
        }
        while let Some(found) =
            reading.take(pattern!("without|not end? with|in? {kind}", "without|not named|matching? {glob}"))
        {
            self.skipped_names.push(Names::kinds(reading, &found));
            reading.tolerate(pattern!("but|else|name"));
        }
    }

    /// Where to look.
    pub fn place(&mut self, reading: &mut Reading) {
        let recursive = pattern!(
            "and|including|or|plus|with|also all|any? of|in|those|what|\
                everything? in? nested? subfolder|subdirectory|subdir|sub_folder|\
                sub_directory, !file_and_folder",
            "subfolder|subdirectory|subdir too|included|as_well|and_all",
            "in all|every|any of? folder",
            "recursive"
        );
        while let Some(found) = reading.take(recursive) {
            self.recursive |= found.words;
            reading.tolerate(pattern!("including|go|down|descend|or"));
        }
        if let Some(found) = reading.take(pattern!(
            "in|from|of|below|at|on|across|through|into {folder}",
            "find|list {folder} .. for"
        )) {
            self.add_folders(&found);
        }
        while let Some(found) = reading.take(pattern!("everywhere")) {
            self.recursive |= found.words;
        }
    }

    /// A folder that no preposition marks, once the other words have had their turn.
    pub fn bare_place(&mut self, reading: &mut Reading) {
        if self.folders.is_empty()
            && let Some(found) = reading.take(pattern!("{folder}"))
        {
            self.add_folders(&found);
        }
    }

    fn add_folders(&mut self, found: &Match) {
        self.folders.extend(found.texts(Class::Folder).map(String::from));
        self.folder_words = found.words;
    }

    /// "python files", "*.md".
    pub fn kinds(&mut self, reading: &mut Reading) {
        let kinds =
            pattern!("end with|in extension? {kind}", "{kind}", "named|matching|like? pattern? {glob}");
        let Some(found) = reading.peek(kinds) else { return };
        // "list the logs" is about the folder of that name.
        let mut words = positions(found.words);
        let is_folder =
            words.next().and_then(|at| reading.sentence.place(at)).is_some_and(|place| place.is_folder);
        if is_folder
            && words.next().is_none()
            && self.folders.is_empty()
            && self.recursive == 0
            && !reading.says(pattern!("find|all"))
        {
            return;
        }
        reading.taken |= found.words;
        let mut names = Names::kinds(reading, &found);
        // `logs/*.log` names its folder too.
        if let (Some((folder, name)), true) = (found.text().rsplit_once('/'), self.folders.is_empty()) {
            self.folders.push(folder.trim_end_matches("/**").into());
            names.patterns = vec![name.into()];
        }
        // "shell scripts ending in .sh"
        if let Some(other) = reading.take(pattern!("{kind}")) {
            reading.is_doubtful |= !other.values.iter().any(|it| names.patterns.contains(&it.text));
        }
        self.names.push(names);
        reading
            .tolerate(pattern!("extension|type|format|kind|suffix|name|end|matching|pattern|either|contain"));
    }

    /// "whose name starts with test", "called setup.py".
    pub fn parts_of_names(&mut self, reading: &mut Reading) {
        let before = self.names.len() + self.skipped_names.len();
        let shapes: [(&[_], _, _); 4] = [
            (
                pattern!(
                    "start|begin by|with|in word|prefix|letter? {text}",
                    "prefix|prefixed with? {text}",
                    "{text} at start|beginning of name|filename"
                ),
                "",
                "*",
            ),
            (pattern!("end by|with|in word|suffix? {text}", "suffix {text}"), "*", ""),
            (
                pattern!(
                    "contain|word? word? {text} everywhere? in|as_part_of|on file? name|filename|title",
                    "name|filename|title contain|should_contain word? {text}",
                    "name|filename|title .. containing|contains|includes|including|has|have word? {text}",
                    "named something? like {text}",
                    "contain in name|filename word? {text}"
                ),
                "*",
                "*",
            ),
            (pattern!("named {glob}", "named {text} or {text}", "named {text}", "filename {quoted}"), "", ""),
        ];
        for (patterns, prefix, suffix) in shapes {
            let Some(found) = reading.peek(patterns) else { continue };
            let is_kind = found.text().starts_with('.') && suffix.is_empty() && !prefix.is_empty();
            let is_description = prefix.is_empty()
                && suffix.is_empty()
                && positions(found.words & !found.slots).any(|at| {
                    let is_noun =
                        ["name", "names", "calls"].contains(&reading.sentence.tokens[at].lower.as_str());
                    is_noun
                        && !reading.sentence.is(at + 1, "is")
                        && !reading.sentence.is(at.saturating_sub(1), "with|by|the")
                        || reading.sentence.is(at, "name_of") && !reading.says(pattern!("with|by name of"))
                });
            if is_kind || is_description {
                continue;
            }
            reading.taken |= found.words;
            // "a space in its name" may mean the character.
            reading.is_doubtful |=
                ["space", "spaces", "period", "dash", "underscore", "number", "numbers", "digit", "digits"]
                    .contains(&found.text().as_str());
            let mut names = Names::around(&found, prefix, suffix);
            // "a file called resume" may have any ending.
            if !found.text().contains(['.', '*'])
                && prefix.is_empty()
                && suffix.is_empty()
                && !reading.says(pattern!("folder, !file"))
            {
                names.patterns.extend(Names::around(&found, "", ".*").patterns);
            }
            let start = found.words.start();
            let negation =
                (start.saturating_sub(2)..start).find(|at| reading.sentence.is(*at, "not|without"));
            reading.taken |= negation.map_or(0, |at| 1 << at);
            if negation.is_some() { &mut self.skipped_names } else { &mut self.names }.push(names);
        }
        if self.names.len() + self.skipped_names.len() > before {
            reading.tolerate(pattern!("name|filename|contain"));
        }
    }

    /// "where is routes.py", "find my resume".
    pub fn lone_name(&mut self, reading: &mut Reading) {
        let sentence = reading.sentence;
        let free = sentence.all() & !(reading.taken | reading.aside | sentence.little | sentence.asking);
        let is_name = |at: &usize| {
            let token = &sentence.tokens[*at];
            (looks_like_a_path(&token.text)
                || token.text.starts_with('.')
                || !sentence.is_known(*at) && sentence.site.cwd.join(&token.text).is_file())
                && !token.text.contains('/')
        };
        let is_definite = |at: &usize| {
            let is_marked = sentence.follows(*at, "the|my|our|locate")
                || *at == 2
                    && sentence.len() == 3
                    && sentence.is(0, "where")
                    && !sentence.tokens[*at].text.contains('_')
                || sentence.is(at + 1, "file|folder");
            is_marked
                && Reading::new(sentence, sentence.all() & !sentence.clause(*at))
                    .says(pattern!("find|is_there|are_there|do_i_have|do_we_have"))
                && (sentence.place(*at).is_none() || reading.says(pattern!("where|locate")))
                && (!sentence.is_known(*at)
                    || sentence.is(at + 1, "folder") && !sentence.is(*at, "vague|create"))
                && !sentence.corrected.has(*at)
        };
        if let Some(at) = positions(free).find(is_name) {
            let words = sentence
                .place(at)
                .filter(|place| place.path.contains(' '))
                .map_or(1 << at, |place| span(at..place.end));
            reading.taken |= words;
            self.names.push(Names {
                patterns: vec![literal(&sentence.words(words))],
                in_any_case: true,
                words,
            });
        } else if let Some(at) = positions(free).find(is_definite) {
            let end = (at + 1..sentence.len()).find(|next| {
                !free.has(*next) || sentence.is(*next, "file|folder") || sentence.tokens[next - 1].pause
            });
            let words = span(at..end.unwrap_or(sentence.len()).min(at + 2));
            reading.taken |= words;
            let name = literal(&sentence.words(words)).replace(' ', "*");
            let name = name.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(&name);
            self.names.push(Names { patterns: vec![format!("*{name}*")], in_any_case: true, words });
            // "where is the nearest pharmacy"
            reading.is_doubtful |=
                !reading.says(pattern!("file|folder", "{kind}")) && self.files(reading).is_none();
        }
    }

    /// The files themselves, for a command that cannot search. `None` if there are none or too many.
    pub fn files(&self, reading: &Reading) -> Option<Vec<String>> {
        let cwd = &reading.sentence.site.cwd;
        let fits = |names: &Names, name: &str| {
            let options =
                glob::MatchOptions { case_sensitive: !names.in_any_case, ..glob::MatchOptions::new() };
            names
                .patterns
                .iter()
                .flat_map(|pattern| glob::Pattern::new(pattern))
                .any(|it| it.matches_with(name, options))
        };
        let mut files = Vec::new();
        for folder in self.starts() {
            let walk = WalkDir::new(cwd.join(folder)).min_depth(1).sort_by_file_name();
            let walk =
                walk.max_depth(self.depth.map_or(usize::MAX, |(levels, _)| levels as usize)).into_iter();
            let is_skipped = |entry: &walkdir::DirEntry| {
                entry.file_name().as_encoded_bytes().starts_with(b".")
                    || self.skipped_folders.iter().any(|(path, _)| cwd.join(path) == entry.path())
            };
            for (seen, entry) in walk.filter_entry(|entry| !is_skipped(entry)).flatten().enumerate() {
                let name = entry.file_name().to_string_lossy();
                if seen > MAX_MATCHES {
                    return None;
                }
                if entry.file_type().is_file()
                    && self.names.iter().all(|names| fits(names, &name))
                    && !self.skipped_names.iter().any(|names| fits(names, &name))
                {
                    files.push(entry.path().strip_prefix(cwd).unwrap_or(entry.path()).to_str()?.to_string());
                }
            }
        }
        Some(files).filter(|files| !files.is_empty())
    }
}
