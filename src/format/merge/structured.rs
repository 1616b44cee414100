//! Files that are merged by value: JSON, and an entry with front matter.
//!
//! The merged value is spliced into one side's text. With conflicts that is done twice, once for
//! each winner, and the markers go around what differs.

use std::collections::HashMap;

use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::markers::{enclose, enclose_differences};
use super::values::{Listed, Merger, Winner};
use super::{Conflict, Contested, Draft, Sides, comments, lines};
use crate::format::json::{parse_object, parse_tree, rewrite};
use crate::format::json_lists::lists;
use crate::format::{Document, Layout, Source};
use crate::model::{Entry, Time};

type Object = Map<String, Value>;

/// Keys for an entry's own parts among its fields. No front matter can have them.
const TEXT: &str = "its text\n";
const TIME: &str = "its time\n";

pub fn merge_json(documents: Sides<&Document>, contested: Contested) -> Option<Draft> {
    let objects = documents.try_map(Document::json).ok()?;
    let (canvas, listed) = (canvas(documents), documents.map(listed));
    let texts = documents.map(Document::text);
    draft(
        canvas.layout,
        objects.as_ref(),
        listed.as_ref(),
        contested,
        |merged| {
            let mut document = canvas.clone();
            document.set_json(&merged).ok()?;
            Some(comments::carry_over(document.text(), texts))
        },
    )
}

pub fn merge_entry(documents: Sides<&Document>, contested: Contested) -> Option<Draft> {
    let entries = documents.map(|document| document.entries().first());
    let (ours, theirs) = (entries.ours?, entries.theirs?);
    let written =
        [ours, theirs].map(|entry| Some(entry.id).filter(|_| entry.location.has_written_id));
    if matches!(written, [Some(one), Some(other)] if one != other) {
        // Git took one entry for a renamed other. No part of the one belongs in the other.
        let texts = entries.map(|entry| entry.map(|entry| &*entry.text));
        let conflict = Conflict::new("two entries that git took for one".into(), texts);
        let text = enclose(
            documents.ours.text(),
            documents.theirs.text(),
            Some(&conflict),
        );
        return Some(Draft {
            text,
            conflicts: vec![conflict],
        });
    }
    let mut objects = entries.map(|entry| entry.map(|entry| as_object(entry)).unwrap_or_default());
    let texts = entries.map(|entry| entry.map_or("", |entry| &entry.text));
    let is_typed = entries
        .base
        .is_some_and(|base| !base.location.has_written_id);
    if let Some(text) = if is_typed {
        lines::merge_keeping_additions(texts)
    } else {
        lines::merge_cleanly(texts)
    } {
        objects.ours.insert(TEXT.into(), text.trim().into());
        objects.theirs.insert(TEXT.into(), text.trim().into());
    }
    let (canvas, none) = (canvas(documents), Listed::new());
    draft(
        canvas.layout,
        objects.as_ref(),
        Sides {
            base: &none,
            ours: &none,
            theirs: &none,
        },
        contested,
        |mut merged| {
            let (mut document, old) = (canvas.clone(), canvas.entries().first()?);
            let text = merged.shift_remove(TEXT)?.as_str()?.to_owned();
            let time = merged.shift_remove(TIME).as_ref().and_then(Time::from_json);
            let id = written[0].or(written[1]).unwrap_or(old.id);
            let new = Entry {
                id,
                text,
                time,
                fields: merged.into_iter().collect(),
                ..Entry::clone(old)
            };
            if !new.same_content(old) || new.id != old.id {
                document.update(old, &new).ok()?;
            }
            Some(document.text().into())
        },
    )
}

fn as_object(entry: &Entry) -> Object {
    let mut object: Object = entry
        .fields
        .iter()
        .map(|(key, value)| (key.into(), value.clone()))
        .collect();
    object.extend(
        entry
            .time
            .map(|time| (TIME.into(), time.to_string().into())),
    );
    object.insert(TEXT.into(), entry.text.as_str().into());
    object
}

/// The text that the result is spliced into. Git's own merge has both sides' layout, where it works.
fn canvas(documents: Sides<&Document>) -> Document {
    let by_line = lines::merge_cleanly(documents.map(Document::text));
    let read = by_line.and_then(|text| {
        Document::from_source(documents.ours.file.clone(), Source::new(text)).ok()
    });
    read.unwrap_or_else(|| documents.ours.clone())
}

fn draft(
    layout: Layout,
    objects: Sides<&Object>,
    listed: Sides<&Listed>,
    contested: Contested,
    render: impl Fn(Object) -> Option<String>,
) -> Option<Draft> {
    let merged_for = |winner| {
        let mut merger = Merger {
            winner,
            listed,
            conflicts: Vec::new(),
        };
        Some((render(merger.objects("", objects))?, merger.conflicts))
    };
    if contested == Contested::AsInBase {
        return Some(Draft {
            text: merged_for(Winner::Base)?.0,
            conflicts: Vec::new(),
        });
    }
    let (mut text, mut conflicts) = merged_for(Winner::Ours)?;
    if !conflicts.is_empty() {
        conflicts
            .iter_mut()
            .for_each(|conflict| conflict.subject = conflict.subject.trim().into());
        let (is_json, theirs) = (
            !matches!(layout, Layout::Single(_)),
            merged_for(Winner::Theirs)?.0,
        );
        let enclosed =
            |ours: &str, theirs: &str| enclose_differences(ours, theirs, &conflicts, is_json);
        // The two may have laid out what they share differently, which would draw it into the markers.
        let laid_out = |text: &str, like: &str| {
            Some(
                rewrite(
                    &Source::new(like),
                    &parse_object(text).ok().filter(|_| is_json)?,
                )
                .ok()?
                .text,
            )
        };
        let ways = [
            Some(enclosed(&text, &theirs)),
            laid_out(&text, &theirs).map(|ours| enclosed(&ours, &theirs)),
            laid_out(&theirs, &text).map(|theirs| enclosed(&text, &theirs)),
        ];
        let keeps_comments = |way: &String| {
            !is_json
                || [&text, &theirs]
                    .iter()
                    .all(|it| comments::are_all_in(way, it))
        };
        text = ways
            .into_iter()
            .flatten()
            .filter(keeps_comments)
            .min_by_key(String::len)?;
    }
    Some(Draft { text, conflicts })
}

fn listed(document: &Document) -> Listed<'_> {
    let root = parse_tree(document.text())
        .ok()
        .flatten()
        .filter(|_| document.layout == Layout::ProjectMemory);
    let by_start: HashMap<usize, &Entry> = document
        .entries()
        .iter()
        .map(|it| (it.location.range.start, &**it))
        .collect();
    let of_key = root.iter().flat_map(lists).map(|(key, _, nodes)| {
        (
            key.to_owned(),
            nodes
                .iter()
                .map(|node| by_start.get(&node.start()).copied())
                .collect(),
        )
    });
    of_key.collect()
}
