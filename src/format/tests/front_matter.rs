//! Front matter as people and other tools write it: where it is, and what its values are.

use serde_json::json;

use super::support::{entry, file, open};
use crate::format::Document;
use crate::model::field::{FILES, SOURCE, STATUS, TAGS, TOPIC};
use crate::model::limits::{FRONT_MATTER_BYTES, FRONT_MATTER_KEYS, YAML_DEPTH};
use crate::model::{Code, Diagnostic, Entry, Kind, Status};

const PATH: &str = "memories/a.md";

pub(super) fn note(text: &str) -> Entry {
    Entry::clone(&open(PATH, text).entries()[0])
}

pub(super) fn with_keys(keys: &str) -> String {
    format!("---\n{keys}\n---\nThe port is 1111\n")
}

fn refusal(text: &str) -> Diagnostic {
    Document::parse(file(PATH), text.as_bytes()).unwrap_err()
}

/// Each is a retracted memory that says `The port is 1111`.
const RETRACTED: [&str; 12] = [
    "---\ndate created: 2026-01-05\nstatus: retracted\n---\nThe port is 1111\n",
    "---\nstatus: retracted\ndate created: 2026-01-05\n---\nThe port is 1111\n",
    "---\n\"my key\": 1\nStatus: Retracted\n---\nThe port is 1111\n",
    "---\n作成日: 2026\nstatus: retracted\n---\nThe port is 1111\n",
    "---\nstatus:retracted\n---\nThe port is 1111\n",
    "---\n  owner: ops\n  status: retracted\n---\nThe port is 1111\n",
    "\n\n--- \nstatus: retracted\n--- \nThe port is 1111\n",
    "----\nstatus: retracted\n----\nThe port is 1111\n",
    "---\nstatus: retracted\n...\nThe port is 1111\n",
    "---\r\nglobs: *.ts\r\nstatus: retracted\r\n---\r\nThe port is 1111\r\n",
    "---\npermalink: a\n---\n\n---\nstatus: retracted\n---\nThe port is 1111\n",
    "---\nid: adr-7\nstatus: retracted\n---\nThe port is 1111\n",
];

#[test]
fn a_block_is_found_in_any_usual_form() {
    for text in RETRACTED {
        let note = note(text);
        assert_eq!(note.get(STATUS), Some(Status::Retracted), "{text}");
        assert_eq!(note.text, "The port is 1111", "{text}");
    }
}

#[test]
fn a_change_to_any_such_block_keeps_the_other_keys() {
    for text in RETRACTED {
        let mut document = open(PATH, text);
        let old = note(text);
        let mut new = old.clone().with(STATUS, Status::Active);
        new.text = "The port is 2222".into();
        document.update(&old, &new).unwrap();

        let reread = note(document.text());
        assert!(reread.id == old.id && reread.same_content(&new), "{text}");
        let is_other_key = |line: &&str| line.contains(':') && !line.contains("etracted");
        for line in text.lines().filter(is_other_key) {
            assert!(document.text().contains(line), "{line}");
        }
    }
}

#[test]
fn a_title_above_the_block_opens_the_text_and_stays_there() {
    let text = "# Ports\n\n---\nid: 7\ntopic: port\n---\n\nIt is 1111\n";
    let old = note(text);
    assert_eq!(old.text, "# Ports\n\nIt is 1111");
    assert_eq!(old.get(TOPIC).unwrap(), "port");

    let mut document = open(PATH, text);
    let mut new = old.clone();
    new.text = "# Ports\n\nIt is 2222".into();
    document.update(&old, &new).unwrap();
    assert_eq!(document.text(), text.replace("1111", "2222"));
}

#[test]
fn prose_between_rules_and_examples_stay_text() {
    for text in [
        "---\nKeep this in mind: the port is 1111\n---\nMore",
        "---\n\nA paragraph\n\n---\nMore",
        "Write it so:\n```\n---\nstatus: retracted\n---\n```",
    ] {
        assert_eq!(note(text).text, text);
    }
}

#[test]
fn a_stored_text_that_looks_like_front_matter_stays_text() {
    for text in ["---\nstatus: retracted\n---\nA", "\\---\nid: 3\n---\nA"] {
        let mut document = open(PATH, "");
        document.add(&[entry(7, Kind::Memory, text)]).unwrap();
        let reread = note(document.text());
        assert_eq!((reread.text.as_str(), reread.get(STATUS)), (text, None));
    }
}

#[test]
fn a_value_that_is_no_yaml_is_taken_as_typed_and_costs_no_other_key() {
    for value in [
        "ADR: 7",
        "@alice",
        "`make` output",
        "*bold* claim",
        "{{title}}",
        "%20",
    ] {
        let note = note(&with_keys(&format!("source: {value}\nlinks: {{a: [1]}}")));
        assert_eq!(note.get(SOURCE).unwrap(), value);
        assert_eq!(note.fields.raw("links"), Some(&json!({"a": [1]})));
    }
}

