//! Work that goes well.

use super::*;
use crate::support::column;

#[test]
fn subagents_in_sequence_get_their_prompt_model_tools_and_journal() {
    let scratch = with_agent();
    let mut server = scratch.serve();
    let script = json!([
        ["call", "execute_command", {"command": "make"}],
        ["call", "think", {"thought": "Only mine"}],
        ["call", "get_memory", {"layer": "thoughts"}],
        ["report"],
    ]);
    for (name, allowed) in [
        ("explore", [false, false, true]),
        ("general-purpose", [true, true, true]),
        ("task-executor", [true, false, true]),
        ("code-reviewer", [false, true, true]),
    ] {
        let reply = server.ok("execute_subagent", subagent(name, script.clone()));
        assert!(
            reply["worker"] == "acp" && reply["next"].is_null() && reply["warnings"].is_null(),
            "{reply}"
        );
        let results = reported(&reply);
        assert_eq!(column(&results, "success"), allowed, "{results}");
        assert_eq!(results[2].to_string().contains("Only mine"), allowed[1]);
        assert_eq!(
            fs::read_dir(scratch.place("local/runs")).unwrap().count(),
            0
        );
        assert_no_agent_is_left(&scratch);
    }
    assert!(
        !server
            .ok("get_memory", json!({"layer": "thoughts"}))
            .to_string()
            .contains("Only mine")
    );
    assert_eq!(
        column(
            &heard(&scratch, "session/set_config_option").into(),
            "value"
        ),
        ["claude-haiku-9"; 2]
    );
    assert_eq!(
        column(&heard(&scratch, "session/set_mode").into(), "modeId"),
        ["default"; 4]
    );
    let opened = &heard(&scratch, "session/new")[3];
    assert_eq!(opened["cwd"], json!(scratch.root));
    assert!(text(&opened["systemPrompt"]["content"][0]["text"]).contains("You review code"));
    assert!(!prompts(&scratch)[3].contains("You review code"));
}

#[test]
fn a_plain_agent_gets_the_prompt_as_a_message_and_the_reply_says_what_it_lacked() {
    let scratch = Scratch::new();
    set_worker(&scratch, json!({"command": agent::command("plain")}));
    let reply = scratch.call(
        "execute_subagent",
        subagent("explore", json!([["say", "In src/auth"]])),
    );
    assert_eq!(reply["result"]["content"], "In src/auth");
    let warnings = reply["warnings"].to_string();
    assert!(
        warnings.contains("model `haiku`") && warnings.contains("mode `default`"),
        "{reply}"
    );
    assert!(prompts(&scratch)[0].starts_with("You answer a question"));
}

#[test]
fn two_subagents_run_at_once_while_other_calls_are_answered() {
    let scratch = with_agent();
    let mut server = scratch.serve();
    let calls = ["one", "two"].map(|name| {
        let script = json!([["touch", name], ["await", "go"], ["say", name]]);
        (
            name,
            server.send_call("execute_subagent", subagent("explore", script)),
        )
    });
    for (name, _) in &calls {
        await_cue(&scratch, name);
    }
    server.ok("notepad_write_working", json!({"content": "Meanwhile"}));
    give_cue(&scratch, "go");
    for (name, call) in calls {
        assert_eq!(server.reply(call)["result"]["content"], name);
    }
}

#[test]
fn an_instance_resumes_in_another_process_with_its_journal_and_earlier_turns() {
    let scratch = with_agent();
    let script = json!([["call", "think", {"thought": "Tokens expire"}], ["say", "First report"]]);
    let first = scratch.call("execute_subagent", subagent("general-purpose", script));
    assert_eq!(first["result"]["content"], "First report");
    let more = json!([["call", "get_memory", {"layer": "thoughts"}], ["report"]]).to_string();
    let second = scratch.call(
        "resume_subagent",
        json!({"subagent_id": first["instance_id"], "additional_context": more}),
    );
    assert!(reported(&second).to_string().contains("Tokens expire"));
    assert!(prompts(&scratch)[1].contains("You reported: First report"));
}

