//! Which memories still hold. It is derived from the files as they are, and never stored, so no
//! merge, crash or half-staged commit can leave it wrong.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::model::field::{REPLACES, STATUS};
use crate::model::{Entry, Id, Kind, Scope, Status};

/// Supersession and disputes among some memories.
#[derive(Default)]
pub struct Liveness {
    replaced_by: HashMap<Id, Id>,
    /// The live memories that answer each question.
    answers: HashMap<DisputeKey, Vec<Arc<Entry>>>,
    /// For each memory, the questions that it is not alone in answering.
    contested: HashMap<Id, Vec<(Arc<Entry>, DisputeKey)>>,
}

/// What only one live memory should answer.
#[derive(Clone, PartialEq, Eq, Hash)]
enum DisputeKey {
    Topic(Scope, String),
    SuccessorOf(Id),
}

impl Liveness {
    /// `entries` are in file order. The result holds for each memory that is there together with
    /// all those that it is linked to, by `replaces` or by topic.
    pub fn among<'a>(entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> Self {
        let memories: Vec<_> = entries
            .into_iter()
            .filter(|entry| entry.kind == Kind::Memory)
            .collect();
        let mut liveness = Self::default();
        let mut replaces = HashMap::new();
        for memory in &memories {
            let Some(mut older) = memory.get(REPLACES) else {
                continue;
            };
            older.retain(|id| *id != memory.id);
            liveness
                .replaced_by
                .extend(older.iter().map(|old| (*old, memory.id)));
            replaces.insert(memory.id, older);
        }
        for memory in memories {
            if !liveness.is_live(memory) {
                continue;
            }
            let mut keys: Vec<_> = ancestors(memory.id, &replaces)
                .into_iter()
                .map(DisputeKey::SuccessorOf)
                .collect();
            if let Some(topic) = memory.topic_key() {
                keys.push(DisputeKey::Topic(memory.location.file.scope, topic));
            }
            for key in keys {
                liveness
                    .answers
                    .entry(key)
                    .or_default()
                    .push(memory.clone());
            }
        }
        liveness.answers.retain(|_, memories| memories.len() > 1);
        for (key, memories) in &liveness.answers {
            for memory in memories {
                liveness
                    .contested
                    .entry(memory.id)
                    .or_default()
                    .push((memory.clone(), key.clone()));
            }
        }
        liveness
    }

    /// Returns `None` for a kind that has no status.
    pub fn status(&self, entry: &Entry) -> Option<Status> {
        entry.kind.field_spec(STATUS.key)?;
        Some(match entry.get(STATUS) {
            Some(Status::Retracted) => Status::Retracted,
            _ if entry.kind == Kind::Memory && self.replaced_by.contains_key(&entry.id) => {
                Status::Superseded
            }
            stored => stored.unwrap_or(Status::Active),
        })
    }

    /// Returns false for a memory that is superseded or retracted.
    pub fn is_live(&self, entry: &Entry) -> bool {
        entry.kind != Kind::Memory
            || !(entry.is_retired() || self.replaced_by.contains_key(&entry.id))
    }

    pub fn replaced_by(&self, id: Id) -> Option<Id> {
        self.replaced_by.get(&id).copied()
    }

    /// Returns the other live memories that answer the same question, by id.
    pub fn disputed_with(&self, id: Id) -> Vec<Id> {
        let mut rivals = BTreeSet::new();
        for (memory, key) in self.contested.get(&id).map_or(&[][..], Vec::as_slice) {
            for other in &self.answers[key] {
                // Two branches that learned the very same thing do not disagree.
                if other.id != id && other.text != memory.text {
                    rivals.insert(other.id);
                }
            }
        }
        rivals.into_iter().collect()
    }
}

/// Returns all that a memory replaces, through any number of steps.
fn ancestors(id: Id, replaces: &HashMap<Id, Vec<Id>>) -> HashSet<Id> {
    let mut found = HashSet::new();
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        for &older in replaces.get(&id).map_or(&[][..], Vec::as_slice) {
            if found.insert(older) {
                pending.push(older);
            }
        }
    }
    found
}
