//! Requests that pick columns, or put lines in order, or count the equal ones.

use oterminus_macros::pattern;

use super::table::Table;
use crate::plan::MAX_STAGES;
use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::words::{Mask, Positions, positions};
use crate::registry::Role;

/// Columns counted from 1, and the words that named them.
type Columns = (Vec<u64>, Mask);

#[derive(Default)]
pub struct Shape {
    picked: Columns,
    key: Columns,
    sorted: Mask,
    descending: Mask,
    numeric: Mask,
    alphabetical: Mask,
    unique: Mask,
    repeated: Mask,
    once: Mask,
    tally: Mask,
    /// "The highest three": the order is only there to be cut short.
    pub limit: Option<(u64, Mask)>,
}

/// "separated by commas", "tab-delimited".
pub fn separator(reading: &mut Reading) -> Option<char> {
    let signs: [(char, &[_]); 6] = [
        (',', pattern!("comma separated|delimited?")),
        ('\t', pattern!("tab")),
        (' ', pattern!("space|whitespace, separated|delimited|separator|delimiter|split")),
        (':', pattern!("colon, separated|delimited|separator|delimiter|split|before")),
        (';', pattern!("semicolon, separated|delimited|separator|delimiter|split")),
        ('=', pattern!("equals sign?, separated|delimited|separator|delimiter|split|before")),
    ];
    let quoted = |reading: &mut Reading| {
        reading
            .take(pattern!(
                "separated|delimited|split|delimiter|separator by|on|with|at? {quoted}",
                "{quoted} as delimiter|separator"
            ))?
            .text()
            .chars()
            .next()
    };
    let sign = signs
        .iter()
        .find_map(|(sign, name)| reading.take(name).map(|_| *sign))
        .or_else(|| quoted(reading))?;
    reading.tolerate(pattern!("separated|delimited|separator|delimiter|split|use"));
    Some(sign)
}

impl Shape {
    pub fn read(reading: &mut Reading, table: &Table) -> Self {
        let mut shape = Self {
            once: reading.flag(pattern!(
                "appear only|exactly|just once, !each|every",
                "only appear once",
                "not repeat|duplicate|repeated, line|appear|that"
            )),
            unique: reading.flag(pattern!(
                "without|not|delete|drop|collapse|get_rid_of duplicate|repeat line?",
                "not count duplicate twice?",
                "duplicate line? delete|dropped|collapsed|without|suppressed",
                "each|every .. only|just? once, !than_once, !duplicated, !repeated",
                "unique"
            )),
            ..Self::default()
        };
        shape.repeated = if shape.unique != 0 {
            reading.tolerate(pattern!("duplicate|unique|appear"));
            0
        } else {
            reading.flag(pattern!("duplicate, !count_each, !how_many_times, !how_often, !most"))
        };
        let more_than_once = reading
            .flag(pattern!("more_than_once|multiple_times|twice_or_more|at_least_twice|more_than_one_time"));
        shape.repeated |= more_than_once;
        if shape.repeated != 0 {
            reading.take(pattern!("each|every .. only|just? once", "once each"));
        }
        let most_common = reading.flag(pattern!(
            "most common|repeated",
            "repeated|repeats most often?",
            "appear most often|frequently?",
            "commonest",
            "most request|hit|row|line"
        ));
        shape.tally = most_common
            | reading.flag(pattern!(
                "count|how_often|how_many_times|appear, each|per|every_unique, !character, !per_line",
                "frequency|histogram|breakdown|distribution|tally|grouped|group_by",
                "count by",
                "value count",
                "with count, !of",
                "per, !per_line"
            ));
        shape.key = numbered(reading, table, true);
        shape.picked = numbered(reading, table, false);
        let ends: [(bool, &[_]); 2] = [
            (true, pattern!("biggest|most|high|big|large|bigger|higher|expensive|best")),
            (false, pattern!("smallest|least|low|small|smaller|lower|cheapest")),
        ];
        let ordered = pattern!(
            "biggest|most|high|big|large|smallest|least|low|small|cheapest expensive|number|\
                value|one? first|on_top|at_the_top",
            "biggest|most|high|big|large|smallest|least|low|small|cheapest expensive|number|\
                value|one? down|up? to biggest|most|high|big|large|smallest|least|low|\
                small expensive?"
        );
        let direction = |reading: &Reading, words: Mask| {
            let first = Reading { taken: !(words & words.wrapping_neg()), ..reading.clone() };
            first.peek(ends[0].1).is_some()
        };
        if let Some(found) = reading.take(ordered) {
            (shape.sorted, shape.numeric) = (found.words, found.words);
            shape.descending = if direction(reading, found.words) { found.words } else { 0 };
        } else if let Some(found) = reading.take(pattern!(
            "biggest|most|smallest|least|cheapest|best expensive?, !most_recent|most_recently",
            "top, {number}, by",
            "top, {number}, score|value|number, !line"
        )) {
            (shape.sorted, shape.numeric) = (found.words, found.words);
            shape.descending =
                if direction(reading, found.words) || !found.values.is_empty() { found.words } else { 0 };
            let number = found.number(0).map(|number| (number, 0));
            let number = number.or_else(|| {
                reading.take(pattern!("top? {number}")).and_then(|it| Some((it.number(0)?, it.words)))
            });
            shape.limit =
                Some(number.map_or((1, found.words), |(number, words)| (number, words | found.words)));
        }
        shape.numeric |= reading.flag(pattern!("numeric"));
        shape.alphabetical = reading.flag(pattern!("alphabetical"));
        shape.sorted |= reading.flag(pattern!(
            "sort, !reverse_order, !reversed_order, !opposite_order",
            "sort|sorted|rank|arrange, !order",
            "sorted|arrange|rank",
            "sort .. order",
            "ascending|descending"
        ));
        shape.sorted |= shape.alphabetical | shape.numeric | shape.key.1;
        if shape.sorted | shape.tally != 0 {
            shape.descending |= reading.flag(pattern!("reverse"))
                | reading.sentence.meaning("descending") & shape.sorted
                | most_common;
            reading
                .tolerate(pattern!("after|sort|ascending|number|value|according_to|based|put|alphabetical"));
        }
        if shape.tally != 0 {
            reading.take(pattern!("count"));
            reading.tolerate(pattern!(
                "table|appear|time|count|each|per|how_often|duplicate|first|request|group|\
                frequency|common|made|come|make|total|contain"
            ));
            shape.limit =
                reading.take(pattern!("top? {number}")).and_then(|it| Some((it.number(0)?, it.words)));
            shape.limit = shape
                .limit
                .or((most_common != 0 && shape.sorted == 0 && !reading.says(pattern!("first|lines|ones")))
                    .then_some((1, most_common)));
        }
        shape.name_columns(reading, table);
        let has_columns = shape.picked.1 | shape.key.1 != 0;
        if has_columns && table.has_split_cell() {
            reading.is_doubtful = true;
            reading.cause =
                Some("A quoted cell holds the separator or a line break, so its row would be misread.");
        } else if !has_columns && reading.says(pattern!("by|column")) {
            reading.cause = Some("A column goes by its number, or by its heading in the file's first line.");
        }
        shape
    }

