//! Agents that fail, and servers that end.

use rustix::process::{Pid, Signal, kill_process};

use super::*;

fn key() -> String {
    ["ghp", "_", "x7Kq2mV9pL4nR8sT1wY6zB3cD5fG0hJ2kM9a"].concat()
}

#[test]
fn an_agent_that_cannot_begin_fails_the_run() {
    for (command, cause) in [
        (
            json!(["no-such-agent-program"]),
            "`no-such-agent-program` could not be started",
        ),
        (agent::command("logged-out"), "needs a login"),
        (json!(["git", "--version"]), "git version"),
    ] {
        let scratch = Scratch::new();
        set_worker(&scratch, json!({"command": command}));
        assert_failed(
            &scratch.call("execute_subagent", subagent("explore", json!([]))),
            cause,
        );
        assert_failed(&scratch.call("execute_atlas_task", task()), cause);
    }
}

#[test]
fn a_failure_keeps_the_steps_before_it_and_leaves_no_process() {
    let nonsense = json!([["say", "Bananas"], ["end", "end_turn"]]);
    let thrice = [nonsense.as_array().unwrap().as_slice(); 3].concat();
    for (script, cause) in [
        (json!([["crash", "dying-words"]]), "exit status: 3"),
        (json!([["crash", "dying-words"]]), "out of memory"),
        (json!([["end", "refusal"]]), "refused the task"),
        (json!([["end", "because"]]), "not valid ACP"),
        (
            json!([["say", "{\"error\": \"No database\"}"], ["end", "end_turn"]]),
            "gave up: No database",
        ),
        (json!(thrice), "refused 3 times. It holds no JSON"),
    ] {
        let scratch = with_agent();
        write_file(
            &scratch.home.join("dying-words"),
            format!("Using {}\nout of memory", key()),
        );
        script_steps(&scratch, json!({"breakdown": script}));
        let reply = scratch.call("execute_atlas_task", task());
        assert_failed(&reply, cause);
        assert_eq!(reply["result"]["analyze"], answers()["analyze"]);
        assert!(!reply.to_string().contains(&key()));
        assert_no_agent_is_left(&scratch);
    }
}

#[test]
fn an_agent_that_hangs_is_ended_at_the_time_limit() {
    let scratch = Scratch::new();
    set_worker(&scratch, json!({"timeoutSeconds": 3}));
    let reply = scratch.call("execute_subagent", subagent("explore", json!([["hang"]])));
    assert_failed(&reply, "time limit of 3s");
    assert_no_agent_is_left(&scratch);
}

#[test]
fn a_report_with_a_credential_is_sent_back() {
    let scratch = with_agent();
    write_file(&scratch.home.join("leak"), format!("It is {}", key()));
    let script = json!([
        ["say-file", "leak"],
        ["end", "end_turn"],
        ["say", "It is in .env"]
    ]);
    let reply = scratch.call("execute_subagent", subagent("explore", script));
    assert_eq!(reply["result"]["content"], "It is in .env");
    assert!(prompts(&scratch)[1].contains("so nothing was stored"));
}

#[test]
fn cancelling_a_call_in_any_process_fails_the_run_which_is_reported_before_a_retry() {
    let scratch = with_agent();
    let mut driver = scratch.serve();
    let mut other = scratch.serve();
    let mut start = subagent("explore", json!([["touch", "busy"], ["await-cancel"]]));
    start["wait_seconds"] = 0.into();
    let id = driver.ok("execute_subagent", start)["instance_id"].take();
    await_cue(&scratch, "busy");
    let call = other.send_call("resume_subagent", json!({"subagent_id": id}));
    other.notify("notifications/cancelled", json!({"requestId": call}));
    assert_no_agent_is_left(&scratch);
    assert_eq!(heard(&scratch, "session/cancel").len(), 1);

    assert_failed(
        &driver.ok("resume_subagent", json!({"subagent_id": id})),
        "cancelled",
    );
    let again = driver.ok(
        "resume_subagent",
        json!({"subagent_id": id, "wait_seconds": 0}),
    );
    assert_eq!(again["status"], "running");
}

#[test]
fn abandoning_a_task_ends_its_agent() {
    let scratch = with_agent();
    script_steps(
        &scratch,
        json!({"analyze": [["touch", "busy"], ["await-cancel"]]}),
    );
    let mut server = scratch.serve();
    let call = server.send_call("execute_atlas_task", task());
    await_cue(&scratch, "busy");
    let id = server.ok("get_atlas_history", json!({"task_id": "perf"}))["steps"][0]["runId"].take();
    server.ok("update_memory", json!({"id": id, "status": "abandoned"}));
    assert_eq!(server.reply(call)["status"], "abandoned");
    assert_no_agent_is_left(&scratch);
}

#[test]
fn however_the_server_ends_its_agent_does_and_the_run_goes_on_at_its_due_step() {
    for signal in [
        None,
        Some(Signal::TERM),
        Some(Signal::INT),
        Some(Signal::KILL),
    ] {
        let scratch = with_agent();
        script_steps(&scratch, json!({"learn": [["touch", "busy"], ["hang"]]}));
        let mut server = scratch.serve();
        let mut start = task();
        start["wait_seconds"] = 0.into();
        let first = server.ok("execute_atlas_task", start);
        await_cue(&scratch, "busy");
        assert!(has_agents(&scratch));
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&server.child), signal).unwrap();
        }
        server.finish();
        assert_no_agent_is_left(&scratch);

        script_steps(&scratch, json!({}));
        let last = scratch.call("execute_atlas_task", json!({"task_id": "perf"}));
        assert!(
            last["status"] == "completed" && last["runId"] == first["runId"],
            "{last}"
        );
        assert_eq!(prompts(&scratch).len(), 6, "only Learn is asked twice");
    }
}
