//! Flags that may stand on either side of a command's name.

use crate::support::{Scratch, text};

#[test]
fn call_takes_its_limits_on_either_side() {
    let scratch = Scratch::new();
    let write = ["notepad_write_manual", r#"{"content": "A note"}"#];
    for flags in [&["--read-only"][..], &["--tools", "core"]] {
        for args in [
            [flags, &["call"], &write].concat(),
            [&["call"], flags, &write].concat(),
            [&["call"], &write[..], flags].concat(),
        ] {
            let reply = scratch.run(&args).json();
            assert_eq!(
                text(&reply["error"]["code"]),
                "PERMISSION_DENIED",
                "{args:?}"
            );
        }
    }
    let on_both_sides = [&["--read-only", "call", "--tools", "notepad"][..], &write].concat();
    assert_eq!(scratch.run(&on_both_sides).code, 1);
    assert!(!scratch.place("").exists());
    scratch
        .run(&["call", "notepad_read", "--read-only", "--tools=notepad"])
        .ok();
    let reply = scratch
        .run(&["call", "notepad_read", "--instance", "42"])
        .json();
    assert_eq!(reply["error"]["code"], "NOT_FOUND");
}

#[test]
fn root_counts_on_either_side_of_every_command() {
    let project = Scratch::repository();
    project.run(&["remember", "We use Postgres"]).ok();
    let elsewhere = project.beside("elsewhere");
    std::fs::create_dir(&elsewhere.root).unwrap();
    let root = ["--root", project.root.to_str().unwrap()];
    for line in [
        "list",
        "search postgres",
        "brief postgres",
        "export",
        "diff",
        "check",
        "history",
        "index",
        "trust",
        "resolve",
        "hook",
        "serve",
        "init --dry-run",
        "call notepad_read",
        "forget 1",
        "restore 1",
        "import - --dry-run",
        "completions fish",
    ] {
        let command: Vec<&str> = line.split(' ').collect();
        let in_project = project.run(&command);
        assert_eq!(
            elsewhere.run(&[&root[..], &command].concat()),
            in_project,
            "{line}"
        );
        assert_eq!(
            elsewhere.run(&[&command[..], &root].concat()),
            in_project,
            "{line}"
        );
    }
}

#[test]
fn a_hook_ignores_the_limits_and_other_commands_refuse_them() {
    let scratch = Scratch::new();
    scratch.run(&["--read-only", "hook"]).ok();
    scratch
        .run(&["hook", "--read-only", "--tools", "core"])
        .ok();
    assert!(!scratch.run(&["hook", "--help"]).ok().contains("--tools"));
    for args in [
        ["--read-only", "remember", "x"],
        ["remember", "--read-only", "x"],
    ] {
        let ran = scratch.run(&args);
        assert!(
            ran.code == 2 && ran.stderr.contains("--read-only"),
            "{ran:#?}"
        );
    }
}
