use serde_json::{Value, json};

use crate::support::{Scratch, column, text};

/// Records an entry of each kind through one server, and returns the reply for the first goal.
fn record_a_cycle(scratch: &Scratch) -> Value {
    let mut server = scratch.serve();
    let goal = server.ok(
        "set_goal",
        json!({"goal": "Limit request rates", "priority": 8}),
    );
    assert_eq!(
        goal["message"],
        "Goal set successfully: Limit request rates"
    );
    server.ok("set_goal", json!({"goal": "Tidy up"}));
    for (tool, arguments, id, message) in [
        (
            "observe",
            json!({"observation": "No limit", "source": "audit"}),
            "observationId",
            "Observation recorded: No limit",
        ),
        (
            "observe",
            json!({"observation": "Spikes", "goal_id": goal["goalId"]}),
            "observationId",
            "Observation recorded: Spikes",
        ),
        (
            "think",
            json!({"thought": "Use a bucket", "reasoning": "Simple"}),
            "thoughtId",
            "Thought recorded: Use a bucket",
        ),
        (
            "form_hypothesis",
            json!({"hypothesis": "It helps", "confidence": 0}),
            "hypothesisId",
            "Hypothesis formed: It helps",
        ),
        (
            "execute_command",
            json!({"command": "install", "parameters": {"max": 100}}),
            "commandId",
            "Command executed: install",
        ),
        (
            "assess_performance",
            json!({"assessment": "Done", "score": 0, "learnings": "Per user"}),
            "assessmentId",
            "Assessment recorded: Done",
        ),
    ] {
        let reply = server.ok(tool, arguments);
        assert!(reply[id].is_u64() && reply["message"] == message, "{reply}");
        assert_eq!(reply["executed"] == false, tool == "execute_command");
    }
    goal
}

#[test]
fn a_whole_cycle_is_read_back_after_a_restart() {
    let scratch = Scratch::new();
    let goal = record_a_cycle(&scratch);

    let mut server = scratch.serve();
    let mut layer = |arguments| server.ok("get_memory", arguments)["entries"].take();
    assert_eq!(
        column(&layer(json!({"layer": "observations"})), "source"),
        [json!("audit"), json!(null)]
    );
    assert_eq!(
        column(
            &layer(json!({"layer": "observations", "limit": 1})),
            "observation"
        ),
        ["Spikes"]
    );
    assert_eq!(
        column(
            &layer(json!({"layer": "observations", "goal_id": goal["goalId"]})),
            "observation"
        ),
        ["Spikes"]
    );
    assert_eq!(
        column(&layer(json!({"layer": "thoughts"})), "reasoning"),
        ["Simple"]
    );
    assert_eq!(
        column(&layer(json!({"layer": "hypotheses"})), "confidence"),
        [0.0]
    );
    assert_eq!(
        column(&layer(json!({"layer": "commands"})), "parameters"),
        [json!({"max": 100})]
    );
    assert_eq!(
        column(&layer(json!({"layer": "assessments"})), "score"),
        [0.0]
    );
    assert_eq!(
        column(
            &server.ok("get_active_goals", json!({}))["goals"],
            "priority"
        ),
        [8, 5]
    );

    server.ok(
        "update_memory",
        json!({"id": goal["goalId"].to_string(), "status": "completed"}),
    );
    let summary = server.ok("get_session_summary", json!({}))["summary"].take();
    assert_eq!(
        (&summary["totalMemoryEntries"], &summary["activeGoals"]),
        (&json!(8), &json!(1))
    );
    let layers = json!({"goals": 2, "observations": 2, "thoughts": 1, "commands": 1, "hypotheses": 1, "assessments": 1, "total": 8});
    assert_eq!(summary["memoryByLayer"], layers);
    assert!(summary["calibration"]["brierScore"].is_null());
}

#[test]
fn bad_input_is_refused_in_plain_words() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    for (tool, arguments, message) in [
        ("set_goal", json!({"goal": ""}), "Goal cannot be empty"),
        (
            "set_goal",
            json!({"goal": "x", "priority": 15}),
            "Priority must be between 1 and 10",
        ),
        (
            "process_goal_with_gotcha",
            json!({"goal": "x", "priority": -1}),
            "Priority must be between 1 and 10",
        ),
        (
            "form_hypothesis",
            json!({"hypothesis": "x", "confidence": 85}),
            "Confidence must be between 0 and 1",
        ),
        (
            "observe",
            json!({"observation": "x", "stance": "supports"}),
            "A stance needs the hypothesis_id that it is about.",
        ),
    ] {
        assert_eq!(
            server.fails("INVALID_PARAMS", tool, arguments)["message"],
            message
        );
    }
    server.fails("NOT_FOUND", "think", json!({"thought": "x", "goal_id": 5}));
    server.fails(
        "SECRET_DETECTED",
        "execute_command",
        json!({"command": "x", "parameters": {"password": "k9#Lq2vXw7"}}),
    );
    assert!(!scratch.place("").exists());
}