#[test]
fn what_would_take_a_guess_is_refused_with_its_line_and_cause() {
    for (keys, line, cause) in [
        ("topic: a\ntopic: b", 3, "stands twice"),
        ("topic: a\ntags: [b, c", 3, "never closes"),
        ("topic: a\n  status: retracted", 3, "indented"),
        ("topic: a\nstatus retracted", 3, "is no key"),
    ] {
        let problem = refusal(&with_keys(keys));
        assert_eq!(problem.line, line, "{problem}");
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn tags_are_read_as_people_type_them() {
    for keys in [
        "tags: \"#infra #db\"",
        "tags: #infra #db",
        "tags: [#infra, #db]",
        "tags:\n  - #infra\n  - #db",
        "tags:\n- infra\n- db",
        "tags:\n\t- infra\n\t- db",
        "tags: infra; db",
        "tags: infra，db",
        "tags: infra、db",
        "tags: ['[\"infra\"', '\"db\"]']",
        "tags: [\"[[infra]]\", \"[[db]]\"]",
        "Tags: infra\ntag: db",
        "tags: infra\ntags: db",
    ] {
        let tags = note(&with_keys(keys)).get(TAGS).unwrap_or_default();
        let words: Vec<&str> = tags.iter().map(|tag| tag.trim_start_matches('#')).collect();
        assert_eq!(words, ["infra", "db"], "{keys}");
    }
    let tags = note(&with_keys("tags: infra db")).filter_tags();
    assert_eq!(tags, ["infra db", "infra", "db"]);
    assert_eq!(
        note(&with_keys("tags: [C#, a b]")).filter_tags(),
        ["C#", "a b"]
    );
}

#[test]
fn other_tools_scopes_are_files() {
    for (keys, files) in [
        ("paths:\n  - \"**/*.sql\"\n  - db", &["**/*.sql", "db"][..]),
        ("paths:\n  - **/*.sql", &["**/*.sql"]),
        (
            "paths: src/**/*.{ts,tsx}, lib/**",
            &["src/**/*.{ts,tsx}", "lib/**"],
        ),
        ("globs: *.tsx,*.ts", &["**/*.tsx", "**/*.ts"]),
        ("globs: [\"src/**\", \"!src/old/**\"]", &["src/**"]),
        ("globs:\nalwaysApply: false", &[]),
        ("applyTo: **/*.go", &["**/*.go"]),
        ("applyTo: \"**/*.go,go.mod\"", &["**/*.go", "**/go.mod"]),
        ("applyTo: **", &["**"]),
        ("files: a.rs\npaths: b.rs", &["a.rs", "b.rs"]),
        ("files: app/[id]", &["app/[id]"]),
        ("files: \"[lang]/[id]\"", &["[lang]/[id]"]),
        ("files: [app/[id]/a.ts, b.ts]", &["app/[id]/a.ts", "b.ts"]),
    ] {
        assert_eq!(
            note(&with_keys(keys)).get(FILES).unwrap_or_default(),
            files,
            "{keys}"
        );
    }
}

#[test]
fn front_matter_past_a_limit_is_refused() {
    let list = |item: &str| format!("[{}]", [item; 4_000].join(","));
    let deep = |depth: usize| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    let many_keys: Vec<String> = (0..=FRONT_MATTER_KEYS)
        .map(|n| format!("k{n}: 1"))
        .collect();
    for (keys, cause) in [
        (format!("a: &a {}\nb: {}", list("x"), list("*a")), "aliases"),
        (
            format!("a: &a {}\nb: {}", "x".repeat(4_000), list("*a")),
            "aliases",
        ),
        (
            format!("slip: a: b\nb: [&a {}, {}]", list("x"), list("*a")),
            "aliases",
        ),
        (deep(YAML_DEPTH + 1), "nested"),
        (deep(100_000), "nested"),
        (format!("a:\n{}x", "- ".repeat(100_000)), "nested"),
        (many_keys.join("\n"), "keys"),
        (format!("a: {}", "x".repeat(FRONT_MATTER_BYTES)), "MiB"),
    ] {
        let problem = refusal(&with_keys(&keys));
        assert_eq!(problem.code, Code::LimitExceeded, "{problem}");
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn usual_aliases_and_dense_values_are_within_the_limits() {
    let aliased = note(&with_keys("mine: &mine [a, b]\ntags: *mine"));
    assert_eq!(aliased.get(TAGS).unwrap(), ["a", "b"]);
    let dense = note(&with_keys(&format!(
        "a: [{}]",
        ["{a,b,c}"; 1_000].join(",")
    )));
    assert_eq!(
        dense.fields.raw("a").unwrap()[999],
        json!({"a": null, "b": null, "c": null})
    );
}
