//! How a note's new text takes the place of its earlier one, or disputes it.

use std::collections::HashSet;
use std::sync::Arc;

use super::change::NoteChange;
use super::stamp::{address_in, detach, has_edited_text};
use crate::model::field::{REPLACES, STATUS, TOPIC};
use crate::model::{Entry, Id, Kind, Status};

/// Makes `new` follow `old`, an earlier text of the same note.
pub fn succeed(old: &Arc<Entry>, new: &mut Entry, change: &mut NoteChange) {
    let id = old.id;
    if old.kind != Kind::Memory {
        change.removed.push(old.clone());
    } else if new.kind != Kind::Memory {
        let mut retired = Entry::clone(old);
        if !old.is_retired() {
            retired.fields.set(STATUS, Some(Status::Superseded));
        }
        detach(&mut retired);
        change.update(old, retired);
    } else if has_edited_text(old) && !old.is_retired() && !new.is_retired() {
        let address = address_in(new).unwrap_or_default().to_owned();
        dispute(old, new, old.get(TOPIC).unwrap_or(address), change);
        change.warnings.push(format!(
            "it has changed, and so has its memory here. The two are disputed: \
             forget {id}, or {} to keep the text that was edited here.",
            new.id
        ));
        return;
    } else {
        add_replaced(new, &[id]);
    }
    change.is_replacement = true;
    if old.get(STATUS) == Some(Status::Retracted) && !new.is_retired() {
        let warning = format!("its earlier text, {id}, was retracted. The new text is live.");
        change.warnings.push(warning);
    }
}

/// Gives both memories one topic, which makes them rivals. No later import touches `old`.
pub fn dispute(old: &Arc<Entry>, new: &mut Entry, topic: String, change: &mut NoteChange) {
    new.fields.set(TOPIC, Some(topic.clone()));
    let mut rival = Entry::clone(old).with(TOPIC, topic);
    detach(&mut rival);
    change.update(old, rival);
}

pub fn add_replaced(memory: &mut Entry, ids: &[Id]) {
    let mut replaced = memory.get(REPLACES).unwrap_or_default();
    let mut known: HashSet<Id> = replaced.iter().copied().chain([memory.id]).collect();
    let count = replaced.len();
    replaced.extend(ids.iter().filter(|id| known.insert(**id)));
    if memory.kind == Kind::Memory && replaced.len() > count {
        memory.fields.set(REPLACES, Some(replaced));
    }
}
