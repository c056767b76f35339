//! Whether the cases and the scene can tell right from wrong. The binary takes no part.

use std::collections::HashSet;

use crate::Result;
use crate::case::{Case, Shape};
use crate::home::{Home, Scene};

pub fn names_are_unique(scene: &Scene) -> Result<()> {
    let mut seen = HashSet::new();
    match scene.tree.names().find(|&(name, is_folder)| !is_folder && !seen.insert(name)) {
        Some((name, _)) => Err(format!("the scene has two files named {name}").into()),
        None => Ok(()),
    }
}

pub fn check(case: &Case, home: &mut Home) -> Result<()> {
    case.plan.iter().try_for_each(Shape::check)?;
    for script in &case.change {
        if home.prepare(case)? == home.after(script)? {
            return Err(format!("`{script}` changes nothing").into());
        }
    }
    let first = home.prepare(case)?;
    // It fails if the case's folder is not there.
    home.output_of(":")?;
    for reading in &case.answer {
        reading.check()?;
        if reading.fault("", home, &first)?.is_none() {
            return Err("empty output would pass".into());
        }
    }
    if home.tree()? != first {
        home.spoiled = true;
        return Err("a script of the answer writes".into());
    }
    Ok(())
}
