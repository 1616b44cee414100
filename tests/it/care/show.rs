//! `show`, `tag`, the filters of `list`, `forget` with several ids, and search by id.

use serde_json::{Value, json};

use super::{ids, listed, remember, show};
use crate::support::{Scratch, column, text, write_file};

fn commit_as(project: &Scratch, name: &str) {
    project.git(&["add", "-A"]).ok();
    let author = format!("--author={name} <{name}@example.com>");
    project.git(&["commit", "-q", &author, "-m", "Learn"]).ok();
}

#[test]
fn versions_come_from_git_across_a_rename_and_from_history() {
    let project = Scratch::repository();
    project.write(
        "memories/a.md",
        "---\nid: 7\n---\nThe pool has 5 connections\n",
    );
    commit_as(&project, "Ada");
    project.write(
        "memories/a.md",
        "---\nid: 7\n---\nThe pool has 9 connections\n",
    );
    commit_as(&project, "Bo");
    project
        .git(&["mv", ".agi-mcp/memories/a.md", ".agi-mcp/memories/b.md"])
        .ok();
    commit_as(&project, "Cy");
    assert_eq!(show(&project, "7")["commit"]["author"], "Bo");
    assert!(project.run(&["show", "7"]).ok().contains("committed by Bo"));

    for text in ["Twelve", "Twenty"] {
        project.call("update_memory", json!({"id": 7, "text": text}));
    }
    let entry = show(&project, "7");
    assert_eq!(entry["commit"], Value::Null);
    assert_eq!(
        column(&entry["versions"], "text"),
        [
            "Twelve",
            "The pool has 9 connections",
            "The pool has 5 connections"
        ]
    );
    assert_eq!(entry["versions"][2]["commit"]["author"], "Ada");
}

#[test]
fn an_entry_of_a_shared_file_has_only_its_own_commits() {
    let project = Scratch::repository();
    let first = project.call("notepad_write_manual", json!({"content": "One"}))["id"].to_string();
    commit_as(&project, "Ada");
    project.call("notepad_write_manual", json!({"content": "Two"}));
    commit_as(&project, "Bo");
    let entry = show(&project, &first);
    assert_eq!(
        column(&column(&entry["versions"], "commit").into(), "author"),
        ["Ada"]
    );

    let url = format!("file://{}", project.root.display());
    project
        .git(&["clone", "-q", "--depth=1", &url, "../shallow"])
        .ok();
    assert_eq!(
        show(&project.beside("shallow"), &first)["commit"],
        Value::Null
    );
}

#[test]
fn each_state_has_its_reason_and_its_filter() {
    let project = Scratch::new();
    write_file(&project.root.join("db.txt"), "one");
    let stale = remember(&project, "About the file", &["-f", "db.txt"]);
    write_file(&project.root.join("db.txt"), "two");
    let old = remember(&project, "Use npm", &["--topic", "packages"]);
    let new = remember(&project, "Use pnpm", &["--topic", "packages"]);
    project.write(
        "memories/rival.md",
        "---\nid: 7\ntopic: packages\n---\nUse yarn\n",
    );
    let wrong = remember(&project, "Pigs fly", &[]);
    project
        .run(&["forget", &wrong, "--reason", "They do not"])
        .ok();

    for (id, state, why) in [
        (&stale, "stale", "db.txt"),
        (&old, "superseded", new.as_str()),
        (&new, "disputed", "memory 7"),
        (&wrong, "retracted", "They do not"),
    ] {
        let entry = show(&project, id);
        assert_eq!(entry["state"], state);
        assert!(text(&entry["why"][0]).contains(why), "{entry}");
    }
    assert_eq!(ids(&show(&project, &new)["replaces"]), [old]);
    assert_eq!(listed(&project, &["--stale", "-n", "1"]), [stale]);
    assert_eq!(listed(&project, &["--disputed"]), ["7", &new]);
    assert_eq!(listed(&project, &["--disputed", "--stale"]), [""; 0]);
    let unknown = project.run(&["show", "8", "--json"]);
    assert_eq!(
        (unknown.code, &unknown.json()["error"]["code"]),
        (1, &json!("NOT_FOUND"))
    );
}

