//! `agi-mcp doctor`

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, files_below, text, write_file};

fn set_up(client: &str) -> Scratch {
    let scratch = Scratch::repository();
    scratch.run(&["init", "--client", client, "--allow"]).ok();
    scratch
}

/// Also checks that the exit code agrees with the report.
fn report_of(ran: &Ran) -> Value {
    let report = ran.json();
    assert_eq!(report["success"], ran.code == 0, "{ran:#?}");
    report
}

fn doctor(scratch: &Scratch) -> Value {
    report_of(&scratch.run(&["doctor", "--json"]))
}

fn find<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    let mut items = list.as_array().unwrap().iter();
    items.find(|item| item[key] == name).unwrap_or(&Value::Null)
}

fn client<'a>(report: &'a Value, name: &str) -> &'a Value {
    find(&report["clients"], "client", name)
}

/// Checks the status, and that the message or the fix has these words.
#[track_caller]
fn assert_check(owner: &Value, name: &str, status: &str, words: &str) {
    let check = find(&owner["checks"], "name", name);
    assert!(
        check["status"] == status && check.to_string().contains(words),
        "{owner:#}"
    );
}

#[test]
fn it_follows_a_client_from_init_to_a_hook_that_runs() {
    let scratch = set_up("codex");
    let report = doctor(&scratch);
    assert_eq!(report["success"], true);
    for name in ["PATH", "store", "merge driver", "index"] {
        assert_check(&report, name, "ok", "");
    }
    assert_check(
        client(&report, "codex"),
        "server",
        "warning",
        "Never heard from",
    );
    assert_eq!(client(&report, "claude")["checks"], json!([]));

    scratch.serve_as("codex-mcp-client", &scratch.root, &["serve"]);
    let report = doctor(&scratch);
    assert_eq!(report["success"], false);
    assert_check(client(&report, "codex"), "server", "ok", "Last heard from");
    assert_check(
        client(&report, "codex"),
        "hook",
        "problem",
        "Hooks need review",
    );

    let event = json!({"hook_event_name": "SessionStart", "turn_id": "1", "cwd": scratch.root});
    Ran::of(&mut scratch.command(&["hook"]), &event.to_string()).ok();
    let before = files_below(&scratch.root);
    let report = doctor(&scratch);
    assert!(text(&client(&report, "codex")["hookLastHeard"]).starts_with("20"));
    let printed = scratch.run(&["doctor"]).ok();
    assert!(
        !printed.contains("Fix:") && printed.contains("Not set up: claude, gemini"),
        "{printed}"
    );
    assert_eq!(files_below(&scratch.root), before);
}

#[test]
fn what_init_would_add_is_named_and_init_mends_it() {
    let scratch = Scratch::repository();
    scratch.run(&["remember", "The mascot is a heron"]).ok();
    let start = json!([{"hooks": [{"type": "command", "command": "agi-mcp hook"}]}]);
    for (path, config) in [
        (
            ".claude/settings.json",
            json!({"hooks": {"SessionStart": start}}),
        ),
        (
            ".gemini/settings.json",
            json!({"mcpServers": {"agi-mcp": {"command": "agi-mcp"}}}),
        ),
    ] {
        write_file(&scratch.root.join(path), config.to_string());
    }
    let report = doctor(&scratch);
    assert_check(&report, "merge driver", "warning", "agi-mcp init");
    let (claude, gemini) = (client(&report, "claude"), client(&report, "gemini"));
    assert_check(claude, "server", "problem", "init --client claude");
    assert_check(claude, "hook", "problem", "PostToolUseFailure");
    assert_check(gemini, "hook", "problem", "init --client gemini");
    assert_check(gemini, "tools", "warning", "--allow");
    assert_check(gemini, "pointer", "warning", "GEMINI.md");

    scratch
        .run(&["init", "--client", "claude,gemini", "--allow"])
        .ok();
    let printed = scratch.run(&["doctor"]).ok();
    assert!(!printed.contains("Fix: Run"), "{printed}");
}

#[test]
fn broken_files_and_hooks_that_are_switched_off_are_named() {
    let scratch = set_up("claude");
    write_file(&scratch.root.join(".mcp.json"), "{\n oops");
    write_file(
        &scratch.root.join(".claude/settings.local.json"),
        r#"{"disableAllHooks": true}"#,
    );
    scratch.write("project-memory.json", "{\n oops");
    let report = doctor(&scratch);
    assert_check(
        client(&report, "claude"),
        "server",
        "problem",
        ".mcp.json:2",
    );
    assert_check(
        client(&report, "claude"),
        "hook",
        "problem",
        "settings.local.json",
    );
    assert_check(&report, "index", "warning", "project-memory.json:2");
}

#[test]
fn a_program_off_the_path_and_a_cache_that_cannot_be_written_are_problems() {
    let scratch = set_up("claude");
    let plain_file = scratch.root.join("AGENTS.md");
    let mut command = scratch.command(&["doctor", "--json"]);
    command
        .env("PATH", &scratch.home)
        .env("AGI_MCP_CACHE", plain_file);
    let report = report_of(&Ran::of(&mut command, ""));
    assert_check(&report, "PATH", "problem", "to PATH");
    assert_check(&report, "index", "problem", "AGI_MCP_CACHE");
}

#[test]
fn no_visit_is_recorded_without_memory_or_by_a_read_only_server() {
    let scratch = Scratch::repository();
    let before = files_below(&scratch.home);
    scratch.serve_as("opencode", &scratch.root, &["serve"]);
    assert_check(&doctor(&scratch), "store", "problem", "agi-mcp init");
    assert_eq!(files_below(&scratch.home), before);

    scratch.run(&["init"]).ok();
    scratch.serve_as("opencode", &scratch.root, &["--read-only"]);
    assert!(client(&doctor(&scratch), "opencode")["serverLastHeard"].is_null());
    scratch.serve_as("opencode", &scratch.root, &["serve"]);
    assert_check(
        client(&doctor(&scratch), "opencode"),
        "server",
        "ok",
        "outside the project",
    );
}

#[test]
fn a_persons_rule_for_the_whole_server_counts() {
    let scratch = Scratch::repository();
    for (path, config) in [
        (
            ".claude/settings.json",
            r#"{"permissions": {"allow": ["mcp__agi-mcp"]}}"#,
        ),
        (
            ".gemini/settings.json",
            r#"{"mcpServers": {"agi-mcp": {"trust": true}}}"#,
        ),
        (
            ".codex/config.toml",
            "mcp_servers.agi-mcp.default_tools_approval_mode = 'approve'",
        ),
    ] {
        write_file(&scratch.root.join(path), config);
    }
    for args in [
        &["init", "--client", "claude,codex,gemini"][..],
        &["doctor"],
    ] {
        let printed = scratch.run(args).ok();
        assert!(!printed.contains("--allow"), "{printed}");
    }
}

#[test]
fn a_client_whose_hook_comes_from_the_plugin_is_not_missing() {
    let scratch = Scratch::repository();
    scratch.run(&["init"]).ok();
    let event = json!({"hook_event_name": "SessionStart", "turn_id": "1", "cwd": scratch.root});
    Ran::of(&mut scratch.command(&["hook"]), &event.to_string()).ok();
    let report = doctor(&scratch);
    assert_eq!(report["success"], true);
    assert_check(client(&report, "codex"), "hook", "ok", "plugin");
    assert_check(client(&report, "codex"), "server", "warning", "Never heard");

    scratch.serve_as("codex-mcp-client", &scratch.root, &["serve"]);
    let printed = scratch.run(&["doctor"]).ok();
    assert!(!printed.contains("Fix:"), "{printed}");
}
