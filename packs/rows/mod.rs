//! Tables and logs. `rows` reads them, and the others take its rows from a pipe.

use super::*;
use crate::builtin::{Call, Flow, Obstacle, Query};
use crate::rows::{
    Condition, DateOrder, Dialect, Function, Grouping, Input, Mark, Measure, Order, Rows, Stage, Summary,
    Unit,
};

#[derive(Pack)]
#[pack(id = "rows", extends = TextPack)]
pub struct RowsPack;

/// Filter, sort, count and add up the rows of tables and logs, and read JSON.
#[derive(Capability)]
#[capability(id = "table_inspection", label = "Tables and logs", pack = RowsPack)]
pub struct TableInspection;

word! {
    pub struct ColumnName(Text, "a column's heading or number", |text| {
        !text.is_empty() && !text.contains('\0')
    })
}

word! {
    pub struct RowTest(Text, "a condition such as `amount > 100` or \
        `region = North or region = West`", |text| {
        Condition::parse(text).is_some()
    })
}

word! {
    pub struct EncodingName(Text, "an encoding such as `latin1` or `utf-16le`", |text| {
        encoding_rs::Encoding::for_label_no_replacement(text.as_bytes()).is_some()
    })
}

word! {
    pub struct CellSeparator(Text, "one ASCII character, or `tab`", |text| {
        text == "tab" || text.len() == 1 && text != "\""
    })
}

choice! { impl Mark { Point = "point", Comma = "comma" } }
choice! { impl DateOrder { DayFirst = "day-first", MonthFirst = "month-first" } }
choice! {
    impl Unit {
        Minute = "minute", Hour = "hour", Day = "day", Week = "week", Month = "month", Year = "year",
    }
}

pub type RowCount = Number<1, 1_000_000_000>;

impl EncodingName {
    pub fn encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        encoding_rs::Encoding::for_label(self.0.as_bytes())
    }
}

/// Read the rows of CSV, TSV, JSON or log files, and choose among them.
#[derive(Command)]
#[command(name = "rows", capability = TableInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = nothing, gives = rows, custom)]
#[example("rows data.csv --where 'size > 10' --sort size --descending")]
#[example("rows app.log --where 'level = error'")]
#[refuses("rows data.csv --where size", "rows data.csv --descending", "rows data.csv --limit 1 --last 1")]
#[note("It filters, sorts, picks columns, drops repeats and takes some, in that order.")]
#[note("Files may be compressed. Several are read end to end, under one heading.")]
#[says(
    "Read the [{distinct?}different ]rows of {paths}[ where {conditions}][, sorted by {sort}]\
     [{descending?}, the greatest first][, and give {columns}][, the first {limit}]\
     [{ties?} and any that tie][, the last {last}]"
)]
pub struct ReadRows {
    /// The files are named, since no pipe can give them.
    #[operand(required, alias = "path", ask = "Read which file?")]
    paths: Vec<ReadPath>,
    /// Read each log's rotated copies too, the oldest first.
    #[flag("--rotated")]
    rotated: bool,
    /// Keep the rows where this holds: a column, one of `= != < <= > >= ~ !~ ^= $=`, and a value.
    #[flag("--where")]
    conditions: Vec<RowTest>,
    /// Sort by this column, the least first.
    #[flag("--sort")]
    sort: Vec<ColumnName>,
    /// Put the greatest first.
    #[flag("--descending")]
    descending: bool,
    /// Give only this column.
    #[flag("--column")]
    columns: Vec<ColumnName>,
    /// Give each different row once.
    #[flag("--distinct")]
    distinct: bool,
    /// Take only the first so many.
    #[flag("--limit")]
    limit: Option<RowCount>,
    /// Also take the rows that sort level with the last of those.
    #[flag("--ties")]
    ties: bool,
    /// Take only the last so many.
    #[flag("--last")]
    last: Option<RowCount>,
    /// The decimal mark, where a column does not show it.
    #[flag("--decimal")]
    decimal: Option<Mark>,
    /// The order in `01/02/2025`, where a column does not show it.
    #[flag("--dates")]
    dates: Option<DateOrder>,
    /// What stands between the cells.
    #[flag("--separator")]
    separator: Option<CellSeparator>,
    /// The first row is data.
    #[flag("--no-heading")]
    no_heading: bool,
    /// A last row that is labelled as a total is data.
    #[flag("--with-totals")]
    with_totals: bool,
    /// The encoding, if it is not UTF-8 and has no byte order mark.
    #[flag("--encoding")]
    encoding: Option<EncodingName>,
    /// The key of the list in a JSON document that holds several.
    #[flag("--key")]
    key: Option<Name>,
}

