//! `agi-mcp check`

use serde_json::json;

use crate::support::{Scratch, text, write_file};

/// Built from parts, so that scanners do not take this file for a leak.
pub fn token() -> String {
    format!("ghp_{}", "q7Rw2ZpL9vXk4Tn8Bc1Md6Hs3Jf5Gy0AeUiO")
}

/// Each as `severity rule path:line`, with the path from the store.
pub fn findings(project: &Scratch) -> Vec<String> {
    let report = project.run(&["check", "--json"]).json();
    let all = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| {
            assert!(!text(&finding["fix"]).is_empty(), "{finding}");
            let path = text(&finding["path"]).trim_start_matches(".agi-mcp/");
            format!(
                "{} {} {path}:{}",
                text(&finding["severity"]),
                text(&finding["rule"]),
                finding["line"]
            )
        });
    all.collect()
}

#[test]
fn an_absent_store_passes_and_stays_absent() {
    let project = Scratch::new();
    assert_eq!(project.run(&["check", "--strict"]).ok(), "");
    assert!(!project.place("").exists());
}

#[test]
fn all_that_init_and_the_tools_write_passes() {
    let project = Scratch::repository();
    project.run(&["init"]).ok();
    let awkward = "password: required\nNext1 step\n<<<<<<< HEAD\nsay \"token\": \"x\"";
    project.call("remember", json!({"text": awkward, "topic": "one"}));
    project.call("remember", json!({"text": "newer", "topic": "one"}));
    project.call("notepad_write_manual", json!({"content": awkward}));
    project.call(
        "project_memory_add_directive",
        json!({"directive": awkward}),
    );
    project.call(
        "execute_command",
        json!({"command": "x", "parameters": {"a": awkward}}),
    );
    project.call(
        "state_write",
        json!({"mode": "ralph", "state": {"note": awkward}}),
    );
    project.commit("Learn");
    assert_eq!(project.run(&["check", "--strict"]).ok(), "");
    assert_eq!(project.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn every_broken_file_is_named_with_its_line() {
    let project = Scratch::new();
    project.write("config.json", "{\n\"workingMemoryDays\": 0}");
    project.write("state/ralph-state.json", "{\n\n oops");
    project.write(
        "project-memory.json",
        "{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}",
    );
    project.write("memories/a.md", "---\nid: 1\n");
    project.write("goals/b.md", b"fine\n\xff");
    project.write("README.md", "```\n<<<<<<< shown\n```\n<<<<<<< HEAD\n");
    let expected = [
        "error conflict README.md:4",
        "error syntax config.json:2",
        "error syntax goals/b.md:2",
        "error syntax memories/a.md:1",
        "error conflict project-memory.json:2",
        "error syntax state/ralph-state.json:3",
    ];
    assert_eq!(findings(&project), expected);
    let ran = project.run(&["check"]);
    assert_eq!((ran.code, ran.stdout.lines().count()), (1, 6));
    let line = ".agi-mcp/memories/a.md:1: error: the front matter never ends. Close it";
    assert!(ran.stdout.contains(line), "{ran:#?}");
}

#[test]
fn what_is_not_read_warns_and_fails_only_when_strict() {
    let project = Scratch::new();
    project.write("config.json", r#"{"mode": []}"#);
    project.write("notepad.md", "## Working\n### 03/04/2026\nwhen?\n");
    project.write("memories/fact.txt", "a fact");
    project.write("memories/picture.png", b"\x89PNG\0");
    project.write("memory/fact.md", "a fact");
    project.write("goals/a.md", "---\npriority: urgent\n---\nShip");
    let places = [
        "config.json:1",
        "goals/a.md:2",
        "memories/fact.txt:1",
        "memory:1",
        "notepad.md:2",
    ];
    assert_eq!(
        findings(&project),
        places.map(|place| format!("warning ignored {place}"))
    );
    assert_eq!(
        [
            project.run(&["check"]).code,
            project.run(&["check", "--strict"]).code
        ],
        [0, 1]
    );
}

#[test]
fn secrets_are_found_wherever_they_are_typed_and_never_echoed() {
    let project = Scratch::repository();
    let token = token();
    project.write(
        "notepad.md",
        format!("<!-- {token} -->\n### 03/04/2026 {token}\ntext"),
    );
    project.write(
        "project-memory.json",
        format!("{{ // {token}\n\"db\": {{\"password\":\n[\"correcthorse\"]}}}}"),
    );
    project.write(
        "state/ralph-state.json",
        format!("{{\"a\" 1,\n oops\n{token}"),
    );
    project.write("config.json", format!(r#"{{"workingMemory": "{token}"}}"#));
    project.write(
        "memories/a.md",
        "---\nid: 1\npassword: correcthorse\n---\nThe login",
    );
    project.write("memories/b.md", [b"\xff\n", token.as_bytes()].concat());
    project.write(
        "memories/c.md",
        format!("---\nfiles: [{token}]\n---\nA link"),
    );
    project.write(".env", &token);
    project.commit("Leak");
    let mut found = findings(&project);
    found.retain(|finding| finding.contains(" secret "));
    let places = [
        ".env:1",
        "config.json:1",
        "memories/a.md:3",
        "memories/b.md:2",
        "memories/c.md:2",
        "notepad.md:1",
        "notepad.md:2",
        "project-memory.json:1",
        "project-memory.json:3",
        "state/ralph-state.json:3",
    ];
    assert_eq!(found, places.map(|place| format!("error secret {place}")));
    for args in [&["check"][..], &["check", "--json"]] {
        let said = format!("{:?}", project.run(args));
        assert!(said.contains("a GitHub token"));
        assert!(
            !said.contains(&token[..8]) && !said.contains("correcthorse"),
            "{said}"
        );
    }
}

#[test]
fn only_the_user_can_allow_a_secret() {
    let project = Scratch::new();
    let config = r#"{"allowedSecrets": ["devpass1"]}"#;
    project.write("memories/a.md", "mysql://dev:devpass1@localhost");
    project.write("config.json", config);
    assert_eq!(findings(&project), ["error secret memories/a.md:1"]);
    write_file(&project.home.join(".agi-mcp/config.json"), config);
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn repeated_ids_disputes_and_circles_name_each_side() {
    let project = Scratch::new();
    for (name, keys) in [
        ("a", "id: 1\ntopic: db"),
        ("b", "id: 2\ntopic: DB"),
        ("c", "id: 3\nreplaces: 4"),
        ("d", "id: 4\nreplaces: 3"),
        ("e", "id: 5"),
    ] {
        project.write(
            &format!("memories/{name}.md"),
            format!("---\n{keys}\n---\n{name}"),
        );
    }
    project.write(
        "project-memory.json",
        "{\"notes\": [\n{\"id\": 5, \"content\": \"x\"}]}",
    );
    // The user's own memories settle nothing for the team, and are not checked.
    write_file(
        &project.home.join(".agi-mcp/memories/a.md"),
        "---\nreplaces: 1\n---\nmine",
    );
    write_file(&project.home.join(".agi-mcp/memories/b.md"), "---\nid: 1\n");
    let expected = [
        "warning dispute memories/a.md:1",
        "warning circle memories/c.md:1",
        "error repeated-id project-memory.json:2",
    ];
    assert_eq!(findings(&project), expected);
    let said = project.run(&["check"]).stdout;
    assert!(
        said.contains("memories/b.md:1") && said.contains("memories/e.md:1"),
        "{said}"
    );
}

#[test]
fn only_live_claims_go_stale() {
    let project = Scratch::new();
    write_file(&project.root.join("a.rs"), "one\n");
    let remember = |text| project.call("remember", json!({"text": text, "files": ["a.rs"]}));
    let live = remember("live");
    let gone = remember("gone");
    project.call("forget_memory", json!({"id": gone["id"]}));
    assert_eq!(findings(&project), [""; 0]);
    write_file(&project.root.join("a.rs"), "two\n");
    assert_eq!(
        findings(&project),
        [format!("warning stale memories/live-{}.md:1", live["id"])]
    );
    project.call("update_memory", json!({"id": live["id"], "verified": true}));
    assert_eq!(findings(&project), [""; 0]);
    std::fs::remove_file(project.root.join("a.rs")).unwrap();
    assert!(
        project
            .run(&["check"])
            .ok()
            .contains("a.rs, which is missing")
    );
}

#[test]
fn a_long_priority_context_warns_and_then_fails() {
    let project = Scratch::new();
    for (length, expected) in [(500, None), (501, Some("warning")), (2001, Some("error"))] {
        project.write("notepad.md", format!("## Priority\n{}", "é".repeat(length)));
        let expected = expected.map(|severity| format!("{severity} priority-length notepad.md:2"));
        assert_eq!(findings(&project), expected.into_iter().collect::<Vec<_>>());
    }
}

#[test]
fn a_newer_format_is_the_only_finding() {
    let project = Scratch::new();
    project.write("config.json", r#"{"format": 2}"#);
    project.write("project-memory.json", "a later syntax");
    assert_eq!(findings(&project), ["error format config.json:1"]);
}

#[test]
fn tracked_run_state_and_open_conflicts_are_found_through_git() {
    let project = Scratch::repository();
    project.write("state/ralph-state.json", "{}");
    project.write("local/history.jsonl", "");
    project.write("memories/a.md", "one");
    project.commit("Base");
    project.git(&["checkout", "-qb", "other"]).ok();
    project.write("memories/a.md", "two");
    project.commit("Change");
    project.git(&["checkout", "-q", "main"]).ok();
    project.git(&["rm", "-q", ".agi-mcp/memories/a.md"]).ok();
    project.commit("Delete");
    project.git(&["merge", "other"]);
    let expected = [
        "error tracked local/history.jsonl:1",
        "error conflict memories/a.md:1",
        "error tracked state/ralph-state.json:1",
    ];
    assert_eq!(findings(&project), expected);
}

#[cfg(unix)]
#[test]
fn links_and_special_files_are_reported_and_not_read() {
    use std::os::unix::fs::symlink;

    use crate::support::Ran;
    let project = Scratch::new();
    write_file(&project.home.join("outside/a.md"), token());
    project.write("memories/a.md", "fine");
    for link in ["goals", "local", "memories/link.md"] {
        symlink(project.home.join("outside"), project.place(link)).unwrap();
    }
    Ran::of(
        project.program("mkfifo").arg(project.place("notepad.md")),
        "",
    )
    .ok();
    let places = ["goals", "local", "memories/link.md", "notepad.md"];
    assert_eq!(
        findings(&project),
        places.map(|place| format!("error file {place}:1"))
    );

    let linked = project.beside("linked");
    std::fs::create_dir(&linked.root).unwrap();
    symlink(project.place(""), linked.root.join(".agi-mcp")).unwrap();
    assert_eq!(findings(&linked), ["error file .agi-mcp:1"]);
}
