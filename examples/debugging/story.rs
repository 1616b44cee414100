use std::io::{self, Write};

use serde_json::json;

use crate::support::Client;

pub fn tell(server: &mut Client, out: &mut impl Write) -> io::Result<()> {
    let goal =
        server.ok("set_goal", json!({"goal": "Find out why checkout is slow"}))["goalId"].take();
    let [pool, gateway] = [
        ("The connection pool is too small", "Doubling the pool halves the wait", 0.4),
        ("The payment gateway has slowed down", "The gateway's own timings have risen", 0.6),
    ]
    .map(|(hypothesis, prediction, confidence)| {
        let arguments = json!({"hypothesis": hypothesis, "prediction": prediction, "confidence": confidence, "goal_id": goal});
        server.ok("form_hypothesis", arguments)["hypothesisId"].take()
    });
    ask(server, out, "Before any evidence")?;

    // Each observation is worth odds of 3 to 1. The pool goes from 2:3 to 6:1, which is 0.86, and
    // the gateway from 3:2 to 1:2, which is 0.33.
    for (observation, source, hypothesis, stance) in [
        (
            "Requests wait two seconds for a connection",
            "traces",
            &pool,
            "supports",
        ),
        (
            "All 10 connections are busy at noon",
            "database",
            &pool,
            "supports",
        ),
        (
            "The gateway answers in 80 ms, as it did last month",
            "traces",
            &gateway,
            "contradicts",
        ),
    ] {
        server.ok("observe", json!({"observation": observation, "source": source, "hypothesis_id": hypothesis, "stance": stance}));
    }
    server.ok(
        "observe",
        json!({"observation": "A customer wrote that checkout is slow"}),
    );
    ask(server, out, "After four observations")
}

fn ask(server: &mut Client, out: &mut impl Write, when: &str) -> io::Result<()> {
    let reply = server.ok(
        "asr_got_query",
        json!({"query": "Why is checkout slow?", "session_id": "checkout"}),
    );
    writeln!(
        out,
        "== {when} ==\n\n{}\n",
        reply["answer"].as_str().unwrap_or_default()
    )
}
