//! Which memories still hold. It is derived from the files as they are, and never stored, so no
//! merge, crash or half-staged commit can leave it wrong.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::model::field::STATUS;
use crate::model::{Entry, Id, Kind, Scope, Status};

/// Thousands of memories may share a topic, so the others are only counted.
const MAX_RIVALS_NAMED: usize = 3;

/// What a `replaces` names. It reaches only its own store: a team's file must not hide a user's
/// memory, nor a user's file what the rest of the team is told.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopedId {
    pub scope: Scope,
    pub id: Id,
}

impl ScopedId {
    pub fn of(entry: &Entry) -> Self {
        Self {
            scope: entry.location.file.scope,
            id: entry.id,
        }
    }

    /// Returns what a memory was before its user moved it out of the project.
    pub fn before_move(memory: &Entry) -> Option<Self> {
        let id = memory.moved_from()?;
        Some(Self {
            scope: Scope::Project,
            id,
        })
    }

    pub fn all_in(scope: Scope, ids: impl IntoIterator<Item = Id>) -> Vec<Self> {
        ids.into_iter().map(|id| Self { scope, id }).collect()
    }
}

/// Supersession and disputes among some memories.
#[derive(Default)]
pub struct Liveness {
    /// `None` where the newer memory's file cannot be read.
    replaced_by: HashMap<ScopedId, Option<Id>>,
    disputes: Vec<Dispute>,
    /// For each memory, where it stands in the disputes that it is a part of.
    positions: HashMap<Id, Vec<Position>>,
}

/// What only one live memory should answer.
#[derive(Clone, PartialEq, Eq, Hash)]
enum DisputeKey {
    Topic(Scope, String),
    SuccessorOf(ScopedId),
}

/// The live memories that answer one question.
struct Dispute {
    /// Their ids, grouped by text: two branches that learned the very same thing do not disagree.
    sides: Vec<Vec<Id>>,
    size: usize,
}

#[derive(Clone, Copy)]
struct Position {
    dispute: usize,
    side: usize,
}

impl Liveness {
    /// `entries` are in file order. The result holds for each memory that is there together with
    /// all those that it is linked to, by `replaces` or by topic.
    ///
    /// `replaced` has the memories that are replaced by files which cannot be read.
    pub fn among<'a>(
        entries: impl IntoIterator<Item = &'a Arc<Entry>>,
        replaced: Vec<ScopedId>,
    ) -> Self {
        let memories: Vec<&Entry> = entries
            .into_iter()
            .map(Arc::as_ref)
            .filter(|entry| entry.kind == Kind::Memory)
            .collect();
        let mut liveness = Self {
            replaced_by: replaced.into_iter().map(|id| (id, None)).collect(),
            ..Self::default()
        };
        let mut replaces = HashMap::new();
        for memory in &memories {
            if let Some(original) = ScopedId::before_move(memory) {
                liveness.replaced_by.insert(original, Some(memory.id));
            }
            let mut older = memory.replaced_ids();
            if older.is_empty() {
                continue;
            }
            older.retain(|id| *id != memory.id);
            let older = ScopedId::all_in(memory.location.file.scope, older);
            liveness
                .replaced_by
                .extend(older.iter().map(|old| (*old, Some(memory.id))));
            replaces.insert(ScopedId::of(memory), older);
        }
        let mut answers: HashMap<DisputeKey, Vec<&Entry>> = HashMap::new();
        for memory in memories {
            if !liveness.is_live(memory) {
                continue;
            }
            for older in ancestors(ScopedId::of(memory), &replaces) {
                answers
                    .entry(DisputeKey::SuccessorOf(older))
                    .or_default()
                    .push(memory);
            }
            if let Some(topic) = memory.topic_key() {
                let key = DisputeKey::Topic(memory.location.file.scope, topic);
                answers.entry(key).or_default().push(memory);
            }
        }
        for memories in answers.into_values().filter(|memories| memories.len() > 1) {
            liveness.add_dispute(memories);
        }
        liveness
    }

    fn add_dispute(&mut self, mut memories: Vec<&Entry>) {
        memories.sort_by_key(|memory| memory.id);
        let dispute = self.disputes.len();
        let mut sides: Vec<Vec<Id>> = Vec::new();
        let mut side_by_text = HashMap::new();
        for memory in &memories {
            let side = *side_by_text.entry(&memory.text).or_insert(sides.len());
            if side == sides.len() {
                sides.push(Vec::new());
            }
            sides[side].push(memory.id);
            self.positions
                .entry(memory.id)
                .or_default()
                .push(Position { dispute, side });
        }
        self.disputes.push(Dispute {
            sides,
            size: memories.len(),
        });
    }

    /// Returns `None` for a kind that has no status.
    pub fn status(&self, entry: &Entry) -> Option<Status> {
        entry.kind.field_spec(STATUS.key)?;
        Some(match entry.retirement().or_else(|| entry.get(STATUS)) {
            Some(Status::Retracted) => Status::Retracted,
            _ if entry.kind == Kind::Memory && self.is_replaced(entry) => Status::Superseded,
            stored => stored.unwrap_or(Status::Active),
        })
    }

    /// Returns false for a memory that is superseded or retracted.
    pub fn is_live(&self, entry: &Entry) -> bool {
        !(entry.is_retired() || (entry.kind == Kind::Memory && self.is_replaced(entry)))
    }

    fn is_replaced(&self, memory: &Entry) -> bool {
        self.replaced_by.contains_key(&ScopedId::of(memory))
    }

    /// Returns the memories of each dispute, in no order.
    pub fn disputes(&self) -> impl Iterator<Item = Vec<Id>> {
        let contested = self
            .disputes
            .iter()
            .filter(|dispute| dispute.sides.len() > 1);
        contested.map(|dispute| dispute.sides.concat())
    }

    pub fn replaced_by(&self, memory: &Entry) -> Option<Id> {
        *self.replaced_by.get(&ScopedId::of(memory))?
    }

    /// Returns the first few of the other live memories that answer the same question, by id.
    pub fn disputed_with(&self, id: Id) -> Vec<Id> {
        self.some_rivals(id)
            .into_iter()
            .take(MAX_RIVALS_NAMED)
            .collect()
    }

    /// Returns how many rivals a memory has. In several large disputes at once, it may have more.
    pub fn rival_count(&self, id: Id) -> usize {
        let mut count = self.some_rivals(id).len();
        for position in self.positions_of(id) {
            let dispute = &self.disputes[position.dispute];
            let others = dispute.size - dispute.sides[position.side].len();
            if others > MAX_RIVALS_NAMED {
                count = count.max(others);
            }
        }
        count
    }

    /// Returns the first few rivals from each of a memory's disputes.
    fn some_rivals(&self, id: Id) -> BTreeSet<Id> {
        let mut rivals = BTreeSet::new();
        for position in self.positions_of(id) {
            let sides = &self.disputes[position.dispute].sides;
            let other_sides = sides[..position.side]
                .iter()
                .chain(&sides[position.side + 1..]);
            rivals.extend(
                other_sides
                    .flatten()
                    .filter(|other| **other != id)
                    .take(MAX_RIVALS_NAMED),
            );
        }
        rivals
    }

    fn positions_of(&self, id: Id) -> &[Position] {
        self.positions.get(&id).map_or(&[], Vec::as_slice)
    }
}

/// Returns all that a memory replaces, through any number of steps.
fn ancestors(id: ScopedId, replaces: &HashMap<ScopedId, Vec<ScopedId>>) -> HashSet<ScopedId> {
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