#[test]
fn tags_are_added_and_removed_whatever_their_case() {
    let project = Scratch::new();
    let id = remember(&project, "A fact", &["-t", "DB,draft"]);
    let reply = project
        .run(&["tag", &id, "#db,ops", "--remove", "Draft", "--json"])
        .json();
    assert_eq!(reply["tags"], json!(["DB", "ops"]));
    assert_eq!(
        project.run(&["tag", "--json"]).json()["counts"],
        json!({"db": 1, "ops": 1})
    );
    let note = project.call("notepad_write_manual", json!({"content": "One"}))["id"].to_string();
    assert!(
        project
            .run(&["tag", &note, "db"])
            .stderr
            .contains("has no tags")
    );
}

#[test]
fn tagging_keeps_an_approval_and_gives_none() {
    let project = Scratch::new();
    let approved = remember(
        &project,
        "No",
        &["--guard", "always", "--command", "npm ci"],
    );
    project.write(
        "memories/cloned.md",
        "---\nid: 7\nguard: always\ncommands: [ls]\n---\nNo\n",
    );
    for (id, state) in [(approved.as_str(), "always"), ("7", "unapproved")] {
        project.run(&["tag", id, "tools"]).ok();
        assert_eq!(show(&project, id)["guardState"], state);
    }
}

#[test]
fn forget_goes_on_past_an_id_that_fails() {
    let project = Scratch::new();
    let [one, two, three] = ["One", "Two", "Three"].map(|text| remember(&project, text, &[]));
    let ran = project.run(&["forget", &one, "7", &two, &one, "--json"]);
    assert_eq!(ran.code, 1);
    assert_eq!(
        column(&ran.json()["results"], "success"),
        [true, false, true]
    );
    assert_eq!(listed(&project, &[]), [three.as_str()]);
    assert_eq!(
        project.run(&["forget", &three, "--json"]).json()["message"],
        "Retracted"
    );
}

#[test]
fn search_returns_the_entries_with_these_ids_in_their_order() {
    let project = Scratch::new();
    let old = remember(&project, "Use npm", &["--topic", "packages"]);
    let new = remember(&project, "Use pnpm", &["--topic", "packages"]);
    let reply = project.call("search_memory", json!({"ids": [new, 7, old]}));
    assert_eq!(ids(&reply["results"]), [new.as_str(), &old]);
    assert_eq!(reply["results"][1]["replacedBy"].to_string(), new);
    assert_eq!(reply["warnings"], json!(["No entry has the id 7."]));

    let among = project.call("search_memory", json!({"ids": [new, old], "query": "pnpm"}));
    assert_eq!(ids(&among["results"])[0], new);
    let neither = project.run(&["call", "search_memory", "{}"]).json();
    assert_eq!(neither["error"]["code"], "INVALID_PARAMS");
}

#[test]
fn a_text_that_no_reply_can_hold_comes_in_parts() {
    let project = Scratch::new();
    let whole = "A \"quoted\" línea\n".repeat(6_000) + "The end";
    project.write("memories/long.md", format!("---\nid: 7\n---\n{whole}\n"));
    let mut server = project.serve();
    let mut arguments = json!({"ids": [7]});
    let mut joined = String::new();
    loop {
        let page = server.ok("search_memory", arguments.clone());
        for part in page["results"].as_array().unwrap() {
            assert_eq!(part["offset"], joined.chars().count());
            joined += text(&part["text"]);
        }
        let Some(cursor) = page.get("nextCursor") else {
            break;
        };
        arguments["cursor"] = cursor.clone();
    }
    assert!(joined == whole);
}