#[test]
fn an_assessment_settles_a_hypothesis_and_rates_its_confidence() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    for (confidence, tool, stance) in [
        (0.9, "assess_performance", "supports"),
        (0.6, "assess_performance", "contradicts"),
        (0.5, "observe", "supports"),
    ] {
        let id = server.ok(
            "form_hypothesis",
            json!({"hypothesis": "x", "confidence": confidence}),
        )["hypothesisId"]
            .take();
        server.ok(
            tool,
            json!({"assessment": "y", "observation": "y", "hypothesis_id": id, "stance": stance}),
        );
    }
    let hypotheses = server.ok("get_memory", json!({"layer": "hypotheses"}))["entries"].take();
    assert_eq!(column(&hypotheses, "validated"), [1, -1, 0]);
    assert_eq!(column(&hypotheses, "supporting"), [1, 0, 1]);
    // (0.1² + 0.6²) / 2
    let expected =
        json!({"settled": 2, "meanConfidence": 0.75, "confirmedShare": 0.5, "brierScore": 0.185});
    assert_eq!(
        server.ok("get_session_summary", json!({}))["summary"]["calibration"],
        expected
    );
}

#[test]
fn scaffolding_cites_real_entries_and_stays_out_of_search_and_the_briefing() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let known = server.ok(
        "remember",
        json!({"text": "Slow queries come from the orders table"}),
    )["id"]
        .take();
    let result = server.ok(
        "process_goal_with_gotcha",
        json!({"goal": "Speed up queries"}),
    )["result"]
        .take();
    assert_eq!(
        (&result["status"], column(&result["related"], "id")),
        (&json!("initialized"), vec![known.clone()])
    );
    let observation =
        server.ok("get_memory", json!({"layer": "observations"}))["entries"][0].take();
    assert!(
        observation["scaffolding"] == true
            && text(&observation["observation"]).contains(&known.to_string())
    );
    assert!(
        server.ok("get_memory", json!({"layer": "hypotheses"}))["entries"][0]["confidence"]
            .is_null()
    );
    assert_eq!(
        column(
            &server.ok("search_memory", json!({"query": "goal speed"}))["results"],
            "kind"
        ),
        ["goal"]
    );
    assert!(!text(&server.ok("get_briefing", json!({}))["briefing"]).contains("this goal"));

    server.ok("forget_memory", json!({"id": result["goalId"]}));
    assert_eq!(
        server.ok("get_session_summary", json!({}))["summary"]["totalMemoryEntries"],
        0
    );
}

#[test]
fn a_process_adds_only_to_its_own_small_untracked_journal_file() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    let mut observe =
        |text: &str| server.ok("observe", json!({"observation": text}))["file"].take();
    let first = observe("one");
    assert_ne!(
        scratch.call("observe", json!({"observation": "another process"}))["file"],
        first
    );
    std::fs::write(scratch.root.join("other"), "").unwrap();
    scratch.git(&["add", "other"]).ok();
    assert_eq!(observe("two"), first);
    scratch.commit("Journal");
    let second = observe(&"x".repeat(32_000));
    assert_ne!(second, first);
    assert_eq!(observe(&"x".repeat(32_000)), second);
    assert_ne!(observe("three"), second);
}

#[test]
fn a_refuted_hypothesis_says_so_wherever_it_is_shown() {
    let scratch = Scratch::new();
    let id = &scratch.call(
        "form_hypothesis",
        json!({"hypothesis": "The pool is small"}),
    )["hypothesisId"];
    let shown = || {
        let task = json!({"task_id": "t", "description": "Grow the pool"});
        [
            scratch
                .call("search_memory", json!({"query": "pool"}))
                .to_string(),
            scratch
                .call("get_briefing", json!({"task": "pool"}))
                .to_string(),
            scratch.call("execute_atlas_task", task).to_string(),
            scratch
                .call("process_goal_with_gotcha", json!({"goal": "A pool"}))
                .to_string(),
            scratch.run(&["list"]).ok(),
            scratch.run(&["search", "pool"]).ok(),
        ]
        .map(|text| text.contains("refuted"))
    };
    assert_eq!(shown(), [false; 6]);
    let verdict = json!({"assessment": "No", "hypothesis_id": id, "stance": "contradicts"});
    scratch.call("assess_performance", verdict);
    assert_eq!(shown(), [true; 6]);
}

#[test]
fn an_undated_assessment_is_as_late_as_the_entry_above_it() {
    let scratch = Scratch::new();
    let earlier = [
        json!({"kind": "hypothesis", "id": 1, "time": "2026-01-01", "text": "The pool is small"}),
        json!({"kind": "assessment", "time": "2026-01-02", "text": "Yes", "hypothesis_id": 1, "stance": "supports"}),
    ];
    let later = [
        json!({"kind": "observation", "time": "2026-02-01", "text": "It is slow again"}),
        json!({"kind": "assessment", "text": "No", "hypothesis_id": 1, "stance": "contradicts"}),
    ];
    for [first, second] in [earlier, later] {
        let input = format!("{first}\n{second}\n");
        crate::support::Ran::of(&mut scratch.command(&["import", "-"]), &input).ok();
    }
    let listed = scratch.call("get_memory", json!({"layer": "hypotheses"}))["entries"].take();
    let found = scratch.call(
        "search_memory",
        json!({"query": "pool", "kinds": ["hypothesis"]}),
    );
    assert_eq!(
        [&listed[0]["outcome"], &found["results"][0]["outcome"]],
        ["refuted", "refuted"]
    );
}