    /// Finds the header's names among the words that are left.
    fn name_columns(&mut self, reading: &mut Reading, table: &Table) {
        let sentence = reading.sentence;
        let mut named = Vec::new();
        for at in positions(sentence.all() & !(reading.taken | reading.aside)) {
            let word = &sentence.tokens[at].lower;
            let is_meant = |name: &String| {
                name == word
                    || Some(name.as_str()) == word.strip_suffix('s')
                    || name.strip_suffix('s') == Some(word)
            };
            let column =
                (1..).zip(table.header()).find_map(|(column, name)| is_meant(name).then_some(column));
            let column = column.or_else(|| table.addresses().filter(|_| sentence.is(at, "ip")));
            named.extend(column.map(|column| (column, at)));
        }
        for (column, at) in named {
            reading.taken |= 1 << at;
            let is_after_by = (0..at)
                .rev()
                .find(|before| !sentence.fillers.has(*before))
                .is_some_and(|before| sentence.is(before, "by|on|biggest|most|least|smallest"));
            let is_key = is_after_by && self.sorted != 0 && self.tally == 0;
            let (columns, words) = if is_key { &mut self.key } else { &mut self.picked };
            columns.extend((!columns.contains(&column)).then_some(column));
            *words |= 1 << at;
            reading.tolerate(pattern!("column|address|client|source|sold"));
        }
        // A column that is given by its place may be called anything.
        if self.picked.1 | self.key.1 != 0 {
            reading.tolerate(pattern!(
                "status|code|ip|address|client|path|method|url|level|date|time|country|city|id|\
                type|http|request|source"
            ));
        }
        if self.tally != 0 && self.picked.0.is_empty() {
            self.picked = std::mem::take(&mut self.key);
        }
        if self.key.0.is_empty()
            && table.width() > 1
            && self.limit.is_some()
            && self.tally == 0
            && self.picked.0.len() != 1
        {
            reading.is_doubtful = true;
        }
        // "The top 3 addresses" are the commonest, which takes more stages than a pipeline has.
        reading.is_doubtful |= self.sorted | self.tally == 0
            && !self.picked.0.is_empty()
            && reading.says(pattern!("top {number}, !line"));
        // No command adds up.
        reading.is_doubtful |= self.tally == 0
            && reading.says(pattern!("total|average|mean, !count"))
            && !self.picked.0.is_empty();
        self.picked.0.retain(|column| self.key.0 != [*column]);
        // "Which product has the highest price" is best answered with the whole row.
        if self.limit.is_some() && !self.key.0.is_empty() {
            self.picked.0.clear();
        }
    }

