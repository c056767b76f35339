//! The words of questions about rows. Commas separate the phrases of a list.
//!
//! They are kept out of the lexicon, where each would stop being a possible name or search term in
//! every other request.

use crate::rows::{Operator, Unit};

pub fn phrases(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split(',').map(str::trim)
}

pub fn is_listed(list: &'static str, word: &str) -> bool {
    phrases(list).any(|phrase| phrase == word)
}

pub const COUNT: &str = "how many, how often, how many times, total number of, total count of, number of, no of, # of, \
    count of, count up, count, counts, tally, total number, headcount, frequency, frequencies";
pub const SUM: &str = "sum up, sum of, sum, sums, summed, add up, added up, adds up, add together, tot up, total up, \
    grand total, total of, total, totals, totalled, combined, how much, altogether, overall";
pub const MEAN: &str = "on average, average, averages, averaged, avg, mean";
/// Statistics that we do not work out.
pub const OTHER_STATISTICS: &str =
    "median, percentile, percentage, percent, proportion, ratio, deviation, variance, correlation, pivot";
pub const DISTINCT: &str = "distinct, different, unique, uniq, no repeats, without repeats, no duplicates, without duplicates, \
    without the duplicates, no dupes, deduplicated, dedupe, deduplicate, deduped, each one only once, each only once, \
    each one once, each once, only once, just once, once each, duplicates removed, drop duplicates, drop the duplicates";
pub const REPEATED: &str = "duplicate, duplicates, duplicated, repeated, more than once";
/// They only show rows, unless the result is saved.
pub const DEDUPLICATE: &str =
    "remove duplicates, remove the duplicates, remove duplicate, remove the duplicate";
pub const SORT: &str = "sort, sorted, sorting, order by, ordered by, in order of, order of, rank, ranked, ranking, arrange, arranged";
pub const GROUP: &str = "grouped by, group by, broken down by, split by, for each, for every, in each, at each, from each, of each, \
    on each, does each, did each, by each, per, each, by";
pub const BREAKDOWN: &str = "breakdown, break down, distribution, histogram, group, grouped, value counts, summary, summarize, summarise";
pub const COMMONEST: &str = "most common, most frequent, most frequently, most often, most popular, commonest, busiest, \
    most active, most requested, most visited, most used, most hit, most viewed, most repeated, noisiest";
pub const RAREST: &str = "least common, least frequent, least frequently, least often, least popular, rarest, quietest, least active, least used";
pub const DESCENDING: &str = "descending, desc, decreasing, reverse, reversed, high to low, highest to lowest, largest to smallest, \
    biggest to smallest, most to least, z to a, newest to oldest";
pub const ASCENDING: &str = "ascending, asc, increasing, low to high, lowest to highest, smallest to largest, smallest to biggest, \
    least to most, a to z, alphabetical, alphabetically, oldest to newest, numeric, numerically, chronologically, chronological";
pub const NEGATION: &str = "not, non, no, never, except, except for, excluding, exclude, other than, apart from, besides, without, outside, \
    but not, all but, everything but, ignoring, leaving out, leave out, skip, hide, omit, \
    isnt, arent, wasnt, werent, dont, doesnt, didnt, neither";
/// The negations that take a whole noun phrase.
pub const EXCEPTION: &str =
    "except, excluding, exclude, other than, apart from, besides, ignoring, leaving out, leave out";
pub const COLUMN: &str = "column, columns, col, cols, field, fields";
pub const DESCRIPTION: &str = "columns, headers, headings, fields, column names, column headers, column headings, field names, \
    schema, describe, structure, keys";
pub const ABOUT_COLUMNS: &str = "names, types, type, called, kind of, contain, contains";
pub const ROTATED: &str = "rotated, rotation, rotations, older copies, old copies, older ones, old ones, older logs, old logs, \
    archived, archives, gz ones, gzipped, compressed, its copies";
pub const ABOUT_ROTATION: &str =
    "copies, ones, versions, including, include, included, plus, older, old, gz, .gz, files, siblings";
pub const SAVE: &str =
    "save, saved, export, write, put, store, extract, copy, dump, output, convert, turn, make, create";
pub const COMBINE: &str = "combine, merge, join, concatenate, concat, stack, append, stitch, glue";
/// A heading is no row in any case.
pub const NO_HEADING: &str = "not counting the header, not counting the header row, not including the header, \
    excluding the header, excluding the header row, excluding header, minus the header, ignoring the header";
pub const ONE_HEADING: &str = "header only once, header just once, header once, header row only once, header row once, one header, single header, \
    header row, headers, header, heading, without repeating, not repeat, dont repeat, without duplicating";
pub const ABOUT_SAVING: &str = "keep, keeping, end to end, single, new, called, named, separate, own";
/// Nouns that only say what sort of thing a value is: "the Oslo office".
pub const SORTS_OF_VALUE: &str = "office, team, department, dept, store, branch, site, category, area, region, status, type, group, method, level, page, service";

