//! What `asr_got_query` takes to bear on a question, and how much it says. The store and the
//! questions are model-labelled.

use serde_json::{Value, json};

use crate::support::{Client, Ran, Scratch, column, text};

const NO_CONFIDENCE: [f64; 4] = [0.0; 4];

/// The memory of a web shop, some weeks into its life.
fn shop() -> Scratch {
    let filler = "Attendance was noted and minutes were approved without remarks. ".repeat(12);
    let minutes =
        format!("Kubernetes came up. {filler} A cluster of bugs. {filler} Upgrade the chairs.");
    let entries = json!([
        {"id": 1, "text": "We use pnpm. The lock file of npm must not be committed.", "topic": "package manager"},
        {"id": 2, "text": "The database is PostgreSQL 16, hosted on RDS"},
        {"id": 3, "text": "Stripe webhooks are retried for three days, so handlers must be idempotent"},
        {"id": 4, "text": "Product images are resized by the thumbnail service and cached for a week"},
        {"id": 5, "text": "The checkout button is green since the redesign"},
        {"id": 6, "text": "The runners have little disk space, so old images are pruned each night"},
        {"id": 7, "text": minutes},
        {"id": 8, "text": "数据库连接池的大小是十个连接"},
        {"id": 10, "kind": "goal", "text": "Find out why the checkout page is slow"},
        {"id": 11, "kind": "hypothesis", "text": "The connection pool is too small", "goal_id": 10, "prediction": "Doubling it halves the wait"},
        {"id": 12, "kind": "hypothesis", "text": "The payment gateway has slowed down", "goal_id": 10, "confidence": 0.95},
        {"id": 13, "kind": "assessment", "text": "With 20 connections the wait fell by half", "hypothesis_id": 11, "stance": "supports"},
        {"id": 20, "kind": "hypothesis", "text": "The integration tests flake because two workers bind the same port", "confidence": 0.9},
        {"id": 21, "kind": "observation", "text": "CI logs show EADDRINUSE on port 4000", "hypothesis_id": 20, "stance": "supports"},
        {"id": 30, "kind": "hypothesis", "text": "The nightly export fails when a user has no address", "confidence": 0.9},
    ]);
    let scratch = Scratch::new();
    Ran::of(&mut scratch.command(&["import", "-"]), &entries.to_string()).ok();
    scratch
}

fn ask(server: &mut Client, query: &str) -> Value {
    server.ok("asr_got_query", json!({"query": query}))
}

#[track_caller]
fn assert_finds_no_evidence(reply: &Value) {
    let first_line = text(&reply["answer"])
        .lines()
        .next()
        .unwrap()
        .to_lowercase();
    assert!(
        first_line.contains("no evidence") && !first_line.contains('['),
        "{reply}"
    );
    assert_eq!(reply["confidence_vector"], json!(NO_CONFIDENCE), "{reply}");
}

#[track_caller]
fn assert_leads_with(reply: &Value, citation: &str) {
    let first_line = text(&reply["answer"]).lines().next().unwrap();
    assert!(first_line.contains(citation), "{reply}");
    assert_ne!(reply["confidence_vector"], json!(NO_CONFIDENCE));
}

#[test]
fn a_word_or_two_in_common_is_no_relevance() {
    let scratch = shop();
    let mut server = scratch.serve();
    for query in [
        "Why is the login page slow?",
        "Why is search slow?",
        "Why does checkout crash?",
        "Why does the checkout page fail?",
        "Why are the integration tests slow?",
        "Why do the unit tests fail?",
        "Why does the user import fail?",
        "Should we use tabs or spaces?",
        "Which port does the admin dashboard listen on?",
        "Is the office pool open on Sundays?",
        "When is the Kubernetes cluster upgrade?",
        "What is the capital of France?",
    ] {
        let reply = ask(&mut server, query);
        assert_finds_no_evidence(&reply);
        assert!(!text(&reply["answer"]).contains("0.9"), "{reply}");
    }
}