#[test]
fn an_atlas_task_goes_through_its_steps_in_one_session() {
    let scratch = with_agent();
    script_steps(
        &scratch,
        json!({
            "breakdown": [["say", "{\"subtasks\": []}"], ["end", "end_turn"]],
            "act": [["call", "remember", {"text": "The orders table is locked at night"}]],
        }),
    );
    let reply = scratch.call("execute_atlas_task", task());
    assert!(
        reply["status"] == "completed" && reply["worker"] == "acp",
        "{reply}"
    );
    assert_eq!(reply["result"]["analyze"], answers()["analyze"]);
    assert_eq!(
        column(&reply["result"]["act"], "status"),
        ["completed", "failed"]
    );
    assert!(prompts(&scratch)[2].contains("subtasks must have 1 to 20 items"));
    assert_eq!(heard(&scratch, "session/new").len(), 1);
    assert!(
        scratch
            .run(&["search", "night"])
            .ok()
            .contains("locked at night")
    );
    assert_no_agent_is_left(&scratch);
}

#[test]
fn a_long_run_reports_progress_and_is_picked_up_by_any_process_even_once_it_has_ended() {
    let scratch = with_agent();
    script_steps(
        &scratch,
        json!({"learn": [["call", "get_memory", {"layer": "thoughts"}], ["await", "go"]]}),
    );
    let mut server = scratch.serve();
    let mut brief = task();
    brief["wait_seconds"] = 0.into();
    let first = server.ok("execute_atlas_task", brief.clone());
    assert!(first["status"] == "running" && first["next"].is_null());
    server.fails(
        "INVALID_PARAMS",
        "execute_atlas_task",
        json!({"task_id": "perf", "wait_seconds": -1}),
    );

    let params = json!({"name": "execute_atlas_task", "arguments": {"task_id": "perf", "wait_seconds": 0.3}, "_meta": {"progressToken": 1}});
    eventually("progress names the step and the tool", || {
        server.request("tools/call", params.clone());
        json!(server.take_backlog())
            .to_string()
            .contains("Learn: get_memory")
    });
    let elsewhere = scratch.call("execute_atlas_task", brief.clone());
    assert!(elsewhere["status"] == "running" && elsewhere["runId"] == first["runId"]);

    give_cue(&scratch, "go");
    assert_no_agent_is_left(&scratch);
    let last = scratch.call("execute_atlas_task", task());
    assert!(
        last["status"] == "completed" && last["runId"] == first["runId"],
        "{last}"
    );
    assert_eq!(heard(&scratch, "initialize").len(), 1);
    assert_ne!(
        server.ok("execute_atlas_task", task())["runId"],
        first["runId"]
    );
}

#[test]
fn in_a_graph_the_workers_hypotheses_and_stances_are_labelled_and_weigh_less() {
    let scratch = with_agent();
    let seen = scratch.call(
        "observe",
        json!({"observation": "Checkout is slow only at noon"}),
    )["observationId"]
        .take();
    let opinion = |entry: &serde_json::Value| {
        let stance = json!({"entry": entry, "hypothesis": "Lunch traffic", "stance": "supports"});
        json!(["say", json!({"hypotheses": [{"text": "Lunch traffic", "prediction": "Sundays are fast"}], "stances": [stance]}).to_string()])
    };
    let script = json!({"judge": [opinion(&json!(1)), ["end", "end_turn"], opinion(&seen)]});
    crate::support::write_file(&scratch.home.join("steps.json"), script.to_string());
    let ask = json!({"query": "Why is checkout slow?", "parameters": {"use_worker": true}, "context": {"shop": "north"}});
    let answer = scratch.call("asr_got_query", ask.clone())["answer"].take();
    // Odds of √3 to 1.
    assert!(
        text(&answer).contains("Lunch traffic [the worker's hypothesis H1]: 0.63"),
        "{answer}"
    );
    assert!(text(&answer).contains(&format!("[{seen}, as the worker judges it]")));
    assert!(prompts(&scratch)[0].contains("north") && prompts(&scratch)[1].contains("not listed"));

    set_worker(&scratch, json!({"command": ["no-such-agent"]}));
    let alone = scratch.call("asr_got_query", ask);
    assert!(
        text(&alone["warnings"][0]).contains("memory alone")
            && !text(&alone["answer"]).contains("Lunch")
    );
}