/// Words that ask about a file's text, whatever else the request names.
pub const TEXT_WORK: &str = "grep, regex, regexp, context, line number, line numbers, numbered, words, characters, case, \
    case insensitive, header row, header line, space, whitespace, lines before, lines after, lines around, line before, line after, \
    leading up, surrounding, tail, head, follow, watch";
/// Those that do unless it names a column or a period.
pub const TEXT_SEARCH: &str = "search, word, string, text, phrase, mention, mentions, mentioning, contain, contains, containing, \
    matching, match, say, says, saying, start, starts, starting, begin, begins, beginning, ends, ending";

/// What people call the rows of any table. Each is singular.
pub const ROW_NOUNS: &str = "row, record, entry, line, item, result, person, order, transaction, sale, purchase, event, request, hit, \
    response, message, reading, measurement, observation, sample, employee, student, member, user, contact, product, payment, invoice, \
    ticket, booking, expense, object, element, data, call, staff, everyone, everybody, anyone, anybody, someone, who";
/// Those that speak of a place in the file, and not of what happened.
pub const POSITIONS: &str = "row, rows, line, lines, record, records, entry, entries";
/// Words that change nothing in a question about rows.
pub const IDLE: &str = "show, list, display, print, see, view, look, tell, give, get, gets, gimme, check, know, find, find out, work out, \
    figure out, fetch, pull, pull out, grab, pick out, pick, select, extract, filter, filtered, keep, calculate, compute, what, whats, \
    where, whose, when, who, how, anything, everything, something, need, needs, want, wanna, like, value, values, table, file, files, csv, tsv, json, \
    spreadsheet, sheet, dataset, log, logs, logged, appear, appears, appeared, occur, occurs, occurred, happen, happened, come up, came up, \
    show up, shows up, listed, recorded, exist, in total, total, overall, altogether, together, combined, so far, times, seen, code, codes, \
    details, full, their, along with, plus, level, came, come, comes, coming, made, make, makes, making, sent, served, hitting, giving, gave, gives, \
    returned, returning, return, returns, threw, thrown, received, server, site, comma separated, tab separated, if, whether, \
    for the report, for the meeting, for the audit, for the review, for my boss, for my manager, based";
/// Little words that are idle elsewhere, and here compare or offer a choice.
pub const NEVER_IDLE: &str = "under, over, vs, versus";
/// Verbs that only tie rows to a value: "who works in Sales".
pub const LINKING: &str = "work, works, working, live, lives, living, based, placed, sold, sell, bought, buy, ordered, written, wrote, belong, \
    belongs, belonging, assigned, marked, flagged, tagged, taken, collected, measured, found, caught, spent, spend, spending, paid, pay, earned, earn, \
    went, go, goes, used, use, uses, using, set, created, dated, done, handled, accessed, requested, visited, called, caused, generated, brought, bring, \
    resulted, ended, failed, responded, take, took, shipped, booked, enrolled, registered, owned, published, released, \
    place, donate, donated, raise, raised, drove, driven, causing, receive";

pub const COMPARATORS: [(&str, Operator); 5] = [
    (
        "at least, no less than, not less than, no fewer than, greater than or equal to, more than or equal \
         to, >=, minimum of, min",
        Operator::AtLeast,
    ),
    (
        "at most, no more than, not more than, up to, less than or equal to, <=, maximum of, max",
        Operator::AtMost,
    ),
    (
        "more than, greater than, higher than, bigger than, larger than, over, above, exceeds, exceed, \
         exceeding, in excess of, beyond, after, >",
        Operator::Above,
    ),
    ("less than, fewer than, lower than, smaller than, under, below, before, <", Operator::Below),
    ("exactly, equals, equal to, equal, =, ==", Operator::Is),
];
pub const OR_MORE: &str = "or more, or higher, or above, or over, or greater, or older, or later, or worse, and up, and above, and over, and worse";
pub const OR_LESS: &str =
    "or less, or fewer, or lower, or below, or under, or younger, or earlier, and below, and under";
pub const TEXT_TESTS: [(&str, Operator); 3] = [
    (
        "contains, contain, containing, includes, include, including, mentions, mention, mentioning, \
         saying, say, says, like, matching, matches",
        Operator::Contains,
    ),
    ("starts with, start with, starting with, begins with, begin with, beginning with", Operator::Starts),
    ("ends with, end with, ending with, ends in, end in, ending in", Operator::Ends),
];
pub const EMPTY: &str = "empty, blank, missing, null, unset, not set, not filled in";
pub const CURRENCIES: &str = "dollars, dollar, euros, euro, pounds, bucks, usd, eur, gbp";

