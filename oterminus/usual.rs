//! The usual folders of a home. A desktop may have moved or translated them, and then says so in
//! `user-dirs.dirs`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use crate::site::Site;

const MAX_FILE_BYTES: u64 = 64 << 10;

/// Each one's English name, and its key in that file.
const FOLDERS: [(&str, &str); 7] = [
    ("Desktop", "XDG_DESKTOP_DIR"),
    ("Documents", "XDG_DOCUMENTS_DIR"),
    ("Downloads", "XDG_DOWNLOAD_DIR"),
    ("Movies", "XDG_VIDEOS_DIR"),
    ("Music", "XDG_MUSIC_DIR"),
    ("Pictures", "XDG_PICTURES_DIR"),
    ("Videos", "XDG_VIDEOS_DIR"),
];

/// Where the usual folders are.
pub struct UsualFolders(Vec<(&'static str, PathBuf)>);

impl UsualFolders {
    pub fn read(site: &Site) -> Self {
        let path = site.config_home.join("user-dirs.dirs");
        let mut bytes = Vec::new();
        if let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() {
            // What cannot be read leaves the English names.
            let _ = DecodeReaderBytes::new(file.take(MAX_FILE_BYTES)).read_to_end(&mut bytes);
        }
        let text = String::from_utf8_lossy(&bytes);
        let place = |(name, key): (&'static str, &str)| {
            let declared = declared(&text, key, &site.home).filter(|folder| folder.is_dir());
            (name, declared.unwrap_or_else(|| site.home.join(name)))
        };
        Self(FOLDERS.map(place).into())
    }

    /// The folder that goes by this name, in English or on the disk, in any case.
    pub fn named(&self, name: &str) -> Option<&Path> {
        let name = name.to_lowercase();
        let is_own =
            |folder: &Path| folder.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase() == name);
        let in_english = self.0.iter().find(|(english, _)| english.eq_ignore_ascii_case(&name));
        in_english.or_else(|| self.0.iter().find(|(_, folder)| is_own(folder))).map(|(_, folder)| &**folder)
    }
}

/// The file is a shell's assignments, so the last one holds. The home itself stands for "none".
fn declared(text: &str, key: &str, home: &Path) -> Option<PathBuf> {
    let value = |line: &str| {
        let (name, value) = line.split_once('=')?;
        let is_wanted = name.split_whitespace().filter(|word| *word != "export").eq([key]);
        shlex::Shlex::new(value).next().filter(|_| is_wanted)
    };
    let value = text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter_map(value).next_back()?;
    let folder =
        match ["$HOME", "${HOME}", "~"].iter().find_map(|start| Path::new(&value).strip_prefix(start).ok()) {
            Some(rest) => home.join(rest),
            None => value.into(),
        };
    Some(folder.components().collect::<PathBuf>()).filter(|folder| folder.is_absolute() && folder != home)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::site::Platform;

    const DECLARED: &str = r#"# XDG_MUSIC_DIR="$HOME/Old"
XDG_DOWNLOAD_DIR="$HOME/Old"
XDG_DOWNLOAD_DIR="$HOME/Téléchargements/"
export XDG_PICTURES_DIR="${HOME}/My \"best\" shots" # moved
XDG_DESKTOP_DIR="$HOME/"
XDG_DOCUMENTS_DIR="$HOME/Gone"
"#;

    #[test]
    fn the_file_is_read_however_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let site = Site::new(folder.path().into(), folder.path().into(), Platform::HOST);
        for name in [".config", "Old", "Téléchargements", "My \"best\" shots"] {
            fs::create_dir(site.home.join(name)).unwrap();
        }
        let uncommented = DECLARED.split_once("Old\"\nXDG_DOWNLOAD_DIR=\"$HOME/Old\"\n").unwrap().1;
        let wide = format!("\u{feff}{uncommented}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let from_windows = format!("\u{feff}{}", uncommented.replace('\n', "\r\n"));
        for bytes in [DECLARED.into(), from_windows.into_bytes(), wide] {
            fs::write(site.config_home.join("user-dirs.dirs"), bytes).unwrap();
            let usual = UsualFolders::read(&site);
            for (word, name) in [
                ("downloads", "Téléchargements"),
                ("TÉLÉCHARGEMENTS", "Téléchargements"),
                ("Pictures", "My \"best\" shots"),
                ("desktop", "Desktop"),
                ("documents", "Documents"),
                ("music", "Music"),
            ] {
                assert_eq!(usual.named(word), Some(&*site.home.join(name)));
            }
            assert_eq!(usual.named("Old"), None);
        }
    }
}