    pub fn is_ordering(&self) -> bool {
        self.sorted | self.unique | self.repeated | self.tally != 0
    }

    /// Whether the first line would be taken for data, and change the answer.
    pub fn is_hurt_by_header(&self, counts: bool) -> bool {
        self.limit.is_some() && self.descending == 0
            || self.unique != 0 && (counts || !self.picked.0.is_empty())
            || self.tally != 0 && self.descending == 0
    }

    pub fn add_stages(&self, reading: &mut Reading, table: &Table) -> Option<()> {
        if let ([column, ..], words) = (&self.key.0[..], self.key.1) {
            reading.stage(Role::SortColumn, column, words)?;
            if table.separator != ' ' {
                reading.add(Role::SortSeparator, table.separator, 0)?;
            }
            self.add_order(reading, table.is_numeric(*column))?;
        }
        if let (columns @ [_, ..], words) = (&self.picked.0[..], self.picked.1) {
            let list: Vec<String> = columns.iter().map(u64::to_string).collect();
            reading.stage(Role::Columns, list.join(","), words)?;
            if table.separator != '\t' {
                reading.add(Role::ColumnSeparator, table.separator, 0)?;
            }
        }
        if self.tally | self.repeated | self.once != 0 {
            reading.stage(Role::Sort, "", 0)?;
            let roles =
                [(Role::Tally, self.tally), (Role::Repeated, self.repeated), (Role::Unrepeated, self.once)];
            let (role, words) = roles.into_iter().find(|(_, words)| *words != 0)?;
            reading.stage(role, "", words)?;
            if self.tally != 0 && (self.descending != 0 || self.sorted != self.alphabetical) {
                reading.stage(Role::SortNumbers, "", self.sorted)?;
                if self.descending != 0 || !reading.says(pattern!("ascending|least|smallest")) {
                    reading.add(Role::SortReversed, "", self.descending)?;
                }
            }
        } else if self.key.0.is_empty() && self.sorted | self.unique != 0 || self.unique != 0 {
            reading.stage(Role::Sort, "", self.sorted)?;
            reading.add_if(Role::SortUnique, self.unique)?;
            let is_single = self.picked.0.len() == 1 || table.width() == 1;
            self.add_order(
                reading,
                is_single && table.is_numeric(self.picked.0.first().copied().unwrap_or(1)),
            )?;
        }
        match self.limit {
            // The answer is at the top in any case.
            Some((1, _)) if reading.stages.len() == MAX_STAGES => Some(()),
            Some((limit, words)) => reading.stage(Role::First, limit, words),
            None => Some(()),
        }
    }

    fn add_order(&self, reading: &mut Reading, holds_numbers: bool) -> Option<()> {
        if self.numeric != 0 || holds_numbers && self.alphabetical == 0 {
            reading.add(Role::SortNumbers, "", self.numeric)?;
        }
        let case = super::selection::any_case(reading);
        reading.add_if(Role::SortAnyCase, case)?;
        reading.add_if(Role::SortReversed, self.descending)
    }
}

/// "the second and fourth columns", "columns 1 to 3", or for a key, "by column 3".
fn numbered(reading: &mut Reading, table: &Table, is_key: bool) -> Columns {
    let numbers =
        |found: &Match| (0..found.values.len()).filter_map(|at| found.number(at)).collect::<Vec<_>>();
    if is_key {
        let is_sorted = reading.says(pattern!("sort|biggest|smallest|most|least|top"));
        let key = pattern!(
            "by|on|according_to|in numeric? value? of|in? {ordinal} column, !each",
            "by|on|according_to column number? {number}"
        );
        return if is_sorted {
            reading.take(key).map(|found| (numbers(&found), found.words)).unwrap_or_default()
        } else {
            Columns::default()
        };
    }
    if let Some(found) =
        reading.take(pattern!("column {number} to|through {number}", "first {number} column"))
    {
        let (from, to) =
            if let [from, to] = numbers(&found)[..] { (from, to) } else { (1, found.number(0).unwrap_or(1)) };
        return ((from..=to).take(100).collect(), found.words);
    }
    if let Some(found) = reading.take(pattern!("last column")) {
        return (vec![table.width()], found.words);
    }
    let lists = pattern!(
        "{ordinal} column? {ordinal}? and {ordinal} column",
        "{ordinal} column",
        "column number? {number} {number}? and column? {number}",
        "column number? {number}",
        "{ordinal} word of|in|on|from each|every line"
    );
    let is_delimited = reading.says(pattern!("separated|delimited column"));
    let found = reading.take(lists).or_else(|| {
        reading
            .take(pattern!("{ordinal} and {ordinal} .. column", "{ordinal} .. column"))
            .filter(|_| is_delimited)
    });
    found.map(|found| (numbers(&found), found.words)).unwrap_or_default()
}
