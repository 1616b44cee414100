//! `import` of other programs' JSON records.

use serde_json::{Value, json};

use crate::import::{
    assert_round_trip, export, exported, found, import, import_lines, places, put,
};
use crate::support::Scratch;

const RECORDED_AT: &str = "2026-03-06T12:00:00.500Z";

fn mulch_lines(records: &[Value]) -> String {
    let dated = |record: &Value| {
        let mut record = record.clone();
        record["recorded_at"] = RECORDED_AT.into();
        format!("{record}\n")
    };
    records.iter().map(dated).collect()
}

#[test]
fn each_of_mulchs_shapes_becomes_a_dated_memory() {
    let scratch = Scratch::new();
    let records = [
        json!({"type": "convention", "content": "A table has a plural name", "id": "mx-000001",
            "files": ["db/*.sql"], "dir_anchors": ["shop"], "evidence": {"commit": "abc"}}),
        json!({"type": "failure", "description": "Builds hang", "resolution": "Clear the cache", "id": "mx-000002"}),
        json!({"type": "decision", "title": "Choose SQLite", "rationale": "One file", "id": "mx-000003"}),
        json!({"type": "pattern", "name": "Debounce", "description": "Wait for a pause"}),
    ];
    put(
        &scratch,
        ".mulch/expertise/storage.jsonl",
        &mulch_lines(&records),
    );
    put(&scratch, ".mulch/README.md", "About mulch");
    assert_eq!(
        places(&import(&scratch, ".mulch"), "leftOut"),
        [".mulch/README.md"]
    );
    assert_eq!(
        found(&scratch, "storage"),
        [
            "A table has a plural name",
            "Builds hang\n\nResolution: Clear the cache",
            "Choose SQLite\n\nRationale: One file",
            "Debounce: Wait for a pause",
        ]
    );
    assert_eq!(exported(&scratch, "time"), [RECORDED_AT; 4]);
    let convention = &export(&scratch)[0];
    assert_eq!(convention["files"], json!(["db/*.sql", "shop"]));
    assert_eq!(convention["original_id"], "mx-000001");
    assert_eq!(
        import(&scratch, ".mulch/expertise/storage.jsonl")["alreadyThere"],
        4
    );
    assert_round_trip(&scratch);
}

#[test]
fn a_record_that_is_edited_superseded_or_archived_is_not_served_as_it_was() {
    let scratch = Scratch::new();
    let record =
        |id: &str, content: &str| json!({"type": "convention", "id": id, "content": content});
    let archived = record("mx-00000c", "Port 3");
    let live = [
        record("mx-00000a", "Port 1"),
        record("mx-00000b", "Port 2"),
        archived.clone(),
    ];
    put(&scratch, ".mulch/expertise/net.jsonl", &mulch_lines(&live));
    import(&scratch, ".mulch");

    let mut successor = record("mx-00000d", "Port 22");
    successor["supersedes"] = json!(["mx-00000b"]);
    let live = [
        record("mx-00000a", "Port 11"),
        successor,
        record("mx-00000b", "Port 2"),
    ];
    put(&scratch, ".mulch/expertise/net.jsonl", &mulch_lines(&live));
    put(
        &scratch,
        ".mulch/archive/net.jsonl",
        &format!("# ARCHIVED\n{}", mulch_lines(&[archived])),
    );
    assert_eq!(import(&scratch, ".mulch")["skipped"], json!([]));
    assert_eq!(found(&scratch, "port"), ["Port 11", "Port 22"]);
    assert_eq!(import(&scratch, ".mulch")["alreadyThere"], 4);
}

#[test]
fn records_of_any_program_keep_their_text_and_date() {
    let scratch = Scratch::new();
    let wrapped = json!({"results": [
        {"id": 1, "memory": "Alpha", "created_at": "2026-03-21", "Tags": ["x"], "topic": "t"},
        {"id": 2, "Content": "Beta", "time": 20_260_321, "kind": "fact", "topic": "t"},
        {"kind": "observation", "content": "Delta", "createdAt": "2026-03-21"},
        {"text": "Gamma", "Date": "2026-03-21"},
        {"name": "Nothing but a name"},
    ]});
    put(&scratch, "one.json", &wrapped.to_string());
    let report = import(&scratch, "one.json");
    assert_eq!(report["added"], json!({"memory": 3, "observation": 1}));
    assert_eq!(places(&report, "skipped"), ["one.json:1, item 5"]);
    assert_eq!(exported(&scratch, "time"), ["2026-03-21T00:00:00Z"; 4]);
    assert_eq!(import(&scratch, "one.json")["alreadyThere"], 4);

    // The same id in another source is another record.
    put(&scratch, "two.json", r#"{"id": 1, "memory": "Alpha two"}"#);
    import(&scratch, "two.json");
    import_lines(&scratch, &[json!({"id": 1, "memory": "Alpha three"})]);
    import_lines(&scratch, &[json!({"id": 1, "memory": "Alpha four"})]);
    assert_eq!(found(&scratch, "alpha").len(), 4);
}

#[test]
fn an_unclear_date_in_a_record_is_reported() {
    let scratch = Scratch::new();
    let lines = [
        json!({"content": "a", "time": "01/02/2026"}),
        json!({"text": "b", "created_at": "soon"}),
    ];
    assert_eq!(
        places(&import_lines(&scratch, &lines), "leftOut"),
        ["stdin:1", "stdin:2"]
    );
    assert_eq!(exported(&scratch, "time"), [Value::Null, Value::Null]);
}