impl Rules for ReadRows {
    /// The rotated copies are spelled out, so that they are previewed and checked like any path.
    fn settle(&mut self, site: &Site) -> Result<(), String> {
        if self.sort.is_empty() && (self.descending || self.ties) {
            return Err("`--descending` and `--ties` need a column to `--sort` by.".into());
        }
        if self.limit.is_some() && self.last.is_some() {
            return Err("`rows` takes either `--limit` or `--last`. Keep one.".into());
        }
        if self.ties && self.distinct {
            return Err("`rows` takes either `--ties` or `--distinct`. Keep one.".into());
        }
        if std::mem::take(&mut self.rotated) {
            let mut paths: Vec<ReadPath> = Vec::new();
            for ReadPath(log) in &self.paths {
                let copies = crate::rows::rotations(&site.cwd.join(log), &site.disk);
                for path in copies.iter().map(|name| log.with_file_name(name)).chain([log.clone()]) {
                    paths.extend(paths.iter().all(|known| known.0 != path).then_some(ReadPath(path)));
                }
            }
            self.paths = paths;
        }
        Ok(())
    }
}

/// A file to read, as the earlier steps of the plan leave it.
pub fn input(path: &std::path::Path, site: &Site) -> Result<Input, Obstacle> {
    let (real, name) = (site.disk.resolve(&site.cwd.join(path)), site.name(site.cwd.join(path)));
    match site.disk.followed(&real) {
        _ if !site.may_look(&real) => Err(Obstacle::Closed(name)),
        None => Err(Obstacle::Missing(name)),
        Some(crate::disk::Type::Folder) => Err(Obstacle::IsAFolder(name)),
        Some(crate::disk::Type::Special) => Err(Obstacle::Special(name)),
        Some(_) => match site.disk.origin(&real) {
            Some(path) => Ok(Input { path, name, watch: site.watch.clone() }),
            None => Err(Obstacle::Unforeseeable(name)),
        },
    }
}

fn names(columns: &[ColumnName]) -> Vec<String> {
    columns.iter().map(|column| column.0.clone()).collect()
}

fn filters(tests: &[RowTest]) -> impl Iterator<Item = Stage> {
    tests.iter().filter_map(|test| Condition::parse(&test.0)).map(Stage::Filter)
}

fn rows_in(count: &Option<RowCount>) -> Option<usize> {
    count.as_ref().map(|count| count.0 as usize)
}

impl Query for ReadRows {
    fn answer(&self, _input: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let inputs = self.paths.iter().map(|path| input(&path.0, call.site)).collect::<Result<_, _>>()?;
        let dialect = Dialect {
            encoding: self.encoding.as_ref().and_then(EncodingName::encoding),
            separator: self.separator.as_ref().and_then(|it| it.0.replace("tab", "\t").bytes().next()),
            has_no_heading: self.no_heading,
            keeps_totals: self.with_totals,
            decimal: self.decimal,
            dates: self.dates,
            key: self.key.as_ref().map(|key| key.0.clone()),
        };
        // A sort can drop the rows past the limit as it goes, unless repeats are yet to be dropped.
        let sort_limit = rows_in(&self.limit).filter(|_| !self.sort.is_empty() && !self.distinct);
        let order = Order {
            columns: names(&self.sort),
            is_descending: self.descending,
            limit: sort_limit,
            keeps_ties: self.ties,
        };
        let later = [
            (!self.sort.is_empty()).then_some(Stage::Sort(order)),
            (!self.columns.is_empty()).then(|| Stage::Columns(names(&self.columns))),
            self.distinct.then_some(Stage::Distinct),
            rows_in(&self.limit).filter(|_| sort_limit.is_none()).map(Stage::First),
            rows_in(&self.last).map(Stage::Last),
        ];
        Ok(Flow::Rows(Rows {
            inputs,
            dialect,
            stages: filters(&self.conditions).chain(later.into_iter().flatten()).collect(),
        }))
    }
}

fn followed_by(input: Flow, stages: impl IntoIterator<Item = Stage>) -> Result<Flow, Obstacle> {
    let mut rows = input.into_rows()?;
    rows.stages.extend(stages);
    Ok(Flow::Rows(rows))
}

