//! Requests that pick columns, or put lines in order, or count the equal ones.

use oterminus_macros::pattern;

use super::table::Table;
use crate::meaning::{Op, Sorting};
use crate::plan::english::files::reach::case_matters;
use crate::plan::english::matcher::Match;
use crate::plan::english::scan::{Doubt, Scan};
use crate::plan::english::words::Words;
use crate::registry::Pattern;

const MAX_COLUMNS: usize = 100;

#[derive(Default)]
struct Shape {
    /// Counted from 1.
    picked: Vec<u64>,
    key: Vec<u64>,
    is_sorted: bool,
    is_alphabetical: bool,
    sorting: Sorting,
    /// What is done with equal lines.
    equal: Option<Op>,
    /// "The highest three": the order is only there to be cut short.
    limit: Option<u64>,
}

/// "separated by commas", "tab-delimited".
pub fn separator(scan: &mut Scan) -> Option<char> {
    let signs: [(char, &[Pattern]); 6] = [
        (',', pattern!("comma separated|delimited?")),
        ('\t', pattern!("tab")),
        (' ', pattern!("space|whitespace, separated")),
        (':', pattern!("colon, separated|before")),
        (';', pattern!("semicolon, separated")),
        ('=', pattern!("equals sign?, separated|before")),
    ];
    let named = signs.iter().find(|(_, name)| scan.flag(name)).map(|(sign, _)| *sign);
    let quoted = pattern!("separated by|on|with|at? {quoted}", "{quoted} as separated");
    let sign = named.or_else(|| scan.take(quoted)?.text().chars().next())?;
    scan.tolerate(pattern!("separated|use"));
    Some(sign)
}

pub fn read(scan: &mut Scan, table: &Table) -> Vec<Op> {
    let before = scan.taken;
    let mut shape = Shape::default();
    scan.take(pattern!("including|with header|heading line?"));
    let most_common = shape.read_equal_lines(scan);
    shape.key = numbered_key(scan);
    shape.picked = numbered(scan, table);
    shape.read_order(scan, most_common);
    shape.name_columns(scan, table);
    shape.check(scan, table);
    scan.claim(scan.taken - before, "how to arrange the lines");
    shape.ops(table)
}

impl Shape {
    /// Whether the commonest are asked for.
    fn read_equal_lines(&mut self, scan: &mut Scan) -> bool {
        let once = scan.flag(pattern!(
            "appear only|exactly|just once, !each|every",
            "only appear once",
            "not repeat|duplicate, line|appear|that"
        ));
        self.sorting.unique = scan.flag(pattern!(
            "without|not|drop|collapse duplicate|repeat line?",
            "not count duplicate twice?",
            "sort .. delete duplicate line?",
            "duplicate line? delete|dropped|collapsed|without|suppressed",
            "each|every .. only|just? once, !than_once|duplicated|repeated",
            "unique"
        ));
        let repeated = scan.flag(pattern!("more_than_once|multiple_times|twice_or_more|at_least_twice"))
            | (!self.sorting.unique
                && scan.flag(pattern!("duplicate, !count_each|how_many_times|how_often|most")));
        let most_common = scan.flag(pattern!(
            "most common|repeated",
            "appear|repeat most often|frequently?",
            "commonest",
            "most request|hit|line"
        ));
        let tally = most_common
            | scan.flag(pattern!(
                "count|how_often|how_many_times|appear, each|per|every_unique, !character|per_line",
                "frequency|histogram|breakdown|distribution|tally|grouped|group_by, !plot|draw",
                "count by",
                "value count",
                "with count, !of",
                "per, !per_line"
            ));
        self.equal = [(tally, Op::Tally), (repeated, Op::Repeated), (once, Op::Unrepeated)]
            .into_iter()
            .find_map(|(is, op)| is.then_some(op));
        if self.equal.is_some() || self.sorting.unique {
            scan.tolerate(pattern!("duplicate|unique|appear|listed"));
        }
        if tally {
            scan.take(pattern!("count"));
            scan.tolerate(pattern!(
                "table|time|count|each|per|how_often|first|request|group|frequency|common|total|contain"
            ));
        }
        most_common
    }

