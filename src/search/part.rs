//! The index of one folder or shared file, kept in step with its documents.

use std::collections::HashMap;
use std::sync::Arc;

use super::dates::Day;
use super::postings::{Posting, Postings};
use super::prose::{ends_in_question, headings, passages};
use super::vocabulary::{Vocabulary, is_stop_word};
use super::words::{Role, each_word};
use crate::format::{Document, Layout};
use crate::memory::journal::is_scaffolding;
use crate::model::{Entry, Time};

/// Journal entries further apart than this are not about the same work.
const RUN_GAP_SECONDS: i64 = 30 * 60;
/// How many times a word counts in a heading of the usual length.
const HEADING_WEIGHT: f32 = 3.0;
const USUAL_HEADING_WORDS: f32 = 7.0;
/// BM25's b, for headings: the fewer words name a subject, the more each says about it.
const HEADING_B: f32 = 0.75;
/// Past either of these, the part is built anew.
const MAX_SEGMENTS: usize = 16;
const SPARE_DEAD_SLOTS: usize = 1024;

#[derive(Default)]
pub struct Shard {
    /// Of the folder that it was last brought in step with.
    pub revision: Option<u64>,
    pub vocabulary: Vocabulary,
    /// What ranking reads of each slot, apart from the entries so that it stays in the CPU's cache.
    pub slots: Vec<DocStats>,
    /// `None` in a slot whose entry has changed or gone. Such a slot is not used again.
    pub entries: Vec<Option<Arc<Entry>>>,
    pub live_count: usize,
    pub total_length: u64,
    /// Sorted by path.
    files: Vec<File>,
    postings: Postings,
    #[cfg(feature = "semantic")]
    pub vectors: super::meaning::Vectors,
}

#[derive(Clone, Copy, Default)]
pub struct DocStats {
    /// In words, without stop words.
    pub length: u32,
    /// The two entries before it in its run, then the two after; its own slot where there is none.
    /// A run is the entries of one journal file that follow each other closely.
    pub neighbours: [u32; 4],
    pub day: Day,
    pub is_question: bool,
}

struct File {
    document: Arc<Document>,
    slots: Vec<u32>,
}

