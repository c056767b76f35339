//! Joins `packs/` into the tables that span packs, and refreshes the generated reference.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use oterminus_spec::Registry;
use walkdir::WalkDir;

const GRAMMAR: &str = "oterminus/plan/english";
/// Names a folder of further packs, which are built in beside ours.
const TEAM_PACKS: &str = "OTERMINUS_PACKS_DIR";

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
    add_packs(&mut registry, &root.join("packs"), "pack")?;
    let team_packs = team_packs()?;
    if let Some(folder) = &team_packs {
        add_packs(&mut registry, folder, "team")?;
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
    // refreshed, and only from a registry that is whole and holds no packs from elsewhere.
    let checkout = env::var_os("OTERMINUS_REFERENCE_DIR").filter(|_| team_packs.is_none()).map(PathBuf::from);
    let checkout = checkout.filter(|dir| dir.starts_with(root) && dir.is_dir() && registry.is_clean());
    for (name, text) in registry.pages(&lexicon) {
        for folder in checkout.iter().chain([&out]) {
            refresh(&folder.join(name), &text)?;
        }
    }
    Ok(())
}

fn team_packs() -> Result<Option<PathBuf>, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={TEAM_PACKS}");
    let Some(folder) = env::var_os(TEAM_PACKS).filter(|it| !it.is_empty()).map(PathBuf::from) else {
        return Ok(None);
    };
    // Cargo runs this script in the package's folder, wherever the person stands.
    if !folder.is_absolute() || !folder.is_dir() {
        return Err(
            format!("{TEAM_PACKS} is {}, which is not the full path of a folder", folder.display()).into()
        );
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    Ok(Some(folder))
}

/// Each file becomes a module, whose name starts with `prefix`.
fn add_packs(registry: &mut Registry, folder: &Path, prefix: &str) -> Result<(), Box<dyn Error>> {
    for path in files(folder, "rs")? {
        let name = path.strip_prefix(folder)?.with_extension("");
        let name = name.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        registry.add_pack_file(&format!("{prefix}_{name}"), &path, &fs::read_to_string(&path)?);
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
