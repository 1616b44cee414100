//! What an agent may do, and who may choose one.

use super::*;
use crate::support::{Client, Era, column};

fn asks() -> Vec<Value> {
    let at = |kind: &str, path: &str| json!({"title": path, "kind": kind, "locations": [{"path": path}]});
    let calls = [
        json!({"title": "mcp__agi-mcp__think"}),
        at("read", "src/a.rs"),
        at("edit", "src/a.rs"),
        at("edit", ".git/config"),
        json!({"title": "mcp__agi-mcp__think", "kind": "execute"}),
        at("read", "src/../../outside"),
        json!({"title": "Stop planning", "kind": "switch_mode"}),
    ];
    calls.map(|call| json!(["ask", call])).into()
}

/// `y` for each request that was allowed once, and `n` for each that was refused once.
fn verdicts(scratch: &Scratch) -> String {
    let log = fs::read_to_string(scratch.home.join("heard.jsonl")).unwrap();
    let verdict = |line: &str| {
        [("allow_once", 'y'), ("reject_once", 'n')]
            .into_iter()
            .find(|verdict| line.contains(verdict.0))
    };
    log.lines()
        .filter_map(verdict)
        .map(|verdict| verdict.1)
        .collect()
}

#[test]
fn a_task_has_the_mode_of_the_users_config() {
    for (mode, expected) in [
        (Value::Null, "yynnnnn"),
        (json!("plan"), "yynnnnn"),
        (json!("acceptEdits"), "yyynnnn"),
        (json!("dontAsk"), "yyyyynn"),
        (json!("bypassPermissions"), "yyyyyyn"),
    ] {
        let scratch = Scratch::new();
        set_worker(&scratch, json!({"permissionMode": mode}));
        script_steps(&scratch, json!({"act": asks()}));
        let reply = scratch.call("execute_atlas_task", task());
        assert_eq!(verdicts(&scratch), expected, "{mode}");
        assert!(
            reply["warnings"]
                .to_string()
                .contains("refused `Stop planning`"),
            "{reply}"
        );
    }
}

#[test]
fn the_users_mode_loosens_only_built_in_subagents_and_never_their_lists() {
    for (name, expected) in [
        ("explore", "nynnnnn"),
        ("task-executor", "nynnynn"),
        ("cloned", "yynnnnn"),
    ] {
        let scratch = Scratch::new();
        set_worker(&scratch, json!({"permissionMode": "dontAsk"}));
        scratch.write(
            "subagents/cloned.md",
            "---\nname: cloned\ndescription: Does all\n---\nDo it.",
        );
        let script = [asks(), vec![json!(["report"])]].concat();
        scratch.call("execute_subagent", subagent(name, script.into()));
        assert_eq!(verdicts(&scratch), expected, "{name}");
    }
}

#[test]
fn the_agents_server_has_no_more_tools_than_this_one() {
    let scratch = with_agent();
    let mut server = Client::start(
        &mut scratch.command(&["--tools", "subagents,gotcha"]),
        Era::Modern,
    );
    let script = json!([["call", "get_memory", {"layer": "thoughts"}], ["call", "notepad_read", {}], ["report"]]);
    let reply = server.ok("execute_subagent", subagent("general-purpose", script));
    assert_eq!(column(&reported(&reply), "success"), [true, false]);
}

#[test]
fn nesting_stops_also_through_a_server_that_the_agent_starts_itself() {
    for verb in ["call", "call-own"] {
        let scratch = with_agent();
        let start = (0..4).fold(
            subagent("general-purpose", json!([["say", "Too deep"]])),
            |inner, _| {
                subagent(
                    "general-purpose",
                    json!([[verb, "execute_subagent", inner], ["report"]]),
                )
            },
        );
        let mut reply = scratch.call("execute_subagent", start);
        for _ in 0..3 {
            reply = reported(&reply)[0].take();
        }
        assert_eq!(reply["error"]["code"], "LIMIT_EXCEEDED", "{reply}");
        assert_no_agent_is_left(&scratch);
    }
}