    fn read_order(&mut self, scan: &mut Scan, most_common: bool) {
        let starts_high = |scan: &Scan, found: &Match| scan.sentence.is(found.words.start(), "high");
        if let Some(found) = scan.take(pattern!(
            "high|low number|value|one? first|on_top|at_the_top",
            "high|low number|value|one? down|up? to high|low"
        )) {
            (self.sorting.numeric, self.sorting.descending) = (true, starts_high(scan, &found));
        } else if let Some(found) = scan.take(pattern!(
            "biggest|most|smallest|least|cheapest|best expensive?, !most_recent|most_recently",
            "top, {number}, by",
            "top, {number}, score|value|number, !line"
        )) {
            (self.sorting.numeric, self.sorting.descending) =
                (true, starts_high(scan, &found) || found.slots.any());
            self.limit =
                found.number(0).or_else(|| scan.take(pattern!("top? {number}"))?.number(0)).or(Some(1));
        }
        self.sorting.numeric |= scan.flag(pattern!("numeric"));
        self.is_alphabetical = scan.flag(pattern!("alphabetical"));
        let sorts = self.sorting.unique && scan.says(pattern!("sort"))
            || scan.flag(pattern!(
                "sort, !reverse_order|reversed_order|opposite_order",
                "sorted|arrange|rank",
                "ascending|descending"
            ));
        self.is_sorted = sorts || self.is_alphabetical || self.sorting.numeric || !self.key.is_empty();
        if self.is_sorted || self.equal == Some(Op::Tally) {
            self.sorting.descending |=
                scan.flag(pattern!("reverse")) || scan.says(pattern!("descending")) || most_common;
            self.sorting.any_case = case_matters(scan) == Some(false);
            scan.tolerate(pattern!("sort|ascending|number|value|according_to|based|put|alphabetical"));
        }
        if self.equal == Some(Op::Tally) {
            let is_one = most_common && !self.is_sorted && !scan.says(pattern!("first|lines|ones"));
            self.limit = scan
                .take(pattern!("top? {number}"))
                .and_then(|found| found.number(0))
                .or(is_one.then_some(1));
            self.sorting.descending |= self.limit.is_some()
                || self.is_sorted && !self.is_alphabetical && !scan.says(pattern!("ascending|low"));
        }
    }

    /// Finds the one column that goes by a name: that of the addresses.
    fn name_columns(&mut self, scan: &mut Scan, table: &Table) {
        let sentence = scan.sentence;
        for at in scan.free().iter() {
            let Some(column) = table.addresses().filter(|_| sentence.is(at, "ip")) else { continue };
            let is_key =
                sentence.comes_after(at, "by|on|high|low") && self.is_sorted && self.equal != Some(Op::Tally);
            let columns = if is_key { &mut self.key } else { &mut self.picked };
            columns.extend((!columns.contains(&column)).then_some(column));
            scan.taken |= Words::one(at);
        }
        if !self.picked.is_empty() || !self.key.is_empty() {
            // A column that is given by its place may be called anything.
            scan.tolerate(pattern!(
                "column|status|code|ip|address|client|path|method|url|level|date|time|id|type|request|source"
            ));
        }
        if self.equal == Some(Op::Tally) && self.picked.is_empty() {
            self.picked = std::mem::take(&mut self.key);
        }
        // "The top 3 addresses" are the commonest.
        if let Some(top) = scan
            .peek(pattern!("top {number}, !line"))
            .filter(|_| !self.is_sorted && self.equal.is_none() && self.picked.len() == 1)
        {
            scan.taken |= top.words;
            (self.equal, self.limit, self.sorting.descending) = (Some(Op::Tally), top.number(0), true);
        }
        // "Which product has the highest price" is best answered with the whole row.
        self.picked.retain(|column| self.key != [*column] && (self.limit.is_none() || self.key.is_empty()));
    }

