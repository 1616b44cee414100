//! Which entries of a source the store lacks. This is why importing twice adds nothing.

use std::collections::{HashMap, HashSet};

use super::ImportReport;
use super::haul::{Item, fingerprint};
use crate::memory::{Contents, history};
use crate::model::field::{GOAL, HYPOTHESIS, REPLACES};
use crate::model::limits::PRIORITY_CHARS;
use crate::model::{Entry, Id, Kind, Result};
use crate::setup::export::refuse_broken_files;
use crate::store::{HistoryEvent, RecordBody};
use crate::workspace::Call;

pub fn new_items(call: &Call, items: Vec<Item>, report: &mut ImportReport) -> Result<Vec<Item>> {
    // A broken file may hold the very entries that would be added again.
    let kinds = Vec::from_iter(HashSet::<Kind>::from_iter(
        items.iter().map(|it| it.entry.kind),
    ));
    refuse_broken_files(&Contents::of(call.store(), &kinds), "imported")?;
    let contents = Contents::of(call.store(), Kind::ALL);
    contents.problems().for_each(|problem| call.warn(problem));
    let mut stored: HashMap<Id, Vec<&Entry>> = HashMap::new();
    contents
        .entries()
        .for_each(|entry| stored.entry(entry.id).or_default().push(entry));

    let items = without_repeats(items, report);
    let twins = twins(&items, &stored);
    let removed = removed(call)?;
    let priority = contents
        .entries()
        .filter(|entry| entry.kind == Kind::Priority);
    let mut priority_chars: usize = priority.map(|entry| entry.text.chars().count()).sum();
    let mut new = Vec::new();
    for mut item in items {
        follow_twins(&mut item.entry, &twins);
        let Item {
            place,
            entry,
            has_own_id,
        } = &item;
        let length = if entry.kind == Kind::Priority {
            entry.text.chars().count()
        } else {
            0
        };
        match stored.get(&entry.id) {
            Some(same_id) if *has_own_id && !same_id.iter().any(|it| it.same_content(entry)) => {
                let (id, other) = (entry.id, same_id[0].path_and_line());
                report.skip(
                    place,
                    format!("the id {id} is taken by different content at {other}"),
                );
            }
            // Under a derived id, different content is the same entry, edited since.
            Some(_) => report.already_there += 1,
            None if twins.contains_key(&entry.id) => report.already_there += 1,
            None if removed.contains(&(entry.id, entry.kind)) => {
                let why = format!(
                    "removed here; `agi-mcp restore {}` brings it back",
                    entry.id
                );
                report.leave_out(place, why);
            }
            None if length > 0 && priority_chars + length > PRIORITY_CHARS => {
                let why = format!("Priority Context would pass {PRIORITY_CHARS} characters");
                report.skip(place, why);
            }
            None => {
                priority_chars += length;
                new.push(item);
            }
        }
    }
    Ok(new)
}

fn without_repeats(items: Vec<Item>, report: &mut ImportReport) -> Vec<Item> {
    let mut places: HashMap<Id, usize> = HashMap::new();
    let mut kept: Vec<Item> = Vec::new();
    for item in items {
        match places.get(&item.entry.id).map(|place| &kept[*place]) {
            Some(first) if item.has_own_id && !first.entry.same_content(&item.entry) => {
                let (id, other) = (item.entry.id, &first.place);
                let why = format!("the id {id} is taken by different content at {other}");
                report.skip(item.place, why);
            }
            Some(first) => report.leave_out(item.place, format!("a repeat of {}", first.place)),
            None => {
                places.insert(item.entry.id, kept.len());
                kept.push(item);
            }
        }
    }
    kept
}

/// For each item that the store holds under another id, that id. An item with an id of its own
/// needs a twin to itself, since an export may hold two entries that say the same.
fn twins(items: &[Item], stored: &HashMap<Id, Vec<&Entry>>) -> HashMap<Id, Id> {
    let claimed: HashSet<Id> = items.iter().map(|item| item.entry.id).collect();
    let mut by_content: HashMap<String, Vec<Id>> = HashMap::new();
    for entry in stored
        .values()
        .flatten()
        .filter(|entry| !claimed.contains(&entry.id))
    {
        by_content
            .entry(fingerprint(entry))
            .or_default()
            .push(entry.id);
    }
    by_content.values_mut().for_each(|ids| ids.sort());
    let unknown = items
        .iter()
        .filter(|item| !stored.contains_key(&item.entry.id));
    let twins = unknown.filter_map(
        |Item {
             entry, has_own_id, ..
         }| {
            let ids = by_content.get_mut(&fingerprint(entry))?;
            Some((
                entry.id,
                if *has_own_id {
                    ids.pop()?
                } else {
                    *ids.last()?
                },
            ))
        },
    );
    twins.collect()
}

/// Points links at the ids that their targets have here.
fn follow_twins(entry: &mut Entry, twins: &HashMap<Id, Id>) {
    for link in [GOAL, HYPOTHESIS] {
        let key = link.key;
        if let Some(twin) = entry.get(link).and_then(|id| twins.get(&id)) {
            entry.fields.set_raw(key, (*twin).into());
        }
    }
    if let Some(ids) = entry
        .get(REPLACES)
        .filter(|ids| ids.iter().any(|id| twins.contains_key(id)))
    {
        let here = ids.iter().map(|id| *twins.get(id).unwrap_or(id));
        entry.fields.set(REPLACES, Some(here.collect()));
    }
}

/// What a tool took out of the files on purpose. An import does not undo that.
fn removed(call: &Call) -> Result<HashSet<(Id, Kind)>> {
    let gone = history::list(call)?
        .into_iter()
        .filter(|it| it.record.event != HistoryEvent::Added);
    let entries = gone.filter_map(|gone| match &gone.record.kept {
        RecordBody::Entry(entry) => Some((entry.id, entry.kind)),
        RecordBody::Keys(_) => None,
    });
    Ok(entries.collect())
}
