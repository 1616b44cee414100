//! Durable memories, a file each. A new answer names the memories that it replaces, and their
//! files are not touched.

use std::sync::Arc;

use super::standing::topic_key;
use super::{Liveness, Project, anchors, clean_tags, required_text};
use crate::model::field::{REPLACES, STATUS, TAGS, TOPIC};
use crate::model::{Entry, Error, Id, Kind, Result, Scope, Status};

#[derive(Default)]
pub struct NewMemory {
    pub text: String,
    pub topic: Option<String>,
    pub replaces: Vec<Id>,
    pub tags: Vec<String>,
    pub files: Vec<String>,
    pub scope: Scope,
}

pub fn remember(project: &Project, new: NewMemory) -> Result<Arc<Entry>> {
    if new.scope == Scope::User && !new.files.is_empty() {
        return Err(anchors::no_files_for_the_user());
    }
    let memory = Entry::new(Kind::Memory, &required_text("text", &new.text)?)
        .with(STATUS, Status::Active)
        .with(TOPIC, new.topic)
        .with(TAGS, clean_tags(&new.tags));
    let memory = anchors::anchored(project, memory, &new.files)?;
    for id in &new.replaces {
        let kind = project.find(*id, Kind::ALL)?.kind;
        if kind != Kind::Memory {
            return Err(Error::invalid(format!(
                "Only a memory can be replaced, and {id} is of kind {kind}. Use update_memory or forget_memory."
            )));
        }
    }
    // Looked up under the lock, so that two processes do not both answer one topic.
    project.write_to(project.store_of(new.scope)?, |txn| {
        let mut replaces = [
            new.replaces.clone(),
            holders_of_topic(project, &memory, new.scope),
        ]
        .concat();
        replaces.sort();
        replaces.dedup();
        txn.add(memory.clone().with(REPLACES, replaces))
    })
}

/// The live memories of one scope that have the topic of `memory`.
pub(super) fn holders_of_topic(project: &Project, memory: &Entry, scope: Scope) -> Vec<Id> {
    let Some(topic) = topic_key(memory) else {
        return Vec::new();
    };
    let (contents, standing) = (project.contents(&[Kind::Memory]), Liveness::of(project));
    let rivals = contents
        .entries()
        .filter(|it| it.location.file.scope == scope && it.id != memory.id);
    rivals
        .filter(|it| topic_key(it).as_ref() == Some(&topic) && standing.is_live(it))
        .map(|it| it.id)
        .collect()
}
