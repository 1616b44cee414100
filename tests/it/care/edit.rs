//! `agi-mcp edit`, with a script for an editor.

use std::fs;

use serde_json::json;

use super::{listed, remember, show};
use crate::support::{Ran, Scratch, column, write_file};

/// Runs `edit` with an editor that applies a `sed` script, and then runs the shell line `then`.
fn edit_then(project: &Scratch, args: &[&str], script: &str, then: &str) -> Ran {
    let editor = project.home.join("my editor.sh");
    write_file(
        &editor,
        format!("sed \"$SCRIPT\" \"$1\" > \"$1.new\" && mv \"$1.new\" \"$1\"\n{then}\n"),
    );
    let mut command = project.command(&[&["edit"], args].concat());
    command.env("EDITOR", format!("sh '{}'", editor.display()));
    command.env("SCRIPT", script).env("TMPDIR", &project.home);
    Ran::of(&mut command, "")
}

fn edit(project: &Scratch, id: &str, script: &str) -> Ran {
    edit_then(project, &[id], script, "")
}

#[track_caller]
fn kept_draft(ran: &Ran) -> &str {
    assert_eq!(ran.code, 1, "{ran:#?}");
    let (_, path) = ran
        .stderr
        .split_once("--from ")
        .unwrap_or_else(|| panic!("{ran:#?}"));
    path.trim_end()
}

#[test]
fn only_the_changed_word_changes_in_an_entry_of_any_kind() {
    let project = Scratch::new();
    for (tool, arguments) in [
        ("remember", json!({"text": "A walrus", "tags": ["a"]})),
        ("notepad_write_priority", json!({"content": "A walrus"})),
        (
            "notepad_write_working",
            json!({"content": "A walrus\n\n---\nkey: value"}),
        ),
        ("notepad_write_manual", json!({"content": "A walrus"})),
        (
            "project_memory_add_note",
            json!({"category": "yes", "content": "A walrus"}),
        ),
        (
            "project_memory_add_directive",
            json!({"directive": "A walrus", "priority": "high"}),
        ),
        ("set_goal", json!({"goal": "A walrus"})),
        (
            "execute_command",
            json!({"command": "A walrus", "parameters": {"a": [1, null]}}),
        ),
        (
            "form_hypothesis",
            json!({"hypothesis": "A walrus", "prediction": "a: b\nc", "confidence": 0.5}),
        ),
        (
            "execute_atlas_task",
            json!({"task_id": "t", "description": "A walrus"}),
        ),
    ] {
        project.call(tool, arguments);
    }
    let ids = listed(&project, &[]);
    assert_eq!(ids.len(), 10);
    for id in ids {
        let place = project
            .root
            .join(show(&project, &id)["file"].as_str().unwrap());
        let before = fs::read_to_string(&place).unwrap();
        edit(&project, &id, "s/^A walrus/A beluga/").ok();
        let after = fs::read_to_string(&place).unwrap();
        assert_ne!(after, before);
        assert_eq!(
            after.replace("beluga", "walrus"),
            before.replace("beluga", "walrus")
        );
        let versions = column(&show(&project, &id)["versions"], "text");
        assert!(versions[0].as_str().unwrap().starts_with("A walrus"));
    }
}

#[test]
fn a_typed_file_keeps_its_id_and_comments_and_new_files_are_hashed() {
    let project = Scratch::new();
    write_file(&project.root.join("db.txt"), "one");
    project.write(
        "memories/a.md",
        "---\r\ntags: a # Ask Ada\r\ntopic: x\r\n---\r\nA walrus\r\n",
    );
    let id = listed(&project, &[]).remove(0);
    edit(
        &project,
        &id,
        "s/walrus/beluga/; s/Ada/Bo/; s/topic: x/files: db.txt/",
    )
    .ok();
    assert!(
        project
            .read("memories/a.md")
            .contains("tags: a # Ask Bo\r\n")
    );
    write_file(&project.root.join("db.txt"), "two");
    let entry = show(&project, &id);
    assert_eq!([&entry["text"], &entry["state"]], ["A beluga", "stale"]);
}

#[test]
fn a_refused_save_writes_nothing_and_keeps_what_was_typed() {
    let project = Scratch::new();
    let mine = remember(&project, "Mine", &["--private"]);
    let file = "---\nid: 7\ntopic: x\n---\nA walrus\n";
    project.write("memories/a.md", file);
    let token = ["ghp", "_R8d2kLq9ZxV4mN7bT1cY6wH3jF5sP0aG9eUo"].concat();
    for (script, why) in [
        (format!("s/walrus/{token}/"), "credential"),
        (format!("s/topic: x/topic: x # {token}/"), "credential"),
        ("s/id: 7/id: 8/".into(), "id cannot"),
        ("s/A walrus//".into(), "cannot be empty"),
        ("s/topic: x/guard: maybe/".into(), "draft:3"),
        ("s/topic: x/guard: once/".into(), "guard"),
        ("s/topic: x/files: ..\\/out/".into(), "../out"),
        (format!("s/topic: x/replaces: [{mine}]/"), "another scope"),
    ] {
        let ran = edit(&project, "7", &script);
        assert!(ran.stderr.contains(why), "{ran:#?}");
        assert_ne!(fs::read_to_string(kept_draft(&ran)).unwrap(), file);
        assert_eq!(project.read("memories/a.md"), file);
    }
    kept_draft(&edit_then(&project, &["7"], "s/walrus/beluga/", "exit 1"));
    assert!(
        edit(&project, "7", "")
            .stderr
            .contains("Nothing was changed")
    );
    assert!(project.run(&["edit", "7"]).stderr.contains("EDITOR"));
    assert_eq!(project.read("memories/a.md"), file);
}

#[test]
fn a_conflict_loses_neither_side() {
    let project = Scratch::new();
    let id = project.call("notepad_write_manual", json!({"content": "A walrus"}))["id"].to_string();
    let neighbour = r#"agi-mcp call notepad_write_manual '{"content": "Another"}'"#;
    edit_then(&project, &[&id], "s/walrus/seal/", neighbour).ok();

    let rival = format!(r#"agi-mcp call update_memory '{{"id": {id}, "text": "An orca"}}'"#);
    let ran = edit_then(&project, &[&id], "s/seal/beluga/", &rival);
    assert!(ran.stderr.contains("changed meanwhile"));
    assert_eq!(show(&project, &id)["text"], "An orca");

    edit_then(&project, &[&id, "--from", kept_draft(&ran)], "", "").ok();
    let entry = show(&project, &id);
    assert_eq!(
        [&entry["text"], &entry["versions"][0]["text"]],
        ["A beluga", "An orca"]
    );
    assert!(project.read("notepad.md").contains("Another"));
}

#[test]
fn an_edit_approves_only_the_guard_that_it_makes_or_that_was_approved() {
    let project = Scratch::new();
    project.write(
        "memories/a.md",
        "---\nid: 7\nguard: always\ncommands: [ls]\n---\nNo\n",
    );
    for (script, state) in [
        ("s/No/Never/", "unapproved"),
        ("s/always/once/", "once"),
        ("s/once/always/", "always"),
        ("s/Never/No/", "always"),
    ] {
        edit(&project, "7", script).ok();
        assert_eq!(show(&project, "7")["guardState"], state);
    }
}
