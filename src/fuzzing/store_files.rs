//! The parsers of the store's files, and the merge.

use std::sync::Arc;

use super::SEPARATOR;
use crate::format::Document;
use crate::format::merge::{Sides, merge};
use crate::model::{Entry, FileRef, Id, Kind, Time};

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

/// The input is a file and then a text to store in it. A file prints back byte for byte, and an
/// edit that is accepted reads the same from the new bytes.
pub fn read_and_edit(path: &str, input: &[u8]) {
    let mut parts = input.splitn(2, |byte| *byte == SEPARATOR);
    let bytes = parts.next().unwrap_or_default();
    let text = format!(
        "{}.",
        String::from_utf8_lossy(parts.next().unwrap_or_default())
    );
    let Ok(document) = Document::parse(file(path), bytes) else {
        return;
    };
    assert_eq!(*document.source().encode(), *bytes);

    let kind = match path {
        "notepad.md" => Kind::Working,
        "project-memory.json" => Kind::Note,
        _ if path.starts_with("journal/") => Kind::Hypothesis,
        _ => Kind::Task,
    };
    let new = Entry {
        id: Id::derive(&["new"]),
        time: Time::from_millis(0),
        ..Entry::undated(kind, &text)
    };
    let mut empty = Document::parse(file(path), b"").expect("an empty file is valid");
    empty
        .add(std::slice::from_ref(&new))
        .expect("an empty file takes any text");
    assert_reads_back(&empty);

    let mut edited = document.clone();
    if edited.add(std::slice::from_ref(&new)).is_ok() {
        assert_reads_back(&edited);
    }
    if let Some(old) = document.entries().first() {
        let (mut updated, mut removed) = (document.clone(), document.clone());
        if updated
            .update(
                old,
                &Entry {
                    text: new.text,
                    ..Entry::clone(old)
                },
            )
            .is_ok()
        {
            assert_reads_back(&updated);
        }
        if removed.remove(std::slice::from_ref(old)).is_ok() {
            assert_reads_back(&removed);
        }
    }
}

fn assert_reads_back(document: &Document) {
    let read = Document::parse(document.file.clone(), &document.source().encode())
        .expect("it was just written");
    let facts = |document: &Document| {
        let entries = document.entries().iter();
        Vec::from_iter(entries.map(|it| {
            (
                it.id,
                it.text.clone(),
                it.location.line,
                it.location.range.clone(),
            )
        }))
    };
    assert_eq!(facts(&read), facts(document));
}

/// The input is a start that all three sides share, and then each one's own end. A clean merge of
/// readable sides is readable, and has every entry that a side added with an id.
pub fn merge_three(input: &[u8]) {
    let Some((choice, input)) = input.split_first() else {
        return;
    };
    let file = file(PATHS[usize::from(*choice) % PATHS.len()]);
    let mut parts = input.splitn(4, |byte| *byte == SEPARATOR);
    let start = parts.next().unwrap_or_default();
    let [base, ours, theirs] = [(); 3].map(|()| [start, parts.next().unwrap_or_default()].concat());
    let Ok(merged) = merge(
        &file,
        Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        },
    ) else {
        return;
    };
    let read = |bytes: &[u8]| Document::parse(file.clone(), bytes);
    let (Ok(base), Ok(ours), Ok(theirs)) = (read(&base), read(&ours), read(&theirs)) else {
        return;
    };
    if merged.conflicts.is_empty() {
        let result = read(&merged.source.encode()).expect("a clean merge is readable");
        let holds = |document: &Document, entry: &Entry| {
            document
                .entries()
                .iter()
                .any(|it| it.id == entry.id || it.text == entry.text)
        };
        let written = ours
            .entries()
            .iter()
            .chain(theirs.entries())
            .filter(|it| it.location.has_written_id);
        assert!(
            written
                .clone()
                .all(|it| holds(&base, it) || holds(&result, it)),
            "an addition is lost"
        );
    }
}
