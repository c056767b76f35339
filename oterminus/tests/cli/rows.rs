//! Questions about tables and logs, from the words to what is printed or saved.

use pretty_assertions::assert_eq;

use crate::holds;
use crate::support::World;
use crate::terminal::Terminal;

const CREW: &str = "Crew ID,Name,Port,Salary,Age,Hire Date,Email,Certified\n\
    1,Ada,Bergen,52000,41,2019-03-02,ada@example.com,yes\n\
    2,Bo,New Bergen,38000.50,23,2023-07-19,,no\n\
    3,Cy,Bergen,61000,58,2011-11-30,cy@example.com,yes\n\
    4,Di,Cork,38000.50,30,2023-01-05,di@example.com,no\n";

fn world() -> World {
    let world = World::new().with(&[("OTERMINUS_SESSION", "test"), ("TZ", "UTC")]);
    let now = jiff::Timestamp::now();
    let entry =
        |minutes: i64, text: &str| format!("{:.0} {text}\n", now - jiff::SignedDuration::from_mins(minutes));
    let entries = [
        (600, "ERROR lost link"),
        (300, "ERROR lost link"),
        (20, "INFO 0 errors"),
        (10, "ERROR no fuel"),
        (5, "WARN low fuel"),
    ];
    let hit = |address: &str, path: &str, status: u16| {
        format!("{address} - - [14/Mar/2025:10:00:00 +0000] \"GET {path} HTTP/1.1\" {status} 404\n")
    };
    world.write("crew.csv", CREW);
    world.write("ship.log", entries.map(|(minutes, text)| entry(minutes, text)).concat());
    world.write("ship.log.1", entry(3000, "ERROR aground"));
    world.write(
        "web.log",
        [hit("10.0.0.1", "/404", 200), hit("10.0.0.2", "/map", 404), hit("10.0.0.1", "/", 200)].concat(),
    );
    world.write("ship.json", r#"{"port": 1, "radio": {"port": 16, "callSign": "LX"}}"#);
    world.shell("gzip ship.log.1");
    world
}

#[track_caller]
fn answer(world: &World, request: &str) -> String {
    let ran = world.run(&["--yes", "--", request]);
    assert_eq!(ran.code, 0, "{request}: {ran:?}");
    ran.stdout.lines().collect::<Vec<_>>().join(" / ")
}

#[test]
fn plain_questions_get_the_right_answers() {
    let world = world();
    let table = "
        total salary in crew.csv => 189001.00
        how many people in crew.csv are from Bergen => 2
        average age per port in crew.csv => Port,mean_Age / Bergen,49.5 / New Bergen,23 / Cork,30
        name of the oldest person in crew.csv => Name / Cy
        names in crew.csv with the lowest salary => Name / Bo / Di
        names in crew.csv where age > 30 and port = Bergen => Name / Ada / Cy
        how many rows in crew.csv are not in Bergen or Cork => 1
        how many rows of crew.csv have no email => 1
        crew.csv, how many are under 30 => 1
        how many in crew.csv were hired after 2019 => 2
        how many certified people are in crew.csv => 2
        which port has the highest total salary in crew.csv => Port,sum_Salary / Bergen,113000
        how many different ports are in crew.csv => 3
        how many errors are in ship.log => 3
        how many errors in ship.log in the last hour => 1
        count the errors in ship.log and its rotated copies => 4
        the most frequent error in ship.log => message,count / lost link,2
        how many 404s in web.log => 1
        how many unique visitors by ip in web.log => 2
        how many rows are in crew.csv, excluding the header => 4
        top ten addresses in web.log => address,count / 10.0.0.1,2 / 10.0.0.2,1
        requests per hour in web.log => hour,count / 2025-03-14 10:00,3
        the radio port in ship.json => 16
        what is the call sign in ship.json => LX";
    for (request, wanted) in table.lines().filter_map(|row| row.trim().split_once(" => ")) {
        assert_eq!(answer(&world, request), wanted, "{request}");
    }
}

#[test]
fn a_word_that_may_narrow_the_answer_is_never_dropped() {
    let world = world();
    for (request, reason) in [
        ("total salary in crew.csv for stokers", "stokers"),
        ("how many women are in crew.csv", "women"),
        ("median salary in crew.csv", "median"),
        ("average number of people per port in crew.csv", "results of groups"),
        ("sort crew.csv by height", "The headings are"),
        ("delete the Cork rows from crew.csv", "whichever column"),
    ] {
        let plan = world.plan(request);
        assert!(
            plan["decision"] != "accepted" && plan["reasons"].to_string().contains(reason),
            "{request}: {plan}"
        );
    }
}

#[test]
fn a_follow_up_narrows_varies_or_saves_the_rows() {
    let world = world();
    answer(&world, "names in crew.csv from Bergen");
    assert_eq!(answer(&world, "what about Cork"), "Name / Di");
    answer(&world, "people in crew.csv older than 25");
    answer(&world, "only the certified ones");
    assert_eq!(answer(&world, "how many of them are there"), "2");
    for pronoun in ["it", "that"] {
        answer(&world, "names in crew.csv from Cork");
        answer(&world, &format!("save {pronoun} as {pronoun}.csv"));
        assert_eq!(world.read(format!("{pronoun}.csv")), "Name\nDi\n");
    }
    answer(&world, "total salary in crew.csv");
    assert_eq!(answer(&world, "now by certified"), "Certified,sum_Salary / yes,113000 / no,76001.00");
}

#[test]
fn an_accent_matches_however_it_is_encoded() {
    let world = World::new();
    world.write("a.csv", "town,cost\nOrl\u{e9}ans,1\nOrle\u{301}ans,2\nOslo,4\n");
    assert_eq!(answer(&world, "rows a.csv --where 'town = ORL\u{c9}ANS' | summarize --sum cost"), "3");
    holds(&world.run(&["--yes", "rows a.csv | summarize --by town"]).stderr, &["are kept apart"]);
}

#[test]
fn saved_rows_keep_their_text_and_can_be_undone() {
    let world = World::new();
    world.write("a.csv", "code;note;cost\n007;=1+1;-1,50\n008;x;2\n");
    world.write("b.csv", "cost;code;note\n3;009;@home\n");
    answer(&world, "combine a.csv and b.csv into all.csv");
    assert_eq!(world.read("all.csv"), "code;note;cost\n007;'=1+1;-1,50\n008;x;2\n009;'@home;3\n");
    assert_eq!(world.run(&["undo", "--yes"]).code, 0);
    assert_eq!(answer(&world, "files --ext csv --count"), "2");
}

#[test]
fn a_search_reads_compressed_files_and_other_encodings() {
    let world = World::new();
    world.write(
        "wide.txt",
        "\u{feff}ok\r\nFAULT wide\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
    world.write("old.txt", b"FAULT caf\xe9\n");
    world.write("packed.txt", "ok\nFAULT packed\n");
    world.shell("gzip packed.txt");
    assert_eq!(answer(&world, "search for FAULT in packed.txt.gz"), "FAULT packed");
    assert_eq!(answer(&world, "count the lines with FAULT in wide.txt"), "1");
    assert_eq!(
        answer(&world, "files | matches --text FAULT --give names"),
        "old.txt / packed.txt.gz / wide.txt"
    );
    assert_eq!(world.plan("search for FAULT in this folder")["stages"][1][0], "matches");
    holds(&world.run(&["--yes", "matches old.txt --text café"]).stderr, &["not UTF-8", "--encoding"]);
}

#[test]
fn a_terminal_gets_aligned_columns_and_bars() {
    let world = World::new().configured("{}");
    world.write("t.csv", "name\n日本\n日本\n\x1b[2J\n");
    // The terminal's bytes come back one to a character.
    let bytes = |text: String| text.bytes().map(char::from).collect::<String>();
    let mut terminal = Terminal::start(&world, &["--yes", "rows t.csv | summarize --by name"]);
    terminal.sees(&bytes(format!("日本           2  {}\r\n", "█".repeat(30))));
    terminal.sees(&bytes(format!("\\u{{1b}}[2J      1  {}\r\n", "█".repeat(15))));
}