    fn check(&self, scan: &mut Scan, table: &Table) {
        let is_tallied = self.equal == Some(Op::Tally);
        if self.is_sorted
            && self.key.is_empty()
            && self.picked.is_empty()
            && scan.peek(pattern!("by {text}")).is_some()
        {
            scan.doubt(Doubt::Unable(
                "This file is no table with a heading, so a column goes by its number.".into(),
            ));
        } else if self.key.is_empty()
            && table.width() > 1
            && self.limit.is_some()
            && !is_tallied
            && self.picked.len() != 1
        {
            scan.ask("By which column? Give its number.");
        } else if !is_tallied && !self.picked.is_empty() && scan.says(pattern!("total|average|mean, !count"))
        {
            scan.doubt(Doubt::Unable(
                "OTerminus adds up only the columns of a table, such as a CSV file.".into(),
            ));
        }
    }

    fn ops(self, table: &Table) -> Vec<Op> {
        let Self { picked, key, sorting, .. } = &self;
        let by = |column: u64| sorting.numeric || table.is_numeric(column) && !self.is_alphabetical;
        let mut ops = Vec::new();
        if let Some(&column) = key.first() {
            ops.push(Op::Sort(Sorting {
                key: Some((column, table.separator)),
                numeric: by(column),
                unique: false,
                ..sorting.clone()
            }));
        }
        if !picked.is_empty() {
            ops.push(Op::Columns(picked.clone(), table.separator));
        }
        if let Some(equal) = self.equal.clone() {
            let is_ranked =
                equal == Op::Tally && (sorting.descending || self.is_sorted && !self.is_alphabetical);
            ops.extend([Op::Sort(Sorting::default()), equal]);
            ops.extend(is_ranked.then(|| {
                Op::Sort(Sorting { numeric: true, descending: sorting.descending, ..Sorting::default() })
            }));
        } else if key.is_empty() && self.is_sorted || sorting.unique {
            let is_single = picked.len() == 1 || table.width() == 1;
            let numeric = sorting.numeric || is_single && by(picked.first().copied().unwrap_or(1));
            ops.push(Op::Sort(Sorting { numeric, ..sorting.clone() }));
        }
        ops.extend(self.limit.map(Op::First));
        ops
    }
}

fn numbers(found: &Match) -> Vec<u64> {
    (0..found.values.len()).filter_map(|at| found.number(at)).collect()
}

/// "by column 3".
fn numbered_key(scan: &mut Scan) -> Vec<u64> {
    let key = pattern!(
        "by|on|according_to|in numeric? value? of|in? {ordinal} column, !each",
        "by|on|according_to column number? {number}"
    );
    let is_sorted = scan.says(pattern!("sort|high|low|top"));
    is_sorted.then(|| scan.take(key)).flatten().map(|found| numbers(&found)).unwrap_or_default()
}

/// "the second and fourth columns", "columns 1 to 3".
fn numbered(scan: &mut Scan, table: &Table) -> Vec<u64> {
    if let Some(found) = scan.take(pattern!("column {number} to|through {number}", "first {number} column")) {
        let (from, to) =
            if let [from, to] = numbers(&found)[..] { (from, to) } else { (1, found.number(0).unwrap_or(1)) };
        return (from..=to).take(MAX_COLUMNS).collect();
    }
    if scan.flag(pattern!("last column")) {
        return vec![table.width()];
    }
    let lists = pattern!(
        "{ordinal} column? {ordinal}? and {ordinal} column",
        "{ordinal} column",
        "column number? {number} {number}? and column? {number}",
        "column number? {number}",
        "{ordinal} word of|in|on|from each|every line"
    );
    let is_delimited = scan.says(pattern!("separated column"));
    let found = scan
        .take(lists)
        .or_else(|| is_delimited.then(|| scan.take(pattern!("{ordinal} .. column"))).flatten());
    found.map(|found| numbers(&found)).unwrap_or_default()
}
