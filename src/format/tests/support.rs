//! Documents, entries and generated text for tests.

use std::sync::Arc;

use proptest::prelude::{ProptestConfig, Strategy, prop, prop_oneof};
use proptest::test_runner::RngSeed;

use crate::format::Document;
use crate::model::{Entry, FileRef, Kind, Time};

pub fn file(path: &str) -> Arc<FileRef> {
    Arc::new(FileRef {
        path: path.into(),
        display_path: path.into(),
        ..FileRef::default()
    })
}

pub fn open(path: &str, text: &str) -> Document {
    Document::parse(file(path), text.as_bytes()).unwrap()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn entry(id: u64, kind: Kind, text: &str) -> Entry {
    Entry {
        id: id.to_string().parse().unwrap(),
        time: Time::parse("2026-03-01 10:00"),
        ..Entry::undated(kind, text)
    }
}

/// Pieces of text that mean something to one of the parsers.
const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\r\n",
    " ",
    "  ",
    "\\",
    "word",
    "é漢",
    "\0",
    "&#0;",
    "&amp;",
    "## MANUAL",
    "# working",
    "Priority",
    "---",
    "=======",
    "<<<<<<< HEAD",
    ">>>>>>> x",
    "\n<<<<<<<<< HEAD\n=========\n>>>>>>>>> x\n",
    "\n<<< HEAD\n===\n>>> x\n",
    "### 2026-01-01 10:00",
    "### thought",
    "<!-- id: 5 -->",
    "<!-- end -->",
    "<!--",
    "-->",
    "```",
    "~~~",
    "- source: x",
    "- reasoning:",
    "id: 3",
    "## Plan",
    "\"",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "//",
    "$1",
    "\u{2028}",
    "\u{85}",
    "\u{feff}",
    "`",
];

pub fn awkward_text() -> impl Strategy<Value = String> {
    let piece =
        prop_oneof![9 => prop::sample::select(FRAGMENTS).prop_map(String::from), 1 => ".{0,4}"];
    prop::collection::vec(piece, 1..14).prop_map(|pieces| pieces.concat())
}
