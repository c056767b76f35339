//! What English calls kinds of file.

use std::ffi::OsStr;

use super::*;
use crate::meaning::Sort as Named;

/// Extensions that are their own name, as in "csv files".
const EXTENSIONS: &[&str] = &[
    "7z",
    "aac",
    "apk",
    "avi",
    "bak",
    "bib",
    "bmp",
    "bz2",
    "cfg",
    "conf",
    "cpp",
    "cr2",
    "crdownload",
    "crt",
    "cs",
    "css",
    "csv",
    "dat",
    "db",
    "deb",
    "dll",
    "dmg",
    "docx",
    "epub",
    "exe",
    "flac",
    "gif",
    "gpx",
    "gz",
    "heic",
    "hpp",
    "htm",
    "html",
    "ico",
    "ics",
    "ini",
    "ipynb",
    "iso",
    "jar",
    "java",
    "jpeg",
    "jpg",
    "js",
    "json",
    "jsonl",
    "jsx",
    "kt",
    "log",
    "lua",
    "m4a",
    "md",
    "mkv",
    "mov",
    "mp3",
    "mp4",
    "msi",
    "ods",
    "odt",
    "ogg",
    "parquet",
    "pdf",
    "pem",
    "php",
    "pl",
    "png",
    "ppt",
    "pptx",
    "psd",
    "py",
    "pyc",
    "rar",
    "rb",
    "rpm",
    "rs",
    "rst",
    "rtf",
    "scss",
    "sh",
    "sql",
    "sqlite",
    "srt",
    "svg",
    "swp",
    "tar",
    "tar.gz",
    "tex",
    "tgz",
    "tif",
    "tiff",
    "tmp",
    "toml",
    "ts",
    "tsv",
    "tsx",
    "ttf",
    "txt",
    "vue",
    "wav",
    "webm",
    "webp",
    "xls",
    "xlsx",
    "xml",
    "xz",
    "yaml",
    "yml",
    "zip",
];
/// Those that are everyday words too, and so count only before a noun.
const AMBIGUOUS_EXTENSIONS: &[&str] =
    &["bin", "c", "class", "doc", "env", "go", "h", "less", "lock", "swift"];

/// Words, and what they stand for: a kind of `files`, a `.extension`, or a pattern.
const NOUNS: &[(&str, &str)] = &[
    ("photo photograph picture pic", "photo"),
    ("image", "image"),
    ("screenshot screencap screengrab", "screenshot"),
    ("video movie film", "video"),
    ("audio song music", "audio"),
    ("document", "document"),
    ("spreadsheet", "spreadsheet"),
    ("presentation powerpoint slidedeck", "presentation"),
    ("ebook e-book", "ebook"),
    ("font", "font"),
    ("archive", "archive"),
    ("installer", "installer"),
    ("log logfile", "log"),
    ("python", "python"),
    ("rust", "rust"),
    ("javascript", "javascript"),
    ("typescript", "typescript"),
    ("script", ".sh .bash .zsh"),
    ("jpg jpeg", ".jpg .jpeg"),
    ("yaml yml", ".yaml .yml"),
    ("tif tiff", ".tif .tiff"),
    ("markdown", ".md"),
    ("stylesheet", ".css"),
    ("notebook", ".ipynb"),
    ("tarball", ".tar.gz .tgz .tar"),
];
/// The same, for words that are a kind only before a noun such as "files".
const ADJECTIVES: &[(&str, &str)] = &[
    ("text plaintext", ".txt"),
    ("shell bash", "shell"),
    ("source code", "source"),
    ("ruby", "ruby"),
    ("perl", ".pl"),
    ("golang", ".go"),
    ("c++", "c++"),
    ("header", ".h .hpp"),
    ("word", ".docx .doc"),
    ("excel", ".xlsx .xls"),
    ("raw", ".raw .dng .cr2 .cr3 .nef .arw .raf .orf .rw2"),
    ("latex", ".tex"),
    ("subtitle", ".srt .vtt"),
    ("temp temporary", ".tmp .temp"),
    ("backup", ".bak"),
    ("swap", ".swp"),
    ("database", ".db .sqlite"),
    ("gzip gzipped", ".gz"),
    ("zipped", ".zip"),
    ("compressed", ".zip .gz .tgz .bz2 .xz .zst .7z"),
    ("test", "*test*"),
    ("config configuration", "*config* *.conf *.cfg *.ini"),
];
/// A shorter word is one slip from too many others.
const SHORTEST_MISTYPED: usize = 5;

pub fn is_extension(word: &str) -> bool {
    EXTENSIONS.iter().chain(AMBIGUOUS_EXTENSIONS).any(|own| own.eq_ignore_ascii_case(word))
}

/// The sorts of file that a lower-case word names.
pub fn sorts(word: &str, before_noun: bool) -> Option<Vec<Named>> {
    let spellings = [word, word.strip_suffix('s').unwrap_or(word)];
    let is_named = |names: &str| names.split_ascii_whitespace().any(|name| spellings.contains(&name));
    let mut words = NOUNS.iter().chain(ADJECTIVES.iter().filter(|_| before_noun));
    let own = || {
        spellings
            .into_iter()
            .find(|it| EXTENSIONS.contains(it) || before_noun && AMBIGUOUS_EXTENSIONS.contains(it))
    };
    let sort = |text: &str| match text.strip_prefix('.') {
        Some(extension) => Named::Extension(extension.into()),
        None if text.contains('*') => Named::Name(text.into()),
        None => Named::Kind(text.into()),
    };
    let listed =
        words.find(|(names, _)| is_named(names)).map(|(_, sorts)| sorts.split(' ').map(sort).collect());
    listed.or_else(|| Some(vec![Named::Extension(own()?.into())]))
}

/// The same, for "pyhton" or "screnshots".
pub fn sorts_despite_a_slip(word: &str) -> Option<Vec<Named>> {
    let is_near = |name: &&str| {
        let is_long =
            name.len().min(word.len()) >= SHORTEST_MISTYPED && name.bytes().next() == word.bytes().next();
        // Another last letter makes another word: "audit", "installed".
        let is_a_slip = |it: &&str| {
            it.bytes().last() == name.bytes().last() && strsim::damerau_levenshtein(name, it) == 1
        };
        is_long && [word, word.trim_end_matches('s')].iter().any(is_a_slip)
    };
    sorts(NOUNS.iter().flat_map(|(names, _)| names.split(' ')).find(is_near)?, false)
}

pub fn kind_named(name: &str) -> Option<FileKind> {
    FileKind::parse(OsStr::new(name))
}

/// Patterns that the names of this sort fit.
pub fn name_patterns(sort: &Named) -> Vec<String> {
    match sort {
        Named::Kind(kind) => kind_named(kind).map(FileKind::patterns).unwrap_or_default(),
        Named::Extension(extension) => vec![format!("*.{extension}")],
        Named::Name(pattern) => vec![pattern.clone()],
    }
}

pub fn is_of_sort(name: &str, sort: &Named) -> bool {
    match sort {
        Named::Kind(kind) => kind_named(kind).is_some_and(|kind| kind.fits(name.as_bytes())),
        Named::Extension(extension) => has_extension(name.as_bytes(), extension),
        Named::Name(_) => false,
    }
}
