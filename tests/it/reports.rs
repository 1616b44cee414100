//! What subagents can find in memory, and what can be found of their work.

use serde_json::{Value, json};

use crate::support::{Client, Scratch, column, text};

fn start(server: &mut Client, subagent: &str, within: &Value) -> Value {
    let task = json!({"subagent": subagent, "task": "Find the login code", "instance_id": within});
    server.ok("execute_subagent", task)["instance_id"].take()
}

fn report(server: &mut Client, id: &Value, result: Value) -> Value {
    server.ok(
        "submit_step",
        json!({"run_id": id, "result": result, "instance_id": id}),
    )
}

fn search(server: &mut Client, query: &str, within: &Value) -> Value {
    server.ok(
        "search_memory",
        json!({"query": query, "instance_id": within}),
    )["results"]
        .take()
}

#[test]
fn every_built_in_subagent_may_search_and_be_briefed() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.ok("remember", json!({"text": "Sessions are kept in Redis"}));
    let listed = server.ok("list_subagents", json!({}))["subagents"].take();
    assert_eq!(column(&listed, "origin"), ["built-in"; 4]);
    for name in column(&listed, "name") {
        let id = start(&mut server, text(&name), &Value::Null);
        assert_eq!(
            column(&search(&mut server, "redis", &id), "kind"),
            ["memory"]
        );
        let briefing = server.ok("get_briefing", json!({"instance_id": id}));
        assert!(briefing.to_string().contains("Redis"), "{name}");
    }
}

#[test]
fn the_caller_finds_each_report_and_a_purge_names_the_other_copy() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let id = start(&mut server, "explore", &Value::Null);
    report(
        &mut server,
        &id,
        json!({"content": "## Found\r\nIn gatekeeper.rs", "also": ["turnstile"]}),
    );
    server.ok(
        "resume_subagent",
        json!({"subagent_id": id, "additional_context": "Its tests?"}),
    );
    let longest = report(
        &mut server,
        &id,
        format!("Untested {}", "x".repeat(31_975)).into(),
    );
    assert!(longest["warnings"].is_null());

    let mut server = scratch.serve();
    for query in ["gatekeeper", "turnstile", "login", "untested"] {
        let sources = column(&search(&mut server, query, &Value::Null), "source");
        assert_eq!(
            sources,
            [format!("subagent explore, instance {}", text(&id))],
            "{query}"
        );
    }
    let entry = search(&mut server, "gatekeeper", &Value::Null)[0]["id"].take();
    let purged = server.ok("forget_memory", json!({"id": entry, "purge": true}));
    assert!(
        purged["warnings"]
            .to_string()
            .contains(&format!("local/instances/{}", text(&id)))
    );
}

#[test]
fn an_inner_report_goes_only_to_the_instance_that_asked_for_it() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let outer = start(&mut server, "general-purpose", &Value::Null);
    let inner = start(&mut server, "explore", &outer);
    report(&mut server, &inner, "In gatekeeper.rs".into());
    assert_eq!(
        column(&search(&mut server, "gatekeeper", &outer), "kind"),
        ["assessment"]
    );
    assert_eq!(search(&mut server, "gatekeeper", &Value::Null), json!([]));
}
