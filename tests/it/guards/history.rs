//! Guards against git: the back-test, `check --guards` and `diff`.

use serde_json::json;

use super::guard_by_person;
use crate::support::{column, write_file};
use crate::unasked::agent::project;

#[test]
fn the_back_test_counts_commits_and_remember_warns_of_a_broad_guard() {
    let project = project();
    let mut text = String::new();
    for n in 0..4 {
        text += &format!("print({n})\n");
        write_file(&project.root.join("src/a \"b\".py"), &text);
        project.commit("Print");
    }
    project.git(&["mv", "src/a \"b\".py", "src/c.py"]).ok();
    project.commit("Rename");
    let broad = project.run(&[
        "remember",
        "--guard",
        "once",
        "--adds",
        "print",
        "--file",
        "src",
        "No prints",
    ]);
    assert!(
        broad.stderr.contains("fired in 4 of the last 6 commits"),
        "{broad:#?}"
    );
    let narrow = project.run(&[
        "remember",
        "--guard",
        "once",
        "--file",
        "src/db.py",
        "Generated",
    ]);
    assert_eq!(narrow.stderr, "");
    guard_by_person(&project, "once", &["--command", "npm", "Use pnpm"]);

    let listed = project.run(&["guards", "--json"]).json()["guards"].take();
    let mut fired: Vec<_> = column(&listed, "fired")
        .iter()
        .map(serde_json::Value::as_u64)
        .collect();
    fired.sort_unstable();
    assert_eq!(fired, [None, Some(1), Some(4)]);
}

#[test]
fn check_finds_each_line_that_was_added_since_a_commit() {
    let project = project();
    write_file(&project.root.join("src/db.py"), "print(0)\n");
    project.commit("Start");
    project.git(&["switch", "-qc", "work"]).ok();
    guard_by_person(
        &project,
        "always",
        &[
            "--adds",
            r"print\(",
            "--stops",
            "print(1)",
            "Use the logger",
        ],
    );
    guard_by_person(&project, "once", &["--adds", "TODO", "File an issue"]);
    write_file(
        &project.root.join("src/db.py"),
        "if x:\n    print(0)\n++ TODO\n",
    );
    project.commit("Work");
    project.run(&["check", "--guards", "main"]).ok();

    write_file(&project.root.join("src/new.py"), "x = 1\r\nprint(2)\r\n");
    let ran = project.run(&["check", "--guards", "main", "--json"]);
    let findings = &ran.json()["findings"];
    assert_eq!(ran.code, 1);
    assert_eq!(column(findings, "path"), ["src/db.py", "src/new.py"]);
    assert_eq!(json!(column(findings, "line")), json!([3, 2]));
    assert_eq!(column(findings, "severity"), ["warning", "error"]);
    assert!(
        project
            .run(&["check", "--guards", "nowhere"])
            .stderr
            .contains("names no commit")
    );
}

#[test]
fn diff_shows_a_guard_first() {
    let project = project();
    project.commit("Start");
    project.call(
        "project_memory_add_directive",
        json!({"directive": "Be brief"}),
    );
    guard_by_person(&project, "once", &["--command", "npm", "Use pnpm"]);
    let diff = project.run(&["diff"]).ok();
    let position = |text| diff.find(text).unwrap();
    assert!(
        position("### Guards") < position("Use pnpm")
            && position("Use pnpm") < position("Be brief")
    );
}
