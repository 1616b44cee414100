//! The parsers of the store's files, and the merge.

use std::slice;
use std::sync::Arc;

use super::SEPARATOR;
use crate::format::Document;
use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::format::merge::{Sides, merge};
use crate::model::field::STATUS;
use crate::model::{Entry, FileRef, Id, Kind, Status, Time};

/// A path for each layout that holds entries.
const PATHS: [&str; 4] = [
    "notepad.md",
    "journal/a.md",
    "memories/a.md",
    "project-memory.json",
];

pub fn file(path: &str) -> Arc<FileRef> {
    Arc::new(FileRef {
        path: path.into(),
        ..FileRef::default()
    })
}

/// Checks that a file prints back byte for byte, and that an edit that is accepted reads the same
/// from the new bytes. The input is a file, and then a text to store in it.
pub fn read_and_edit(path: &str, input: &[u8]) {
    let mut parts = input.splitn(2, |byte| *byte == SEPARATOR);
    let file_bytes = parts.next().unwrap_or_default();
    let text_bytes = parts.next().unwrap_or_default();
    let Ok(document) = Document::parse(file(path), file_bytes) else {
        return;
    };
    assert_eq!(*document.source().encode(), *file_bytes);

    // The full stop keeps the text from being blank.
    let text = format!("{}.", String::from_utf8_lossy(text_bytes));
    let new = Entry {
        id: Id::derive(&["new"]),
        time: Time::from_millis(0),
        ..Entry::undated(kind_to_add(path), &text)
    };
    let mut empty = Document::parse(file(path), b"").expect("an empty file is valid");
    empty
        .add(slice::from_ref(&new))
        .expect("an empty file takes any text");
    assert_reads_back(&empty);

    let mut added = document.clone();
    if added.add(slice::from_ref(&new)).is_ok() {
        assert_reads_back(&added);
    }

    let Some(old) = document.entries().first() else {
        return;
    };
    let reworded = Entry {
        text: new.text,
        ..Entry::clone(old)
    };
    let mut updated = document.clone();
    if updated.update(old, &reworded).is_ok() {
        assert_reads_back(&updated);
    }
    // A status is a change to the front matter, in a file that has one entry.
    let mut ended = document.clone();
    if old.kind.field_spec(STATUS.key).is_some()
        && ended
            .update(old, &Entry::clone(old).with(STATUS, Status::Abandoned))
            .is_ok()
    {
        assert_reads_back(&ended);
    }
    let mut removed = document.clone();
    if removed.remove(slice::from_ref(old)).is_ok() {
        assert_reads_back(&removed);
    }
}

fn kind_to_add(path: &str) -> Kind {
    match path {
        "notepad.md" => Kind::Working,
        "project-memory.json" => Kind::Note,
        _ if path.starts_with("journal/") => Kind::Hypothesis,
        _ if path.starts_with("memories/") => Kind::Memory,
        _ => Kind::Task,
    }
}

/// Checks that a fresh parse of the document's bytes finds the entries that it believes it has.
fn assert_reads_back(document: &Document) {
    let fresh = Document::parse(document.file.clone(), &document.source().encode())
        .expect("it was just written");
    assert_eq!(fresh.entries().len(), document.entries().len());
    for (read, believed) in fresh.entries().iter().zip(document.entries()) {
        assert_eq!(read.id, believed.id);
        assert_eq!(read.text, believed.text);
        assert_eq!(read.text_with_subject(), believed.text_with_subject());
        assert_eq!(read.retirement(), believed.retirement());
        assert_eq!(read.location.line, believed.location.line);
        assert_eq!(read.location.range, believed.location.range);
    }
}

/// Checks that a clean merge of readable sides is readable, and has every entry that a side added
/// with an id. The input is a byte that picks the path, a start that all three sides share, and
/// then each one's own end.
pub fn merge_three(input: &[u8]) {
    let Some((path_choice, input)) = input.split_first() else {
        return;
    };
    let file = file(PATHS[usize::from(*path_choice) % PATHS.len()]);
    let mut parts = input.splitn(4, |byte| *byte == SEPARATOR);
    let shared_start = parts.next().unwrap_or_default();
    let mut next_side = || [shared_start, parts.next().unwrap_or_default()].concat();
    let base = next_side();
    let ours = next_side();
    let theirs = next_side();

    let sides = Sides {
        base: base.as_slice(),
        ours: ours.as_slice(),
        theirs: theirs.as_slice(),
    };
    let Ok(merged) = merge(&file, sides, DEFAULT_SIZE) else {
        return;
    };
    let parse = |bytes: &[u8]| Document::parse(file.clone(), bytes);
    let (Ok(base), Ok(ours), Ok(theirs)) = (parse(&base), parse(&ours), parse(&theirs)) else {
        return;
    };
    if !merged.conflicts.is_empty() {
        return;
    }
    let result = parse(&merged.source.encode()).expect("a clean merge is readable");
    for entry in ours.entries().iter().chain(theirs.entries()) {
        let is_addition = entry.location.has_written_id && !holds(&base, entry);
        if is_addition {
            assert!(holds(&result, entry), "an addition is lost");
        }
    }
}

/// Returns whether `document` has an entry with the id or the text of `entry`.
fn holds(document: &Document, entry: &Entry) -> bool {
    let mut entries = document.entries().iter();
    entries.any(|other| other.id == entry.id || other.text == entry.text)
}
