//! `commands` and `errors` in the tools, the commands, export, `diff` and `check`.

use serde_json::json;

use super::agent::{project, remember};
use crate::support::{Ran, Scratch};

#[test]
fn triggers_are_stored_found_replaced_and_exported() {
    let project = project();
    project.commit("Start memory");
    let error = "failed, as: \"x\" #1";
    let args = [
        "remember",
        "--json",
        "--command",
        "npm install",
        "--error",
        error,
        "Use pnpm",
    ];
    let first = project.run(&args).json()["id"].take();
    let id = remember(&project, "Use yarn", json!({"replaces": [first]}));
    let found = |project: &Scratch| {
        project.call("search_memory", json!({"query": "npm"}))["results"][0].take()
    };
    assert_eq!(found(&project)["commands"], json!(["npm install"]));
    assert_eq!(found(&project)["errors"], json!([error]));
    assert!(
        project
            .run(&["diff"])
            .ok()
            .contains("[commands: npm install]")
    );

    let copy = Scratch::repository();
    Ran::of(
        &mut copy.command(&["import", "-"]),
        &project.run(&["export"]).ok(),
    )
    .ok();
    assert_eq!(found(&copy)["errors"], json!([error]));

    project.call(
        "update_memory",
        json!({"id": id, "commands": ["npm ci"], "errors": []}),
    );
    assert_eq!(found(&project)["commands"], json!(["npm ci"]));
    assert!(found(&project)["errors"].is_null());
}

#[test]
fn a_trigger_that_could_never_fire_is_refused_or_reported_with_its_line() {
    let project = project();
    for (flag, value, why) in [
        ("--command", "make && make install", "not one command"),
        ("--error", "E", "too short"),
    ] {
        let ran = project.run(&["remember", flag, value, "A lesson"]);
        assert!(ran.code == 1 && ran.stderr.contains(why), "{ran:#?}");
    }
    project.write(
        "memories/a.md",
        "---\ncommands:\n  - make\n  - a | b\n---\nA lesson",
    );
    let findings = project.run(&["check", "--json"]).json()["findings"].take();
    assert_eq!(
        (&findings[0]["rule"], &findings[0]["line"]),
        (&json!("trigger"), &json!(4))
    );
}
