//! The parsers of all other input.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::SEPARATOR;
use super::store_files::file;
use crate::agentapi::sse::{Decoder, Frame};
use crate::format::doc::{DocText, paths_in};
use crate::format::{Document, Source};
use crate::index::{Area, Index, Recency};
use crate::model::{Entry, Kind, Storage, Time};
use crate::runs::atlas::plan::{self as checklist, Progress};
use crate::runs::subagents;
use crate::search::{self, Address, Admission, Shard};
use crate::setup::export;
use crate::setup::import::json;
use crate::store::{Store, Watching};

fn two_texts(input: &[u8]) -> (String, String) {
    let mut parts = input.splitn(2, |byte| *byte == SEPARATOR);
    let mut next = || String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
    (next(), next())
}

/// A definition has a name and a prompt, and its line ends change none of its limits.
pub fn subagent(input: &[u8]) {
    let Ok(Source { text, .. }) = Source::decode(input) else {
        return;
    };
    let limits = |text: &str| {
        let definition = subagents::parse("a.md", text).definition.ok()?;
        assert!(!definition.name.is_empty() && !definition.prompt.is_empty());
        Some((
            definition.name,
            definition.tools,
            definition.disallowed_tools,
            definition.permission_mode,
            definition.hooks.len(),
        ))
    };
    let plain = text.replace('\r', "");
    limits(&text);
    assert_eq!(limits(&plain), limits(&plain.replace('\n', "\r\n")));
}

/// The input is a task's plan and then an answer. Once recorded, the answer reads back, and the
/// other steps stay as they were.
pub fn plan(input: &[u8]) {
    let (plan, answer) = two_texts(input);
    let any = serde_json::from_str(&answer).unwrap_or(Value::from(&*answer));
    let answer = json!({"a": any, "subtasks": [answer]});
    let Ok(before) = checklist::read(&plan) else {
        return;
    };
    let step = input.len() % before.len();
    let Ok(recorded) = checklist::record(&plan, &before[step], Progress::Completed, &answer) else {
        return;
    };
    let Ok(after) = checklist::read(&recorded) else {
        panic!("a recorded plan is readable")
    };
    for (index, (before, after)) in before.iter().zip(&after).enumerate() {
        let expected = if index == step {
            (Progress::Completed, &answer)
        } else {
            (before.progress, &before.answer)
        };
        assert_eq!((after.progress, &after.answer), expected);
    }
}

/// An entry that is imported and stored comes through an export and another import unchanged.
pub fn import(input: &[u8]) {
    let Ok(batch) = json::read_bytes(input) else {
        return;
    };
    for item in batch.items {
        let Some(document) = stored(&item.entry) else {
            continue;
        };
        let entry = &document.entries()[0];
        let line = export::line(entry).to_string();
        let again = json::read_bytes(line.as_bytes()).expect("an export is readable");
        let [again] = &again.items[..] else {
            panic!("{line} is not imported")
        };
        assert!(
            again.entry.id == entry.id && again.entry.same_content(entry),
            "{line} changes"
        );
    }
}

/// A file with only this entry. `None` if the entry is refused.
fn stored(entry: &Entry) -> Option<Document> {
    let path = match entry.kind.storage() {
        Storage::Notepad(_) => "notepad.md".into(),
        Storage::List { .. } | Storage::Section => "project-memory.json".into(),
        Storage::Folder(folder) => format!("{folder}/a.md"),
        Storage::Journal => "journal/a.md".into(),
        Storage::Outside => return None,
    };
    let mut document = Document::parse(file(&path), b"").ok()?;
    document
        .add(std::slice::from_ref(entry))
        .ok()
        .map(|()| document)
}

/// The input is an entry's text and then a query. Any text is a query, scores are numbers, and an
/// entry is found by its own words.
pub fn query(input: &[u8]) {
    let (text, query) = two_texts(input);
    let entry = Entry {
        time: Time::from_millis(0),
        ..Entry::undated(Kind::Note, &text)
    };
    let Some(document) = stored(&entry).map(Arc::new) else {
        return;
    };
    // The store only names the document's file. Nothing is read from it.
    let store = Arc::new(Store::of_project(Path::new("."), Watching::Off));
    let index = Index::of_documents(store, &[document]).expect("any text is indexed");
    let reader = index
        .read(&[Area::ProjectMemory], Recency::Since(Instant::now()))
        .expect("an index in memory opens");
    let shards = reader.shards().expect("it has a shard");
    let find = |text: &str| {
        let [matches] = search::find(&[&shards[0] as &dyn Shard], text, 1, [&AdmitAll], None)
            .expect("any query is ranked");
        matches
    };

    for found in find(&query) {
        assert!(found.score.is_finite() && found.score >= 0.0);
    }
    let own_words = entry.text.replace(search::QUOTES, " ");
    let has_plain_word = search::terms(&entry.text)
        .iter()
        .any(|term| term.is_ascii());
    assert!(!find(&own_words).is_empty() || !has_plain_word);
}

struct AdmitAll;

impl Admission for AdmitAll {
    fn admits_slot(&self, _: Address) -> bool {
        true
    }

    fn admits_entry(&self, _: &Entry) -> crate::model::Result<bool> {
        Ok(true)
    }
}

/// A credential is placed on a line of its text, and text that is put above it does not hide it.
pub fn secrets(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let lines = |text: &str| {
        crate::format::secrets::find(text, &[])
            .map(|secret| secret.line)
            .collect::<Vec<_>>()
    };
    let found = lines(&text);
    assert!(
        found
            .iter()
            .all(|line| (1..=text.lines().count()).contains(line))
    );
    let lower = lines(&format!("A note\n{text}"));
    assert!(found.iter().all(|line| lower.contains(&(line + 1))));
}

/// Server-sent events read the same with each kind of line end, and none is held past the limit.
pub fn events(input: &[u8]) {
    const MAX_BYTES: usize = 64;
    let frames = |bytes: &[u8]| {
        let mut decoder = Decoder::new(MAX_BYTES);
        let frames = bytes.iter().filter_map(|byte| decoder.push(*byte));
        frames.collect::<Vec<_>>()
    };
    // A byte that is no text becomes three.
    let fits = |frame: &Frame| match frame {
        Frame::Whole { name, data } => name.len() + data.len() <= 3 * MAX_BYTES,
        Frame::TooLong => true,
    };
    assert!(frames(input).iter().all(fits));
    let lines: Vec<_> = input.split(|byte| b"\r\n".contains(byte)).collect();
    let [one, others @ ..] = [&b"\n"[..], b"\r", b"\r\n"].map(|end| frames(&lines.join(end)));
    assert!(others.iter().all(|other| *other == one));
}

/// Any text is a document. Its sections have different ids, and stand on lines that it has.
pub fn document(input: &[u8]) {
    let Ok(doc) = DocText::decode(file("docs/a.md"), input) else {
        return;
    };
    let scope = doc.scope();
    let sections = doc.into_sections(&scope, None);
    let last_line = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
    let mut ids = HashSet::new();
    for section in sections.entries() {
        assert!(ids.insert(section.id) && (1..=last_line).contains(&section.location.line));
    }
    paths_in(&String::from_utf8_lossy(input));
}
