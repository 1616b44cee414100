//! Subagent hooks, in the user's own definitions, which need no approval.

#![cfg(unix)]

use serde_json::{Value, json};

use crate::subagents::{listed, task, write_users};
use crate::support::{Client, Scratch, column, eventually, text};

fn hooked(hooks: Value) -> (Scratch, Client) {
    let scratch = Scratch::new();
    write_users(&scratch, "a.md", &format!("hooks: {hooks}"));
    let server = scratch.serve();
    (scratch, server)
}

fn start(server: &mut Client) -> Value {
    server.ok("execute_subagent", task("a"))["instance_id"].take()
}

fn note(id: &Value) -> Value {
    json!({"content": "Seen", "instance_id": id})
}

fn report(id: &Value) -> Value {
    json!({"run_id": id, "result": {"content": "Done"}})
}

#[test]
fn each_event_comes_as_json_in_both_shapes() {
    let log = json!({"type": "command", "command": "cat >> \"$CLAUDE_PROJECT_DIR/log\""});
    let (scratch, mut server) = hooked(json!({
        "SubagentStart": [log],
        "PreToolUse": [
            {"matcher": "mcp__agi-mcp__notepad_.*", "hooks": [log]},
            {"matcher": "Write|Edit|write|notepad", "command": "exit 2"},
        ],
        "PostToolUse": [{"matcher": "think|notepad_write_working", "hooks": [log]}],
        "Stop": [{"hooks": [log]}],
        "Notification": [log],
    }));
    let id = start(&mut server);
    server.ok("notepad_write_working", note(&id));
    server.ok("submit_step", report(&id));
    let log = std::fs::read_to_string(scratch.root.join("log")).unwrap();
    let events: Value = log
        .lines()
        .map(|line| line.parse::<Value>().unwrap())
        .collect();
    assert_eq!(
        column(&events, "hook_event_name"),
        ["SubagentStart", "PreToolUse", "PostToolUse", "SubagentStop"]
    );
    assert_eq!(column(&events, "agent_id"), vec![id; 4]);
    assert_eq!(events[1]["tool_input"], json!({"content": "Seen"}));
    assert_eq!(events[2]["tool_response"]["success"], true);
    assert_eq!(events[3]["last_assistant_message"], "Done");
    assert!(text(&listed(&scratch, "a")["notices"][0]).contains("`Notification`"));
}

#[test]
fn exit_2_blocks_each_event_and_another_failure_warns() {
    let objecting =
        |event: &str| hooked(json!({event: [{"command": "echo No$((1+1)) >&2; exit 2"}]}));
    let (scratch, mut server) = objecting("SubagentStart");
    let error = server.fails("PERMISSION_DENIED", "execute_subagent", task("a"));
    assert!(text(&error["message"]).ends_with("No2") && !scratch.place("local/instances").exists());

    let (scratch, mut server) = objecting("PreToolUse");
    let id = start(&mut server);
    server.fails("PERMISSION_DENIED", "notepad_write_working", note(&id));
    assert!(!scratch.place("notepad.md").exists());

    let (_scratch, mut server) = objecting("PostToolUse");
    let id = start(&mut server);
    assert!(text(&server.ok("notepad_write_working", note(&id))["warnings"][0]).ends_with("No2"));

    let (_scratch, mut server) = objecting("SubagentStop");
    let id = start(&mut server);
    server.fails("PERMISSION_DENIED", "submit_step", report(&id));
    assert_eq!(
        server.ok("resume_subagent", json!({"subagent_id": id}))["status"],
        "waiting"
    );

    let (_scratch, mut server) = hooked(json!({"SubagentStart": [{"command": "exit 1"}]}));
    assert!(text(&server.ok("execute_subagent", task("a"))["warnings"][0]).contains("failed"));
}

#[test]
fn a_guard_that_cannot_be_run_lets_nothing_through() {
    let (_scratch, mut server) = hooked(json!({"SubagentStart": [{"command": "no\0shell"}]}));
    let refusal = server.fails("PERMISSION_DENIED", "execute_subagent", task("a"));
    assert!(text(&refusal["message"]).contains("could not be run"));

    for command in [
        "./missing.sh",
        "no-such-program",
        "./not-executable.sh",
        "kill -9 $$",
        "sh -c 'kill -9 $$'; exit $?",
    ] {
        let (scratch, mut server) = hooked(json!({"PreToolUse": [{"command": command}]}));
        std::fs::write(scratch.root.join("not-executable.sh"), "exit 0").unwrap();
        let id = start(&mut server);
        let refusal = server.fails("PERMISSION_DENIED", "notepad_write_working", note(&id));
        assert!(text(&refusal["message"]).contains(command), "{refusal}");
        assert!(!scratch.place("notepad.md").exists());
    }
    let (_scratch, mut server) = hooked(json!({"PostToolUse": [{"command": "./missing.sh"}]}));
    let id = start(&mut server);
    assert!(
        text(&server.ok("notepad_write_working", note(&id))["warnings"][0]).contains("missing.sh")
    );
}

#[test]
fn a_hook_is_stopped_at_its_limit_and_leaves_no_process() {
    for (ending, is_started) in [("wait", false), ("true", true)] {
        let command = format!("sleep 300 & echo $! > pid; {ending}");
        let (scratch, mut server) =
            hooked(json!({"SubagentStart": [{"command": command, "timeout": 3000}]}));
        assert_eq!(
            server.call("execute_subagent", task("a"))["success"],
            is_started
        );
        let pid = std::fs::read_to_string(scratch.root.join("pid")).unwrap();
        eventually("the hook's child ends", || {
            let state = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
            let probe = scratch
                .program("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .output();
            !probe.unwrap().status.success() || state.is_ok_and(|state| state.contains(") Z "))
        });
    }
}

#[test]
fn an_outer_instance_binds_an_inner_one() {
    let scratch = Scratch::new();
    let hooks =
        "hooks:\n  PreToolUse:\n    - matcher: notepad_write_working\n      command: exit 2";
    write_users(
        &scratch,
        "a.md",
        &format!("disallowedTools: notepad_write_manual\n{hooks}"),
    );
    let mut server = scratch.serve();
    let outer = start(&mut server);
    let within = json!({"subagent": "general-purpose", "task": "x", "instance_id": outer});
    let inner = server.ok("execute_subagent", within)["instance_id"].take();
    server.fails("PERMISSION_DENIED", "notepad_write_working", note(&inner));
    server.fails("PERMISSION_DENIED", "notepad_write_manual", note(&inner));
    server.ok("notepad_write_priority", note(&inner));
}
