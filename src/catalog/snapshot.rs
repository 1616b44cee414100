//! All the indexes of a call at one moment, and the state of entries as they tell it.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use super::liveness::{Liveness, ScopedId};
use super::order::file_order;
use super::view::{EntryView, Verdict};
use crate::anchors::AnchorChecker;
use crate::index::{Attribute, BrokenFile, IndexShard, Reader};
use crate::model::field::STANCE;
use crate::model::{Entry, Id, Kind, Result, Stance, Time};

pub struct CatalogSnapshot<'a> {
    pub readers: Vec<Reader<'a>>,
    /// Committed versions of broken files. They are listed, but not searched.
    pub stand_ins: Option<Reader<'a>>,
    /// The documents, where they were asked for. They are searched and listed, and no more.
    pub docs: Option<Reader<'a>>,
    /// Working Memory from this time or earlier has expired.
    pub expiry: Time,
    pub checker: Rc<AnchorChecker>,
}

impl CatalogSnapshot<'_> {
    /// Asks each reader, and joins the answers.
    pub fn gather<T>(&self, ask: impl Fn(&Reader) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        for reader in self.readers.iter().chain(&self.stand_ins) {
            all.extend(ask(reader)?);
        }
        Ok(all)
    }

    pub fn searched_shards(&self) -> Result<Vec<IndexShard<'_>>> {
        let mut shards = Vec::new();
        for reader in self.readers.iter().chain(&self.docs) {
            shards.extend(reader.shards()?);
        }
        Ok(shards)
    }

    pub fn listed_shards(&self) -> Result<Vec<IndexShard<'_>>> {
        let mut shards = self.searched_shards()?;
        if let Some(stand_ins) = &self.stand_ins {
            shards.extend(stand_ins.shards()?);
        }
        Ok(shards)
    }

    pub fn broken_files(&self) -> Result<Vec<BrokenFile>> {
        self.gather(|reader| reader.broken_files())
    }

    /// Returns all that any memory replaces, also one whose file is broken.
    pub fn all_replaced(&self) -> Result<Vec<ScopedId>> {
        let mut replaced =
            self.gather(|reader| Ok(ScopedId::all_in(reader.scope(), reader.replaced_ids()?)))?;
        replaced.extend(self.replaced_by_broken_files()?);
        let moved = self.with_attribute(&Attribute::moved())?;
        replaced.extend(
            moved
                .iter()
                .filter_map(|memory| ScopedId::before_move(memory)),
        );
        Ok(replaced)
    }

    fn replaced_by_broken_files(&self) -> Result<Vec<ScopedId>> {
        self.gather(|reader| {
            Ok(ScopedId::all_in(
                reader.scope(),
                reader.salvaged_replaces()?,
            ))
        })
    }

    /// Returns whether the file of one of these has changed since it was indexed.
    pub fn has_outdated(&self, views: &[EntryView]) -> Result<bool> {
        for reader in &self.readers {
            for view in views {
                if reader.is_outdated(view)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn is_replaced(&self, memory: &Entry) -> Result<bool> {
        let successors = self.with_attribute(&Attribute::replaces(memory.id))?;
        let own = ScopedId::of(memory);
        let counts = |successor: &Arc<Entry>| successor.supersedes(memory);
        Ok(successors.iter().any(counts) || self.replaced_by_broken_files()?.contains(&own))
    }

    pub fn with_attribute(&self, attribute: &Attribute) -> Result<Vec<Arc<Entry>>> {
        self.gather(|reader| reader.with_attribute(attribute))
    }

    /// Works out the state of each entry.
    pub fn views(&self, entries: Vec<Arc<Entry>>) -> Result<Vec<EntryView>> {
        let liveness = Liveness::among(
            &self.with_linked(&entries)?,
            self.replaced_by_broken_files()?,
        );
        let mut views = Vec::with_capacity(entries.len());
        for entry in entries {
            let evidence = self.evidence_on(&entry)?;
            views.push(EntryView {
                status: liveness.status(&entry),
                is_live: liveness.is_live(&entry) && !entry.has_expired(self.expiry),
                replaced_by: liveness.replaced_by(&entry),
                disputed_with: liveness.disputed_with(entry.id),
                rival_count: liveness.rival_count(entry.id),
                verdict: verdict(&evidence),
                is_contradicted: evidence
                    .iter()
                    .any(|about| about.get(STANCE) == Some(Stance::Contradicts)),
                checker: self.checker.clone(),
                entry,
            });
        }
        Ok(views)
    }

    /// Returns the memories among `entries` and all that `replaces` or a topic links them to, in
    /// any number of steps. That is all that their state depends on.
    pub fn with_linked(&self, entries: &[Arc<Entry>]) -> Result<Vec<Arc<Entry>>> {
        let mut pending: Vec<_> = entries
            .iter()
            .filter(|entry| entry.kind == Kind::Memory)
            .cloned()
            .collect();
        let mut linked = Vec::new();
        // A memory has a file to itself, while an id may be there twice.
        let mut seen_files = HashSet::new();
        let mut seen_ids: HashSet<Id> = HashSet::new();
        let mut seen_topics = HashSet::new();
        while let Some(memory) = pending.pop() {
            if memory.kind != Kind::Memory || !seen_files.insert(memory.file().to_owned()) {
                continue;
            }
            if seen_ids.insert(memory.id) {
                pending.extend(self.with_attribute(&Attribute::replaces(memory.id))?);
            }
            for older in memory.replaced_ids() {
                // Two memories that replace one are rivals, even if that one is gone.
                if seen_ids.insert(older) {
                    pending.extend(self.with_attribute(&Attribute::replaces(older))?);
                }
                pending.extend(self.gather(|reader| reader.with_id(older))?);
            }
            if let Some(topic) = memory.topic_key()
                && seen_topics.insert(topic.clone())
            {
                pending.extend(self.with_attribute(&Attribute::topic(&topic))?);
            }
            linked.push(memory);
        }
        linked.sort_by(|one, other| file_order(one, other));
        Ok(linked)
    }

    /// Returns the entries that were recorded about a hypothesis, oldest first.
    fn evidence_on(&self, entry: &Entry) -> Result<Vec<Arc<Entry>>> {
        let mut evidence = Vec::new();
        if entry.kind == Kind::Hypothesis {
            for shard in self.listed_shards()? {
                evidence.extend(shard.timed_entries_with(&Attribute::hypothesis(entry.id))?);
            }
        }
        evidence.sort_by(|(one_time, one), (other_time, other)| {
            one_time
                .cmp(other_time)
                .then_with(|| file_order(one, other))
        });
        Ok(evidence.into_iter().map(|(_, about)| about).collect())
    }
}

/// The latest assessment with a stance settles a hypothesis.
fn verdict(evidence: &[Arc<Entry>]) -> Option<Verdict> {
    let assessments = evidence
        .iter()
        .filter(|about| about.kind == Kind::Assessment);
    Some(
        match assessments
            .filter_map(|about| about.get(STANCE))
            .next_back()?
        {
            Stance::Supports => Verdict::Confirmed,
            Stance::Contradicts => Verdict::Refuted,
        },
    )
}
