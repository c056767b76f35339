//! What a request says of the size, age, mode and owner of files.

use oterminus_macros::pattern;

use crate::plan::english::matcher::Match;
use crate::plan::english::reading::Reading;
use crate::plan::english::slots::amounts::DAY;
use crate::plan::english::words::Mask;
use crate::registry::Role;

/// Something that a file must be: any one of `values`, or none of them.
#[derive(Clone)]
pub struct Test {
    pub role: Role,
    pub values: Vec<String>,
    pub is_negated: bool,
    pub words: Mask,
}

impl Test {
    pub fn new(role: Role, value: impl ToString, words: Mask) -> Self {
        Self { role, values: vec![value.to_string()], is_negated: false, words }
    }

    pub fn negated(self, is_negated: bool) -> Self {
        Self { is_negated, ..self }
    }
}

pub fn read(reading: &mut Reading) -> Vec<Test> {
    let mut tests = Vec::new();
    size(reading, &mut tests);
    age(reading, &mut tests);
    access(reading, &mut tests);
    if let Some(found) = reading.take(pattern!("not empty", "without empty file?", "nonempty")) {
        tests.push(Test::new(Role::IsEmpty, "", found.words).negated(true));
    } else if let Some(found) = reading.take(pattern!("completely|totally|size? empty", "contain nothing")) {
        reading.tolerate(pattern!("empty|size|contain", "0|zero byte?"));
        tests.push(Test::new(Role::IsEmpty, "", found.words));
    }
    tests
}

fn size(reading: &mut Reading, tests: &mut Vec<Test>) {
    let before = tests.len();
    let mut bound = |sign: &str, bytes: Option<u64>, words| {
        tests.extend(bytes.map(|bytes| Test::new(Role::SizeInBytes, format!("{sign}{bytes}c"), words)));
    };
    if let Some(found) = reading.take(pattern!("between|from {size} and|to {size}")) {
        bound("+", found.number(0), found.words);
        bound("-", found.number(1), found.words);
    } else if let Some(found) = reading.take(pattern!("between|from {number} and|to {size}")) {
        // The first number has the second's unit.
        let unit = found.number(1).map(|bytes| 1 << (bytes.max(1).ilog2() / 10 * 10));
        bound(
            "+",
            found.number(0).zip(unit).map(|(number, unit): (u64, u64)| number.saturating_mul(unit)),
            found.words,
        );
        bound("-", found.number(1), found.words);
    }
    let is_open_ended = |found: &Match| reading.sentence.words(found.words).contains('+');
    if let Some(found) = reading.peek(pattern!("{size}")).filter(is_open_ended) {
        reading.taken |= found.words;
        bound("+", found.number(0), found.words);
    }
    if let Some(found) = reading.take(pattern!("at_least size? of? {size}", "{size} or|and bigger|up")) {
        bound("+", found.number(0).map(|bytes| bytes.saturating_sub(1)), found.words);
    }
    if let Some(found) = reading.take(pattern!("at_most size? of? {size}", "{size} or|and smaller")) {
        bound("-", found.number(0).map(|bytes| bytes.saturating_add(1)), found.words);
    }
    if let Some(found) = reading.take(pattern!("bigger|big|large size? than|then|that|of|to|as? {size}")) {
        bound("+", found.number(0), found.words);
    }
    if let Some(found) = reading.take(pattern!("smaller|small size? than|then|that|of|to|as? {size}")) {
        bound("-", found.number(0), found.words);
    }
    if let Some(found) = reading.take(pattern!("exactly {size}")) {
        bound("", found.number(0), found.words);
    }
    if tests.len() > before {
        reading.tolerate(pattern!("size|space|use|big|large|huge|heavy|small|tiny|but|each|disk|contain"));
    }
}

