//! Saving: surgical, checked against what was shown, and reversible.

use regex::Regex;
use serde_json::json;

use super::client::{ReviewPage, Served};
use crate::unasked::agent::project;

const TYPED: &str = "---\nid: 5\n# Asked for by the team\ntags: db,ops\nfiles: [src/db.py]\n---\nThe port is \"5432\".\nSee <b>.\n";

fn seen_in(conflict: &Served) -> String {
    assert_eq!(conflict.status, 409, "{conflict:#?}");
    Regex::new(r#"data-seen="(\w+)""#)
        .unwrap()
        .captures(&conflict.body)
        .unwrap()[1]
        .into()
}

#[test]
fn a_save_changes_only_what_was_typed_and_can_be_restored() {
    let project = project();
    project.write("memories/port.md", TYPED);
    let page = ReviewPage::start(&project);
    page.press("entry?id=5", "Save");
    assert_eq!(project.read("memories/port.md"), TYPED);

    let form = page.get("entry?id=5").form("Save");
    page.submit(&form.typed("text", "The port is \"6432\".\r\nSee <b>."))
        .ok();
    assert_eq!(
        project.read("memories/port.md"),
        TYPED.replace("5432", "6432")
    );
    page.press("entry?id=5", "Restore");
    assert_eq!(project.read("memories/port.md"), TYPED);
}

#[test]
fn saving_over_a_change_shows_both_and_loses_neither() {
    let project = project();
    project.write("memories/port.md", TYPED);
    let page = ReviewPage::start(&project);
    let form = page.get("entry?id=5").form("Save").typed("text", "Mine");
    project.call(
        "update_memory",
        json!({"id": 5, "text": "Theirs", "tags": ["net"]}),
    );

    let conflict = page.submit(&form);
    conflict.has(&["<pre>Theirs</pre>", "<pre>Mine</pre>", "<pre>net</pre>"]);
    assert!(project.read("memories/port.md").contains("Theirs"));
    page.submit(&form.typed("seen", &seen_in(&conflict))).ok();
    page.get("entry?id=5")
        .has(&["<p>Mine</p>", "<p>Theirs</p>", "#net"]);
}

#[test]
fn the_priority_context_is_checked_against_what_was_shown() {
    let project = project();
    let page = ReviewPage::start(&project);
    let form = page.get("notepad").form("Save");
    page.submit(&form.clone().typed("text", &"a".repeat(2_001)))
        .has(&["data-field=\"text\"", "2000"]);
    project.call("notepad_write_priority", json!({"content": "Theirs"}));
    let form = form.typed("text", "");
    let conflict = page.submit(&form);
    let cleared = page.submit(&form.typed("seen", &seen_in(conflict.has(&["Theirs"]))));
    assert!(!project.read("notepad.md").contains("Theirs"));
    page.submit(&cleared.form("Undo")).ok();
    assert!(project.read("notepad.md").contains("Theirs"));
}

#[test]
fn a_section_is_set_removed_and_brought_back() {
    let project = project();
    let file = "{\n  \"build\":   {\"test\": \"make test\"},\n  \"stack\": [ \"Go\" ]\n}\n";
    project.write("project-memory.json", file);
    let page = ReviewPage::start(&project);
    let form = page.get("notepad").form("Remove");
    page.submit(&form.clone().typed("text", "{"))
        .has(&["no JSON", "line 1"]);
    page.submit(&form.clone().typed("name", "notes"))
        .has(&["data-field=\"name\""]);
    page.submit(&form.clone().typed("text", r#"{"test": "just test"}"#))
        .ok();
    assert_eq!(
        project.read("project-memory.json"),
        file.replace("make", "just")
    );
    assert_eq!(page.submit(&form).status, 422);
    seen_in(page.submit(&form.typed("text", "1")).has(&["just test"]));

    let removed = page.press("notepad", "Remove");
    assert!(!project.read("project-memory.json").contains("just test"));
    page.submit(&removed.form("Undo")).ok();
    assert!(project.read("project-memory.json").contains("just test"));
}

#[test]
fn each_list_takes_an_entry() {
    let project = project();
    let page = ReviewPage::start(&project);
    for kind in ["working", "manual", "note", "directive"] {
        let text = format!("One of {kind}");
        page.post(
            "do/add",
            &[("kind", kind), ("text", &text), ("category", "a")],
        )
        .ok();
        page.get("notepad").has(&[&text]);
        assert!(project.run(&["list", "--kind", kind]).ok().contains(&text));
    }
}

#[test]
fn a_broken_file_is_named_and_never_written_over() {
    let project = project();
    project.write("project-memory.json", "{\"build\": ");
    let page = ReviewPage::start(&project);
    page.get("")
        .ok()
        .has(&["Broken file", "project-memory.json"]);
    page.get("notepad")
        .ok()
        .has(&["project-memory.json:1", "Fridays"])
        .lacks(&["Add a section"]);
    assert_eq!(
        page.post("do/add", &[("kind", "directive"), ("text", "a")])
            .status,
        422
    );
    assert_eq!(project.read("project-memory.json"), "{\"build\": ");
}
