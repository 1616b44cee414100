//! Durable memories, a file each. A new memory names those that it replaces, and their files are
//! not touched.

use std::sync::Arc;

use super::input::{clean_tags, required_text};
use super::liveness::{Liveness, topic_key};
use crate::anchors;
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
        return Err(anchors::no_files_for_the_user());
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
        let mut replaces = others_with_topic(call, &memory, new.scope);
        replaces.extend(&new.replaces);
        replaces.sort();
        replaces.dedup();
        txn.add(memory.clone().with(REPLACES, replaces))
    })
}

fn check_replaceable(call: &Call, id: Id) -> Result<()> {
    let kind = call.find(id, Kind::ALL)?.kind;
    if kind != Kind::Memory {
        return Err(Error::invalid(format!(
            "Only a memory can be replaced, and {id} is of kind {kind}. \
             Use update_memory or forget_memory."
        )));
    }
    Ok(())
}

/// Returns the other live memories in `scope` that have the topic of `memory`.
pub(super) fn others_with_topic(call: &Call, memory: &Entry, scope: Scope) -> Vec<Id> {
    let Some(topic) = topic_key(memory) else {
        return Vec::new();
    };
    let contents = call.contents(&[Kind::Memory]);
    let liveness = Liveness::of(call);
    contents
        .entries()
        .filter(|other| other.location.file.scope == scope && other.id != memory.id)
        .filter(|other| topic_key(other).as_ref() == Some(&topic) && liveness.is_live(other))
        .map(|other| other.id)
        .collect()
}
