//! A sum by group over a large CSV file, beside Miller and qsv.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::Target::{AtLeast, AtMost};
use crate::groups::Bench;
use crate::timing::{peak, race};
use crate::workflows::peer;
use crate::{Result, Row};

const ROUNDS: usize = 7;
const SUM: [&str; 2] = ["--yes", "rows sales.csv | summarize --sum amount --by region"];
const MILLER: &str = "--icsv --ocsv stats1 -a sum -f amount -g region sales.csv";
const REGIONS: [&str; 5] = ["north", "south", "east", "west", "centre"];
const CUSTOMERS: [&str; 3] = ["Harbour Books", "\"Mill Lane, Unit 4\"", "Orchard Supplies"];

fn write_table(path: &Path, megabytes: usize) -> Result<()> {
    let (mut file, mut rng) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    writeln!(file, "order,date,customer,region,quantity,amount")?;
    let (mut bytes, mut order) = (0, 0);
    while bytes < megabytes * 1_000_000 {
        let (customer, region) =
            (CUSTOMERS[rng.usize(..CUSTOMERS.len())], REGIONS[rng.usize(..REGIONS.len())]);
        let date = format!("2025-{:02}-{:02}", rng.u8(1..=12), rng.u8(1..=28));
        let line = format!(
            "{order},{date},{customer},{region},{},{}.{:02}\n",
            rng.u8(1..50),
            rng.u16(..5000),
            rng.u8(..100)
        );
        file.write_all(line.as_bytes())?;
        (bytes, order) = (bytes + line.len(), order + 1);
    }
    Ok(file.flush()?)
}

pub fn rows() -> Result<Vec<Row>> {
    let bench = Bench::new()?;
    let table = bench.project.join("sales.csv");
    write_table(&table, 100)?;
    let miller = bench.program(peer("mlr")?, &Vec::from_iter(MILLER.split(' ')));
    let qsv = bench.program(
        peer("qsv")?,
        &["sqlp", "sales.csv", "select region, sum(amount) from sales group by region"],
    );
    let [ours, miller, qsv] = race(ROUNDS, [bench.ours(&SUM), miller, qsv])?;
    let small = peak(&bench.ours(&SUM))?;
    write_table(&table, 1000)?;
    Ok(vec![
        Row::ratio("Miller's sum by group over 100 MB of CSV, to ours", [miller, ours], AtLeast(4.0)),
        Row::ratio("ours, to that of `qsv sqlp`", [ours, qsv], AtMost(1.5)),
        Row::new("its peak memory", small, " MiB", AtMost(32.0)),
        Row::new("its peak memory over 1 GB", peak(&bench.ours(&SUM))?, " MiB", AtMost(32.0)),
    ])
}
