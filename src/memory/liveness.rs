//! Which memories still hold. It is derived from the files as they are, and never stored, so no
//! merge, crash or half-staged commit can leave it wrong.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use super::{Contents, notepad};
use crate::model::field::{REPLACES, STATUS, TOPIC};
use crate::model::{Entry, Id, Kind, Scope, Status, Time, locked};
use crate::workspace::Call;

pub struct Liveness {
    links: Arc<Supersession>,
    expiry: Time,
}

#[derive(Default)]
struct Supersession {
    replaced_by: HashMap<Id, Id>,
    disputes: HashMap<Id, Vec<Id>>,
}

impl Liveness {
    pub fn of(call: &Call) -> Self {
        // Each search asks, and the memories have seldom changed since the last one.
        static LAST: Mutex<Option<(Vec<u64>, Arc<Supersession>)>> = Mutex::new(None);
        let contents = call.contents(&[Kind::Memory]);
        let revisions: Vec<u64> = contents
            .folders
            .iter()
            .map(|folder| folder.revision())
            .collect();
        let mut last = locked(&LAST);
        last.take_if(|(known, _)| *known != revisions);
        let (_, links) =
            last.get_or_insert_with(|| (revisions, Arc::new(Supersession::of(contents.entries()))));
        Self::new(call, links.clone())
    }

    /// For contents that are not all from the store as it is now.
    pub fn among(call: &Call, contents: &Contents) -> Self {
        let links = Supersession::of(
            contents
                .entries()
                .filter(|entry| entry.kind == Kind::Memory),
        );
        Self::new(call, links.into())
    }

    fn new(call: &Call, links: Arc<Supersession>) -> Self {
        Self {
            links,
            expiry: notepad::expiry(call.policy().config_or_defaults()),
        }
    }

    /// `None` for a kind that has no status.
    pub fn status(&self, entry: &Entry) -> Option<Status> {
        entry
            .kind
            .spec(STATUS.key)
            .map(|_| self.links.status(entry))
    }

    /// False for what search and the briefing leave out: a superseded or retracted memory, and
    /// expired Working Memory.
    pub fn is_live(&self, entry: &Entry) -> bool {
        match entry.kind {
            Kind::Memory => self.links.is_live(entry),
            _ => !notepad::is_older(entry, self.expiry),
        }
    }

    pub fn replaced_by(&self, id: Id) -> Option<Id> {
        self.links.replaced_by.get(&id).copied()
    }

    /// The other live memories that answer the same question.
    pub fn disputed_with(&self, id: Id) -> &[Id] {
        self.links.disputes.get(&id).map_or(&[], Vec::as_slice)
    }
}

impl Supersession {
    fn of<'a>(memories: impl Iterator<Item = &'a Arc<Entry>>) -> Self {
        let is_linked = |it: &&Arc<Entry>| {
            [TOPIC.key, REPLACES.key]
                .iter()
                .any(|key| it.fields.raw(key).is_some())
        };
        let linked: Vec<&Arc<Entry>> = memories.filter(is_linked).collect();
        let (mut links, mut replaces) = (Self::default(), HashMap::new());
        for memory in &linked {
            let mut older = memory.get(REPLACES).unwrap_or_default();
            older.retain(|id| *id != memory.id);
            links
                .replaced_by
                .extend(older.iter().map(|old| (*old, memory.id)));
            replaces.insert(memory.id, older);
        }

        let mut rivals: HashMap<Question, Vec<&Entry>> = HashMap::new();
        for memory in linked.iter().filter(|memory| links.is_live(memory)) {
            let topic =
                topic_key(memory).map(|topic| Question::Topic(memory.location.file.scope, topic));
            let ancestors = ancestors(memory.id, &replaces)
                .into_iter()
                .map(Question::Successor);
            topic
                .into_iter()
                .chain(ancestors)
                .for_each(|it| rivals.entry(it).or_default().push(memory));
        }
        let mut disputes: HashMap<Id, BTreeSet<Id>> = HashMap::new();
        for group in rivals.values().filter(|group| group.len() > 1) {
            for one in group {
                // Two branches that learned the very same thing do not disagree.
                let others = group
                    .iter()
                    .filter(|other| other.id != one.id && other.text != one.text);
                disputes
                    .entry(one.id)
                    .or_default()
                    .extend(others.map(|other| other.id));
            }
        }
        links.disputes = disputes
            .into_iter()
            .map(|(id, others)| (id, Vec::from_iter(others)))
            .collect();
        links
    }

    fn status(&self, entry: &Entry) -> Status {
        match entry.get(STATUS) {
            Some(Status::Retracted) => Status::Retracted,
            _ if entry.kind == Kind::Memory && self.replaced_by.contains_key(&entry.id) => {
                Status::Superseded
            }
            stored => stored.unwrap_or(Status::Active),
        }
    }

    fn is_live(&self, memory: &Entry) -> bool {
        !matches!(self.status(memory), Status::Retracted | Status::Superseded)
    }
}

/// What only one live memory should answer.
#[derive(PartialEq, Eq, Hash)]
enum Question {
    Topic(Scope, String),
    Successor(Id),
}

/// All that a memory replaces, through any number of steps.
fn ancestors(id: Id, replaces: &HashMap<Id, Vec<Id>>) -> HashSet<Id> {
    let (mut found, mut pending) = (HashSet::new(), vec![id]);
    while let Some(id) = pending.pop() {
        pending.extend(
            replaces
                .get(&id)
                .into_iter()
                .flatten()
                .filter(|old| found.insert(**old)),
        );
    }
    found
}

/// A topic without its case and separators, so that `DB engine` is `db-engine`.
pub fn topic_key(memory: &Entry) -> Option<String> {
    let topic = memory.get(TOPIC)?.to_lowercase();
    let words = topic.split(|it: char| it.is_whitespace() || "-_".contains(it));
    Some(
        words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
    )
    .filter(|it| !it.is_empty())
}
