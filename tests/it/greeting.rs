//! What the server tells each client that names itself.

use std::path::Path;

use serde_json::json;

use crate::support::{Scratch, text, write_file};

const PRIORITY: &str = "Never deploy on Fridays";

fn with_priority() -> Scratch {
    let scratch = Scratch::repository();
    scratch.call("notepad_write_priority", json!({"content": PRIORITY}));
    scratch
}

fn instructions(scratch: &Scratch, client: &str, folder: &Path) -> String {
    text(&scratch.serve_as(client, folder, &["serve"]).greeting["instructions"]).into()
}

#[test]
fn the_five_core_tools_load_at_once() {
    let listed = Scratch::new().serve().request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap().iter();
    let loaded: Vec<_> = tools
        .filter(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true)
        .map(|tool| text(&tool["name"]))
        .collect();
    assert_eq!(
        loaded,
        [
            "get_briefing",
            "search_memory",
            "remember",
            "update_memory",
            "forget_memory"
        ]
    );
}

#[test]
fn codex_gets_one_line_and_each_reply_once() {
    let scratch = with_priority();
    let mut server = scratch.serve_as("codex-mcp-client", &scratch.root, &["serve"]);
    let instructions = text(&server.greeting["instructions"]);
    assert!(instructions.len() < 200 && instructions.lines().count() == 1);
    let reply = server.request("tools/call", json!({"name": "notepad_read"}));
    assert_eq!(reply.to_string().matches(PRIORITY).count(), 1, "{reply}");
}

#[test]
fn the_priority_context_is_left_to_a_hook_that_runs() {
    let scratch = with_priority();
    let has_priority = |client, folder| instructions(&scratch, client, folder).contains(PRIORITY);
    let (root, below) = (&scratch.root, scratch.root.join("src"));
    write_file(&below.join("main.rs"), "");
    assert!(has_priority("claude-code", root), "no hook is installed");

    scratch.run(&["init", "--client", "claude,gemini"]).ok();
    assert!(
        has_priority("claude-code", root),
        "the hook did not run the last time"
    );

    let event = json!({"hook_event_name": "SessionStart", "cwd": root}).to_string();
    crate::support::Ran::of(&mut scratch.command(&["hook"]), &event).ok();
    assert!(!has_priority("claude-code", root));
    assert!(has_priority("claude-code", &below));
    assert!(has_priority("gemini-cli-mcp-client", root));
}
