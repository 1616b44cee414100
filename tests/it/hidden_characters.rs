//! No command prints a character that drives the terminal, reorders text or does not show.

use serde_json::json;

use crate::support::{Ran, Scratch};

const HIDDEN: &str = "\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}\u{200b}\u{feff}\u{e0041}";
const READABLE: &str = "👩\u{200d}💻 ⚠\u{fe0f} می\u{200c}خواهم שלום";

#[track_caller]
fn assert_nothing_hidden(ran: &Ran) {
    let printed = format!("{}{}", ran.stdout, ran.stderr);
    assert!(
        !printed.contains(|character| HIDDEN.contains(character)),
        "{ran:#?}"
    );
}

fn fact() -> String {
    format!("Deploy a{HIDDEN}b {READABLE}")
}

fn project() -> Scratch {
    let scratch = Scratch::repository();
    scratch.call("remember", json!({"text": fact(), "topic": fact()}));
    scratch.call(
        "notepad_write_priority",
        json!({"content": fact() + " once"}),
    );
    scratch.call("notepad_write_priority", json!({"content": fact()}));
    scratch.write(
        "memories/broken\u{202e}\u{e0041}.md",
        "---\ntags: [\n---\nBroken",
    );
    scratch
}

#[test]
fn text_for_people_shows_a_mark_in_their_place() {
    let scratch = project();
    for line in [
        "list",
        "list -l",
        "search deploy",
        "brief deploy",
        "history",
        "diff",
    ] {
        let ran = scratch.run(&line.split(' ').collect::<Vec<_>>());
        assert_nothing_hidden(&ran);
        assert!(ran.stdout.contains(READABLE), "{line}: {ran:#?}");
    }
    assert!(scratch.run(&["check"]).stdout.contains("broken��.md"));
    let fact = fact();
    for args in [
        &["remember", &fact][..],
        &["forget", &fact],
        &[&fact],
        &["import", &fact],
    ] {
        assert_nothing_hidden(&scratch.run(args));
    }
}

#[test]
fn json_escapes_them_and_keeps_its_values() {
    let scratch = project();
    for (line, pointer) in [
        ("list -k memory --json", "/entries/0/text"),
        ("search deploy -k memory --json", "/results/0/text"),
        (
            r#"call search_memory {"query":"deploy","kinds":["memory"]}"#,
            "/results/0/text",
        ),
    ] {
        let ran = scratch.run(&line.split(' ').collect::<Vec<_>>());
        assert_nothing_hidden(&ran);
        assert!(ran.stdout.contains(READABLE), "{line}");
        assert_eq!(ran.json().pointer(pointer), Some(&json!(fact())), "{line}");
    }
    for command in ["check", "history", "brief"] {
        assert_nothing_hidden(&scratch.run(&[command, "--json"]));
    }
    std::fs::remove_file(scratch.place("memories/broken\u{202e}\u{e0041}.md")).unwrap();
    let exported = scratch.run(&["export"]);
    assert_nothing_hidden(&exported);
    for line in exported.ok().lines() {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(entry["text"], fact());
    }
}

#[test]
#[cfg(unix)]
fn a_line_end_in_a_name_starts_no_line() {
    let scratch = Scratch::repository();
    scratch.write("memories/a\nforged.md", "---\nid: 7\n---\nDeploy on Monday");
    scratch.write("memories/b\nforged.md", "---\ntags: [\n---\nBroken");
    crate::support::write_file(&scratch.root.join("notes/c\nforged.md"), "---\ntags: [\n");
    for line in [
        "search deploy",
        "list -l",
        "check",
        "import notes",
        "forget 7",
    ] {
        let ran = scratch.run(&line.split(' ').collect::<Vec<_>>());
        let printed = format!("{}{}", ran.stdout, ran.stderr);
        assert!(!printed.contains("\nforged"), "{line}: {ran:#?}");
        assert!(
            line.starts_with("import") || printed.contains("\\nforged"),
            "{line}: {ran:#?}"
        );
    }
}
