//! `agi-mcp move`

use serde_json::json;

use super::{ids, listed, remember, show};
use crate::support::{Scratch, files_below, traces_of, write_file};

#[track_caller]
fn move_to(project: &Scratch, id: &str, scope: &str) -> String {
    let ran = project.run(&["move", id, scope, "--json"]);
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.json()["id"].to_string()
}

#[test]
fn a_memory_that_comes_back_is_the_same_file() {
    let project = Scratch::repository();
    project.write(
        "memories/ports.md",
        "---\nid: 7\n# Ask Ada\ntags: [db]\n---\nPort 5544\n",
    );
    project.commit("A memory");
    let private = move_to(&project, "7", "private");
    assert!(!project.place("memories/ports.md").exists());
    assert!(project.run(&["show", "7"]).stderr.contains(&private));
    assert_eq!(move_to(&project, &private, "user"), private);
    assert_eq!(listed(&project, &["--user"]), [private.as_str()]);
    assert_eq!(move_to(&project, &private, "project"), "7");
    assert_eq!(project.git(&["status", "--porcelain"]).ok(), "");
    assert_eq!(
        project.run(&["history", "--json"]).json()["entries"],
        json!([])
    );
}

#[test]
fn it_is_shown_once_where_the_old_file_still_stands() {
    let project = Scratch::repository();
    let id = remember(&project, "Port 5544", &[]);
    project.commit("A memory");
    let private = move_to(&project, &id, "private");
    project.git(&["checkout", "--", "."]).ok();
    assert_eq!(listed(&project, &[]), [private.as_str()]);

    let found = project.call("search_memory", json!({"query": "port"}));
    assert_eq!(ids(&found["results"]), [private.as_str()]);
    assert_eq!(show(&project, &id)["state"], "superseded");

    // A crash between the two writes leaves the same.
    assert_eq!(move_to(&project, &id, "private"), private);
    assert_eq!(listed(&project, &["--all"]), [private]);
}

#[test]
fn a_move_that_was_cut_short_can_be_finished() {
    let project = Scratch::new();
    let id = remember(&project, "Tabs", &["--user"]);
    let before = files_below(&project.home.join(".agi-mcp/memories"));
    move_to(&project, &id, "project");
    for (path, content) in before {
        write_file(&path, content);
    }
    move_to(&project, &id, "project");
    assert_eq!(listed(&project, &[]), [id]);
    assert_eq!(listed(&project, &["--user"]), [""; 0]);
}

#[test]
fn sharing_a_memory_shares_none_of_its_past() {
    let project = Scratch::repository();
    let old = remember(&project, "A walrus", &["--private", "--topic", "pet"]);
    let new = remember(&project, "A walrus too", &["--private", "--topic", "pet"]);
    project.call("update_memory", json!({"id": new, "text": "A cat"}));
    assert_eq!(project.run(&["move", &old, "project"]).code, 1);
    move_to(&project, &new, "project");

    assert_eq!(show(&project, &old)["state"], "superseded");
    assert!(project.run(&["restore", &new]).stderr.contains("has moved"));
    for trace in ["walrus", &old] {
        assert_eq!(traces_of(trace, &project.root), [""; 0]);
    }
    project.run(&["check", "--strict"]).ok();
}

#[test]
fn a_purge_reaches_the_scope_that_it_left() {
    let project = Scratch::new();
    let id = remember(&project, "A walrus", &["--topic", "pet"]);
    project.call("update_memory", json!({"id": id, "text": "A fat walrus"}));
    let moved = move_to(&project, &id, "user");
    project.run(&["forget", "--purge", &moved]).ok();
    for folder in [&project.home, &project.cache] {
        assert_eq!(traces_of("walrus", folder), [""; 0]);
    }
}

#[test]
fn approval_and_links_go_along_as_far_as_they_can() {
    let project = Scratch::new();
    let guard = remember(
        &project,
        "No",
        &["--guard", "always", "--command", "npm ci"],
    );
    let shared = remember(&project, &format!("See [[{guard}]]"), &[]);
    let mine = remember(&project, &format!("See [[{guard}]]"), &["--private"]);
    let ran = project.run(&["move", &guard, "private", "--json"]);
    assert!(ran.stderr.contains(&shared) && !ran.stderr.contains(&mine));
    let moved = show(&project, &ran.json()["id"].to_string());
    assert_eq!(moved["guardState"], "always");
    assert_eq!(ids(&moved["backlinks"]), [mine]);
}

#[test]
fn a_refused_move_changes_nothing() {
    let project = Scratch::new();
    let anchored = remember(&project, "About SQL", &["-f", "*.sql"]);
    let note = project.call("notepad_write_manual", json!({"content": "One"}))["id"].to_string();
    project.write("memories/ports.md", "---\nid: 7\n---\nPort 5544\n");
    write_file(
        &project.home.join(".agi-mcp/memories/ports.md"),
        "Port 80\n",
    );
    let before = project.run(&["list", "--json"]);
    for (id, why) in [
        (anchored.as_str(), "no files"),
        (&note, "Only a memory"),
        ("7", "exists"),
    ] {
        let ran = project.run(&["move", id, "user"]);
        assert!(ran.code == 1 && ran.stderr.contains(why), "{ran:#?}");
    }
    assert_eq!(project.run(&["list", "--json"]), before);
}