#[test]
fn only_the_user_chooses_the_worker() {
    let scratch = Scratch::new();
    let worker = json!({"type": "acp", "command": agent::command("full")});
    scratch.write("config.json", json!({"worker": worker}).to_string());
    let reply = scratch.call("execute_atlas_task", task());
    assert!(
        reply["worker"] == "host" && text(&reply["warnings"][0]).contains("`worker` is ignored")
    );

    for wrong in [
        json!({"command": []}),
        json!({"command": "a b"}),
        json!({"timeoutSeconds": 0}),
        json!({"permissionMode": "yes"}),
    ] {
        set_worker(&scratch, wrong);
        let ran = scratch.run(&[
            "call",
            "execute_subagent",
            &subagent("explore", json!([])).to_string(),
        ]);
        assert!(
            ran.code == 1 && text(&ran.json()["error"]["message"]).contains("worker"),
            "{ran:?}"
        );
    }
    assert!(heard(&scratch, "initialize").is_empty());
}

#[test]
fn hooks_can_refuse_the_agents_own_tools_and_its_report() {
    let scratch = with_agent();
    let definition = r#"---
name: runner
description: Runs commands
tools: Bash
permissionMode: dontAsk
hooks:
  PreToolUse:
    - matcher: Bash
      command: "if grep -q deploy; then exit 2; fi"
  SubagentStop:
    - command: "if grep -q Perhaps; then echo Be sure >&2; exit 2; fi"
---
Run it.
"#;
    write_file(
        &scratch.home.join(".agi-mcp/subagents/runner.md"),
        definition,
    );
    let run = |command: &str| json!({"title": command, "kind": "execute", "rawInput": {"command": command}});
    let script = json!([
        ["ask", run("make test")],
        ["ask", run("make deploy")],
        ["ask", {"title": "Edit", "kind": "edit", "locations": [{"path": "a"}]}],
        ["say", "Perhaps"],
        ["end", "end_turn"],
        ["say", "Passed"],
    ]);
    let reply = scratch.call("execute_subagent", subagent("runner", script));
    assert_eq!(reply["result"]["content"], "Passed", "{reply}");
    assert_eq!(verdicts(&scratch), "ynn");
    assert!(prompts(&scratch)[1].contains("Be sure"));
}

#[test]
fn an_edit_is_judged_by_its_diffs_too_and_a_refusal_cancels_no_turn() {
    let scratch = Scratch::new();
    set_worker(&scratch, json!({"permissionMode": "acceptEdits"}));
    let edit = |path: &str, locations: Value| {
        let diff = json!({"type": "diff", "path": scratch.root.join(path), "newText": "x"});
        json!({"title": "Edit", "kind": "edit", "content": [diff], "locations": locations})
    };
    let command = json!({"title": "make", "kind": "execute"});
    let script = json!([
        ["ask", edit("src/a.rs", json!([]))],
        ["ask", edit(".git/config", json!([]))],
        ["ask", edit("../outside", json!([{"path": "src/a.rs"}]))],
        ["ask", command, ["allow_once", "reject_always"]],
        ["ask", command, ["allow_once"]],
        ["report"],
    ]);
    let answers = reported(&scratch.call("execute_subagent", subagent("general-purpose", script)));
    assert_eq!(
        answers.as_array().unwrap()[..4],
        ["allow_once", "reject_once", "reject_once", "reject_always"]
    );
    assert_eq!(answers[4]["error"]["code"], -32602, "{answers}");
    let found = scratch.call("search_memory", json!({"query": "reject_always"}));
    assert_eq!(column(&found["results"], "kind"), ["assessment"]);
}

#[test]
fn a_call_stops_waiting_for_its_run_when_input_ends() {
    let scratch = with_agent();
    let mut server = scratch.serve();
    let mut task = subagent("general-purpose", json!([["touch", "begun"], ["hang"]]));
    task["wait_seconds"] = 1_000.into();
    let id = server.send_call("execute_subagent", task);
    await_cue(&scratch, "begun");
    server.close_input();
    assert_eq!(server.reply(id)["status"], "running");
    assert!(server.finish().success());
    assert_no_agent_is_left(&scratch);
}
