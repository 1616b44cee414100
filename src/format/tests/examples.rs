//! Reads and edits of whole files, before and after.

use serde_json::{Value, json};

use super::support::{entry, file, open};
use crate::format::Document;
use crate::model::field::{CONFIDENCE, Fraction, PREDICTION, SOURCE, STATUS, TAGS, TITLE, TOPIC};
use crate::model::{Entry, Kind, Status};

fn texts(document: &Document) -> Vec<(Kind, &str)> {
    document
        .entries()
        .iter()
        .map(|entry| (entry.kind, entry.text.as_str()))
        .collect()
}

fn notice_lines(document: &Document) -> Vec<usize> {
    document
        .notices()
        .iter()
        .map(|notice| notice.line)
        .collect()
}

#[test]
fn a_notepad_entry_goes_to_the_end_of_its_section() {
    let mut notepad = open(
        "notepad.md",
        "# Notepad\n\n## working\n<!-- hint -->\nloose\n\n# MANUAL",
    );
    notepad.add(&[entry(7, Kind::Working, "new")]).unwrap();
    notepad
        .add(&[Entry {
            time: None,
            ..entry(8, Kind::Priority, "first")
        }])
        .unwrap();
    assert_eq!(
        notepad.text(),
        "# Notepad\n\n## Priority Context\n\nfirst\n<!-- id: 8 -->\n\n## working\n<!-- hint -->\nloose\n\n\
         ### 2026-03-01 10:00:00 UTC\nnew\n<!-- id: 7 -->\n\n# MANUAL"
    );
}

#[test]
fn only_section_names_and_dates_are_structure() {
    let notepad = open(
        "notepad.md",
        "intro\n\nWorking Memory\n---\n## 2026-01-26 - Progress\n## Summary\n```sh\n# manual\n```\n\
         ### 01/02/2026\nunclear\n<!-- id: 5 -->\ntyped below\n",
    );
    let expected = [
        (Kind::Manual, "intro"),
        (Kind::Working, "## Summary\n```sh\n# manual\n```"),
        (Kind::Working, "unclear"),
        (Kind::Working, "typed below"),
    ];
    assert_eq!(texts(&notepad), expected);
    assert_eq!(notepad.entries()[1].get(TITLE).as_deref(), Some("Progress"));
    assert_eq!(
        (notepad.entries()[2].time, notepad.notices()[0].line),
        (None, 10)
    );
}

#[test]
fn text_that_is_an_underlined_section_name_can_be_stored() {
    for text in ["Manual\n---", "a\n## Priority\n===\nb", "\\Working\n---"] {
        let mut notepad = open("notepad.md", "");
        notepad.add(&[entry(1, Kind::Working, text)]).unwrap();
        assert_eq!(texts(&notepad), [(Kind::Working, text)]);
    }
}

#[test]
fn a_removal_does_not_change_how_the_rest_is_decoded() {
    for rest in ["a\r### 2026-01-03\rb", "\u{FEFF}a\n"] {
        let mut journal = open("journal/a.md", &format!("first\n<!-- id: 1 -->\n{rest}"));
        let first = journal.entries()[0].clone();
        journal.remove(&[first]).unwrap();
        let read = Document::parse(journal.file.clone(), &journal.source().encode()).unwrap();
        assert_eq!(texts(&read), texts(&journal));
    }
}

#[test]
fn removing_an_entry_does_not_fuse_its_hand_typed_neighbours() {
    let text = "## Working\n### 2020-01-01\nold\n\n### 2020-01-02\ntool\n<!-- id: 5 -->\nkeep me\n";
    let mut notepad = open("notepad.md", text);
    notepad.remove(&[notepad.entries()[1].clone()]).unwrap();
    assert_eq!(
        notepad.text(),
        "## Working\n### 2020-01-01\nold\n<!-- end -->\nkeep me\n"
    );
}

#[test]
fn a_journal_entry_reads_as_markdown() {
    let mut journal = open("journal/a.md", "");
    let hypothesis = entry(7, Kind::Hypothesis, "It is the cache")
        .with(PREDICTION, "faster\nby half".to_owned())
        .with(CONFIDENCE, Fraction(0.0));
    journal.add(&[hypothesis]).unwrap();
    assert_eq!(
        journal.text(),
        "### 2026-03-01 10:00:00 UTC - hypothesis\nIt is the cache\n\n\
         - prediction: faster\n  by half\n- confidence: 0.0\n<!-- id: 7 -->\n"
    );
}

#[test]
fn front_matter_changes_a_key_at_a_time() {
    let mut memory = open(
        "memories/a.md",
        "---\n# mine\nTopic: db  # why\nowner: ops\n---\n\nText\n",
    );
    let old = memory.entries()[0].clone();
    let new = (*old)
        .clone()
        .with(STATUS, Status::Retracted)
        .with(TOPIC, "a: b".to_owned());
    memory.update(&old, &new).unwrap();
    let expected = format!(
        "---\nid: {}\nstatus: retracted\n# mine\ntopic: \"a: b\"  # why\nowner: ops\n---\n\nText\n",
        old.id
    );
    assert_eq!(memory.text(), expected);
}

