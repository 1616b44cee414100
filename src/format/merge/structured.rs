//! Files that are merged by value: JSON, and an entry with front matter.
//!
//! The merged value is spliced into a template, which is a version of the file. With conflicts that
//! is done twice, once for each winner, and the markers go around what differs.

use std::collections::HashMap;

use jsonc_parser::common::Ranged;

use super::conflict::{Conflict, MergedText, OnConflict};
use super::markers::{enclose, enclose_differences};
use super::sides::Sides;
use super::values::{self, EntryLists, Winner};
use super::{comments, lines};
use crate::format::json::{parse_object, parse_tree, rewrite};
use crate::format::json_lists::lists;
use crate::format::{Document, Layout, Source};
use crate::model::{Entry, Id, JsonObject, Time};

// Keys for an entry's text and time among its fields. No front matter can have them.
const TEXT_KEY: &str = "its text\n";
const TIME_KEY: &str = "its time\n";

/// Merges a JSON file, and keeps both sides' comments.
pub fn merge_json(documents: Sides<&Document>, on_conflict: OnConflict) -> Option<MergedText> {
    let objects = documents.try_map(Document::json).ok()?;
    let template = template(documents);
    let render = |merged: JsonObject| {
        let mut document = template.clone();
        document.set_json(&merged).ok()?;
        let texts = documents.map(Document::text);
        Some(comments::carry_over(document.text(), texts))
    };
    merge_and_render(
        template.layout,
        objects.as_ref(),
        documents.map(entry_lists).as_ref(),
        on_conflict,
        render,
    )
}

/// Merges a file that holds one entry: its front matter by key, and its text by line.
pub fn merge_entry(documents: Sides<&Document>, on_conflict: OnConflict) -> Option<MergedText> {
    let entries = documents.map(|document| document.entries().first().map(|entry| &**entry));
    let our_id = written_id(entries.ours?);
    let their_id = written_id(entries.theirs?);
    if our_id.is_some() && their_id.is_some() && our_id != their_id {
        return Some(mistaken_rename_conflict(documents, entries));
    }

    let mut objects = entries.map(|entry| entry.map(as_object).unwrap_or_default());
    if let Some(text) = merge_entry_text(entries) {
        objects.ours.insert(TEXT_KEY.into(), text.trim().into());
        objects.theirs.insert(TEXT_KEY.into(), text.trim().into());
    }
    let template = template(documents);
    let no_lists = Sides::<EntryLists>::default();
    merge_and_render(
        template.layout,
        objects.as_ref(),
        no_lists.as_ref(),
        on_conflict,
        |merged| render_entry(&template, merged, our_id.or(their_id)),
    )
}

fn written_id(entry: &Entry) -> Option<Id> {
    entry.location.has_written_id.then_some(entry.id)
}

/// Puts both files whole between markers. Git took one entry for a renamed other, and no part of
/// the one belongs in the other.
fn mistaken_rename_conflict(
    documents: Sides<&Document>,
    entries: Sides<Option<&Entry>>,
) -> MergedText {
    let texts = entries.map(|entry| entry.map(|entry| entry.text.as_str()));
    let conflict = Conflict::new("two entries that git took for one".into(), texts);
    let files = documents.map(Document::text);
    MergedText {
        text: enclose(files.ours, files.theirs, Some(&conflict)),
        conflicts: vec![conflict],
    }
}

/// Merges the entry's text by line. Returns `None` if that conflicts.
fn merge_entry_text(entries: Sides<Option<&Entry>>) -> Option<String> {
    let texts = entries.map(|entry| entry.map_or("", |entry| &entry.text));
    let is_hand_typed = entries
        .base
        .is_some_and(|base| !base.location.has_written_id);
    if is_hand_typed {
        lines::merge_keeping_additions(texts)
    } else {
        lines::merge_cleanly(texts)
    }
}

/// Returns an entry's fields, time and text as one object.
fn as_object(entry: &Entry) -> JsonObject {
    let mut object = JsonObject::new();
    for (key, value) in entry.fields.iter() {
        object.insert(key.into(), value.clone());
    }
    if let Some(time) = entry.time {
        object.insert(TIME_KEY.into(), time.to_string().into());
    }
    object.insert(TEXT_KEY.into(), entry.text.as_str().into());
    object
}

