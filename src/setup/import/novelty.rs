//! Finds the entries of a source that the store lacks. This is why importing twice adds nothing.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::batch::ImportedEntry;
use super::fingerprint::fingerprint;
use super::report::ImportReport;
use crate::memory::Contents;
use crate::memory::history::{self, Restorable};
use crate::model::field::{GOAL, HYPOTHESIS, REPLACES};
use crate::model::limits::PRIORITY_CHARS;
use crate::model::{Entry, Id, Kind, Result};
use crate::workspace::Call;

use crate::store::{HistoryEvent, RecordBody};

/// The store's entries. Files that were edited by hand may use one id several times.
type StoredById<'a> = HashMap<Id, Vec<&'a Entry>>;

/// Returns the items to add, and reports each of the others.
pub fn keep_new(
    call: &Call,
    items: Vec<ImportedEntry>,
    contents: &Contents,
    report: &mut ImportReport,
) -> Result<Vec<ImportedEntry>> {
    if items.is_empty() {
        return Ok(items);
    }
    let mut stored = StoredById::new();
    let mut priority_total = 0;
    for entry in contents.entries() {
        stored.entry(entry.id).or_default().push(entry);
        priority_total += priority_chars(entry);
    }

    let items = remove_repeats(items, report);
    let stored_ids = match_by_content(&items, &stored);
    let removed = removed_on_purpose(history::list(call)?);
    let mut new_items = Vec::new();
    for mut item in items {
        redirect_links(&mut item.entry, &stored_ids);
        let id = item.entry.id;
        let added_chars = priority_chars(&item.entry);
        if let Some(same_id) = stored.get(&id) {
            // Under a derived id, different content is the same entry, edited since.
            if !item.has_own_id || same_id.iter().any(|other| other.same_content(&item.entry)) {
                report.already_there += 1;
            } else {
                report.skip(item.origin, id_is_taken(id, same_id[0].path_and_line()));
            }
        } else if stored_ids.contains_key(&id) {
            report.already_there += 1;
        } else if removed.contains(&(id, item.entry.kind)) {
            let reason = format!("removed here; `agi-mcp restore {id}` brings it back");
            report.leave_out(item.origin, reason);
        } else if added_chars > 0 && priority_total + added_chars > PRIORITY_CHARS {
            let reason = format!("Priority Context would pass {PRIORITY_CHARS} characters");
            report.skip(item.origin, reason);
        } else {
            priority_total += added_chars;
            new_items.push(item);
        }
    }
    Ok(new_items)
}

/// Returns how many characters of Priority Context the entry takes up.
fn priority_chars(entry: &Entry) -> usize {
    if entry.kind == Kind::Priority {
        entry.text.chars().count()
    } else {
        0
    }
}

fn id_is_taken(id: Id, other_origin: impl Display) -> String {
    format!("the id {id} is taken by different content at {other_origin}")
}

/// Keeps the first item of each id, and reports the later ones.
fn remove_repeats(items: Vec<ImportedEntry>, report: &mut ImportReport) -> Vec<ImportedEntry> {
    let mut index_by_id: HashMap<Id, usize> = HashMap::new();
    let mut kept: Vec<ImportedEntry> = Vec::new();
    for item in items {
        let id = item.entry.id;
        let Some(&index) = index_by_id.get(&id) else {
            index_by_id.insert(id, kept.len());
            kept.push(item);
            continue;
        };
        let first = &kept[index];
        if item.has_own_id && !first.entry.same_content(&item.entry) {
            report.skip(item.origin, id_is_taken(id, &first.origin));
        } else {
            report.leave_out(item.origin, format!("a repeat of {}", first.origin));
        }
    }
    kept
}

/// Maps the id of each item that the store holds under another id to that other id.
fn match_by_content(items: &[ImportedEntry], stored: &StoredById) -> HashMap<Id, Id> {
    let imported_ids: HashSet<Id> = items.iter().map(|item| item.entry.id).collect();
    let mut ids_by_content: HashMap<String, Vec<Id>> = HashMap::new();
    for entry in stored.values().flatten() {
        if !imported_ids.contains(&entry.id) {
            let ids = ids_by_content.entry(fingerprint(entry)).or_default();
            ids.push(entry.id);
        }
    }
    for ids in ids_by_content.values_mut() {
        ids.sort();
    }

    let mut stored_ids = HashMap::new();
    for item in items {
        if !stored.contains_key(&item.entry.id)
            && let Some(candidates) = ids_by_content.get_mut(&fingerprint(&item.entry))
            && let Some(&stored_id) = candidates.last()
        {
            stored_ids.insert(item.entry.id, stored_id);
            if item.has_own_id {
                // It needs a match to itself, since an export may hold two entries that say the
                // same.
                candidates.pop();
            }
        }
    }
    stored_ids
}

/// Points the entry's links at the ids that their targets have in the store.
fn redirect_links(entry: &mut Entry, stored_ids: &HashMap<Id, Id>) {
    for link in [GOAL, HYPOTHESIS] {
        let key = link.key;
        if let Some(target) = entry.get(link)
            && let Some(&stored_id) = stored_ids.get(&target)
        {
            entry.fields.set_raw(key, stored_id.into());
        }
    }
    if let Some(targets) = entry.get(REPLACES)
        && targets.iter().any(|id| stored_ids.contains_key(id))
    {
        let redirected = targets.iter().map(|id| *stored_ids.get(id).unwrap_or(id));
        entry.fields.set(REPLACES, Some(redirected.collect()));
    }
}

/// Returns the id and kind of each entry that a tool removed. An import does not undo that.
fn removed_on_purpose(history: impl Iterator<Item = Restorable>) -> HashSet<(Id, Kind)> {
    let mut removed = HashSet::new();
    for restorable in history {
        let record = &restorable.record;
        if record.event != HistoryEvent::Added
            && let RecordBody::Entry(entry) = &record.body
        {
            removed.insert((entry.id, entry.kind));
        }
    }
    removed
}
