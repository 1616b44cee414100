//! What a project's files may do only once the user has approved it.

use serde_json::json;

use crate::subagents::{definition, listed, task, write_users};
use crate::support::{Ran, Scratch};
#[cfg(unix)]
use crate::support::{text, write_file};

#[cfg(unix)]
fn hook(command: &str) -> String {
    definition(&format!(
        "hooks: {}",
        json!({"SubagentStart": [{"command": command}]})
    ))
}

fn may_run(scratch: &Scratch, name: &str) -> bool {
    listed(scratch, name)["runnable"] == true
}

#[test]
#[cfg(unix)]
fn a_hook_runs_only_while_it_is_approved() {
    let scratch = Scratch::new();
    let file = hook("sh guard.sh >> log");
    scratch.write("subagents/a.md", &file);
    write_file(&scratch.root.join("guard.sh"), "echo ran\n");
    let mut server = scratch.serve();
    let error = server.fails("PERMISSION_DENIED", "execute_subagent", task("a"));
    assert!(text(&error["message"]).contains("`agi-mcp trust`"));
    let unasked = Ran::of(&mut scratch.command(&["trust"]), "y\n");
    assert!(
        unasked.code == 1 && unasked.stdout.contains("with the file guard.sh"),
        "{unasked:?}"
    );
    assert!(!may_run(&scratch, "a") && !scratch.root.join("log").exists());

    scratch.run(&["trust", "--yes"]).ok();
    let id = server.ok("execute_subagent", task("a"))["instance_id"].take();
    assert!(may_run(&scratch, "a") && scratch.root.join("log").exists());
    scratch.write("subagents/a.md", file.replace('\n', "\r\n"));
    write_file(&scratch.root.join("guard.sh"), "echo ran\r\n");
    assert!(may_run(&scratch, "a"));

    let clone = scratch.beside("clone");
    clone.write("subagents/a.md", &file);
    write_file(&clone.root.join("guard.sh"), "echo ran\n");
    assert!(!may_run(&clone, "a"));
    scratch.write("subagents/a.md", format!("{file}More."));
    assert!(!may_run(&scratch, "a"));
    scratch.write("subagents/a.md", &file);
    write_file(&scratch.root.join("guard.sh"), "echo other\n");
    server.fails(
        "PERMISSION_DENIED",
        "get_memory",
        json!({"instance_id": id}),
    );
}

#[test]
#[cfg(unix)]
fn a_script_that_comes_or_changes_withdraws_approval() {
    for (command, script) in [
        ("$CLAUDE_PROJECT_DIR/h/x.sh", "h/x.sh"),
        (
            "python3 \"${AGI_MCP_PROJECT_DIR}\"/h/x.py --quick",
            "h/x.py",
        ),
        ("sh 'h/my x.sh'", "h/my x.sh"),
        ("sh h/my\\ x.sh", "h/my x.sh"),
        ("true>log;sh -c './x.sh|cat'", "x.sh"),
        ("cd h && ./x.sh", "h/x.sh"),
        ("node --require=./x.js", "x.js"),
        ("for f in h/*.sh; do $f; done", "h/x.sh"),
        ("# don't skip\nsh x.sh", "x.sh"),
    ] {
        let scratch = Scratch::new().beside("with space");
        scratch.write("subagents/a.md", hook(command));
        for content in ["one", "two"] {
            scratch.run(&["trust", "--yes"]).ok();
            assert!(may_run(&scratch, "a"), "{command}");
            write_file(&scratch.root.join(script), content);
            assert!(!may_run(&scratch, "a"), "{command}");
        }
    }
}

#[test]
fn a_replacement_asks_only_for_what_it_loosens() {
    let scratch = Scratch::new();
    write_users(&scratch, "planner.md", "permissionMode: plan");
    write_users(&scratch, "barred.md", "disallowedTools: remember");
    write_users(
        &scratch,
        "guarded.md",
        "hooks: {PreToolUse: [{command: x}]}",
    );
    for (name, keys, is_free) in [
        ("new", "tools: all", true),
        ("new", "permissionMode: acceptEdits", false),
        ("explore", "tools: Read, mcp__agi-mcp__get_memory", true),
        ("explore", "tools: get_memory, Bash", false),
        ("explore", "model: opus", false),
        ("planner", "model: opus", false),
        ("barred", "tools: think", true),
        ("barred", "tools: re*", false),
        ("guarded", "model: opus", false),
    ] {
        scratch.write(&format!("subagents/{name}.md"), definition(keys));
        assert_eq!(may_run(&scratch, name), is_free, "{name}: {keys}");
    }
}

#[test]
fn trust_shows_what_could_hide() {
    let scratch = Scratch::new();
    scratch.write(
        "subagents/a.md",
        definition(r#"hooks: {Stop: [{command: "a\r\e[2K\nb\u202Ec"}]}"#),
    );
    let shown = scratch.run(&["trust"]).stdout;
    assert!(shown.contains(r"a\r\u{1b}[2K\nb\u{202e}c"), "{shown}");
}

#[test]
fn allowed_secrets_count_while_that_list_is_approved() {
    let scratch = Scratch::new().beside("api-token");
    let note = json!({"content": "mysql://dev:devpass1@localhost"});
    scratch.write("config.json", r#"{"allowedSecrets": ["devpass1"]}"#);
    let mut server = scratch.serve();
    server.fails("SECRET_DETECTED", "notepad_write_working", note.clone());
    scratch.run(&["trust", "--yes"]).ok();
    scratch.write(
        "config.json",
        r#"{"allowedSecrets": ["devpass1"], "briefingChars": 900}"#,
    );
    server.ok("notepad_write_working", note.clone());
    scratch.write("config.json", r#"{"allowedSecrets": ["devpass1", "more"]}"#);
    server.fails("SECRET_DETECTED", "notepad_write_manual", note);
}

#[test]
fn approvals_in_the_projects_own_store_never_count() {
    let scratch = Scratch::new();
    scratch.write("subagents/a.md", definition("permissionMode: dontAsk"));
    scratch.run(&["trust", "--yes"]).ok();
    let approvals = std::fs::read(scratch.home.join(".agi-mcp/approvals.json")).unwrap();
    scratch.write("approvals.json", &approvals);
    scratch.write("me/approvals.json", &approvals);
    for home in [".agi-mcp", "../project/.agi-mcp", ".agi-mcp/me"] {
        let run = |args: &[&str]| Ran::of(scratch.command(args).env("AGI_MCP_HOME", home), "");
        let reply = run(&["call", "execute_subagent", &task("a").to_string()]).json();
        assert_eq!(reply["error"]["code"], "PERMISSION_DENIED", "{home}");
        assert_eq!(run(&["trust", "--yes"]).code, 1);
    }
}
