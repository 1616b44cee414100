//! Seeded properties of all three codecs.

use proptest::prelude::{Just, Strategy, any, prop};
use proptest::{prop_assert, prop_assert_eq, prop_assume, prop_oneof, proptest};
use serde_json::{Value, json};

use super::support::{awkward_text, entry, file, open, seeded};
use crate::format::conflict_markers::size_in_use;
use crate::format::{Document, Source, json, json_print};
use crate::model::field::{Field, PLAN, SOURCE, TOPIC};
use crate::model::{Entry, Kind, clean_text};

/// A file that entries of some kind can be added to.
struct HandEditedFile {
    path: &'static str,
    text: &'static str,
    /// A field of that kind that takes any text.
    prose_field: Option<Field<String>>,
}

fn hand_edited_file(kind: Kind) -> HandEditedFile {
    let notepad = "# Notepad\n## priority\n\n## Working\n### Jan 5, 2026\nby hand\n```\n<!-- mine -->\n\n## MANUAL\nloose";
    let lists = "{\n  // mine\n  \"z\": 1e3,\n  \"notes\": [\n    \"a\" /* b */\n  ],\n}\n";
    let journal = "# Journal\n\n## Thought\nby hand\n";
    let (path, text, prose_field) = match kind {
        Kind::Priority | Kind::Working | Kind::Manual => ("notepad.md", notepad, None),
        Kind::Note | Kind::Directive => ("project-memory.json", lists, Some(SOURCE)),
        Kind::Memory => ("memories/a.md", "", Some(TOPIC)),
        Kind::Goal => ("goals/a.md", "", Some(SOURCE)),
        Kind::Task => ("tasks/a.md", "", Some(PLAN)),
        _ => ("journal/a.md", journal, Some(SOURCE)),
    };
    HandEditedFile {
        path,
        text,
        prose_field,
    }
}

fn is_subsequence(part: &[u8], whole: &[u8]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|byte| whole.any(|other| other == byte))
}

fn json_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(json!(null)),
        (0..3).prop_map(Value::from),
        "[ab/]{0,2}".prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[a-c]|id", inner, 0..4).prop_map(|map| json!(map)),
        ]
    })
}

fn stored_kind() -> impl Strategy<Value = Kind> {
    let kinds = Kind::ALL.iter().copied().filter(|kind| kind.is_stored());
    prop::sample::select(kinds.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_round_trips_and_other_bytes_stay(
        kind in stored_kind(),
        texts in [awkward_text(), awkward_text(), awkward_text()],
        (crlf, bom) in any::<(bool, bool)>(),
    ) {
        prop_assume!(texts.iter().all(|text| !text.trim().is_empty()));
        let HandEditedFile { path, text, prose_field } = hand_edited_file(kind);
        let text = if crlf { text.replace('\n', "\r\n") } else { text.into() };
        let before = format!("{}{text}", if bom { "\u{feff}" } else { "" });
        let mut document = open(path, &before);
        let mut first = entry(7, kind, &texts[0]);
        if let Some(field) = prose_field {
            first = first.with(field, texts[1].clone());
        }
        document.add(std::slice::from_ref(&first)).unwrap();
        if !text.is_empty() {
            document.add(&[entry(8, kind, &texts[2])]).unwrap();
        }
        let after = document.source().encode().into_owned();
        prop_assert!(is_subsequence(before.as_bytes(), &after));
        if crlf && !text.is_empty() {
            prop_assert!(!document.text().replace("\r\n", "").contains('\n'));
        }
        // What the document believes after its shortcuts is what a fresh reading finds.
        let fresh = Document::parse(file(path), &after).unwrap();
        prop_assert_eq!(format!("{:?}", fresh.entries()), format!("{:?}", document.entries()));
        let stored = fresh.entries().iter().find(|entry| entry.id == first.id).unwrap().clone();
        prop_assert!(stored.same_content(&first));

        let changed = Entry { text: clean_text(&texts[2]), ..first };
        document.update(&stored, &changed).unwrap();
        let mut added = document.entries().to_vec();
        added.retain(|entry| entry.location.has_written_id);
        document.remove(&added).unwrap();
        prop_assert!(is_subsequence(before.as_bytes(), &document.source().encode()));
    }

    #[test]
    fn no_input_panics_and_what_is_read_prints_back(
        kind in stored_kind(),
        bytes in prop_oneof![awkward_text().prop_map(String::into_bytes), any::<Vec<u8>>()],
    ) {
        if let Ok(document) = Document::parse(file(hand_edited_file(kind).path), &bytes) {
            prop_assert_eq!(document.source().encode(), bytes);
        }
    }

    #[test]
    fn any_hand_typed_notepad_takes_a_write(text in awkward_text(), new in awkward_text()) {
        prop_assume!(!new.trim().is_empty());
        // An open fence above a conflict that is only shown would make it count, and is refused.
        let shows_conflict = size_in_use(&text).is_some();
        if !shows_conflict
            && let Ok(mut notepad) = Document::parse(file("notepad.md"), text.as_bytes())
        {
            for (id, kind) in [(7, Kind::Working), (8, Kind::Manual), (9, Kind::Priority)] {
                notepad.add(&[entry(id, kind, &new)]).unwrap();
            }
        }
    }

    #[test]
    fn json_is_rewritten_to_any_value(old in json_value(), new in json_value(), style in 0..4) {
        let old = json!({"k": old});
        let text = match style {
            0 => old.to_string(),
            1 => json_print::pretty(&old),
            2 => format!("{old:#}").replace('\n', " // note\n"),
            _ => old.to_string().replace(',', " /* note */ , ").replace(']', "// note\n]"),
        };
        let target = json!({"k": new, "z": 1});
        let edited = json::rewrite(&Source::new(&text), target.as_object().unwrap());
        let read_back = json::parse_object(&edited.unwrap().text).unwrap();
        prop_assert_eq!(Value::Object(read_back), target);
    }
}
