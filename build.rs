//! Joins `packs/` into the tables that span packs, and refreshes the generated reference.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use oterminus_spec::Registry;
use walkdir::WalkDir;

const GRAMMAR: &str = "oterminus/plan/english";

fn main() -> Result<(), Box<dyn Error>> {
    // The fuzz crate, further down, shares this script.
    let manifest = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root =
        manifest.ancestors().find(|folder| folder.join("packs").is_dir()).ok_or("`packs` is missing")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for input in ["packs", GRAMMAR, "evals/cases"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-env-changed=OTERMINUS_REFERENCE_DIR");

    let mut registry = Registry::default();
    let packs = root.join("packs");
    for path in files(&packs, "rs")? {
        let name = path.strip_prefix(&packs)?.with_extension("");
        let name = name.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        registry.add_pack_file(&format!("pack_{name}"), &path, &fs::read_to_string(&path)?);
    }
    let is_a_test = |path: &PathBuf| {
        path.strip_prefix(root).is_ok_and(|it| it.with_extension("").iter().any(|part| part == "tests"))
    };
    for path in files(&root.join(GRAMMAR), "rs")?.into_iter().filter(|path| !is_a_test(path)) {
        registry.add_grammar_file(&fs::read_to_string(path)?);
    }
    let lexicon = fs::read_to_string(root.join(GRAMMAR).join("lexicon.txt"))?;
    refresh(&out.join("packs.rs"), &registry.tables())?;
    refresh(&out.join("vocabulary.rs"), &registry.vocabulary(&lexicon))?;

    let cases = files(&root.join("evals/cases"), "json")?
        .into_iter()
        .map(|path| format!("({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default()));
    refresh(&out.join("cases.rs"), &format!("&[{}]", cases.collect::<String>()))?;

    // Cargo refuses a package whose build touches its source, so only a checkout has its pages
    // refreshed, and only from a registry that is whole.
    let checkout = env::var_os("OTERMINUS_REFERENCE_DIR").map(PathBuf::from);
    let checkout = checkout.filter(|dir| dir.starts_with(root) && dir.is_dir() && registry.is_clean());
    for (name, text) in registry.pages() {
        for folder in checkout.iter().chain([&out]) {
            refresh(&folder.join(name), &text)?;
        }
    }
    Ok(())
}

fn files(folder: &Path, extension: &str) -> walkdir::Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    // Editors leave hidden lock and backup files beside the source.
    let entries = entries.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| Ok(entry?.into_path())).collect::<walkdir::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    Ok(paths)
}

fn refresh(path: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) { Ok(()) } else { fs::write(path, text) }
}
