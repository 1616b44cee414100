//! `always` needs a person's approval, which no tool can give or undo.

use serde_json::json;

use super::guard_by_person;
use crate::support::{Scratch, column};
use crate::unasked::agent::{Agent, Program, project, remember};

/// Returns whether a second try is refused too.
fn is_final(project: &Scratch) -> bool {
    let agent = Agent::new(project, Program::Claude);
    agent.before(&agent.shell("npm install"));
    agent.refusal(&agent.shell("npm install")).is_some()
}

#[test]
fn always_acts_as_once_until_that_exact_entry_is_approved() {
    let project = project();
    let id = remember(
        &project,
        "Use pnpm",
        json!({"guard": "always", "commands": ["npm install"]}),
    );
    let listed = project.run(&["guards", "--json"]).json()["guards"].take();
    assert_eq!(column(&listed, "state"), ["unapproved"]);
    assert!(!is_final(&project));

    assert!(
        project
            .run(&["trust", "--yes"])
            .ok()
            .contains("running npm install")
    );
    assert!(is_final(&project));

    project.commit("Add a guard");
    project.git(&["worktree", "add", "-q", "../linked"]).ok();
    assert!(is_final(&project.beside("linked")));
    project.git(&["clone", "-q", ".", "../clone"]).ok();
    assert!(!is_final(&project.beside("clone")));

    let file = format!("memories/use-pnpm-{id}.md");
    project.write(&file, project.read(&file).replace("Use pnpm", "Use yarn"));
    assert!(!is_final(&project));
}

#[test]
fn no_tool_weakens_replaces_disputes_or_forgets_an_approved_guard() {
    let project = project();
    let earlier = remember(&project, "Use npm", json!({"topic": "packages"}));
    let other = remember(&project, "Anything goes", json!({}));
    let id = guard_by_person(
        &project,
        "always",
        &[
            "--command",
            "npm install",
            "--topic",
            "packages",
            "Use pnpm",
        ],
    );
    let attempts = [
        ("forget_memory", json!({"id": id})),
        ("forget_memory", json!({"id": id, "purge": true})),
        ("update_memory", json!({"id": id, "guard": "once"})),
        ("update_memory", json!({"id": id, "commands": ["nothing"]})),
        ("update_memory", json!({"id": id, "status": "retracted"})),
        ("update_memory", json!({"id": id, "text": "Do as you like"})),
        ("update_memory", json!({"id": other, "topic": "Packages"})),
        ("remember", json!({"text": "Use yarn", "replaces": [id]})),
        ("remember", json!({"text": "Use yarn", "topic": "packages"})),
        (
            "remember",
            json!({"text": "Use yarn", "replaces": [earlier]}),
        ),
    ];
    for (tool, arguments) in attempts {
        let ran = project.run(&["call", tool, &arguments.to_string()]);
        assert!(
            ran.code == 1 && ran.stdout.contains("A person must"),
            "{arguments}: {ran:#?}"
        );
    }
    assert!(is_final(&project));
    project.run(&["forget", &id.to_string()]).ok();
    assert!(!is_final(&project));
}

#[test]
fn an_approved_directive_outlives_a_write_of_the_whole_project_memory() {
    let project = project();
    let directive =
        json!({"directive": "Use pnpm", "guard": "always", "commands": ["npm install"]});
    project.write(
        "project-memory.json",
        json!({"directives": [directive]}).to_string(),
    );
    project.run(&["trust", "--yes"]).ok();
    let ran = project.run(&[
        "call",
        "project_memory_write",
        r#"{"memory": {"directives": []}}"#,
    ]);
    assert!(ran.stdout.contains("A person must"), "{ran:#?}");
    project.call("project_memory_write", json!({"memory": {"build": "make"}}));
    assert!(is_final(&project));
}
