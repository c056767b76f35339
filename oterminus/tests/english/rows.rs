//! Questions about tables and logs, judged by their answers.

use pretty_assertions::assert_eq;

use super::support::World;
use super::{check, project};

fn shop() -> World {
    let world = project();
    world.write(
        "orders.csv",
        "date,buyer,region,total\n2024-12-05,Okoro,east,30\n2023-12-01,Okoro,east,25\n2024-03-09,Lind,west,40\n",
    );
    world.write(
        "pump.log",
        "2025-01-01 08:00:00 FATAL seized\n2025-01-01 09:00:00 ERROR timeout\n\
         2025-01-02 10:00:00 DEBUG idle\n2025-01-02 11:00:00 INFO server started\n",
    );
    world
}

fn answer(world: &World, request: &str) -> String {
    world.run(&["--yes", request]).stdout.trim().into()
}

fn refusal(world: &World, request: &str) -> String {
    let plan = world.plan(request);
    assert_ne!(plan["decision"], "accepted", "{plan}");
    plan["reasons"].to_string()
}

#[test]
fn a_column_called_total_is_still_added_up() {
    let world = shop();
    assert_eq!(answer(&world, "what is the total for Okoro in orders.csv"), "55");
    assert!(answer(&world, "which region has the highest total in orders.csv").ends_with("east,55"));
}

#[test]
fn the_last_event_is_the_latest_and_the_last_row_is_at_the_end() {
    let world = shop();
    assert!(answer(&world, "when was the last Okoro order in orders.csv").contains("2024-12-05"));
    assert!(answer(&world, "the last Okoro row in orders.csv").contains("2023-12-01"));
    assert!(refusal(&world, "orders in December in orders.csv").contains("Which year"));
}

#[test]
fn levels_narrow_and_are_hidden_together() {
    let world = shop();
    assert_eq!(answer(&world, "how many fatal errors in pump.log"), "1");
    assert_eq!(answer(&world, "hide debug and info in pump.log").lines().count(), 2);
    assert!(world.plan("errors since 9am in pump.log")["warnings"].to_string().contains("each day"));
}

#[test]
fn a_status_after_top_is_no_limit() {
    let world = project();
    let line = |(path, status)| {
        format!("192.0.2.1 - - [01/Jan/2025:10:00:00 +0000] \"GET {path} HTTP/1.1\" {status} 5\n")
    };
    world.write("access.log", [("/a", 200), ("/a", 200), ("/b", 404), ("/c", 404)].map(line).concat());
    assert_eq!(answer(&world, "top 404 pages in access.log"), "path,count\n/b,1\n/c,1");
}

#[test]
fn a_search_within_the_last_lines_is_not_the_last_matches() {
    assert!(refusal(&shop(), "errors in the last 2 lines of pump.log").contains("last few that match"));
    check(r#"find "paint" in the last 5 lines of diary.txt => tail -n 5 diary.txt | grep paint"#);
}

#[test]
fn no_condition_is_dropped_or_taken_for_a_part() {
    let world = shop();
    world.write("crew.csv", "name,age\nAda Okoro,41\nBo Lind,29\n");
    for request in [
        "watch pump.log for errors",
        "what happened at 9am in pump.log",
        "how many times did the server start in pump.log",
        "sort crew.csv by last name",
    ] {
        refusal(&world, request);
    }
}

#[test]
fn a_ranking_goes_by_the_column_that_its_word_is_about() {
    let world = project();
    world.write("sky.csv", "town,condition,rain_mm\nely,rain,1\nely,rain,2\nrye,rain,9\nrye,sun,0\n");
    assert!(answer(&world, "which town had the most rain in sky.csv").ends_with("rye,9"));
    world.write(
        "jobs.csv",
        "job,opened,closed,hours\nroof,2024-01-02,2024-02-01,9\ngate,2024-03-01,2024-03-02,1\n",
    );
    assert!(answer(&world, "the oldest row in jobs.csv").contains("roof"));
    world.write("shelf.csv", "part,quantity,price\nnail,30,2\nbolt,4,5\n");
    assert!(refusal(&world, "total value of shelf.csv").contains("multiply"));
}