fn age(reading: &mut Reading, tests: &mut Vec<Test>) {
    let before = tests.len();
    let is_access = reading.says(pattern!("access, !modified"));
    // "Not changed in a week" is older, and "not older than a week" is newer.
    let untouched = reading.peek(pattern!(
        "not been? last? modified|access|used",
        "untouched|unchanged|unmodified|idle",
        "without modified|change"
    ));
    let within = |is_newer: bool, minutes: u64, words| match (is_newer != untouched.is_some(), minutes % DAY)
    {
        (is_newer, _) if is_access => {
            Test::new(Role::AccessedMinutes, format!("{}{minutes}", if is_newer { '-' } else { '+' }), words)
        }
        // `+6` days is seven or more.
        (false, 0) if minutes > 0 => Test::new(Role::ModifiedDays, format!("+{}", minutes / DAY - 1), words),
        (true, 0) => Test::new(Role::ModifiedDays, format!("-{}", minutes / DAY), words),
        (false, _) => Test::new(Role::ModifiedMinutes, format!("+{minutes}"), words),
        (true, _) => Test::new(Role::ModifiedMinutes, format!("-{minutes}"), words),
    };
    if let Some(found) = reading.take(pattern!("between {duration} and {duration} ago|old?")) {
        tests.extend(
            [(false, 0), (true, 1)]
                .map(|(is_newer, at)| within(is_newer, found.number(at).unwrap_or(0), found.words)),
        );
    } else if let Some(found) = reading.take(pattern!("between {number} and {duration} ago|old?, days")) {
        let (from, to) = (found.number(0).unwrap_or(0) * DAY, found.number(1).unwrap_or(0));
        tests.extend([within(false, from, found.words), within(true, to, found.words)]);
    }
    if let Some(found) = reading.take(pattern!("not older|bigger than {duration} old|ago?")) {
        tests.extend(found.number(0).map(|minutes| within(true, minutes, found.words)));
    }
    let older = pattern!(
        "since|for|in? older|bigger|at_least|before|longer|earlier|more_old|old old? than|\
            then|that|of? {duration} ago|old|back|before?",
        "{duration} old|ago? or older|more|longer|earlier ago?"
    );
    if let Some(found) = reading.take(older) {
        tests.extend(found.number(0).map(|minutes| within(untouched.is_some(), minutes, found.words)));
    }
    let newer = pattern!(
        "during|over|within|since|in? last|past|previous|preceding|recent|this {duration} ago?",
        "newer|smaller|within|younger|at_most|since|in|for|after than|then? {duration} ago|old?"
    );
    if let Some(found) = reading.take(newer) {
        tests.extend(found.number(0).map(|minutes| within(true, minutes, found.words)));
    }
    let since = |time: &str, words| Test::new(Role::ModifiedSince, time, words).negated(untouched.is_some());
    if let Some(found) =
        reading.take(pattern!("since yesterday", "today or|and yesterday", "yesterday or|and today"))
    {
        tests.push(since("yesterday 00:00", found.words));
    } else if let Some(found) = reading.take(pattern!("earlier? today", "since? this_morning|midnight")) {
        tests.push(since("today 00:00", found.words));
    } else if let Some(found) = reading.take(pattern!("yesterday")) {
        tests
            .extend([since("yesterday 00:00", found.words), since("today 00:00", found.words).negated(true)]);
    }
    if let Some(found) = reading.take(pattern!(
        "newer|after|later|since|more_recent|more_recently|more_new modified? than|then? {file}"
    )) {
        tests.push(Test::new(Role::NewerThan, found.text(), found.words).negated(untouched.is_some()));
    } else if let Some(found) = reading.take(pattern!("older|before|earlier than|then? {file}")) {
        tests.push(Test::new(Role::NewerThan, found.text(), found.words).negated(true));
    }
    if tests.len() > before {
        reading.taken |= untouched.map_or(0, |found| found.words);
        reading.take(pattern!("last? modified|access|created|added|used|made|new|downloaded"));
        reading.tolerate(pattern!(
            "time|date|age|old|but|recent|recently|content|anyone|someone|last|stale|ago|contain|modified"
        ));
    }
}

fn access(reading: &mut Reading, tests: &mut Vec<Test>) {
    let before = tests.len();
    let is_negated = reading.peek(pattern!(
        "not|without|lack|missing marked|set|made? as? executable|writable|readable|\
            permission|mode|owner"
    ));
    let mut mode = |bits: &str, words| {
        tests.push(Test::new(Role::Permissions, bits, words).negated(is_negated.is_some()))
    };
    if let Some(found) =
        reading.take(pattern!("permission|mode|chmod|octal, {mode}", "set to {mode}", "{mode} file"))
    {
        mode(&found.text(), found.words);
    } else if let Some(found) = reading.take(pattern!("world|everyone|other, writable")) {
        mode("-002", found.words);
    } else if let Some(found) = reading.take(pattern!("world|everyone|other, readable")) {
        mode("-004", found.words);
    } else if let Some(found) = reading.take(pattern!("group writable")) {
        mode("-020", found.words);
    } else if let Some(found) = reading.take(pattern!("executable", "can run")) {
        mode("/111", found.words);
    } else if let Some(found) = reading.take(pattern!("setuid|suid")) {
        mode("-4000", found.words);
    } else if let Some(found) = reading.take(pattern!("readonly")) {
        tests.push(Test::new(Role::Permissions, "/222", found.words).negated(true));
    } else if let Some(found) = reading.take(pattern!("owner by|to? group {word}", "group {word}, owner")) {
        tests.push(Test::new(Role::InGroup, found.text(), found.words).negated(is_negated.is_some()));
    } else if let Some(found) =
        reading.take(pattern!("owned|belong|of by|to? user {word}", "owned|belong by|to {word}"))
    {
        tests.push(Test::new(Role::OwnedBy, found.text(), found.words).negated(is_negated.is_some()));
    }
    if tests.len() > before {
        reading.taken |= is_negated.map_or(0, |found| found.words);
        reading.tolerate(pattern!(
            "permission|mode|bit|set|marked|flag|octal|owner|user|equal|contain|open|wide|full"
        ));
    }
}
