//! What must hold for any input, besides that nothing panics or hangs.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::plan::{self, Origin, Request, model};
use crate::registry::{self, Command, Platform, Risk, quote_line};
use crate::scene::{self, CONTEXT};
use crate::undo::{Reversal, Store, Stored};
use crate::{disk, packs, split, text};

/// A line that is accepted reads as it would in a shell, and reads the same once we have quoted it.
pub fn split(input: &[u8]) {
    let words = |line: &str| -> Option<Vec<Vec<String>>> {
        let stages = split::split(line).ok()?.into_iter();
        Some(stages.map(|stage| stage.into_iter().map(|word| word.text).collect()).collect())
    };
    let Ok(line) = str::from_utf8(input) else { return };
    let Some(stages) = words(line) else { return };
    let quoted: Vec<_> = stages.iter().map(|stage| quote_line(stage)).collect();
    assert_eq!(words(&quoted.join(" | ")).as_ref(), Some(&stages));
    // A control character is refused earlier.
    if let [stage] = &stages[..]
        && !line.contains(text::is_hidden)
    {
        assert_eq!(shlex::split(line).as_ref(), Some(stage));
    }
}

/// The input is words with NUL between them.
pub fn flags(input: &[u8]) {
    let words: Vec<OsString> =
        input.split(|byte| *byte == 0).map(|word| OsStr::from_bytes(word).into()).collect();
    let Some(spec) = words[0].to_str().and_then(packs::command) else { return };
    match registry::parse(spec, &words[1..], true) {
        Ok(command) => reads_back(&*command),
        Err(fault) => assert!(!fault.to_string().is_empty()),
    }
}

/// English never plans or offers a dangerous command, and a decline gives its reason.
pub fn english(input: &[u8]) {
    let Some(line) = local_text(input) else { return };
    let proposals = match plan::plan(&Request::Line(line.into()), &CONTEXT, None) {
        Ok(proposal) => vec![proposal],
        Err(decline) => {
            assert!(!decline.reasons.is_empty());
            decline.suggestions
        }
    };
    for proposal in proposals {
        for stage in proposal.stages() {
            assert!(proposal.origin == Origin::Direct || stage.write().form.risk != Risk::Dangerous);
            reads_back(stage);
        }
    }
}

pub fn reply(input: &[u8]) {
    let Some(reply) = local_text(input) else { return };
    match model::read(reply.as_bytes(), &CONTEXT.site) {
        Ok(proposal) => proposal.stages().for_each(reads_back),
        Err(fault) => assert!(!fault.reason().is_empty()),
    }
}

/// The input is an entry's number, its first file, a NUL and its seal. `@` stands for the project.
/// The undo is planned and never carried out, and it may not reach beyond what the entry names.
pub fn journal(input: &[u8]) {
    let Some((&id @ 1..=scene::RUNS, rest)) = input.split_first() else { return };
    let site = &CONTEXT.site;
    let rest = rest.split(|byte| *byte == b'@').collect::<Vec<_>>().join(site.cwd.as_os_str().as_bytes());
    let mut contents = rest.splitn(2, |byte| *byte == 0);
    for file in scene::journal_files(id) {
        let _ = fs::remove_file(&file);
        contents.next().map(|content| fs::write(file, content)).transpose().unwrap();
    }
    let entry = Store::new(&site.home).open(id.into()).unwrap();
    let Ok(stored) = Stored::read(&entry.part(0)) else { return };
    let _shown = (stored.header.age(), stored.header.title());

    let is_inside = |path: &Path| path.strip_prefix(&site.cwd).is_ok_and(disk::descends);
    let adopted = stored.seal.iter().flat_map(|seal| &seal.adopted).map(|(path, _)| path);
    let mut named = stored.nodes.iter().flat_map(|node| node.to.iter().chain([&node.path])).chain(adopted);
    if !named.all(|path| is_inside(&path.0)) {
        return;
    }
    match Reversal::new(&entry, site) {
        Ok(reversal) => {
            let _allowed = reversal.check(&CONTEXT);
            assert!(reversal.summary(site).iter().all(|effect| is_inside(&effect.path)));
        }
        Err(reason) => assert!(!reason.to_string().is_empty()),
    }
}

/// A condition reads back as itself, and saved rows are still as many.
pub fn rows(input: &[u8]) {
    use crate::rows::{
        self, Condition, Container, Document, Function, Grouping, Measure, Order, Rows, Stage, Summary, Unit,
    };

    let condition = str::from_utf8(input).ok().and_then(Condition::parse);
    if let Some(condition) = &condition {
        assert_eq!(Condition::parse(&condition.to_string()).as_ref(), Some(condition));
    }
    let path = CONTEXT.site.cwd.join("rows");
    fs::write(&path, input).unwrap();
    let file = rows::Input { path, name: "rows".into(), watch: Default::default() };
    let query = |stages| Rows { inputs: vec![file.clone()], dialect: Default::default(), stages };
    let of = |function, column: &str| Measure::Of(function, column.into());
    let summaries = [
        (Grouping::Column("1".into()), vec![of(Function::Mean, "2"), of(Function::Max, "1")]),
        (Grouping::Period(Unit::Week, None), vec![Measure::Count]),
    ];
    let summaries = summaries
        .map(|(grouping, measures)| Stage::Summarize(Summary { groupings: vec![grouping], measures }));
    let order = Order { columns: vec!["2".into(), "1".into()], ..Order::default() };
    for stage in
        summaries.into_iter().chain([Stage::Sort(order), Stage::Describe]).chain(condition.map(Stage::Filter))
    {
        let _answer = rows::print(&query(vec![stage]), rows::Layout::Aligned, &mut std::io::sink());
    }
    let mut saved = Vec::new();
    if let Ok(report) = rows::save(&query(Vec::new()), Container::Json, &mut saved) {
        assert_eq!(serde_json::from_slice::<Vec<serde::de::IgnoredAny>>(&saved).unwrap().len(), report.rows);
    }
    if let Ok(document) = Document::read(&file, None) {
        Document::write(document.root(), &mut std::io::sink()).unwrap();
    }
}

/// Leaves out globs with a folder in them, which could list the real disk.
fn local_text(input: &[u8]) -> Option<&str> {
    let text = str::from_utf8(input).ok()?;
    (!text.contains(['*', '?']) || !text.contains(['/', '\\'])).then_some(text)
}

/// The rendered words mean the same command again, so no value has turned into a flag.
fn reads_back(command: &dyn Command) {
    let typed = command.write();
    let subcommand = typed.form.subcommand.iter().map(OsString::from);
    let words: Vec<_> = subcommand.chain(typed.words(Platform::Linux)).collect();
    let name = typed.form.spec.name;
    let again = registry::parse(typed.form.spec, &words, true);
    let again = again.unwrap_or_else(|fault| panic!("{name} {words:?}: {fault}")).write();
    let [before, after] = [typed, again].map(|it| {
        (it.form.id, it.arguments.into_iter().map(|it| (it.field.name, it.value)).collect::<Vec<_>>())
    });
    assert_eq!(before, after, "{name} {words:?}");
}
