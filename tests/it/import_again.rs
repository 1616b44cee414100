//! `import` of notes that have changed since they were imported.

use std::fs;

use serde_json::{Value, json};

use crate::import::{export, exported, found, import, put};
use crate::support::{Scratch, text, write_file};

fn import_as(scratch: &Scratch, path: &str, content: &str) -> Value {
    put(scratch, path, content);
    import(scratch, path)
}

fn id_of(scratch: &Scratch, text: &str) -> Value {
    let mut entries = export(scratch).into_iter();
    entries.find(|entry| entry["text"] == text).unwrap()["id"].clone()
}

fn edit_here(scratch: &Scratch, old: &str, new: &str) {
    scratch.call(
        "update_memory",
        json!({"id": id_of(scratch, old), "text": new}),
    );
}

#[test]
fn an_edited_note_replaces_its_earlier_text() {
    for front_matter in ["", "---\nid: 1\n---\n", "---\nalwaysApply: true\n---\n"] {
        let scratch = Scratch::new();
        import_as(
            &scratch,
            "notes/port.md",
            &format!("{front_matter}The port is 1111"),
        );
        for (port, named) in [(2222, "notes"), (1111, "."), (3333, "notes/port.md")] {
            let fact = format!("The port is {port}");
            put(&scratch, "notes/port.md", &format!("{front_matter}{fact}"));
            assert_eq!(import(&scratch, named)["replaced"], 1, "{front_matter}");
            assert_eq!(found(&scratch, "port"), [fact]);
            assert_eq!(import(&scratch, named)["alreadyThere"], 1);
        }
        scratch.run(&["check", "--strict"]).ok();
    }
}

#[test]
fn a_note_outside_the_project_is_followed_without_recording_its_path() {
    let scratch = Scratch::new();
    for (folder, port) in [("work", 1111), ("play", 2222), ("work", 3333)] {
        write_file(
            &scratch.home.join(folder).join("port.md"),
            format!("The port is {port}"),
        );
        import(&scratch, &format!("../{folder}"));
    }
    assert_eq!(
        found(&scratch, "port"),
        ["The port is 2222", "The port is 3333"]
    );
    for address in exported(&scratch, "imported_from") {
        assert!(!text(&address).contains("home") && text(&address).ends_with("/port.md"));
    }
}

#[test]
fn changed_front_matter_updates_the_entry() {
    let scratch = Scratch::new();
    import_as(&scratch, "a.md", "---\nstatus: accepted\n---\nUse MySQL");
    let report = import_as(&scratch, "a.md", "---\nstatus: deprecated\n---\nUse MySQL");
    assert_eq!(
        (&report["added"], &report["updated"]),
        (&json!({}), &json!(1))
    );
    assert!(found(&scratch, "mysql").is_empty());

    import_as(&scratch, "b.mdc", "---\nalwaysApply: true\n---\nUse yarn");
    import_as(
        &scratch,
        "b.mdc",
        "---\nalwaysApply: true\nstatus: obsolete\n---\nUse yarn",
    );
    assert!(found(&scratch, "yarn").is_empty());
}

#[test]
fn a_renamed_note_keeps_its_entry() {
    let scratch = Scratch::new();
    import_as(&scratch, "notes/old.md", "The port is 1111");
    fs::rename(
        scratch.root.join("notes/old.md"),
        scratch.root.join("notes/new.md"),
    )
    .unwrap();
    assert_eq!(import(&scratch, "notes")["added"], json!({}));
    assert_eq!(exported(&scratch, "source"), ["new.md"]);
    import_as(&scratch, "notes/new.md", "The port is 2222");
    assert_eq!(found(&scratch, "port"), ["The port is 2222"]);
}

#[test]
fn an_edit_here_stays_and_is_disputed_once_the_note_changes_too() {
    let scratch = Scratch::new();
    import_as(&scratch, "port.md", "The port is 1111");
    edit_here(&scratch, "The port is 1111", "The port is 5555");
    assert_eq!(import(&scratch, "port.md")["alreadyThere"], 1);
    assert_eq!(found(&scratch, "port"), ["The port is 5555"]);

    import_as(&scratch, "port.md", "The port is 2222");
    assert_eq!(
        found(&scratch, "port"),
        ["The port is 2222", "The port is 5555"]
    );
    assert!(scratch.run(&["brief"]).ok().contains("disputes"));

    scratch.call(
        "forget_memory",
        json!({"id": id_of(&scratch, "The port is 2222")}),
    );
    assert_eq!(import(&scratch, "port.md")["added"], json!({}));
    assert_eq!(found(&scratch, "port"), ["The port is 5555"]);
}

#[test]
fn a_directive_that_changed_on_both_sides_waits_for_a_choice() {
    let scratch = Scratch::new();
    import_as(&scratch, ".cursorrules", "Use yarn");
    edit_here(&scratch, "Use yarn", "Use yarn 4");
    let report = import_as(&scratch, ".cursorrules", "Use pnpm");
    assert!(text(&report["skipped"][0]["reason"]).contains("agi-mcp forget"));
    assert_eq!(exported(&scratch, "text"), ["Use yarn 4"]);

    scratch.call(
        "forget_memory",
        json!({"id": id_of(&scratch, "Use yarn 4")}),
    );
    import(&scratch, ".cursorrules");
    assert_eq!(exported(&scratch, "text"), ["Use pnpm"]);
}

#[test]
fn a_forgotten_note_does_not_come_back() {
    for front_matter in ["", "---\nalwaysApply: true\n---\n"] {
        let scratch = Scratch::new();
        import_as(&scratch, "a.md", &format!("{front_matter}Use yarn"));
        scratch.call("forget_memory", json!({"id": id_of(&scratch, "Use yarn")}));
        assert_eq!(import(&scratch, "a.md")["added"], json!({}));
        assert!(found(&scratch, "yarn").is_empty());
    }
}

#[test]
fn a_memory_that_records_no_address_is_recognised_by_its_source() {
    let scratch = Scratch::new();
    scratch.write(
        "memories/the-port-is-1111-482913650271.md",
        "---\nid: 482913650271\ntopic: net\noriginal_status: draft\nsource: port.md\n---\nThe port is 1111",
    );
    let report = import_as(
        &scratch,
        "notes/port.md",
        "---\ntopic: net\nstatus: draft\n---\nThe port is 1111",
    );
    assert_eq!(report["added"], json!({}));
    assert_eq!(exported(&scratch, "topic"), [Value::Null]);
    import_as(&scratch, "notes/port.md", "The port is 2222");
    assert_eq!(found(&scratch, "port"), ["The port is 2222"]);
}

#[test]
fn a_namesake_that_records_no_address_is_warned_of_and_never_replaced() {
    let scratch = Scratch::new();
    scratch.write(
        "memories/a.md",
        "---\nid: 7\nsource: port.md\n---\nThe port is 1111",
    );
    put(&scratch, "port.md", "The port is 2222");
    let ran = scratch.run(&["import", "port.md"]);
    assert!(ran.stderr.contains("agi-mcp forget 7"), "{ran:?}");
    assert_eq!(
        found(&scratch, "port"),
        ["The port is 1111", "The port is 2222"]
    );
}
