//! What ranking needs of an index.

use std::sync::Arc;

use super::spelling::Spelling;
use crate::model::{Entry, Kind, Result, Time};

/// The index of one folder or shared file. It numbers its entries by slot, counted from 0. A slot
/// is dead once its entry has changed or gone, and is not used again.
pub trait Shard {
    /// Returns a number that stays the same for as long as the slots keep their meaning.
    #[allow(dead_code, reason = "only a reranker keeps anything by slot")]
    fn epoch(&self) -> u64;

    /// Returns the statistics of each slot.
    fn stats(&self) -> &[DocStats];

    fn totals(&self) -> Totals;

    /// Returns the time that each slot sorts by. An undated entry has that of the one above it in
    /// its file, and [`Time::EARLIEST`] if there is none.
    fn sort_times(&self) -> Result<&[Time]>;

    /// Returns the live slots that hold `term`, in order.
    fn postings(&self, term: &str) -> Result<Vec<Posting>>;

    /// Returns the words that a misspelt one may stand for. Some may be those of dead slots.
    fn vocabulary(&self) -> Result<&[Spelling]>;

    /// Returns the entry in a live slot.
    fn entry(&self, slot: u32) -> Result<Arc<Entry>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Posting {
    pub slot: u32,
    /// How often the entry holds the term.
    pub count: u32,
}

/// BM25's collection statistics, over the searchable slots.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub entries: usize,
    pub words: u64,
}

impl Totals {
    pub fn of(stats: &[DocStats]) -> Self {
        let mut totals = Self::default();
        for doc in stats {
            totals.entries += usize::from(doc.is_searchable());
            totals.words += u64::from(doc.length());
        }
        totals
    }
}

/// All that ranking and filtering read of every entry, in four bytes, since each cold search
/// loads them all. From the lowest bit: the length, the kind, and six flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DocStats(pub u32);

const LENGTH_BITS: u32 = 22;
const LENGTH_MASK: u32 = (1 << LENGTH_BITS) - 1;
/// The kind is counted from 1, which leaves 0 for a dead slot.
const KIND_MASK: u32 = 0b1111 << LENGTH_BITS;
const _: () = assert!(Kind::ALL.len() < 16);

impl DocStats {
    pub const DEAD: Self = Self(0);
    /// Some tool call would bring it.
    pub const HAS_TRIGGERS: u32 = 1 << 26;
    /// It has a time of its own.
    pub const DATED: u32 = 1 << 27;
    /// It was written from a template, and is not searched.
    pub const SCAFFOLDING: u32 = 1 << 28;
    /// It is a memory whose own file says that it no longer holds.
    pub const RETIRED: u32 = 1 << 29;
    pub const QUESTION: u32 = 1 << 30;
    /// It closely follows the searchable entry in the slot before it, in one journal file.
    pub const CONTINUES_RUN: u32 = 1 << 31;

    pub fn new(kind: Kind, length: u32) -> Self {
        Self(length.min(LENGTH_MASK) | (kind as u32 + 1) << LENGTH_BITS)
    }

    pub fn with(self, flag: u32, is_set: bool) -> Self {
        if is_set { Self(self.0 | flag) } else { self }
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// Returns the number of its words, without stop words.
    pub fn length(self) -> u32 {
        self.0 & LENGTH_MASK
    }

    /// Returns `None` for a dead slot.
    pub fn kind(self) -> Option<Kind> {
        let number = (self.0 & KIND_MASK) >> LENGTH_BITS;
        Kind::ALL.get(number.checked_sub(1)? as usize).copied()
    }

    pub fn is_live(self) -> bool {
        self != Self::DEAD
    }

    pub fn is_searchable(self) -> bool {
        self.is_live() && !self.has(Self::SCAFFOLDING)
    }

    /// Returns the entry's own time, given the time that it sorts by.
    pub fn own_time(self, sort_time: Time) -> Option<Time> {
        self.has(Self::DATED).then_some(sort_time)
    }
}
