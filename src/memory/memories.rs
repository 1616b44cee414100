//! Durable memories, a file each. A new answer names the memories that it replaces, and their
//! files are not touched.

use std::sync::Arc;

use super::liveness::topic_key;
use super::{Liveness, clean_tags, required_text};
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
        let kind = call.find(*id, Kind::ALL)?.kind;
        if kind != Kind::Memory {
            return Err(Error::invalid(format!(
                "Only a memory can be replaced, and {id} is of kind {kind}. Use update_memory or forget_memory."
            )));
        }
    }
    // Looked up under the lock, so that two processes do not both answer one topic.
    call.write_to(call.stores().get(new.scope)?, |txn| {
        let mut replaces = [
            new.replaces.clone(),
            holders_of_topic(call, &memory, new.scope),
        ]
        .concat();
        replaces.sort();
        replaces.dedup();
        txn.add(memory.clone().with(REPLACES, replaces))
    })
}

/// The live memories of one scope that have the topic of `memory`.
pub(super) fn holders_of_topic(call: &Call, memory: &Entry, scope: Scope) -> Vec<Id> {
    let Some(topic) = topic_key(memory) else {
        return Vec::new();
    };
    let (contents, liveness) = (call.contents(&[Kind::Memory]), Liveness::of(call));
    let rivals = contents
        .entries()
        .filter(|it| it.location.file.scope == scope && it.id != memory.id);
    rivals
        .filter(|it| topic_key(it).as_ref() == Some(&topic) && liveness.is_live(it))
        .map(|it| it.id)
        .collect()
}
