//! `agi-mcp hook`, and the line that `init` gives clients to run it.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, text};

const PRIORITY: &str = "Use pnpm, not npm";

fn with_priority() -> Scratch {
    let scratch = Scratch::repository();
    scratch.call("notepad_write_priority", json!({"content": PRIORITY}));
    scratch
}

fn start(scratch: &Scratch) -> Value {
    json!({"hook_event_name": "SessionStart", "source": "compact", "cwd": scratch.root})
}

/// Runs outside the project, so that only the event can lead there.
fn hook(scratch: &Scratch, event: impl ToString) -> Ran {
    let ran = Ran::of(
        scratch.command(&["hook"]).current_dir(&scratch.home),
        &event.to_string(),
    );
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran
}

fn context(ran: &Ran) -> String {
    text(&ran.json()["hookSpecificOutput"]["additionalContext"]).into()
}

#[test]
fn each_client_gets_the_briefing_in_its_own_shape() {
    let scratch = with_priority();
    scratch.commit("Add memory");
    let briefing = scratch.call("get_briefing", json!({}))["briefing"].take();
    assert!(text(&briefing).contains(PRIORITY));
    let shared = json!({
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": briefing}
    });
    assert_eq!(hook(&scratch, start(&scratch)).json(), shared);
    let vscode = json!({"hookEventName": "SessionStart", "cwd": scratch.place("")});
    assert_eq!(hook(&scratch, vscode).json(), shared);
    let roots = [&scratch.home.join("gone"), &scratch.root];
    let cursor = json!({"hook_event_name": "sessionStart", "workspace_roots": roots, "cwd": ""});
    assert_eq!(
        hook(&scratch, cursor).json(),
        json!({"additional_context": briefing})
    );
    assert_eq!(
        scratch.run(&["hook"]).ok().trim_end(),
        text(&briefing).trim_end()
    );
    let stop = json!({"hook_event_name": "Stop", "cwd": scratch.root});
    assert_eq!(hook(&scratch, stop).stdout, "");
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn a_prompt_is_the_task() {
    let scratch = with_priority();
    scratch.write(
        "memories/a.md",
        "---\ntime: 2020-01-01\n---\nInvoices round half to even.",
    );
    for n in 0..100 {
        scratch.write(
            &format!("memories/n{n}.md"),
            format!("---\ntime: 2021-01-01\n---\nServer {n} has a spare disk."),
        );
    }
    scratch.write("config.json", r#"{"briefingChars": 1000}"#);
    assert!(!context(&hook(&scratch, start(&scratch))).contains("half to even"));
    for name in ["UserPromptSubmit", "BeforeAgent"] {
        let event = json!({"hook_event_name": name, "cwd": scratch.root, "prompt": "fix invoices"});
        let ran = hook(&scratch, event);
        assert_eq!(ran.json()["hookSpecificOutput"]["hookEventName"], name);
        assert!(context(&ran).contains("half to even"), "{ran:#?}");
    }
}

#[test]
fn the_briefing_stays_under_the_clients_cap_in_any_script() {
    for word in ["rule ", "规则说明 "] {
        let scratch = with_priority();
        let rules: Vec<_> = (0..300)
            .map(|n| format!("{n} {}", word.repeat(20)))
            .collect();
        scratch.write(
            "project-memory.json",
            json!({"directives": rules}).to_string(),
        );
        scratch.write("config.json", r#"{"briefingChars": 20000}"#);
        let briefing = context(&hook(&scratch, start(&scratch)));
        assert!(
            (7_000..10_000).contains(&briefing.len()),
            "{}",
            briefing.len()
        );
        assert!(briefing.contains(PRIORITY));
    }
}

#[test]
fn with_no_store_it_prints_and_creates_nothing() {
    let scratch = Scratch::new();
    scratch.run(&["remember", "--user", "I like tabs"]).ok();
    for cwd in [&scratch.root, &scratch.home, &scratch.home.join("gone")] {
        let ran = hook(
            &scratch,
            json!({"hook_event_name": "SessionStart", "cwd": cwd}),
        );
        assert_eq!(ran.stdout + &ran.stderr, "");
    }
    assert_eq!(std::fs::read_dir(&scratch.root).unwrap().count(), 0);
}

#[test]
fn bad_input_and_a_broken_store_break_no_client() {
    let scratch = with_priority();
    for input in ["{", "nonsense", "null", r#"{"cwd": 5}"#] {
        let ran = Ran::of(&mut scratch.command(&["hook"]), input);
        assert!(ran.stderr.contains("event"), "{ran:#?}");
        assert_eq!(ran.ok(), "");
    }
    scratch.write("project-memory.json", "{\n nope");
    let briefing = context(&hook(&scratch, start(&scratch)));
    assert!(
        briefing.contains(PRIORITY) && briefing.contains("project-memory.json:2"),
        "{briefing}"
    );
    scratch.write("config.json", r#"{"format": 999}"#);
    assert_eq!(hook(&scratch, start(&scratch)).stdout, "");
}

#[test]
fn it_ends_though_stdin_stays_open() {
    let scratch = with_priority();
    let mut command = scratch.command(&["hook"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(PRIORITY));
}

#[cfg(unix)]
#[test]
fn the_installed_line_briefs_and_is_silent_without_the_program() {
    for (client, path, pointer) in [
        ("claude", ".claude/settings.json", "/hooks/0/command"),
        ("codex", ".codex/hooks.json", "/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/0/command"),
        ("vscode", ".github/hooks/agi-mcp.json", "/command"),
    ] {
        let scratch = with_priority();
        scratch.run(&["init", "--client", client]).ok();
        let config = std::fs::read(scratch.root.join(path)).unwrap();
        let config: Value = serde_json::from_slice(&config).unwrap();
        let line = text(config["hooks"]["SessionStart"][0].pointer(pointer).unwrap());
        let mut shell = scratch.program("/bin/sh");
        let event = start(&scratch).to_string();
        assert!(context(&Ran::of(shell.args(["-c", line]), &event)).contains(PRIORITY));
        let ran = Ran::of(shell.env("PATH", &scratch.home), &event);
        assert_eq!((ran.code, ran.stdout + &ran.stderr), (0, String::new()));
    }
}
