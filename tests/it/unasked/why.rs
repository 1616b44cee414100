//! `agi-mcp why`

use serde_json::json;

use super::agent::{project, remember};
use crate::support::column;

#[test]
fn it_answers_as_each_event_would_and_keeps_no_state() {
    let project = project();
    let on_file = remember(&project, "Mind the pool", json!({"files": ["src/db.py"]}));
    let on_command = remember(&project, "Use pnpm", json!({"commands": ["npm install"]}));
    let on_error = remember(
        &project,
        "Start the database",
        json!({"errors": ["ECONNREFUSED"]}),
    );
    let args = [
        "why",
        "--json",
        "-f",
        "src/db.py",
        "--command",
        "npm install x",
        "--error",
        "connect ECONNREFUSED",
    ];
    for _ in 0..2 {
        let reply = project.run(&args).json();
        assert_eq!(
            json!(column(&reply["results"], "id")),
            json!([on_file, on_command, on_error])
        );
        assert_eq!(
            column(&reply["results"], "why"),
            [
                "file src/db.py",
                "command npm install",
                "error ECONNREFUSED"
            ]
        );
    }
    assert_eq!(
        project.run(&["why", "--json", "Fix the typo"]).json(),
        json!({"success": true, "results": [], "omitted": 0})
    );
    assert!(!project.home.join(".agi-mcp/projects").exists());
}