#[test]
fn a_changed_key_keeps_its_comments() {
    for (key, value, before, after) in [
        (
            "tags",
            json!(["x", "y"]),
            "tags: # a\n  # b\n  - x # c\n",
            "# b\n# c\ntags: [x, y] # a\n",
        ),
        (
            "files",
            json!(["f", "h"]),
            "files:\n- f # a\n# b\n- g # c\n",
            "# b\n# c\nfiles:\n  - f # a\n  - h\n",
        ),
        (
            "topic",
            json!("new"),
            "topic: \"bug #12\"  # it's old\n",
            "topic: new  # it's old\n",
        ),
        (
            "reason",
            json!("new"),
            "reason: |\n  # text\n  and #more\n",
            "reason: new\n",
        ),
        ("topic", Value::Null, "topic: db # a\n", "# a\n"),
    ] {
        let whole = |key: &str| format!("---\nid: 9\n{key}---\nText\n");
        let mut memory = open("memories/a.md", &whole(before));
        let old = memory.entries()[0].clone();
        let mut new = Entry::clone(&old);
        match value {
            Value::Null => new.fields.set(TOPIC, None),
            value => new.fields.set_raw(key, value),
        }
        memory.update(&old, &new).unwrap();
        assert_eq!(memory.text(), whole(after));
    }
}

#[test]
fn a_note_joins_a_list_of_any_shape() {
    let note = r#"{"id": 7, "timestamp": "2026-03-01T10:00:00Z", "content": "new"}"#;
    for (before, after) in [
        ("", "{\n  \"notes\": [\n    NOTE\n  ]\n}\n"),
        (
            "{\n\t\"customNotes\": []\n}",
            "{\n\t\"customNotes\": [\n\t\tNOTE\n\t]\n}",
        ),
        (
            "{\n  \"notes\": \"caf\\u00e9\"\n}",
            "{\n  \"notes\": [\n    \"caf\\u00e9\",\n    NOTE\n  ]\n}",
        ),
        (
            "{\"notes\": [\n  \"a\" // why\n]}",
            "{\"notes\": [\n  \"a\", // why\n  NOTE\n]}",
        ),
        (
            "{\"notes\": [\n  \"a\",\n],}",
            "{\"notes\": [\n  \"a\",\n  NOTE,\n],}",
        ),
        ("{\"notes\": [\"a\"]}", "{\"notes\": [\"a\", NOTE]}"),
    ] {
        let mut memory = open("project-memory.json", before);
        memory.add(&[entry(7, Kind::Note, "new")]).unwrap();
        assert_eq!(memory.text(), after.replace("NOTE", note));
    }
}

#[test]
fn damage_is_reported_with_its_line() {
    for (path, bytes, line) in [
        ("project-memory.json", &b"{\n\"a\": 1\n\"b\": 2}"[..], 2),
        ("project-memory.json", b"{\"notes\": [],\n\"notes\": []}", 2),
        ("project-memory.json", b"{}\n}", 2),
        (
            "notepad.md",
            b"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n",
            2,
        ),
        ("notepad.md", b"a\nb\ncaf\xe9\n", 3),
        ("memories/a.md", b"---\nid: 1\ntopic: [a\n---\ntext", 3),
        ("memories/a.md", b"---\nid: 1\ntext", 1),
    ] {
        let problem = Document::parse(file(path), bytes).unwrap_err();
        assert_eq!(
            (problem.path.as_str(), problem.line),
            (path, line),
            "{problem}"
        );
    }
}

#[test]
fn front_matter_that_yaml_would_misread_is_taken_as_typed_or_reported() {
    let memory = open(
        "memories/a.md",
        "---\ntopic: 1.10\ntags: [db, 2.50]\nsource: 7\n---\nText",
    );
    let entry = &memory.entries()[0];
    assert_eq!(
        [TOPIC, SOURCE].map(|field| entry.get(field).unwrap()),
        ["1.10", "7"]
    );
    assert_eq!(entry.get(TAGS).unwrap(), ["db", "2.50"]);

    for (text, lines) in [
        (
            "---\ntags: #infra\ntopic: bug #12\nsource: me # why\nreason: \"a #1\"\n---\nText",
            &[3][..],
        ),
        (
            "---\ntopic: don't reopen #12\ntags: [a] #why\n---\nText",
            &[2],
        ),
        ("# Title\n\n---\ntopic: db\n---\nText", &[]),
        ("Title\n=====\n\n---\ntopic: db\n---\nText", &[]),
        ("Hello\nall\n---\nid: 4\ntopic: db\n---\nText", &[3]),
        ("Write it so:\n```\n---\ntopic: db\n---\n```", &[]),
        ("# Title\n\n---\nNote: prose between rules\n---\nText", &[]),
        ("---\nid: 7\ntopic: db\nstatus: purple\n---\nText", &[4]),
    ] {
        assert_eq!(notice_lines(&open("memories/a.md", text)), lines, "{text}");
    }
}

#[test]
fn a_mistake_in_a_typed_journal_entry_is_reported_and_changes_no_id() {
    let text =
        "### 2026-03-01 - hypothesis\nCache helps\n\n- goalId: 7\n\n### 2026-03-01 (thought)\nA";
    let journal = open("journal/a.md", text);
    assert_eq!(notice_lines(&journal), [4, 6]);
    assert_eq!(journal.entries()[0].id.to_string(), "574019443372");
}