pub const UNITS: [(&str, &str, Unit); 6] = [
    ("minute, minutes", "minutely", Unit::Minute),
    ("hour, hours", "hourly", Unit::Hour),
    ("day, days", "daily", Unit::Day),
    ("week, weeks", "weekly", Unit::Week),
    ("month, months", "monthly", Unit::Month),
    ("year, years", "yearly, annual", Unit::Year),
];

/// Headings that hold money, the likeliest first.
pub const MONEY: &str = "amount, total, revenue, sales, cost, spend, fare, fee, price, value, salary";
/// Nouns for money that has been added up.
pub const TAKINGS: &str = "total, revenue, spending, money, traffic, bandwidth";
/// Headings that say who.
pub const PEOPLE: &str =
    "assignee, owner, customer, client, author, user, employee, student, person, driver, address, name";
/// Words of headings whose numbers are names, and those whose numbers make no sense added up.
pub const LABELS: &str = "id, no, number, code, zip, year, month, day, status, phone, index";
pub const INTENSIVE: &str = "price, rate, age, score, grade, rating, temperature, temp, salary, humidity, height, speed, percent, latency, ms, mass, weight";

/// A quality that a column measures, with the words that speak of it and not of the column's heading.
pub struct Quality {
    pub headings: &'static str,
    /// Verbs and nouns.
    pub names: &'static str,
    pub more: &'static str,
    pub less: &'static str,
    pub most: &'static str,
    pub least: &'static str,
}

const fn quality([headings, names, more, less, most, least]: [&'static str; 6]) -> Quality {
    Quality { headings, names, more, less, most, least }
}

pub const QUALITIES: [Quality; 12] = [
    quality([
        "price, cost, amount, total",
        "cost, costs, costing, priced, worth",
        "more expensive than, pricier than",
        "cheaper than",
        "most expensive, priciest, costliest, dearest",
        "cheapest, least expensive",
    ]),
    quality([
        "salary, pay, wage, income",
        "earn, earns, earning, earners, earner",
        "",
        "",
        "highest paid, best paid",
        "lowest paid, worst paid",
    ]),
    quality([
        "amount, total, revenue, cost",
        "spend, spends, spent, spending, money, revenue, sales",
        "",
        "",
        "",
        "",
    ]),
    quality(["age", "aged", "older than", "younger than", "oldest, eldest", "youngest"]),
    quality([
        "weight, mass",
        "weigh, weighs, weighing, weight",
        "heavier than",
        "lighter than",
        "heaviest",
        "lightest",
    ]),
    quality(["height", "", "taller than", "shorter than", "tallest", "shortest"]),
    quality([
        "duration, length, minutes, runtime, pages, distance, ms",
        "lasted, lasting",
        "longer than",
        "shorter than",
        "longest",
        "shortest",
    ]),
    quality([
        "latency, duration, elapsed, ms, response time",
        "",
        "slower than",
        "faster than",
        "slowest",
        "fastest, quickest",
    ]),
    quality([
        "temperature, temp",
        "temperature",
        "hotter than, warmer than",
        "colder than, cooler than",
        "hottest, warmest",
        "coldest, coolest",
    ]),
    quality([
        "rain, rainfall, precipitation",
        "rain, rainfall",
        "wetter than",
        "drier than",
        "wettest, rainiest",
        "driest",
    ]),
    quality([
        "score, rating, grade, points",
        "scored, scoring, rated, scorers, stars",
        "better than",
        "worse than",
        "best rated, highest rated, top rated",
        "worst rated, lowest rated",
    ]),
    quality(["size, bytes", "bandwidth, traffic", "", "", "", ""]),
];
pub const GREATEST: &str =
    "highest, largest, biggest, greatest, maximum, max, most, best, best selling, top selling, peak";
pub const LEAST: &str = "lowest, smallest, minimum, min, least, fewest, worst";
pub const LATEST: &str = "latest, newest, most recent, most recently";
pub const EARLIEST: &str = "earliest, oldest";

/// A word of the grammar is not taken for a part of a heading, or for a value.
pub fn is_reserved(word: &str) -> bool {
    const OTHERS: &str = "first, last, top, bottom, number, than, or, between, since, after, before, many, much, more, less, new, file, \
        show, list, what, where, when, who, how, find, order, value, values, data, rows, row, time, times, log, get, put, today, yesterday";
    let lists = [
        COUNT, SUM, MEAN, SORT, GROUP, BREAKDOWN, DISTINCT, NEGATION, COLUMN, GREATEST, LEAST, LATEST,
        EARLIEST, EMPTY, OTHERS,
    ];
    lists.iter().any(|list| is_listed(list, word))
}
/// Nouns that are a sum already, so that "the highest" of them ranks groups.
pub const TOTALS: &str = "total, sales, revenue, turnover, earnings, spending, takings";
pub const HAS_NONE: &str = "have no, has no, had no, with no, never, without any";
