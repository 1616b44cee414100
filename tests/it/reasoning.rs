use serde_json::{Value, json};

use crate::support::{Client, Scratch, column, text, write_file};

fn node<'a>(reply: &'a Value, id: &str) -> &'a Value {
    let nodes = reply["graph_state_full"]["nodes"].as_array().unwrap();
    nodes
        .iter()
        .find(|node| node["node_id"] == id)
        .unwrap_or_else(|| panic!("no {id}: {reply}"))
}

fn posterior(reply: &Value, id: &str) -> f64 {
    node(reply, id)["metadata"]["posterior"].as_f64().unwrap()
}

fn weigh(server: &mut Client, prior: f64, evidence: &[Value]) -> Value {
    let hypotheses = json!([{"text": "The cache is cold", "prior": prior, "prediction": "A second run is fast"}]);
    server.ok("asr_got_query", json!({"query": "Why slow?", "parameters": {"hypotheses": hypotheses, "evidence": evidence, "include_graph_state": true}}))
}

fn given(text: &str, stance: &str) -> Value {
    json!({"hypothesis": "H1", "text": text, "stance": stance, "source": text})
}

#[test]
fn posteriors_are_bayes_rule_whatever_the_order_and_repeats() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let [a, b, c] = [
        given("a", "supports"),
        given("b", "supports"),
        given("c", "contradicts"),
    ];
    // Odds of 1:4, times 3 for each support and a third for each contradiction.
    for (evidence, expected) in [
        (vec![], 0.2),
        (vec![a.clone()], 0.428571),
        (vec![c.clone()], 0.076923),
        (vec![a.clone(), b.clone()], 0.692308),
    ] {
        assert_eq!(
            posterior(&weigh(&mut server, 0.2, &evidence), "H1"),
            expected
        );
    }
    let plain = weigh(&mut server, 0.2, &[a.clone(), b.clone(), c.clone()]);
    assert_eq!(posterior(&plain, "H1"), 0.428571);
    // 1 / (1 + 0.5 + 1); the prior; no weakness; two of three sources.
    assert_eq!(plain["confidence_vector"], json!([0.4, 0.2, 1.0, 0.666667]));
    let shuffled = weigh(
        &mut server,
        0.2,
        &[
            c.clone(),
            b.clone(),
            a.clone(),
            given("A.", "supports"),
            c,
            b,
        ],
    );
    assert!(
        ["answer", "graph_state_full", "confidence_vector"]
            .iter()
            .all(|field| shuffled[field] == plain[field])
    );

    let strong = json!({"hypothesis": "the cache is cold", "text": "d", "stance": "supports", "strength": 1});
    assert_eq!(posterior(&weigh(&mut server, 0.5, &[strong]), "H1"), 0.9);
    let certain = weigh(&mut server, 0.0, &[a]);
    assert!(posterior(&certain, "H1") == 0.0 && text(&certain["answer"]).contains("ruled out"));
}

#[test]
fn only_a_stance_counts_and_stale_or_disputed_evidence_counts_less() {
    let scratch = Scratch::new();
    write_file(&scratch.root.join("pool.rs"), "size = 10");
    let mut server = scratch.serve();
    let id = server.ok(
        "form_hypothesis",
        json!({"hypothesis": "Timeouts come from the pool"}),
    )["hypothesisId"]
        .take();
    let mention = server.ok(
        "observe",
        json!({"observation": "Timeouts come from the pool, surely"}),
    )["observationId"]
        .take();
    let ask = |server: &mut Client, evidence: Value| {
        server.ok(
            "asr_got_query",
            json!({"query": "Why the timeouts?", "parameters": {"evidence": evidence, "include_graph_state": true}}),
        )
    };
    let reply = ask(&mut server, json!([]));
    assert_eq!(
        (
            posterior(&reply, &id.to_string()),
            &node(&reply, &mention.to_string())["type"]
        ),
        (0.5, &json!("related"))
    );
    assert_eq!(
        node(&reply, &id.to_string())["metadata"]["audit"],
        json!(["one-sided", "single-source", "unfalsifiable"])
    );

    let seen = server.ok(
        "observe",
        json!({"observation": "It is small", "hypothesis_id": id, "stance": "supports"}),
    )["observationId"]
        .take();
    server.ok("update_memory", json!({"id": seen, "files": ["pool.rs"]}));
    assert_eq!(
        posterior(&ask(&mut server, json!([])), &id.to_string()),
        0.75
    );
    write_file(&scratch.root.join("pool.rs"), "size = 99");
    let reply = ask(&mut server, json!([]));
    // Odds of √3 to 1.
    assert_eq!(posterior(&reply, &id.to_string()), 0.633975);
    assert!(text(&reply["answer"]).contains(&format!("It is small [{seen}, stale]")));

    for (size, n) in ["ten", "many"].iter().zip(1..) {
        scratch.write(
            &format!("memories/{n}.md"),
            format!("---\nid: {n}\ntopic: size\n---\n{size}"),
        );
    }
    let reply = ask(
        &mut scratch.serve(),
        json!([{"hypothesis_id": id, "id": 2, "stance": "contradicts"}]),
    );
    assert_eq!(posterior(&reply, &id.to_string()), 0.5);
}

