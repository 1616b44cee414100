use serde_json::{Value, json};

use crate::support::{Scratch, column};

/// Remembers one thing on each of two branches, and merges them. Gives the two ids.
fn merged(scratch: &Scratch, ours: Value, theirs: Value) -> [Value; 2] {
    scratch.commit("Base");
    scratch.git(&["branch", "side"]).ok();
    let ids = [("side", theirs), ("main", ours)].map(|(branch, memory)| {
        scratch.git(&["switch", "-q", branch]).ok();
        let id = scratch.call("remember", memory)["id"].take();
        scratch.commit(branch);
        id
    });
    scratch.git(&["merge", "-q", "side"]).ok();
    ids
}

fn found(scratch: &Scratch) -> Value {
    scratch.call("search_memory", json!({"query": "database"}))["results"].take()
}

#[track_caller]
fn assert_disputed(scratch: &Scratch, [one, other]: &[Value; 2]) {
    let results = found(scratch);
    let briefing = scratch.run(&["brief"]).ok();
    let disputes = briefing
        .split("\n## ")
        .find(|part| part.starts_with("Problems and disputes"));
    assert_eq!(column(&results, "id").len(), 2);
    for (one, other) in [(one, other), (other, one)] {
        let result = results
            .as_array()
            .unwrap()
            .iter()
            .find(|hit| hit["id"] == *one)
            .unwrap();
        assert_eq!(result["disputedWith"], json!([other]));
        assert!(
            disputes
                .unwrap()
                .contains(&format!("[disputed by {other}, id {one}]"))
        );
    }
}

#[track_caller]
fn assert_settled(scratch: &Scratch, winner: &Value) {
    let results = found(scratch);
    assert_eq!(json!(column(&results, "id")), json!([winner]));
    assert_eq!(results[0]["disputedWith"], Value::Null);
    assert!(!scratch.run(&["brief"]).ok().contains("dispute"));
}

#[test]
fn two_answers_to_one_topic_are_disputed_until_a_new_one_replaces_both() {
    let scratch = Scratch::repository();
    let ids = merged(
        &scratch,
        json!({"text": "The database is MySQL", "topic": "DB engine"}),
        json!({"text": "The database is PostgreSQL", "topic": "db-engine"}),
    );
    assert_disputed(&scratch, &ids);
    let new = scratch.call(
        "remember",
        json!({"text": "No database", "topic": "db_engine"}),
    );
    assert_settled(&scratch, &new["id"]);
}

#[test]
fn two_successors_are_disputed_until_both_are_replaced_or_one_is_forgotten() {
    let scratch = Scratch::repository();
    let old = scratch.call("remember", json!({"text": "The database is SQLite"}))["id"].take();
    let [one, other] = merged(
        &scratch,
        json!({"text": "The database is MySQL", "replaces": [old]}),
        json!({"text": "The database is PostgreSQL", "replaces": [old]}),
    );
    assert_disputed(&scratch, &[one.clone(), other.clone()]);
    let newer = json!({"text": "The database is PostgreSQL 17", "replaces": [one]});
    let ids = [scratch.call("remember", newer)["id"].take(), other];
    assert_disputed(&scratch, &ids);
    scratch.commit("Still disputed");

    let both = scratch.call("remember", json!({"text": "No database", "replaces": ids}));
    assert_settled(&scratch, &both["id"]);
    scratch.git(&["clean", "-fdq"]).ok();
    assert_disputed(&scratch, &ids);
    scratch.call("forget_memory", json!({"id": ids[0]}));
    assert_settled(&scratch, &ids[1]);
}

#[test]
fn two_branches_that_learned_the_same_do_not_disagree() {
    let scratch = Scratch::repository();
    let memory = json!({"text": "The database is MySQL", "topic": "db"});
    merged(&scratch, memory.clone(), memory);
    assert_eq!(
        column(&found(&scratch), "disputedWith"),
        [Value::Null, Value::Null]
    );
}