impl Shard {
    /// Indexes what differs from last time. `documents` are sorted by path.
    pub fn update<'a>(
        &mut self,
        documents: impl Iterator<Item = &'a Arc<Document>>,
    ) -> tantivy::Result<()> {
        let mut known = std::mem::take(&mut self.files).into_iter().peekable();
        self.files.reserve(known.len() + 1);
        for document in documents {
            if let Some(same) = known.next_if(|it| Arc::ptr_eq(&it.document, document)) {
                self.files.push(same);
                continue;
            }
            let path = &document.file.path;
            while let Some(gone) = known.next_if(|it| it.document.file.path < *path) {
                self.free(gone.slots);
            }
            let old = known.next_if(|it| it.document.file.path == *path);
            self.add_file(document, old.map(|it| it.slots).unwrap_or_default());
        }
        known.for_each(|gone| self.free(gone.slots));

        if self.slots.len() > 2 * self.live_count + SPARE_DEAD_SLOTS
            || self.postings.segment_count() > MAX_SEGMENTS
        {
            let files = std::mem::take(self).files;
            files
                .iter()
                .for_each(|file| self.add_file(&file.document, Vec::new()));
        }
        self.index_new_slots()
    }

    /// The live slots that hold `term`.
    pub fn postings(&self, term: &str) -> tantivy::Result<Vec<Posting>> {
        let mut postings = self.postings.of(term)?;
        if self.live_count < self.slots.len() {
            postings.retain(|posting| self.entry(posting.slot).is_some());
        }
        Ok(postings)
    }

    pub fn entry(&self, slot: u32) -> Option<&Arc<Entry>> {
        self.entries[slot as usize].as_ref()
    }

    /// An entry that says what it said in one of the `old` slots keeps that slot.
    fn add_file(&mut self, document: &Arc<Document>, old: Vec<u32>) {
        let searched = document.entries().iter().filter(|it| !is_scaffolding(it));
        let entries: Vec<_> = searched.collect();
        let holds = |part: &Self, slot: u32, entry: &Arc<Entry>| {
            part.entry(slot)
                .is_some_and(|it| Arc::ptr_eq(it, entry) || it.same_content(entry))
        };
        // Most changes add to the end, and need no map.
        let kept = old
            .iter()
            .zip(&entries)
            .take_while(|(slot, it)| holds(self, **slot, it))
            .count();
        let (mut slots, mut by_id) = (old[..kept].to_vec(), HashMap::new());
        for &slot in &old[kept..] {
            let twin = self
                .entry(slot)
                .and_then(|entry| by_id.insert(entry.id, slot));
            self.free(twin);
        }
        for entry in &entries[kept..] {
            let same = by_id
                .get(&entry.id)
                .is_some_and(|slot| holds(self, *slot, entry));
            let reused = same.then(|| by_id.remove(&entry.id)).flatten();
            slots.push(reused.unwrap_or_else(|| self.new_slot(entry)));
        }
        self.free(by_id.into_values());

        let mut above: Option<(u32, Option<Time>)> = None;
        for (&slot, entry) in slots.iter().zip(entries) {
            self.entries[slot as usize] = Some(entry.clone());
            let is_close = |time: Option<Time>| {
                let gap = entry
                    .time
                    .zip(time)
                    .map(|(this, above)| this.seconds_since(above));
                document.layout == Layout::Journal
                    && gap.is_some_and(|gap| gap.abs() <= RUN_GAP_SECONDS)
            };
            self.link(
                above
                    .filter(|(_, time)| is_close(*time))
                    .map(|(slot, _)| slot),
                slot,
            );
            above = Some((slot, entry.time));
        }
        self.files.push(File {
            document: document.clone(),
            slots,
        });
    }

    fn new_slot(&mut self, entry: &Entry) -> u32 {
        let day = entry.time.map(Day::of).unwrap_or_default();
        self.slots.push(DocStats {
            day,
            is_question: ends_in_question(entry),
            ..DocStats::default()
        });
        self.entries.push(None);
        self.live_count += 1;
        (self.slots.len() - 1) as u32
    }

    fn link(&mut self, before: Option<u32>, slot: u32) {
        self.slots[slot as usize].neighbours = [slot; 4];
        let Some(last) = before else { return };
        let last_but_one = self.slots[last as usize].neighbours[1];
        self.slots[last as usize].neighbours[2] = slot;
        self.slots[slot as usize].neighbours[1] = last;
        if last_but_one != last {
            self.slots[last_but_one as usize].neighbours[3] = slot;
            self.slots[slot as usize].neighbours[0] = last_but_one;
        }
    }

    fn free(&mut self, slots: impl IntoIterator<Item = u32>) {
        for slot in slots {
            self.entries[slot as usize] = None;
            self.live_count -= 1;
            self.total_length -= u64::from(std::mem::take(&mut self.slots[slot as usize]).length);
        }
    }

    fn index_new_slots(&mut self) -> tantivy::Result<()> {
        let Self {
            vocabulary,
            slots,
            entries,
            total_length,
            postings,
            ..
        } = self;
        postings.extend_to(slots.len() as u32, |slot| {
            let Some(entry) = &entries[slot as usize] else {
                return String::new();
            };
            let (terms, length) = terms_and_length(entry, vocabulary);
            let counted = std::mem::replace(&mut slots[slot as usize].length, length);
            *total_length += u64::from(length - counted);
            terms
        })
    }
}

fn terms_and_length(entry: &Entry, vocabulary: &mut Vocabulary) -> (String, u32) {
    let (mut terms, mut length) = (String::new(), 0);
    let mut push = |word: &str| {
        vocabulary.push_term(word, &mut terms);
        terms.push(' ');
    };
    for passage in passages(entry) {
        each_word(&passage, |word, role| {
            length += u32::from(adds_length(word, role));
            push(word);
        });
    }
    for heading in headings(entry) {
        // Its passage has counted it once.
        let weight = heading_weight(heading);
        each_word(heading, |word, _| (1..weight).for_each(|_| push(word)));
    }
    (terms, length)
}

fn adds_length(word: &str, role: Role) -> bool {
    role.is_in_sequence() && !is_stop_word(word)
}

/// A whole number, so that it can be indexed as repeats and costs a search nothing.
fn heading_weight(heading: &str) -> u32 {
    let mut length = 0;
    each_word(heading, |word, role| {
        length += u32::from(adds_length(word, role))
    });
    let damping = 1.0 - HEADING_B + HEADING_B * length.max(1) as f32 / USUAL_HEADING_WORDS;
    ((HEADING_WEIGHT / damping).round() as u32).max(2)
}