#[test]
fn with_nothing_relevant_it_says_so() {
    let scratch = Scratch::new();
    scratch.call("remember", json!({"text": "The API is written in Rust"}));
    let reply = scratch.call(
        "asr_got_query",
        json!({"query": "Which colour should the new API logo have?"}),
    );
    assert!(text(&reply["answer"]).starts_with("Memory holds nothing"));
    assert_eq!(reply["confidence_vector"], json!([0.0, 0.0, 0.0, 0.0]));
    assert!(
        text(&reply["reasoning_trace_summary"]).lines().count() == 8
            && reply["execution_time_ms"].is_u64()
    );
    let bare = json!({"include_reasoning_trace": false, "include_graph_state": false});
    let reply = scratch.call(
        "asr_got_query",
        json!({"query": "What is the API written in?", "parameters": bare}),
    );
    assert!(
        text(&reply["answer"]).starts_with("Remembered as a fact")
            && reply["graph_state_full"].is_null()
            && reply["reasoning_trace_summary"].is_null()
    );
}

#[test]
fn a_session_continues_merges_the_alike_and_is_saved_with_labels_escaped() {
    let scratch = Scratch::new();
    let hostile = "x\"] --> y[\"<script>\n```";
    let hypotheses = json!([
        "The build cache is corrupt",
        "the build cache is corrupted!",
        "The build cache is not corrupt",
        hostile
    ]);
    let first = scratch.call(
        "asr_got_query",
        json!({"query": "Why?", "session_id": "../A", "parameters": {"hypotheses": hypotheses, "include_graph_state": true}}),
    );
    assert_eq!(
        (
            &node(&first, "H1")["metadata"]["merged"],
            &node(&first, "H3")["metadata"]["merged"]
        ),
        (&json!(["H2"]), &json!([]))
    );
    let evidence = json!([{"hypothesis": "H2", "text": "Clearing it helps", "stance": "supports"}]);
    let parameters = json!({"evidence": evidence, "max_nodes_in_response_graph": 2});
    let second = scratch.call(
        "asr_got_query",
        json!({"query": "And now?", "session_id": "../A", "parameters": parameters}),
    );
    assert_eq!(
        (
            posterior(&second, "H1"),
            column(&second["graph_state_full"]["nodes"], "node_id").len()
        ),
        (0.75, 2)
    );

    let file = scratch.root.join(text(&second["file"]));
    assert!(
        file.starts_with(scratch.place("local/graphs")) && file.with_extension("json").exists()
    );
    let page = std::fs::read_to_string(file).unwrap();
    assert!(
        page.matches("```").count() == 2
            && !page.contains("<script>")
            && page.contains("x#34;#93; --#62; y"),
        "{page}"
    );
    let mut server = scratch.serve();
    server.fails(
        "INVALID_PARAMS",
        "asr_got_query",
        json!({"query": "x", "parameters": {"evidence": evidence}}),
    );
    server.fails(
        "INVALID_PARAMS",
        "asr_got_query",
        json!({"query": "x", "parameters": {"hypotheses": [{"text": "y", "prior": 2}]}}),
    );
}

#[test]
fn a_purged_entry_leaves_the_saved_graphs() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let id = server.ok("remember", json!({"text": "The door code is xyzzy"}))["id"].take();
    let ask = json!({"query": "door code", "session_id": "s", "parameters": {"evidence": {"hypothesis": id, "text": "It worked", "stance": "supports"}}});
    server.ok("asr_got_query", ask);
    assert!(scratch.read("local/graphs/s.json").contains("xyzzy"));
    server.ok("forget_memory", json!({"id": id, "purge": true}));
    assert!(
        !scratch.read("local/graphs/s.json").contains("xyzzy")
            && !scratch.place("local/graphs/s.md").exists()
    );
    assert!(
        server.ok(
            "asr_got_query",
            json!({"query": "door code", "session_id": "s"})
        )["warnings"]
            .is_array()
    );
}
