use std::collections::BTreeMap;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use super::*;

/// What is printed for a file, and the notes, or else the error.
fn ask(name: &str, content: impl AsRef<[u8]>, stages: &[Stage]) -> Result<(String, Vec<String>), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let input = Input { path, name: name.into(), watch: Default::default() };
    let (rows, mut out) =
        (Rows { inputs: vec![input], dialect: Dialect::default(), stages: stages.into() }, Vec::new());
    let notes = print(&rows, Layout::Csv, &mut out).map_err(|error| error.to_string())?;
    Ok((String::from_utf8_lossy(&out).trim_end().into(), notes))
}

#[track_caller]
fn answer(name: &str, content: impl AsRef<[u8]>, stages: &[Stage]) -> String {
    ask(name, content, stages).unwrap().0
}

fn filter(condition: &str) -> Stage {
    Stage::Filter(Condition::parse(condition).unwrap())
}

fn total(function: Function, column: &str) -> Stage {
    Stage::Summarize(Summary { groupings: Vec::new(), measures: vec![Measure::Of(function, column.into())] })
}

fn count() -> Stage {
    Stage::Summarize(Summary { groupings: Vec::new(), measures: vec![Measure::Count] })
}

fn columns(names: &str) -> Stage {
    Stage::Columns(names.split(' ').map(String::from).collect())
}

#[test]
fn a_table_gives_the_same_sum_however_it_was_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let texts = [
        "item,cost\nrope,1200.10\ntar,0.20\n",
        "\u{feff}\"item\",\"cost\"\r\n\"rope\",\"1,200.10\"\r\n\"tar\",\"0.20\"",
        "item,cost\rrope,1200.10\rtar,.2\r",
        "item;cost\nrope;1.200,10 €\ntar;0,20 €\n",
        "sep=|\nitem|cost\nrope|1 200.10\ntar|2.0E-1\n",
        "Stores,\nPrinted on Monday,\n,\nitem,cost\n,\nrope,$1200.10\n\ntar,$0.20\nTotal,1200.30\n",
        "item, cost\n\"rope, \"\"long\"\"\nand thick\", \"1,201.10\"\ntar, (0.80)\n",
        "item\tcost\t\nrope\t1'200.10\t\nitem\tcost\t\ntar\t0.20\t\n",
        "item,cost\n,EUR\nrope,1200.10\ntar,0.20\n",
        "cost\n1200,10\n0,20\n",
    ];
    for content in texts
        .map(Vec::from)
        .into_iter()
        .chain([utf16(texts[0]), b"item,cost\ncaf\xe9,\xa31200.10\nb,0.20\n".into()])
    {
        let shown = String::from_utf8_lossy(&content);
        assert_eq!(answer("t.csv", &content, &[total(Function::Sum, "costs")]), "1200.30", "{shown}");
        assert_eq!(answer("t.csv", &content, &[count()]), "2", "{shown}");
    }
}

#[test]
fn a_late_cell_settles_how_the_whole_column_is_spelled() {
    let late = |first: &str, last: &str| format!("a;b\n{}x;{last}\n", format!("x;{first}\n").repeat(2000));
    assert_eq!(answer("t.csv", late("1.000", "0,5"), &[total(Function::Sum, "b")]), "2000000.5");
    assert_eq!(answer("t.csv", late("1.000", "0.5"), &[total(Function::Sum, "b")]), "2000.500");
    assert_eq!(answer("t.csv", late("01/02/2025", "13/01/2025"), &[total(Function::Max, "b")]), "2025-02-01");
    assert_eq!(answer("t.csv", late("01/02/2025", "01/13/2025"), &[total(Function::Max, "b")]), "2025-01-13");
}

#[test]
fn a_long_file_gives_every_row_its_last_note_and_its_late_fault() {
    let rows: String = (1..=25_000).map(|number| format!("x,{number}\n")).collect();
    let (sum, notes) = ask("t.csv", format!("a,b\n{rows}Total,1\n"), &[total(Function::Sum, "b")]).unwrap();
    assert_eq!((&*sum, notes.len()), ("312512500", 1));
    assert!(ask("t.csv", format!("a,b\n{rows}x,1,2\n"), &[count()]).unwrap_err().contains("line 25002"));
}