#[test]
fn a_question_in_other_words_leads_with_its_answer() {
    let scratch = shop();
    let mut server = scratch.serve();
    for (query, citation) in [
        ("Which package manager do we use?", "[memory 1]"),
        ("What DB are we on?", "[memory 2]"),
        (
            "How long does Stripe keep retrying a webhook?",
            "[memory 3]",
        ),
        ("连接池的大小是多少？", "[memory 8]"),
        ("Why is checkout so slow lately?", "[hypothesis 11]: 0.90"),
        (
            "What causes the latency in checkout? The pool or the gateway?",
            "[hypothesis 11]",
        ),
        (
            "Why do the integration tests fail intermittently on CI?",
            "[hypothesis 20]",
        ),
        (
            "Are the flaky tests due to the disk or the port?",
            "[hypothesis 20]",
        ),
    ] {
        assert_leads_with(&ask(&mut server, query), citation);
    }
    let partly = ask(&mut server, "Does Stripe retry webhooks for refunds?");
    assert_leads_with(&partly, "do not mention: refunds.");
}

#[test]
fn a_prior_or_a_restated_hypothesis_is_no_evidence() {
    let scratch = shop();
    let mut server = scratch.serve();
    let stored = ask(&mut server, "Why does the nightly export fail?");
    assert_finds_no_evidence(&stored);
    assert!(text(&stored["answer"]).contains("[hypothesis 30]: 0.90 is only its prior"));

    let hypotheses = json!([{"text": "The index is missing", "prior": 0.9}]);
    for evidence in [
        json!([]),
        json!([{"hypothesis": "H1", "stance": "supports", "text": "the index is missing."}]),
        json!([{"hypothesis": "H1", "stance": "supports", "id": 30}]),
    ] {
        let parameters = json!({"hypotheses": hypotheses, "evidence": evidence});
        let reply = server.ok(
            "asr_got_query",
            json!({"query": "Why is search slow?", "parameters": parameters}),
        );
        assert_finds_no_evidence(&reply);
        assert_eq!(reply["warnings"].is_array(), evidence != json!([]));
    }
}

#[test]
fn a_session_does_not_answer_a_new_question_with_an_old_answer() {
    let scratch = shop();
    let mut server = scratch.serve();
    let mut ask = |query: &str, parameters: Value| {
        server.ok(
            "asr_got_query",
            json!({"query": query, "session_id": "s", "parameters": parameters}),
        )
    };
    let seen = |text: &str| json!([{"hypothesis": "H1", "stance": "supports", "text": text}]);
    ask(
        "Why is search slow?",
        json!({"hypotheses": ["The index is missing"], "evidence": seen("It scans the table")}),
    );
    assert_leads_with(&ask("And now?", json!({})), "H1]: 0.75");
    assert_leads_with(&ask("What makes the search page slow?", json!({})), "H1]");
    for _ in 0..2 {
        assert_finds_no_evidence(&ask("Who designed the logo?", json!({})));
    }
    let follow_up = json!({"evidence": seen("An index cut it to 5 ms")});
    assert_leads_with(
        &ask("Does the trial on staging settle it?", follow_up),
        "H1]: 0.90",
    );
}

#[test]
fn the_default_reply_is_short_and_the_rest_can_be_asked_for() {
    let scratch = shop();
    let mut server = scratch.serve();
    let long = |start: String| start + &" with \"more\" to say".repeat(30);
    let hypotheses: Vec<String> = (0..12)
        .map(|number| long(format!("Cause {number} {number}a {number}b")))
        .collect();
    let mut evidence = Vec::new();
    for number in 0..60 {
        let stance = ["supports", "supports", "contradicts"][number / 20];
        let hypothesis = format!("H{}", number % 12 + 1);
        evidence.push(json!({"hypothesis": hypothesis, "stance": stance, "text": long(number.to_string()), "source": long("log".into())}));
    }
    let mut ask = |parameters: Value| {
        server.ok(
            "asr_got_query",
            json!({"query": "Why is checkout slow?", "session_id": "s", "parameters": parameters}),
        )
    };
    let short = ask(json!({"hypotheses": hypotheses, "evidence": evidence}));
    assert!(short.to_string().chars().count() <= 2_000, "{short}");
    assert!(text(&short["answer"]).contains("- Against: "), "{short}");
    assert_eq!(text(&short["reasoning_trace_summary"]).lines().count(), 8);
    assert!(short["graph_state_full"]["metadata"]["nodes_left_out"].as_u64() > Some(0));

    let whole = ask(json!({"include_graph_state": true}));
    assert!(column(&whole["graph_state_full"]["nodes"], "type").contains(&json!("evidence")));
    let detailed = ask(json!({"output_detail_level": "detailed"}));
    assert!(text(&detailed["answer"]).contains("\nAudit:\n"));
}
