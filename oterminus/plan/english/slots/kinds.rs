//! What people call kinds of file, and the names that such files have.

pub fn is_ending(ending: &str) -> bool {
    let ending = ending.to_ascii_lowercase();
    matches!(&*ending, "c" | "h" | "go" | "doc") || is_own_name(&ending)
}

/// The name patterns of the kind that a lower-case word names.
pub fn patterns(word: &str, before_noun: bool) -> Option<Vec<String>> {
    let spellings = [word, word.strip_suffix('s').unwrap_or(word)];
    let is_everyday_word =
        |ending: &str| matches!(ending, "class" | "less" | "lock" | "bin" | "env" | "swift");
    let own = || spellings.into_iter().find(|it| is_own_name(it) && (before_noun || !is_everyday_word(it)));
    let endings =
        spellings.into_iter().find_map(noun).or(adjective(word).filter(|_| before_noun)).or_else(own)?;
    Some(endings.split(' ').map(|it| if it.contains('*') { it.into() } else { format!("*.{it}") }).collect())
}

/// Endings that are their own name, as in "csv files".
fn is_own_name(ending: &str) -> bool {
    const ENDINGS: [&str; 98] = [
        "7z", "avi", "bak", "bin", "bmp", "bz2", "cfg", "class", "conf", "cpp", "cs", "css", "csv", "dat",
        "db", "deb", "dll", "dmg", "docx", "env", "epub", "exe", "flac", "gif", "gz", "heic", "hpp", "htm",
        "html", "ico", "ini", "ipynb", "iso", "jar", "java", "jpeg", "jpg", "js", "json", "jsonl", "jsx",
        "kt", "less", "lock", "log", "lua", "md", "mkv", "mov", "mp3", "mp4", "odt", "ogg", "parquet", "pdf",
        "pem", "php", "pl", "png", "ppt", "pptx", "py", "pyc", "rar", "rb", "rpm", "rs", "rst", "rtf",
        "scss", "sh", "sql", "sqlite", "svg", "swift", "swp", "tar", "tar.gz", "tex", "tgz", "tiff", "tmp",
        "toml", "ts", "tsv", "tsx", "txt", "vue", "wav", "webm", "webp", "xls", "xlsx", "xml", "xz", "yaml",
        "yml", "zip",
    ];
    ENDINGS.contains(&ending)
}

/// The endings of a word that is a kind by itself.
fn noun(word: &str) -> Option<&'static str> {
    Some(match word {
        "image" | "picture" | "photo" | "pic" | "photograph" => "jpg jpeg png gif webp heic svg bmp",
        "video" | "movie" | "film" => "mp4 mkv mov avi webm",
        "song" | "music" | "audio" => "mp3 flac wav ogg m4a",
        "jpg" | "jpeg" => "jpg jpeg",
        "yaml" | "yml" => "yaml yml",
        "markdown" => "md",
        "python" => "py",
        "rust" => "rs",
        "javascript" => "js",
        "typescript" => "ts tsx",
        "stylesheet" => "css",
        "spreadsheet" => "csv tsv xlsx xls ods",
        "tarball" => "tar.gz tgz tar",
        "archive" => "zip tar tar.gz tgz 7z rar",
        "logfile" => "log",
        "script" => "sh",
        _ => return None,
    })
}

/// The endings or patterns of a word that is a kind only before a noun such as "files".
fn adjective(word: &str) -> Option<&'static str> {
    Some(match word {
        "text" => "txt",
        "shell" | "bash" => "sh",
        "ruby" => "rb",
        "perl" => "pl",
        "go" | "golang" => "go",
        "c" => "c",
        "c++" => "cpp cc cxx",
        "h" | "header" => "h hpp",
        "word" => "docx doc",
        "excel" => "xlsx xls",
        "powerpoint" => "pptx ppt",
        "temp" | "temporary" => "tmp",
        "backup" => "bak",
        "database" => "db sqlite",
        "gzip" | "gzipped" => "gz",
        "zipped" => "zip",
        "compressed" => "zip gz tgz bz2 xz 7z",
        "test" => "*test*",
        "config" | "configuration" => "*config* conf cfg ini",
        "style" => "css",
        _ => return None,
    })
}
