//! Every declared example and refusal, through parse, validate and render.

use pretty_assertions::assert_eq;

use super::{Scene, forms};
use crate::registry::{Maturity, Platform};

const PLATFORMS: [Platform; 2] = [Platform::Linux, Platform::Darwin];

#[test]
fn each_example_is_accepted_and_its_english_gives_the_same_command() {
    let mut faults = Vec::new();
    for platform in PLATFORMS {
        let scene = Scene::new(platform);
        for form in forms().filter(|form| form.spec.runs_on(platform) && form.spec.is_executable()) {
            for example in form.examples {
                let typed = form.spec.direct.then(|| scene.line(example.line));
                let asked = example.request.map(|request| scene.line(request));
                let results: Vec<_> = typed.into_iter().chain(asked).collect();
                if results.is_empty() || results.iter().any(|result| result.is_err() || *result != results[0])
                {
                    faults
                        .push(format!("{platform:?}: {} ({:?}): {results:?}", example.line, example.request));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_refusal_is_refused_with_a_reason() {
    for platform in PLATFORMS {
        let scene = Scene::new(platform);
        for line in forms().flat_map(|form| form.refusals) {
            let result = scene.line(line);
            assert!(
                result.as_ref().is_err_and(|reason| !reason.is_empty()),
                "{platform:?}: {line}: {result:?}"
            );
        }
    }
}

#[test]
fn each_structured_command_that_has_phrases_shows_one_in_use() {
    for form in forms().filter(|form| form.spec.maturity == Maturity::Structured && !form.phrases.is_empty())
    {
        assert!(form.examples.iter().any(|example| example.request.is_some()), "{}", form.title());
    }
}

#[test]
fn what_differs_between_gnu_and_macos_is_rendered_for_each() {
    let [linux, macos] = PLATFORMS.map(Scene::new);
    for (typed, on_macos) in [
        ("stat -c '%s %n' notes.txt", "stat -f '%z %N' notes.txt"),
        ("file -i notes.txt", "file -I notes.txt"),
        ("df -T", "df -Y"),
        ("tac notes.txt", "tail -r notes.txt"),
        ("sha256sum notes.txt", "shasum -a 256 notes.txt"),
        ("md5sum notes.txt", "md5 -r notes.txt"),
        ("nproc", "sysctl -n hw.ncpu"),
        ("ps aux --sort=-%mem", "ps aux -m"),
        ("cp -R src/ out", "cp -R src/. out"),
        ("find . -perm /111", "find . -perm +111"),
        (r"find . -printf '%s\t%p\n'", "find . -exec stat -t %F+%T -f %z%t%N '{}' +"),
    ] {
        assert_eq!(linux.line(typed).as_deref(), Ok(typed));
        assert_eq!(macos.line(typed).as_deref(), Ok(on_macos));
    }
    for (line, works, fails) in
        [("free -h", &linux, &macos), ("ls --sort=size", &linux, &macos), ("open -R docs", &macos, &linux)]
    {
        assert_eq!(works.line(line).as_deref(), Ok(line));
        assert!(fails.line(line).is_err(), "{line}");
    }
}
