use serde_json::json;

use crate::support::{Scratch, text};

#[test]
fn three_hundred_goals_do_not_starve_what_matters() {
    let scratch = Scratch::new();
    (0..300).for_each(|n| {
        scratch
            .write(&format!("goals/{n}.md"), format!("Goal number {n} about the payment retries"))
    });
    let mut server = scratch.serve();
    let priority = "Release on Friday. ".repeat(20);
    server.ok("notepad_write_priority", json!({"content": priority}));
    server.ok("remember", json!({"text": "Payment retries must be idempotent"}));
    for number in 0..25 {
        let urgency = if number % 5 == 0 { "high" } else { "normal" };
        server.ok("project_memory_add_directive", json!({"directive": format!("A {urgency} rule, number {number}."), "priority": urgency}));
        server.ok(
            "notepad_write_working",
            json!({"content": format!("Step {number}. {}", "Words ".repeat(20))}),
        );
        server.ok("remember", json!({"text": format!("Unrelated fact {number}")}));
    }
    let reply =
        server.ok("get_briefing", json!({"task": "fix the payment retry", "max_chars": 2_500}));
    let briefing = text(&reply["briefing"]);
    let order = [
        priority.trim(),
        "high rule, number 20.",
        "high rule, number 0.",
        "Step 24.",
        "Goal number",
        "idempotent",
        "Left out",
    ];
    assert!(
        order
            .map(|part| briefing.find(part).unwrap_or_else(|| panic!("{part}: {briefing}")))
            .is_sorted()
    );
    assert_eq!(briefing.matches("high rule").count(), 5);
    assert_eq!(
        briefing.matches("Goal number").count() as u64 + reply["omitted"]["goal"].as_u64().unwrap(),
        300
    );
    for max_chars in [1, 40, 420, 1_000, 2_500, 6_000] {
        let reply = server.ok("get_briefing", json!({"max_chars": max_chars}));
        assert!(text(&reply["briefing"]).chars().count() <= max_chars);
        assert_eq!(text(&reply["briefing"]).contains("Release"), max_chars >= 420);
    }
}

#[test]
fn something_from_each_write_tool_reaches_it_and_reading_leaves_no_trace() {
    let scratch = Scratch::repository();
    let mut server = scratch.serve();
    assert_eq!(server.ok("get_briefing", json!({}))["briefing"], "");
    let writes = [
        ("notepad_write_priority", "content"),
        ("notepad_write_working", "content"),
        ("notepad_write_manual", "content"),
        ("project_memory_add_note", "content"),
        ("project_memory_add_directive", "directive"),
        ("state_write", "current_phase"),
        ("remember", "text"),
        ("set_goal", "goal"),
        ("process_goal_with_gotcha", "goal"),
        ("observe", "observation"),
        ("think", "thought"),
        ("execute_command", "command"),
        ("form_hypothesis", "hypothesis"),
        ("assess_performance", "assessment"),
    ];
    for (tool, argument) in writes {
        server.ok(tool, json!({argument: format!("zebra <{tool}>"), "category": "test", "mode": "ralph", "active": true}));
    }
    server.ok(
        "project_memory_write",
        json!({"memory": {"build": {"test": "make check", "lint": null}}}),
    );
    let gone = server.ok("remember", json!({"text": "zebra retracted"}))["id"].take();
    server.ok("forget_memory", json!({"id": gone}));
    scratch.commit("Memory");
    for task in [json!(null), json!("the zebra")] {
        let reply = server.ok("get_briefing", json!({"task": task}));
        let briefing = text(&reply["briefing"]);
        assert!(
            writes.iter().all(|(tool, _)| briefing.matches(&format!("<{tool}>")).count() == 1),
            "{briefing}"
        );
        assert!(
            briefing.contains("- build.test: make check\n")
                && !briefing.contains("lint")
                && !briefing.contains("retracted")
        );
        assert_eq!(reply["omitted"], json!({}));
    }
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn a_broken_file_comes_first_and_costs_only_its_own_part() {
    let scratch = Scratch::new();
    scratch.call("notepad_write_priority", json!({"content": "Still here"}));
    scratch.write("project-memory.json", "{\n  oops");
    let reply = scratch.call("get_briefing", json!({}));
    let briefing = text(&reply["briefing"]);
    assert!(
        briefing.find(".agi-mcp/project-memory.json:2: ").unwrap()
            < briefing.find("Still here").unwrap()
    );
}
