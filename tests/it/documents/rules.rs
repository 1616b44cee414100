//! Path-scoped rule files as triggers.

use serde_json::json;

use super::tracking;
use crate::support::{Scratch, column, write_file};
use crate::unasked::agent::{Agent, PROGRAMS, Program, project};

const RULES: [(&str, &str); 3] = [
    (
        ".cursor/rules/py.mdc",
        "---\ndescription:\nglobs: *.py,*.pyi\nalwaysApply: false\n---\nType it",
    ),
    (
        ".github/instructions/py.instructions.md",
        "---\napplyTo: \"src/**/*.{py,rs}\"\n---\nLint it",
    ),
    (
        ".claude/rules/db/py.md",
        "---\npaths:\n  - src/db.py\n---\nPool it",
    ),
];

fn told_at(project: &Scratch, path: &str) -> Vec<serde_json::Value> {
    column(
        &project.run(&["why", "--json", "-f", path]).json()["results"],
        "text",
    )
}

#[test]
fn a_rule_comes_once_in_every_client_but_its_own() {
    let project = project();
    for (path, text) in RULES {
        write_file(&project.root.join(path), text);
    }
    for program in PROGRAMS {
        let agent = Agent::new(&project, program);
        assert_eq!(agent.reads("Makefile"), "");
        let told = agent.reads("src/db.py");
        for (words, owner) in [
            ("Type it [rule in .cursor/rules/py.mdc", Program::Cursor),
            ("Lint it", Program::VsCode),
            ("Pool it", Program::Claude),
        ] {
            assert_eq!(
                told.contains(words),
                program != owner,
                "{program:?}: {told}"
            );
        }
        assert_eq!(agent.reads("src/db.py"), "");
    }
}

#[test]
fn why_follows_edits_and_the_config_in_a_project_with_no_store() {
    let project = tracking(&RULES);
    assert_eq!(
        told_at(&project, "src/db.py"),
        ["Pool it", "Lint it", "Type it"]
    );
    write_file(
        &project.root.join(RULES[0].0),
        "---\nglobs: *.ts\n---\nType it",
    );
    std::fs::remove_file(project.root.join(RULES[1].0)).unwrap();
    assert_eq!(told_at(&project, "src/db.py"), ["Pool it"]);
    assert!(!project.root.join(".agi-mcp").exists());
    for docs in [json!([]), json!([".cursor"])] {
        project.write("config.json", json!({"docs": docs}).to_string());
        assert!(told_at(&project, "src/db.py").is_empty());
    }
    assert_eq!(told_at(&project, "a.ts"), ["Type it"]);
}

#[test]
fn only_a_scope_fires_and_that_of_a_package_stays_within_it() {
    let project = tracking(&[
        (
            ".cursor/rules/always.mdc",
            "---\nglobs:\nalwaysApply: true\n---\nAlways",
        ),
        (
            ".github/instructions/all.instructions.md",
            "---\napplyTo: '**'\n---\nAll",
        ),
        (".claude/rules/plain.md", "Plain"),
        ("docs/a.md", "---\npaths: [web]\n---\nNo rule"),
        ("web/.cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\nStrict"),
    ]);
    assert_eq!(told_at(&project, "web/src/a.ts"), ["Strict"]);
    assert!(told_at(&project, "api/a.ts").is_empty());
}

#[test]
fn a_rule_is_never_a_guard_and_has_no_other_trigger() {
    let project = project();
    let rule = "---\nglobs: *.py\nguard: always\ncommands: [make]\nadds: [PORT]\n---\nStop";
    write_file(&project.root.join(RULES[0].0), rule);
    let agent = Agent::new(&project, Program::Claude);
    assert_eq!(agent.runs("make"), "");
    assert_eq!(
        agent.refusal(&agent.edit("src/db.py", "5432", "PORT")),
        None
    );
    assert!(!project.run(&["guards"]).stdout.contains("Stop"));
}

#[test]
fn a_copy_for_another_client_or_in_the_store_is_not_told_as_well() {
    let project = project();
    write_file(&project.root.join(RULES[0].0), RULES[0].1);
    let copy = project.root.join(".claude/rules/py.md");
    write_file(&copy, "---\npaths: ['**/*.py']\n---\nType it");
    assert_eq!(Agent::new(&project, Program::Claude).reads("src/db.py"), "");
    let told = Agent::new(&project, Program::Codex).reads("src/db.py");
    assert_eq!(told.matches("Type it").count(), 1, "{told}");

    std::fs::remove_file(copy).unwrap();
    project.run(&["import", ".cursor"]).ok();
    let reply = project.run(&["why", "--json", "-f", "src/db.py"]).json();
    assert_eq!(column(&reply["results"], "kind"), ["memory"]);
}

#[test]
fn a_long_rule_comes_in_short_and_whole_by_its_id() {
    let body = format!("Type it.\n\n{}", "And more. ".repeat(300).trim());
    let project = tracking(&[(
        "web/.cursor/rules/a.mdc",
        &format!("---\nglobs: *.ts\n---\n{body}"),
    )]);
    let told = &project.run(&["why", "--json", "-f", "web/a.ts"]).json()["results"][0];
    assert_eq!(told["text"], "Type it. …");
    let whole = project.call("search_memory", json!({"ids": [told["id"]]}));
    assert_eq!(column(&whole["results"], "text"), [body]);
}
