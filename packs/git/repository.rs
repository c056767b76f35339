//! What we must know about a repository before git runs, read without starting git.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// More than git itself follows.
const MAX_CONFIG_FILES: usize = 64;
const MAX_CONFIG_BYTES: u64 = 4 << 20;

pub struct Repository {
    pub top: PathBuf,
    git_dir: PathBuf,
}

fn text(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        // What we cannot read, git cannot either.
        let _ = fs::File::open(path).and_then(|file| file.take(MAX_CONFIG_BYTES).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into()
}

impl Repository {
    pub fn find(cwd: &Path) -> Option<Self> {
        cwd.ancestors().find_map(|top| {
            let dot_git = top.join(".git");
            let git_dir = match text(&dot_git).strip_prefix("gitdir:") {
                Some(path) => top.join(path.trim()),
                None if dot_git.join("HEAD").exists() => dot_git,
                None if top.join("HEAD").is_file() && top.join("objects").is_dir() => top.into(),
                None => return None,
            };
            Some(Self { top: top.into(), git_dir })
        })
    }

    /// The folders that git reads: the top, its own store, and any work tree that its config names.
    pub fn folders(&self) -> Vec<PathBuf> {
        let configs = self.configs();
        let trees =
            configs.iter().flat_map(|config| values(config, "worktree")).map(|tree| self.git_dir.join(tree));
        [self.top.clone(), self.git_dir.clone()].into_iter().chain(trees).collect()
    }

    /// The name in each `[filter "name"]` or `[filter.name]` heading.
    pub fn filters(&self) -> Vec<String> {
        let name = |heading: &str| {
            let rest = heading.get(6..).filter(|_| heading[..6].eq_ignore_ascii_case("filter"))?;
            match rest.strip_prefix('.') {
                Some(old) => Some(old.split(']').next()?.to_lowercase()),
                None => Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.to_string()),
            }
        };
        self.configs().iter().flat_map(|config| config.split('[').filter_map(name)).collect()
    }

    /// The repository's own config files, with all that they include under any condition.
    fn configs(&self) -> Vec<String> {
        let common = self.git_dir.join(text(&self.git_dir.join("commondir")).trim());
        let mut files = vec![common.join("config"), self.git_dir.join("config.worktree")];
        let mut configs = Vec::new();
        while let Some(file) = files.pop().filter(|_| configs.len() < MAX_CONFIG_FILES) {
            let config = text(&file);
            files.extend(values(&config, "path").map(|path| {
                match (path.strip_prefix("~/"), std::env::home_dir()) {
                    (Some(rest), Some(home)) => home.join(rest),
                    _ => file.with_file_name("").join(path),
                }
            }));
            configs.push(config);
        }
        configs
    }
}

fn values<'a>(config: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    config.lines().filter_map(move |line| {
        let (name, value) = line.rsplit(']').next()?.split_once('=')?;
        name.trim().eq_ignore_ascii_case(key).then(|| value.trim().trim_matches('"'))
    })
}
