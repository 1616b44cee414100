//! Durable memories, a file each. A new memory names those that it replaces, and their files are
//! not touched.

use std::sync::Arc;

use super::input::{clean_tags, required_text};
use crate::anchors;
use crate::catalog::{Catalog, Filter, file_order};
use crate::model::field::{REPLACES, STATUS, TAGS, TOPIC};
use crate::model::{Entry, Error, Id, Kind, Result, Scope, Status};
use crate::workspace::Call;

#[derive(Default)]
pub struct NewMemory {
    pub text: String,
    pub topic: Option<String>,
    pub replaces: Vec<Id>,
    pub tags: Vec<String>,
    pub files: Vec<String>,
    pub scope: Scope,
}

/// Stores a memory. It replaces those that it names, and the live ones with the same topic.
pub fn remember(call: &Call, new: NewMemory) -> Result<Arc<Entry>> {
    if new.scope == Scope::User && !new.files.is_empty() {
        return Err(anchors::user_memory_takes_no_files());
    }
    let memory = Entry::new(Kind::Memory, &required_text("text", &new.text)?)
        .with(STATUS, Status::Active)
        .with(TOPIC, new.topic)
        .with(TAGS, clean_tags(&new.tags));
    let memory = anchors::anchored(call, memory, &new.files)?;
    for id in &new.replaces {
        check_replaceable(call, *id)?;
    }
    call.write_to(call.stores().get(new.scope)?, |txn| {
        // Looked up under the lock, so that two processes do not both answer one topic.
        let mut replaces = holders_of_topic(call, &memory, new.scope)?;
        replaces.extend(&new.replaces);
        replaces.sort();
        replaces.dedup();
        txn.add(memory.clone().with(REPLACES, replaces))
    })
}

fn check_replaceable(call: &Call, id: Id) -> Result<()> {
    let kind = Catalog::of(call).get(id, Kind::ALL)?.kind;
    if kind != Kind::Memory {
        return Err(Error::invalid(format!(
            "Only a memory can be replaced, and {id} is of kind {kind}. \
             Use update_memory or forget_memory."
        )));
    }
    Ok(())
}

/// Returns the live memories in `scope` that have the topic of `memory`.
pub(super) fn holders_of_topic(call: &Call, memory: &Entry, scope: Scope) -> Result<Vec<Id>> {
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
    Ok(holders.iter().map(|holder| holder.id).collect())
}
