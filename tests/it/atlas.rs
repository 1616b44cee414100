//! ATLAS runs, with the test as the host.

use serde_json::{Value, json};

use crate::support::{Scratch, column, text};

pub fn answers() -> Value {
    json!({
        "analyze": {"complexity": "medium", "requirements": ["Under 100 ms"], "estimatedTime": "1 hour"},
        "breakdown": {"subtasks": ["Profile the queries", "Add an index"]},
        "learn": {"requiredKnowledge": ["The orders table is large"]},
        "act": {"outcomes": [
            {"subtask": "Add an index", "status": "failed", "result": "The table was locked"},
            {"status": "completed", "result": "One query is slow"},
        ]},
        "synthesize": {"results": "Found the slow query", "insights": "Build indexes concurrently", "performanceScore": 0},
    })
}

fn start() -> Value {
    json!({"task_id": "perf-1", "description": "Speed up the database", "context": {"engine": "PostgreSQL"}})
}

#[test]
fn each_step_waits_for_its_answer_across_restarts_and_the_next_task_learns() {
    let scratch = Scratch::new();
    scratch.call(
        "remember",
        json!({"text": "Profiling needs pg_stat_statements"}),
    );
    let mut reply = scratch.call("execute_atlas_task", start());
    let run_id = reply["next"]["runId"].clone();
    assert_eq!(
        (&reply["status"], &reply["worker"]),
        (&json!("waiting"), &json!("host"))
    );
    assert_eq!(
        reply["result"],
        json!({"analyze": {}, "breakdown": [], "learn": {}, "act": [], "synthesize": {}})
    );
    let history =
        || scratch.call("get_atlas_history", json!({"task_id": "perf-1"}))["steps"].take();
    assert_eq!(column(&history(), "status"), ["pending"; 5]);
    assert!(text(&scratch.call("get_briefing", json!({}))["briefing"]).contains("perf-1"));

    for (step, answer) in column(&history(), "step")
        .iter()
        .zip(answers().as_object().unwrap().values())
    {
        assert_eq!(
            scratch.call("execute_atlas_task", json!({"task_id": "perf-1"}))["next"],
            reply["next"]
        );
        assert_eq!(&reply["next"]["step"], step);
        let instructions = text(&reply["next"]["instructions"]);
        assert!(
            instructions.contains("Speed up the database") && instructions.contains("PostgreSQL")
        );
        assert_eq!(instructions.contains("pg_stat_statements"), step == "Learn");
        reply = scratch.call("submit_step", json!({"run_id": run_id, "result": answer}));
    }
    assert!(reply["status"] == "completed" && reply["next"].is_null());
    assert_eq!(
        column(&reply["result"]["act"], "subtask"),
        ["Profile the queries", "Add an index"]
    );
    assert_eq!(
        column(&reply["result"]["act"], "status"),
        ["completed", "failed"]
    );
    assert_eq!(reply["result"]["analyze"], answers()["analyze"]);
    assert_eq!(column(&history(), "status"), ["completed"; 5]);
    assert_eq!(
        column(
            &scratch.call("get_memory", json!({"layer": "assessments"}))["entries"],
            "score"
        ),
        [0.0]
    );

    let next = scratch.call("execute_atlas_task", start());
    assert!(
        next["runId"] != run_id
            && text(&next["next"]["instructions"]).contains("Build indexes concurrently")
    );
    assert_eq!(history().as_array().unwrap().len(), 10);
    assert_eq!(
        scratch.call("get_atlas_history", json!({"task_id": "unknown"}))["count"],
        0
    );
}

#[test]
fn several_steps_are_recorded_together_or_not_at_all() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let run_id = server.ok("execute_atlas_task", start())["runId"].take();
    let changed = |key: &str, value: Value| {
        let mut answers = answers();
        answers[key] = value;
        answers
    };
    for wrong in [
        json!({"complexity": "huge", "requirements": []}),
        json!("done"),
        json!({"learn": answers()["learn"]}),
        changed("breakdown", json!([])),
        changed(
            "act",
            json!([{"status": "completed", "result": "Only one of two"}]),
        ),
        changed(
            "synthesize",
            json!({"results": "x", "insights": "y", "performanceScore": 7}),
        ),
    ] {
        server.fails(
            "INVALID_PARAMS",
            "submit_step",
            json!({"run_id": run_id, "result": wrong}),
        );
    }
    assert_eq!(
        server.ok("execute_atlas_task", start())["next"]["step"],
        "Analyze"
    );
    assert_eq!(
        server.ok(
            "submit_step",
            json!({"run_id": run_id, "result": answers()})
        )["status"],
        "completed"
    );
    server.fails(
        "INVALID_PARAMS",
        "submit_step",
        json!({"run_id": run_id, "result": answers()}),
    );
    server.fails(
        "NOT_FOUND",
        "submit_step",
        json!({"run_id": "nope", "error": "x"}),
    );
}

