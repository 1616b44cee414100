//! Subagent instances, with the test as the host.

use serde_json::{Value, json};

use crate::support::{Client, Era, Scratch, column, text};

fn start(server: &mut Client, subagent: &str, within: &Value) -> Value {
    server.ok(
        "execute_subagent",
        json!({"subagent": subagent, "task": "Look", "instance_id": within}),
    )["instance_id"]
        .take()
}

#[test]
fn an_instance_waits_reports_and_resumes_after_a_restart() {
    let scratch = Scratch::new();
    let begun = scratch.call(
        "execute_subagent",
        json!({"subagent": "explore", "task": "Find the login code", "context": {"in": "src"}}),
    );
    let id = &begun["instance_id"];
    assert_eq!(
        [
            &begun["status"],
            &begun["next"]["runId"],
            &begun["limits"]["model"]
        ],
        [&json!("waiting"), id, &json!("haiku")]
    );
    assert!(begun["result"].is_null());
    assert!(
        ["Change no file", "Find the login code", "src", text(id)]
            .iter()
            .all(|part| text(&begun["next"]["instructions"]).contains(part))
    );
    scratch.serve().fails(
        "INVALID_PARAMS",
        "submit_step",
        json!({"run_id": id, "result": {"other": 1}}),
    );
    let done = scratch.call(
        "submit_step",
        json!({"run_id": id, "result": {"content": "In auth.rs"}, "instance_id": id}),
    );
    assert_eq!(
        [&done["status"], &done["result"]["content"]],
        ["completed", "In auth.rs"]
    );
    assert_eq!(
        scratch.call("resume_subagent", json!({"subagent_id": id}))["result"],
        done["result"]
    );

    let resumed = scratch.call(
        "resume_subagent",
        json!({"subagent_id": id, "additional_context": "Check utils too"}),
    );
    assert!(
        ["Find the login code", "In auth.rs", "Check utils too"]
            .iter()
            .all(|part| text(&resumed["next"]["instructions"]).contains(part))
    );
    assert_eq!(
        scratch.call("submit_step", json!({"run_id": id, "error": "Out of time"}))["cause"],
        "Out of time"
    );
    assert_eq!(
        scratch.call("resume_subagent", json!({"subagent_id": id}))["status"],
        "waiting"
    );
    scratch.serve().fails(
        "NOT_FOUND",
        "resume_subagent",
        json!({"subagent_id": "../x"}),
    );
}

#[test]
fn a_journal_is_unseen_by_parent_and_siblings() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    let [one, other] = [(); 2].map(|()| start(&mut server, "general-purpose", &Value::Null));
    server.ok(
        "observe",
        json!({"observation": "private", "instance_id": one}),
    );
    server.ok("set_goal", json!({"goal": "private", "instance_id": one}));
    server.ok(
        "execute_atlas_task",
        json!({"task_id": "t", "description": "private", "instance_id": one}),
    );
    for (who, count) in [(&one, 1), (&other, 0), (&Value::Null, 0)] {
        assert_eq!(
            server.ok(
                "get_memory",
                json!({"layer": "observations", "instance_id": who})
            )["count"],
            count
        );
        assert_eq!(
            server.ok("get_active_goals", json!({"instance_id": who}))["count"],
            count
        );
        let found = server.ok(
            "search_memory",
            json!({"query": "private", "instance_id": who}),
        );
        assert_eq!(column(&found["results"], "id").len(), 3 * count);
    }
    server.fails(
        "PERMISSION_DENIED",
        "resume_subagent",
        json!({"subagent_id": one, "instance_id": other}),
    );
    server.fails(
        "PERMISSION_DENIED",
        "submit_step",
        json!({"run_id": one, "error": "x", "instance_id": other}),
    );
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn tool_lists_are_enforced_and_nesting_ends() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let explorer = start(&mut server, "explore", &Value::Null);
    let free = start(&mut server, "general-purpose", &Value::Null);
    server.fails(
        "PERMISSION_DENIED",
        "set_goal",
        json!({"goal": "x", "instance_id": explorer}),
    );
    server.fails(
        "NOT_FOUND",
        "set_goal",
        json!({"goal": "x", "instance_id": 5}),
    );

    let mut confined = Client::start(
        &mut scratch.command(&["--instance", text(&explorer)]),
        Era::Legacy,
    );
    let tools = confined.request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(
        column(&tools, "name"),
        [
            "get_briefing",
            "search_memory",
            "get_active_goals",
            "get_memory",
            "get_atlas_history"
        ]
    );
    confined.ok("get_active_goals", json!({}));
    confined.fails("PERMISSION_DENIED", "remember", json!({"text": "x"}));
    confined.fails(
        "PERMISSION_DENIED",
        "remember",
        json!({"text": "x", "instance_id": free}),
    );

    let innermost = (0..2).fold(free, |within, _| {
        start(&mut server, "general-purpose", &within)
    });
    server.fails(
        "LIMIT_EXCEEDED",
        "execute_subagent",
        json!({"subagent": "explore", "task": "x", "instance_id": innermost}),
    );
}
