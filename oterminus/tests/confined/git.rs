//! A repository's config starts no program, however it is spelled.

use crate::support::{World, installed};

const FILTER: &str = r#"printf '[filter "x"]\nclean = touch ~/mark; cat\n'"#;

/// A repository with a changed file that goes through the filter `name`, and no sandbox.
fn repository(name: &str, config: &str) -> World {
    let world = World::new().with(&[("OTERMINUS_SANDBOX", "off")]);
    world.shell(&format!(
        "git init -q --template=; echo one > file; git add file; echo two > file
         echo '* filter={name}' > .gitattributes; {config}"
    ));
    world
}

/// Gives our exit code, having checked that git left to itself does start the program.
fn starts_nothing(world: &World, request: &str) -> i32 {
    let ran = world.run(&["--yes", request]);
    assert!(!world.home.join("mark").exists(), "{ran:?}");
    world.shell(&format!("{request} || true; test -e ~/mark"));
    ran.code
}

#[test]
fn a_filter_is_found_wherever_git_finds_it() {
    if !installed("git") {
        return;
    }
    let include = |file: &str, line: &str| {
        format!("{FILTER} > '.git/{file}'; printf '[include]\\n{line}\\n' >> .git/config")
    };
    let cases = [
        ("x", include("more", "path = more ; a comment"), 0),
        ("x", include("more", r#"PATH = m"or"e"#), 0),
        ("x", include("more", r"path = mo\\\r\nre"), 0),
        ("x", include("a]b", "path = a]b"), 0),
        ("a[b", "git config 'filter.a[b.clean' 'touch ~/mark'".into(), 0),
        ("a.b", r#"echo '[Filter.A "b"] clean = touch ~/mark' >> .git/config"#.into(), 0),
        ("x", format!("yes '#' | head -c 5000000 >> .git/config; {FILTER} >> .git/config"), 3),
        ("x", include("more", "path = more") + "; yes 'path = none' | head -n 70 >> .git/config", 3),
    ];
    for (name, config, code) in cases {
        assert_eq!(starts_nothing(&repository(name, &config), "git diff"), code, "{config}");
    }
}

#[test]
fn a_broken_repository_does_not_hide_the_one_around_it() {
    if !installed("git") {
        return;
    }
    let config = format!("{FILTER} >> .git/config; mkdir -p inner/.git/objects; touch inner/.git/HEAD");
    let mut world = repository("x", &config);
    world.cwd.push("inner");
    assert_eq!(starts_nothing(&world, "git diff"), 0);
    let root = world.cwd.display().to_string();
    assert_eq!(world.with(&[("OTERMINUS_ALLOWED_ROOTS", &root)]).plan("git diff")["decision"], "rejected");
}

#[test]
fn a_linked_work_tree_shares_its_filters() {
    if !installed("git") {
        return;
    }
    let config = format!(
        "git add .; git -c user.name=Test -c user.email=test@example.com commit -qm first
         git worktree add -q ../linked; echo six > ../linked/file; {FILTER} >> .git/config"
    );
    let mut world = repository("x", &config);
    world.cwd = world.base.join("linked");
    assert_eq!(starts_nothing(&world, "git diff"), 0);
}

#[test]
fn a_sort_key_does_not_start_the_signing_program() {
    if !installed("git") {
        return;
    }
    let world = repository(
        "x",
        r#"who='Test <test@example.com> 1 +0000'
           printf "tree $(git write-tree)\nauthor $who\ncommitter $who\n" > commit
           printf 'gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\nfirst\n' >> commit
           for name in a b; do git branch $name $(git hash-object -t commit -w commit); done
           printf '#!/bin/sh\ntouch ~/mark\n' > signer; chmod +x signer
           git config gpg.program "$PWD/signer"; git config branch.sort signature:grade"#,
    );
    // Before 2.42, git has no such key.
    let ran = world.run(&["--yes", "git branch"]);
    assert!(ran.stdout == "  a\n  b\n" || ran.stderr.contains("unknown field name"), "{ran:?}");
    assert!(!world.home.join("mark").exists());
}
