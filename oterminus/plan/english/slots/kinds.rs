//! What people call kinds of file, and the names that such files have.

/// Endings that are their own name, as in "csv files".
const ENDINGS: &str = "7z avi bak bin bmp bz2 cfg class conf cpp cs css csv dat db deb dll dmg docx env epub exe flac \
    gif gz heic hpp htm html ico ini ipynb iso jar java jpeg jpg js json jsonl jsx kt less lock log lua md mkv mov mp3 \
    mp4 odt ogg parquet pdf pem php pl png ppt pptx py pyc rar rb rpm rs rst rtf scss sh sql sqlite svg swift swp tar \
    tar.gz tex tgz tiff tmp toml ts tsv tsx txt vue wav webm webp xls xlsx xml xz yaml yml zip";

/// Words that are a kind by themselves, and their patterns. A pattern with no `*` is an ending.
const NOUNS: [(&str, &str); 15] = [
    ("image picture photo pic photograph", "jpg jpeg png gif webp heic svg bmp"),
    ("video movie film", "mp4 mkv mov avi webm"),
    ("song music audio", "mp3 flac wav ogg m4a"),
    ("jpg jpeg", "jpg jpeg"),
    ("yaml yml", "yaml yml"),
    ("markdown", "md"),
    ("python", "py"),
    ("javascript", "js"),
    ("typescript", "ts tsx"),
    ("stylesheet", "css"),
    ("spreadsheet", "csv tsv xlsx xls ods"),
    ("tarball", "tar.gz tgz tar"),
    ("archive", "zip tar tar.gz tgz 7z rar"),
    ("logfile", "log"),
    ("script", "sh"),
];

/// Words that are a kind only before a noun such as "files".
const ADJECTIVES: [(&str, &str); 21] = [
    ("text", "txt"),
    ("shell bash", "sh"),
    ("rust", "rs"),
    ("ruby", "rb"),
    ("perl", "pl"),
    ("go golang", "go"),
    ("c", "c"),
    ("c++", "cpp cc cxx"),
    ("h header", "h hpp"),
    ("word", "docx doc"),
    ("excel", "xlsx xls"),
    ("powerpoint", "pptx ppt"),
    ("temp temporary", "tmp"),
    ("backup", "bak"),
    ("database", "db sqlite"),
    ("gzip gzipped", "gz"),
    ("zipped", "zip"),
    ("compressed", "zip gz tgz bz2 xz 7z"),
    ("test", "*test*"),
    ("config configuration", "*config* conf cfg ini"),
    ("style", "css"),
];

pub fn is_ending(ending: &str) -> bool {
    ENDINGS.split(' ').any(|known| known.eq_ignore_ascii_case(ending))
        || ["c", "h", "go", "doc"].contains(&ending)
}

/// The name patterns of the kind that a lower-case word names.
pub fn patterns(word: &str, before_noun: bool) -> Option<Vec<String>> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    // The search is much quicker than the split, and rules most words out.
    let has = |list: &str, word: &str| list.contains(word) && list.split(' ').any(|name| name == word);
    let adjectives = ADJECTIVES.iter().filter(|(names, _)| before_noun && has(names, word));
    let named =
        NOUNS.iter().filter(|(names, _)| has(names, word) || has(names, singular)).chain(adjectives).next();
    let is_everyday_word = |ending: &&str| ["class", "less", "lock", "bin", "env", "swift"].contains(ending);
    let own = || {
        [word, singular]
            .into_iter()
            .find(|word| has(ENDINGS, word))
            .filter(|it| before_noun || !is_everyday_word(it))
    };
    let endings = named.map(|(_, endings)| *endings).or_else(own)?;
    Some(endings.split(' ').map(|it| if it.contains('*') { it.into() } else { format!("*.{it}") }).collect())
}
