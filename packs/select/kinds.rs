//! What people call kinds of file, and how such files are named.

use super::*;

choice! {
    pub enum FileKind {
        Photo = "photo" | "photos", Image = "image" | "images", Screenshot = "screenshot" | "screenshots",
        Video = "video" | "videos", Audio = "audio" | "music", Document = "document" | "documents",
        Spreadsheet = "spreadsheet" | "spreadsheets", Presentation = "presentation" | "presentations",
        Ebook = "ebook" | "ebooks", Font = "font" | "fonts", Archive = "archive" | "archives",
        Installer = "installer" | "installers", Log = "log" | "logs", Source = "source" | "code",
        Shell = "shell", Python = "python", Rust = "rust", JavaScript = "javascript",
        TypeScript = "typescript",
        Go = "go", Java = "java", C = "c", Cpp = "c++", Ruby = "ruby", Php = "php",
    }
}

/// How the usual systems start the name of one, in lower case.
const SCREENSHOT_NAMES: [&str; 6] =
    ["screenshot", "screen shot", "screen_shot", "screen-shot", "screen capture", "bildschirmfoto"];

impl FileKind {
    /// Its own extensions, and the kinds that it takes in.
    fn members(self) -> (&'static str, &'static [Self]) {
        use FileKind::*;
        match self {
            Photo => {
                ("jpg jpeg png gif webp heic heif avif tif tiff bmp raw dng cr2 cr3 nef arw raf orf rw2", &[])
            }
            Image => ("svg ico", &[Photo]),
            Screenshot | Log => ("", &[]),
            Video => ("mp4 m4v mkv mov avi webm wmv flv mpg mpeg mts 3gp", &[]),
            Audio => ("mp3 m4a aac flac wav ogg opus wma aiff", &[]),
            Document => ("pdf doc docx odt rtf pages txt md xls xlsx ods", &[Presentation]),
            Spreadsheet => ("xls xlsx xlsm ods numbers csv tsv", &[]),
            Presentation => ("ppt pptx odp", &[]),
            Ebook => ("epub mobi azw3", &[]),
            Font => ("ttf otf woff woff2", &[]),
            Archive => ("zip tar tgz tar.gz tar.bz2 tar.xz tar.zst 7z rar", &[]),
            Installer => ("dmg pkg deb rpm msi exe appimage apk flatpakref snap", &[]),
            Source => (
                "cs kt swift scala lua pl",
                &[Shell, Python, Rust, JavaScript, TypeScript, Go, Java, C, Cpp, Ruby, Php],
            ),
            Shell => ("sh bash zsh", &[]),
            Python => ("py", &[]),
            Rust => ("rs", &[]),
            JavaScript => ("js mjs cjs jsx", &[]),
            TypeScript => ("ts tsx", &[]),
            Go => ("go", &[]),
            Java => ("java", &[]),
            C => ("c h", &[]),
            Cpp => ("cpp cc cxx hpp", &[]),
            Ruby => ("rb", &[]),
            Php => ("php", &[]),
        }
    }

    /// Patterns for the names that it fits, for a program that knows no kinds.
    pub fn patterns(self) -> Vec<String> {
        let (extensions, kinds) = self.members();
        match self {
            Self::Screenshot => SCREENSHOT_NAMES.iter().map(|start| format!("{start}*")).collect(),
            Self::Log => vec!["*.log".into(), "*.log.*".into()],
            _ => extensions
                .split(' ')
                .map(|it| format!("*.{it}"))
                .chain(kinds.iter().flat_map(|kind| kind.patterns()))
                .collect(),
        }
    }

    pub fn fits(self, name: &[u8]) -> bool {
        let starts = |start: &&str| {
            name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        };
        let (extensions, kinds) = self.members();
        match self {
            Self::Screenshot => SCREENSHOT_NAMES.iter().any(starts) && Self::Photo.fits(name),
            Self::Log => has_extension(unrotated(name), "log"),
            _ => {
                extensions.split(' ').any(|it| has_extension(name, it))
                    || kinds.iter().any(|kind| kind.fits(name))
            }
        }
    }
}

/// `.env` is a name, and has no extension.
pub fn has_extension(name: &[u8], extension: &str) -> bool {
    let Some((stem, ending)) = name.len().checked_sub(extension.len()).map(|at| name.split_at(at)) else {
        return false;
    };
    stem.len() > 1 && stem.ends_with(b".") && ending.eq_ignore_ascii_case(extension.as_bytes())
}

/// `app.log`, of `app.log.2.gz` or `app.log-20250301`.
fn unrotated(name: &[u8]) -> &[u8] {
    let name = name.strip_suffix(b".gz").unwrap_or(name);
    let end = name.iter().rposition(|byte| !byte.is_ascii_digit() && !b".-".contains(byte));
    &name[..end.map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    use super::FileKind::*;

    #[test]
    fn a_kind_goes_by_the_whole_extension_in_any_case() {
        let fitting = [
            (Photo, "A.JPG"),
            (Image, "a.svg"),
            (Archive, "a.tar.gz"),
            (Source, "a.py"),
            (Log, "a.log.2.gz"),
        ];
        let others = [
            (Photo, "a.jpg.xmp"),
            (Archive, "a.gz"),
            (Screenshot, "screenshot-howto.txt"),
            (Log, "catalog"),
            (C, ".c"),
        ];
        assert!(fitting.iter().all(|(kind, name)| kind.fits(name.as_bytes())));
        assert!(others.iter().all(|(kind, name)| !kind.fits(name.as_bytes())));
        assert!(Screenshot.fits(b"Screen Shot at 11.05.30.png"));
    }
}