/// Count, add up or average rows, all together or by group.
#[derive(Command)]
#[command(name = "summarize", capability = TableInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = rows, gives = rows, custom)]
#[example("rows data.csv | summarize --sum size --by name")]
#[example("rows app.log | summarize --by level --count --sort count --descending")]
#[refuses("summarize --count", "files | summarize --count", "rows data.csv | summarize --descending")]
#[note("With no measure, it counts. A result's heading is `count`, or like `sum_amount`.")]
#[says(
    "Work out[{count?} the count|{sum?}|{mean?}|{min?}|{max?}|{count_distinct?}| the count]\
     [{count?}{sum?},][ the sum of {sum}][ the average of {mean}]\
     [ the least {min}][ the greatest {max}][ the number of different values of {count_distinct}]\
     [ by {by}][ per {per}][ of {on}][ where {conditions}][, sorted by {sort}]\
     [{descending?}, the greatest first][, the first {limit}][{ties?} and any that tie]"
)]
pub struct Summarize {
    /// Count the rows.
    #[flag("--count")]
    count: bool,
    /// Add up this column, exactly.
    #[flag("--sum")]
    sum: Vec<ColumnName>,
    /// Average this column.
    #[flag("--mean", "--average")]
    mean: Vec<ColumnName>,
    /// Give the least value of this column.
    #[flag("--min")]
    min: Vec<ColumnName>,
    /// Give the greatest value of this column.
    #[flag("--max")]
    max: Vec<ColumnName>,
    /// Count the different values of this column.
    #[flag("--count-distinct")]
    count_distinct: Vec<ColumnName>,
    /// Give a row for each value of this column.
    #[flag("--by")]
    by: Vec<ColumnName>,
    /// Give a row for each such period, in order of time.
    #[flag("--per")]
    per: Option<Unit>,
    /// The column of dates for `--per`, if there are several.
    #[flag("--on")]
    on: Option<ColumnName>,
    /// Keep the results where this holds, as in `count > 1`.
    #[flag("--where")]
    conditions: Vec<RowTest>,
    /// Sort the results by this column, the least first.
    #[flag("--sort")]
    sort: Vec<ColumnName>,
    /// Put the greatest first.
    #[flag("--descending")]
    descending: bool,
    /// Take only the first so many.
    #[flag("--limit")]
    limit: Option<RowCount>,
    /// Also take the results that sort level with the last of those.
    #[flag("--ties")]
    ties: bool,
}

impl Rules for Summarize {
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        if self.sort.is_empty() && (self.descending || self.ties) {
            return Err("`--descending` and `--ties` need a column to `--sort` by.".into());
        }
        if self.on.is_some() && self.per.is_none() {
            return Err("`--on` names the dates for `--per`. Add that, as in `--per month`.".into());
        }
        Ok(())
    }
}

impl Query for Summarize {
    fn answer(&self, input: Flow, _call: &mut Call) -> Result<Flow, Obstacle> {
        let lists = [
            (Function::Sum, &self.sum),
            (Function::Mean, &self.mean),
            (Function::Min, &self.min),
            (Function::Max, &self.max),
            (Function::Distinct, &self.count_distinct),
        ];
        let of = |(function, columns): (Function, &Vec<ColumnName>)| {
            names(columns).into_iter().map(move |name| Measure::Of(function, name))
        };
        let mut measures: Vec<Measure> = lists.into_iter().flat_map(of).collect();
        measures.extend((self.count || measures.is_empty()).then_some(Measure::Count));
        let period =
            self.per.map(|unit| Grouping::Period(unit, self.on.as_ref().map(|column| column.0.clone())));
        let groupings = period.into_iter().chain(names(&self.by).into_iter().map(Grouping::Column)).collect();
        let columns = if self.sort.is_empty() {
            Vec::from_iter(self.per.map(|unit| unit.name().into()))
        } else {
            names(&self.sort)
        };
        let limit = rows_in(&self.limit);
        let last = match columns.is_empty() {
            true => limit.map(Stage::First),
            false => Some(Stage::Sort(Order {
                columns,
                is_descending: self.descending,
                limit,
                keeps_ties: self.ties,
            })),
        };
        let summary = Stage::Summarize(Summary { groupings, measures });
        followed_by(input, [summary].into_iter().chain(filters(&self.conditions)).chain(last))
    }
}

/// List the columns of some rows, with what each holds, and count the rows.
#[derive(Command)]
#[command(name = "columns", capability = TableInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = rows, gives = rows)]
#[example("rows data.csv | columns")]
pub struct DescribeRows {}

impl Query for DescribeRows {
    fn answer(&self, input: Flow, _call: &mut Call) -> Result<Flow, Obstacle> {
        followed_by(input, [Stage::Describe])
    }
}