#[test]
fn what_cannot_be_known_is_refused_with_its_cause() {
    let long = format!("a,b\n1,{}\n", "x".repeat(5 << 20));
    for (content, stage, cause) in [
        ("a,b\nx,01/02/2025\ny,03/04/2025\n", total(Function::Max, "b"), "--dates day-first"),
        ("a;b\nx;1.200\ny;950\n", total(Function::Sum, "b"), "--decimal comma"),
        ("a,b\nx,$5\ny,€5\n", total(Function::Sum, "b"), "mixes units"),
        ("a,b\nx,5\ny,5k\n", filter("b > 6"), "mixes units"),
        ("a,b\nx,1\n", total(Function::Sum, "a"), "holds no numbers"),
        ("a,b\nx,1\nz,2\ny,1,200\n", count(), "line 4"),
        ("a,b\nx,\"1\ny,2\n", count(), "never closed"),
        ("net price,gross price\n1,2\n", columns("price"), "net price, gross price"),
        ("a,b\nx,1\n", columns("c"), "The headings are: a, b."),
        (&long, count(), "longer than the limit"),
    ] {
        let error = ask("t.csv", content, &[stage]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(ask("t.csv", b"a,b\ncaf\xe9,1\n", &[filter("a = café")]).unwrap_err().contains("--encoding"));
}

#[test]
fn cells_that_a_sum_leaves_out_are_counted() {
    let (sum, notes) = ask("t.csv", "a,b\nx,1\ny,n/a\nz,\nw,2\n", &[total(Function::Mean, "b")]).unwrap();
    assert_eq!(sum, "1.5");
    assert_eq!(
        notes,
        ["Left out, as not numbers: 1 cell of b, such as “n/a”.", "Left out, as empty: 1 cell of b."]
    );
}

#[test]
fn the_usual_spellings_of_a_date_are_the_same_day() {
    for date in [
        "2025-03-14",
        "2025/3/14",
        "14.03.2025",
        "3/14/25",
        "14-Mar-25",
        "\"March 14th, 2025\"",
        "Fri 14 Mar 2025 2:05 PM",
        "2025-03-14T23:59:59.9-08:00",
        "45730",
    ] {
        assert_eq!(
            answer("t.csv", format!("a,date\nx,{date}\n"), &[filter("date = 2025-03-14"), count()]),
            "1",
            "{date}"
        );
    }
}

#[test]
fn json_gives_rows_from_a_list_from_lines_and_from_inside_a_document() {
    let (one, two) = (r#"{"n": 12345678901234567890.10}"#, r#"{"user": {"name": "a\"b"}, "n": null}"#);
    for text in [
        format!("[{one},\n{two}]"),
        format!("{one}\n\n{two}\n"),
        format!(r#"{{"page": 1, "data": [{one}, {two}]}}"#),
    ] {
        assert_eq!(
            answer("t.json", &text, &[]),
            "n,user.name\n12345678901234567890.10,\n,\"a\"\"b\"",
            "{text}"
        );
    }
    assert!(ask("t.json", format!("[{one},"), &[count()]).unwrap_err().contains("ends before"));
}

#[test]
fn a_log_has_its_level_where_its_format_puts_it() {
    for (error, other) in [
        ("2025-03-14 10:00:00 ERROR no disk", "2025-03-14 10:00:01 INFO 0 errors, ERROR count reset"),
        (
            "2025-03-14 10:00:00,123 - app.db - ERROR - no disk",
            "2025-03-14 10:00:01,000 - app - INFO - error page",
        ),
        ("[2025-03-14T10:00:00Z] app.ERROR: no disk", "[2025-03-14T10:00:01Z] app.INFO: error: none"),
        ("2025/03/14 10:00:00 [error] no disk", "2025/03/14 10:00:01 [notice] an error passed"),
        ("Mar 14 10:00:00 box db[7]: error: no disk", "Mar 14 10:00:01 box db[7]: no error here"),
        (
            "time=2025-03-14T10:00:00Z level=error msg=\"no disk\"",
            "time=2025-03-14T10:00:01Z level=info msg=error",
        ),
        ("2025-03-14 10:00:00 \x1b[31mERROR\x1b[0m no disk", "2025-03-14 10:00:01 WARN error"),
        (
            r#"{"time":1741946400000,"level":50,"msg":"no disk"}"#,
            r#"{"time":1741946401000,"level":30,"msg":"error"}"#,
        ),
    ] {
        let stages = [filter("level = error"), filter("time > 2020"), columns("message")];
        assert_eq!(
            answer("a.log", format!("{error}\n{other}\n"), &stages).lines().skip(1).collect::<Vec<_>>(),
            ["no disk"],
            "{error}"
        );
    }
}

#[test]
fn a_stack_trace_stays_with_its_line() {
    let entry = "2025-03-14 10:00:00 ERROR failed\nTraceback:\n  in main\nValueError: bad";
    assert_eq!(
        answer("a.log", format!("{entry}\n2025-03-14 10:00:01 INFO on\n"), &[filter("level >= warn")]),
        entry
    );
}

#[test]
fn a_status_is_not_a_size_or_a_part_of_a_path() {
    let line = |path: &str, status: u16, size: u16| {
        format!("::1 - - [14/Mar/2025:10:00:00 +0100] \"GET {path} HTTP/1.1\" {status} {size}\n")
    };
    let log = [line("/500", 200, 500), line("/a", 500, 7), line("/b", 503, 7)].concat();
    assert_eq!(answer("a.log", &log, &[filter("status = 500"), columns("url")]), "path\n/a");
    assert_eq!(answer("a.log", &log, &[filter("status = 5xx"), count()]), "2");
}

#[test]
fn a_condition_reads_back_as_itself() {
    for value in ["", "a or b", " x", "\"q\"", "it's", "= 5", "or"] {
        let comparison =
            Comparison { column: Some("a <b>".into()), operator: Operator::IsNot, value: value.into() };
        let condition = Condition(vec![comparison.clone(), comparison]);
        assert_eq!(Condition::parse(&condition.to_string()), Some(condition));
    }
}

/// A row of the model: a name, and an amount in cents if it has one.
type Plain = (&'static str, Option<i64>);

fn money(cents: i64) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

fn random_table(rng: &mut Rng) -> (Vec<Plain>, Vec<u8>) {
    const NAMES: [&str; 6] = ["north", "northeast", "a, b", "say \"hi\"", "two\nlines", "é;ü"];
    let row = |rng: &mut Rng| {
        (NAMES[rng.usize(..NAMES.len())], (rng.u8(..8) > 0).then(|| rng.i64(-20..200) * 1237))
    };
    let rows: Vec<Plain> =
        [("north", Some(1))].into_iter().chain((0..rng.usize(..400)).map(|_| row(rng))).collect();
    let (separator, mark) = [(b',', "."), (b';', ","), (b'\t', "."), (b'|', ",")][rng.usize(..4)];
    let end = if rng.bool() { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).terminator(end).from_writer(Vec::new());
    writer.write_record(["id", "name", "amount"]).unwrap();
    for (id, (name, cents)) in rows.iter().enumerate() {
        writer
            .write_record([&id.to_string(), *name, &cents.map(money).unwrap_or_default().replace('.', mark)])
            .unwrap();
    }
    (rows, writer.into_inner().unwrap())
}

type Test = Box<dyn Fn(&Plain) -> bool>;

/// A comparison, and the model's test for it.
fn random_test(rng: &mut Rng) -> (Comparison, Test) {
    let limit = rng.i64(-20..200) * 1237;
    let of = |column: &str, operator, value: &str| Comparison {
        column: Some(column.into()),
        operator,
        value: value.into(),
    };
    let amount = |operator| of("amount", operator, &money(limit));
    match rng.u8(..8) {
        0 => (amount(Operator::Above), Box::new(move |row| row.1.is_some_and(|cents| cents > limit))),
        1 => (amount(Operator::AtMost), Box::new(move |row| row.1.is_some_and(|cents| cents <= limit))),
        2 => (amount(Operator::IsNot), Box::new(move |row| row.1 != Some(limit))),
        3 => (of("amount", Operator::Is, ""), Box::new(|row| row.1.is_none())),
        4 => (of("name", Operator::Is, "North"), Box::new(|row| row.0 == "north")),
        5 => (of("name", Operator::Contains, "north"), Box::new(|row| row.0.contains("north"))),
        6 => (of("name", Operator::Lacks, "É"), Box::new(|row| !row.0.contains('é'))),
        _ => (of("name", Operator::IsNot, "a, b"), Box::new(|row| row.0 != "a, b")),
    }
}

#[test]
fn filters_groups_and_sorts_agree_with_a_plain_model() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, text) = random_table(rng);
        let (mut kept, mut filters): (Vec<_>, _) = (rows.into_iter().enumerate().collect(), Vec::new());
        for _ in 0..rng.u8(..3) {
            let (comparisons, tests): (Vec<_>, Vec<_>) = (0..rng.u8(1..3)).map(|_| random_test(rng)).unzip();
            kept.retain(|(_, row)| tests.iter().any(|test| test(row)));
            filters.push(filter(&Condition(comparisons).to_string()));
        }
        let ours = |last: &[Stage]| -> Vec<Vec<String>> {
            let printed = answer("t.csv", &text, &[&filters, last].concat());
            csv::Reader::from_reader(printed.as_bytes()).deserialize().map(Result::unwrap).collect()
        };

        let mut groups = BTreeMap::<&str, Vec<Option<i64>>>::new();
        kept.iter().for_each(|(_, (name, cents))| groups.entry(name).or_default().push(*cents));
        let model = groups.iter().map(|(name, cells)| {
            let amounts = || cells.iter().flatten().copied();
            let sum = amounts().reduce(|sum, cents| sum + cents).map_or("0".into(), money);
            vec![
                name.to_string(),
                cells.len().to_string(),
                sum,
                amounts().max().map(money).unwrap_or_default(),
            ]
        });
        let measures = vec![
            Measure::Count,
            Measure::Of(Function::Sum, "amount".into()),
            Measure::Of(Function::Max, "amount".into()),
        ];
        let mut summary =
            ours(&[Stage::Summarize(Summary { groupings: vec![Grouping::Column("name".into())], measures })]);
        summary.sort();
        assert_eq!(summary, model.collect::<Vec<_>>(), "seed {seed}");

        let limit = rng.usize(1..20);
        kept.retain(|(_, row)| row.1.is_some());
        kept.sort_by_key(|(_, row)| std::cmp::Reverse(row.1));
        let order = Order {
            columns: vec!["amount".into()],
            is_descending: true,
            limit: Some(limit),
            keeps_ties: false,
        };
        let model: Vec<_> = kept.iter().take(limit).map(|(id, _)| vec![id.to_string()]).collect();
        assert_eq!(ours(&[Stage::Sort(order), columns("id")]), model, "seed {seed}");
    }
}