/// Returns the text of `template` with `object`, as [`as_object`] makes them, for its entry.
fn render_entry(template: &Document, mut object: JsonObject, id: Option<Id>) -> Option<String> {
    let old = template.entries().first()?;
    let text = object.shift_remove(TEXT_KEY)?.as_str()?.to_owned();
    let time = object.shift_remove(TIME_KEY);
    let new = Entry {
        id: id.unwrap_or(old.id),
        text,
        time: time.as_ref().and_then(Time::from_json),
        fields: object.into_iter().collect(),
        ..Entry::clone(old)
    };
    let mut document = template.clone();
    if !new.same_content(old) || new.id != old.id {
        document.update(old, &new).ok()?;
    }
    Some(document.text().into())
}

/// Returns the document that the result is spliced into: the merge by line where that works, since
/// it has both sides' layout, and otherwise ours.
fn template(documents: Sides<&Document>) -> Document {
    if let Some(text) = lines::merge_cleanly(documents.map(Document::text))
        && let Ok(document) = Document::from_source(documents.ours.file.clone(), Source::new(text))
    {
        return document;
    }
    documents.ours.clone()
}

/// Merges `objects`, and has `render` turn the result into the file's text.
fn merge_and_render(
    layout: Layout,
    objects: Sides<&JsonObject>,
    entry_lists: Sides<&EntryLists>,
    on_conflict: OnConflict,
    render: impl Fn(JsonObject) -> Option<String>,
) -> Option<MergedText> {
    let merge_with_winner = |winner| values::merge(objects, entry_lists, winner);
    if on_conflict == OnConflict::KeepBase {
        return Some(MergedText {
            text: render(merge_with_winner(Winner::Base).object)?,
            conflicts: Vec::new(),
        });
    }

    let merged = merge_with_winner(Winner::Ours);
    let ours = render(merged.object)?;
    let mut conflicts = merged.conflicts;
    if conflicts.is_empty() {
        return Some(MergedText {
            text: ours,
            conflicts,
        });
    }

    for conflict in &mut conflicts {
        // Takes the line end off `TEXT_KEY` and `TIME_KEY`.
        conflict.subject = conflict.subject.trim().into();
    }
    let theirs = render(merge_with_winner(Winner::Theirs).object)?;
    let text = match layout {
        Layout::Single(_) => enclose_differences(&ours, &theirs, &conflicts, false),
        _ => enclose_json_differences(&ours, &theirs, &conflicts)?,
    };
    Some(MergedText { text, conflicts })
}

/// Returns the shortest text with markers that keeps every comment.
///
/// The two may lay out what they share differently, which would draw it into the markers. So each
/// is also tried in the layout of the other.
fn enclose_json_differences(ours: &str, theirs: &str, conflicts: &[Conflict]) -> Option<String> {
    let mut candidates = vec![enclose_differences(ours, theirs, conflicts, true)];
    if let Some(ours) = in_layout_of(ours, theirs) {
        candidates.push(enclose_differences(&ours, theirs, conflicts, true));
    }
    if let Some(theirs) = in_layout_of(theirs, ours) {
        candidates.push(enclose_differences(ours, &theirs, conflicts, true));
    }
    candidates
        .into_iter()
        .filter(|text| comments::contains_all(text, ours) && comments::contains_all(text, theirs))
        .min_by_key(String::len)
}

/// Returns the value of `json`, spliced into the text of `template`.
fn in_layout_of(json: &str, template: &str) -> Option<String> {
    let object = parse_object(json).ok()?;
    let rewritten = rewrite(&Source::new(template), &object).ok()?;
    Some(rewritten.text)
}

/// Returns the notes and directives of the project memory. Other JSON files have none.
fn entry_lists(document: &Document) -> EntryLists<'_> {
    let mut entry_lists = EntryLists::new();
    if document.layout != Layout::ProjectMemory {
        return entry_lists;
    }
    let Ok(Some(root)) = parse_tree(document.text()) else {
        return entry_lists;
    };
    let by_offset: HashMap<usize, &Entry> = document
        .entries()
        .iter()
        .map(|entry| (entry.location.range.start, &**entry))
        .collect();
    for (key, _, nodes) in lists(&root) {
        let entries = nodes
            .iter()
            .map(|node| by_offset.get(&node.start()).copied());
        entry_lists.insert(key.to_owned(), entries.collect());
    }
    entry_lists
}
