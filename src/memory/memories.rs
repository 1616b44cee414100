//! Durable memories, a file each. A new memory names those that it replaces, and their text is
//! not touched.

use std::sync::Arc;

use super::input::{clean_tags, required_text};
use super::link_warnings::warn_of_personal_links;
use super::trigger_fields::{TriggerFields, follow_up_on_guard};
use crate::anchors;
use crate::catalog::{Catalog, Filter, file_order};
use crate::guards;
use crate::model::field::{REPLACES, STATUS, TAGS, TOPIC};
use crate::model::{Entry, Error, Id, Kind, Result, Scope, Status};
use crate::workspace::Call;

/// A topic that more live memories share is a category, and no question that one memory answers.
const MAX_REPLACED_BY_TOPIC: usize = 10;

#[derive(Default)]
pub struct NewMemory {
    pub text: String,
    pub topic: Option<String>,
    pub replaces: Vec<Id>,
    /// `None` keeps those of the memories that it replaces, and so it does for the triggers.
    pub tags: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    pub triggers: TriggerFields,
    pub scope: Scope,
}

/// Stores a memory. It replaces those that it names, and the live ones with the same topic.
pub fn remember(call: &Call, new: NewMemory) -> Result<Arc<Entry>> {
    if new.scope == Scope::User && new.files.as_ref().is_some_and(|files| !files.is_empty()) {
        return Err(anchors::user_memory_takes_no_files());
    }
    let memory = Entry::new(Kind::Memory, &required_text("text", &new.text)?)
        .with(STATUS, Status::Active)
        .with(TOPIC, new.topic.clone())
        .with(TAGS, new.tags.as_deref().map(clean_tags));
    let store = call.stores().get(new.scope)?;
    let mut memory = new.triggers.set_on(memory);
    memory.location.file = store.file_ref("");
    let memory = anchors::anchored(call, memory, new.files.as_deref().unwrap_or_default())?;
    let stored = call.write_to(store, |txn| {
        // Looked up under the lock, so that two processes do not both answer one topic.
        let replaced = to_be_replaced(call, &memory, &new)?;
        for old in replaced.iter().filter(|old| !old.location.has_written_id) {
            // This writes its id down. Rewording or renaming it would otherwise bring it back.
            txn.update(old, old, false)?;
        }
        let ids: Vec<Id> = replaced.iter().map(|old| old.id).collect();
        let memory = with_inherited_fields(call, memory.clone(), &new, &replaced)?;
        let memory = memory.with(REPLACES, ids);
        new.triggers.check(&memory, true)?;
        guards::protect_from_rival(call, &memory)?;
        if new.triggers.guard.is_none() && let Some(old) = replaced.iter().find(|old| old.guard_mode().is_some()) {
            call.warn(format!("{} was a guard, and this is none. If it should be, give it `guard` with update_memory.", old.id));
        }
        txn.add(memory)
    })?;
    follow_up_on_guard(call, &stored);
    warn_of_personal_links(call, &stored);
    Ok(stored)
}

/// Returns the memories that `new` names or shares its topic with, by id.
fn to_be_replaced(call: &Call, memory: &Entry, new: &NewMemory) -> Result<Vec<Arc<Entry>>> {
    let mut replaced = holders_of_topic(call, memory, new.scope)?;
    replaced.retain(|holder| !new.replaces.contains(&holder.id));
    if replaced.len() > MAX_REPLACED_BY_TOPIC {
        return Err(Error::invalid(format!(
            "{} memories have this topic, and one with the same topic would replace them all. \
             Give it as a tag, or name them in replaces.",
            replaced.len()
        )));
    }
    for id in &new.replaces {
        replaced.push(replaceable(call, *id, new.scope)?);
    }
    replaced.sort_by_key(|old| old.id);
    replaced.dedup_by_key(|old| old.id);
    Ok(replaced)
}

pub(super) fn replaceable(call: &Call, id: Id, scope: Scope) -> Result<Arc<Entry>> {
    let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
    if old.kind != Kind::Memory {
        return Err(Error::invalid(format!(
            "Only a memory can be replaced, and {id} is of kind {}. \
             Use update_memory or forget_memory.",
            old.kind
        )));
    }
    if old.location.file.scope != scope {
        return Err(Error::invalid(format!(
            "{id} is in another scope ({}), so those who read it would not see it replaced. \
             Remember this in that scope, or leave out replaces and forget {id}.",
            old.file()
        )));
    }
    Ok(old)
}

/// Gives a memory what the call left out, from those that it replaces.
fn with_inherited_fields(
    call: &Call,
    mut memory: Entry,
    new: &NewMemory,
    replaced: &[Arc<Entry>],
) -> Result<Entry> {
    memory = new.triggers.inherit(memory, replaced);
    if new.tags.is_none() {
        let tags: Vec<String> = replaced
            .iter()
            .flat_map(|old| old.get(TAGS).unwrap_or_default())
            .collect();
        memory = memory.with(TAGS, clean_tags(&tags));
    }
    if new.files.is_none() && new.scope != Scope::User {
        memory = anchors::inherited(call, memory, replaced)?;
    }
    Ok(memory)
}

/// Returns the live memories in `scope` that have the topic of `memory`.
pub(super) fn holders_of_topic(
    call: &Call,
    memory: &Entry,
    scope: Scope,
) -> Result<Vec<Arc<Entry>>> {
    let Some(topic) = memory.topic_key() else {
        return Ok(Vec::new());
    };
    let filter = Filter {
        topic: Some(topic),
        scope: Some(scope),
        include_scaffolding: true,
        ..Filter::live(&[Kind::Memory])
    };
    let mut holders = Catalog::of(call).all(&filter)?;
    holders.sort_by(|one, other| file_order(one, other));
    Ok(holders.into_iter().map(|holder| holder.entry).collect())
}
