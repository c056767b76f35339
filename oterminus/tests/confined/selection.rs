//! Each test of `files`, and its negation.

use crate::scene::{Scene, is_root, says};

const PROJECT: &str = "mkdir -p docs/deep bare .cache .git
    printf 'Hello\\n' > a.txt; head -c 3000 /dev/zero > B.PDF; : > docs/none.md; echo bye > docs/deep/c.jpg
    echo hello | tee .secret .cache/d.txt .git/config; ln -s a.txt link
    chmod 600 a.txt; chmod 644 B.PDF docs/none.md; chmod 757 docs/deep/c.jpg
    touch -d 2020-03-15T12:00 B.PDF; touch -d '10 days ago' docs/none.md";
const ALL: [&str; 4] = ["B.PDF", "a.txt", "docs/none.md", "docs/deep/c.jpg"];

fn project() -> Scene {
    let scene = Scene::new();
    scene.sh(PROJECT);
    scene
}

fn listed(scene: &Scene, tests: &str) -> String {
    scene.ok(&format!("files {tests}")).stdout.lines().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_test_and_its_negation_share_the_files_between_them() {
    let scene = project();
    for (test, negation, taken) in [
        ("--kind photo", "--not-kind photo", "docs/deep/c.jpg"),
        ("--ext pdf --ext .txt", "--not-ext pdf --not-ext txt", "B.PDF a.txt"),
        ("--name 'b*'", "--not-name 'b*'", "B.PDF"),
        ("--name 'b*' --match-case", "--not-name 'b*' --match-case", ""),
        ("--larger 2K", "--smaller 2K", "B.PDF"),
        ("--older 1w", "--newer 1w", "B.PDF docs/none.md"),
        ("--older 2021", "--newer 2021", "B.PDF"),
        ("--date 2020-03", "--not-date 2020-03", "B.PDF"),
        ("--date 2020-03-16", "--not-date 2020-03-16", ""),
        ("--mode 600", "--not-mode 600", "a.txt"),
        ("--mode o+w", "--not-mode o+w", "docs/deep/c.jpg"),
        ("--owner 54321", "--not-owner 54321", ""),
        ("--not-owner me", "--owner me", ""),
        ("--empty", "--not-empty", "docs/none.md"),
        ("--depth 1", "--min-depth 2", "B.PDF a.txt"),
    ] {
        let rest: Vec<_> = ALL.into_iter().filter(|name| !taken.split(' ').any(|it| it == *name)).collect();
        assert_eq!([listed(&scene, test), listed(&scene, negation)], [taken, &rest.join(" ")], "{test}");
    }
}

#[test]
fn a_binary_file_neither_holds_a_text_nor_lacks_it() {
    let scene = project();
    assert_eq!(listed(&scene, "--contains hello"), "a.txt");
    assert_eq!(listed(&scene, "--not-contains hello"), "docs/none.md docs/deep/c.jpg");
    assert_eq!(listed(&scene, "--contains hello --match-case"), "");
    assert_eq!(listed(&scene, "--contains 'h.llo'"), "");
}

#[test]
fn places_types_order_and_sums() {
    let scene = project();
    for (tests, taken) in [
        ("--type folder", "bare docs docs/deep"),
        ("--type folder --empty", "bare"),
        ("--type link", "link"),
        ("docs --type any --depth 1", "docs/deep docs/none.md"),
        ("docs --type any --depth 0", "docs"),
        ("docs docs/deep a.txt", "a.txt docs/none.md docs/deep/c.jpg"),
        ("--not-in deep --not-ext pdf", "a.txt docs/none.md"),
        ("--kind photo --ext md", "docs/none.md docs/deep/c.jpg"),
        ("--sort largest --limit 2", "B.PDF a.txt"),
        ("--sort smallest --limit 1", "docs/none.md"),
        ("--sort oldest --limit 2", "B.PDF docs/none.md"),
        ("--older 1d --sort newest", "docs/none.md B.PDF"),
        ("--count", "4"),
        (". docs a.txt --count", "4"),
        (". a.txt --depth 2 --count", "3"),
        (". .secret --not-ext pdf --depth 1", ".secret a.txt"),
        (". .secret --count", "5"),
        ("--ext pdf --total", "2.9 KiB"),
        ("--ext txt | wc -l", "1"),
    ] {
        assert_eq!(listed(&scene, tests), taken, "{tests}");
    }
}

#[test]
fn hidden_entries_must_be_asked_for_and_git_is_never_entered() {
    let scene = project();
    says(&scene.ok("files --contains hello").stderr, "Left out, as hidden: 1 match.");
    assert_eq!(listed(&scene, "--contains hello --hidden"), ".secret a.txt .cache/d.txt");
    assert_eq!(listed(&scene, "--name '.s*'"), ".secret");
}

#[test]
fn what_is_not_found_or_not_readable_is_said_beside_the_answer() {
    let scene = Scene::of(is_root().then_some(65534));
    scene.sh("mkdir shut; touch shut/a; chmod 000 shut");
    let ran = scene.ok("files --type file");
    assert_eq!(ran.stdout, "");
    says(&ran.stderr, "None found.");
    says(&ran.stderr, "1 place could not be read.");
    let missing = scene.go("files gone --count");
    assert_eq!(missing.code, 1);
    says(&missing.stderr, "gone does not exist.");
}