#[test]
fn a_failure_keeps_what_was_recorded_and_the_plan_can_be_edited_by_hand() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let run_id = server.ok("execute_atlas_task", start())["runId"].take();
    let first = json!({"analyze": answers()["analyze"], "breakdown": ["Profile the queries"]});
    let file = scratch.root.join(text(
        &server.ok("submit_step", json!({"run_id": run_id, "result": first}))["file"],
    ));
    let plan = std::fs::read_to_string(&file).unwrap();
    assert!(
        plan.contains("  - Profile the queries\n  ```\n- [ ] Learn (pending)\n"),
        "{plan}"
    );
    std::fs::write(
        &file,
        plan.replace("queries\n", "queries\n  - Ask the DBA\n") + "\nMy own remark\n",
    )
    .unwrap();

    let failed = server.ok(
        "submit_step",
        json!({"run_id": run_id, "error": "No access"}),
    );
    assert_eq!(
        [&failed["status"], &failed["cause"]],
        ["failed", "No access"]
    );
    assert_eq!(
        failed["result"]["breakdown"],
        json!(["Profile the queries", "Ask the DBA"])
    );
    let steps = server.ok("get_atlas_history", json!({"task_id": "perf-1"}))["steps"].take();
    assert_eq!(
        column(&steps, "status"),
        ["completed", "completed", "failed", "pending", "pending"]
    );
    let plan = std::fs::read_to_string(&file).unwrap();
    assert!(plan.contains("status: failed") && plan.ends_with("My own remark\n"));

    std::fs::write(&file, plan.replace("subtasks:", "subtasks: [")).unwrap();
    crate::support::eventually("the edit is seen", || {
        server.call("get_atlas_history", json!({"task_id": "perf-1"}))["success"] == false
    });
    let line = plan
        .lines()
        .position(|line| line.contains("Task Breakdown"))
        .unwrap()
        + 1;
    assert_eq!(
        server.fails(
            "FILE_INVALID",
            "get_atlas_history",
            json!({"task_id": "perf-1"})
        )["details"]["line"],
        line
    );
}

#[test]
fn check_finds_a_plan_that_the_tools_cannot_read() {
    let scratch = Scratch::new();
    let run_id = scratch.call("execute_atlas_task", start())["runId"].take();
    let reply = scratch.call(
        "submit_step",
        json!({"run_id": run_id, "result": answers()}),
    );
    let again = scratch
        .run(&["call", "execute_atlas_task", r#"{"task_id": "perf-1"}"#])
        .json();
    assert!(text(&again["error"]["message"]).contains("has ended"));
    scratch.run(&["check", "--strict"]).ok();

    let file = scratch.root.join(text(&reply["file"]));
    let plan = std::fs::read_to_string(&file).unwrap();
    for (old, new, step) in [
        ("subtasks:", "subtasks: [", "Breakdown"),
        ("## Plan", "### plan", "Analyze"),
    ] {
        std::fs::write(&file, plan.replace(old, new)).unwrap();
        let line = plan.lines().position(|line| line.contains(step)).unwrap() + 1;
        assert_eq!(
            column(
                &scratch.run(&["check", "--json"]).json()["findings"],
                "line"
            ),
            [line]
        );
        let reply = scratch.run(&["call", "get_atlas_history", r#"{"task_id": "perf-1"}"#]);
        assert!(
            reply.stdout.contains(&format!(".md:{line}: ")),
            "{}",
            reply.stdout
        );
    }
}

#[test]
fn a_finished_task_that_is_reopened_by_hand_is_waiting_everywhere() {
    let scratch = Scratch::new();
    let run_id = scratch.call("execute_atlas_task", start())["runId"].take();
    let done = scratch.call(
        "submit_step",
        json!({"run_id": run_id, "result": answers()}),
    );
    let file = scratch.root.join(text(&done["file"]));
    let plan = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, plan.replace("[x] Act", "[ ] Act")).unwrap();

    let resumed = scratch.call("execute_atlas_task", json!({"task_id": "perf-1"}));
    assert_eq!(
        [&resumed["status"], &resumed["next"]["step"]],
        ["waiting", "Act"]
    );
    assert!(
        scratch
            .run(&["list", "--kind", "task"])
            .ok()
            .contains("[waiting]")
    );
    assert!(scratch.run(&["brief"]).ok().contains("perf-1, waiting"));
}
