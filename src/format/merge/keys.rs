//! Tells which items in three versions of a list are the same item, by giving them the same key.

use std::collections::{HashMap, HashSet};

use crate::model::{Entry, Kind};

/// Past this many pairs, edits are not looked for: each then counts as a deletion and an addition.
const MAX_COMPARISONS: usize = 250_000;
/// Two texts that share more than this part of their words may be one entry, edited.
const MIN_WORD_OVERLAP: f64 = 0.5;
const MILLIS_PER_MINUTE: i64 = 60_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ItemKey {
    pub name: String,
    /// How many earlier items of the list have the same name.
    occurrence: usize,
}

/// The keys of one version of a list.
pub struct KeyedList<'a> {
    pub keys: Vec<ItemKey>,
    /// For each item, the entry that it holds, if any.
    pub entries: Vec<Option<&'a Entry>>,
    indices: HashMap<ItemKey, usize>,
}

impl<'a> KeyedList<'a> {
    /// Keys the items by name. An entry that is an edit of one in `base` takes its key from there,
    /// because a hand-typed entry's id comes from its text, and so changes with an edit.
    pub fn new(
        names: Vec<String>,
        entries: Vec<Option<&'a Entry>>,
        base: Option<&KeyedList>,
    ) -> Self {
        let mut list = Self {
            keys: number_repeats(names),
            entries,
            indices: HashMap::new(),
        };
        if let Some(base) = base {
            for edit in find_edits(base, &list) {
                list.keys[edit.index] = base.keys[edit.base_index].clone();
            }
        }
        list.indices = list.keys.iter().cloned().zip(0..).collect();
        list
    }

    pub fn index_of(&self, key: &ItemKey) -> Option<usize> {
        self.indices.get(key).copied()
    }

    pub fn entry(&self, key: &ItemKey) -> Option<&'a Entry> {
        self.entries[self.index_of(key)?]
    }

    /// Returns the entries whose keys `other` lacks, each with its index.
    fn entries_missing_from(&self, other: &KeyedList) -> Vec<(usize, &'a Entry)> {
        let other_keys: HashSet<&ItemKey> = other.keys.iter().collect();
        let mut missing = Vec::new();
        for (index, key) in self.keys.iter().enumerate() {
            if let Some(entry) = self.entries[index]
                && !other_keys.contains(key)
            {
                missing.push((index, entry));
            }
        }
        missing
    }
}

fn number_repeats(names: Vec<String>) -> Vec<ItemKey> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut keys = Vec::new();
    for name in names {
        let count = counts.entry(name.clone()).or_default();
        keys.push(ItemKey {
            name,
            occurrence: *count,
        });
        *count += 1;
    }
    keys
}

/// An entry of one side that seems to be an entry of the base under another id.
struct InferredEdit {
    base_index: usize,
    index: usize,
    similarity: f64,
}

/// Pairs entries that only `side` has with entries that only `base` has, the most similar first.
fn find_edits(base: &KeyedList, side: &KeyedList) -> Vec<InferredEdit> {
    let removed = base.entries_missing_from(side);
    let added = side.entries_missing_from(base);
    if removed.len() * added.len() > MAX_COMPARISONS {
        return Vec::new();
    }

    let mut candidates = Vec::new();
    for &(index, new) in &added {
        for &(base_index, old) in &removed {
            if let Some(similarity) = similarity_as_edit(old, new) {
                candidates.push(InferredEdit {
                    base_index,
                    index,
                    similarity,
                });
            }
        }
    }
    candidates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));

    let mut paired_in_base = HashSet::new();
    let mut paired_in_side = HashSet::new();
    let mut edits = Vec::new();
    for edit in candidates {
        if paired_in_base.contains(&edit.base_index) || paired_in_side.contains(&edit.index) {
            continue;
        }
        paired_in_base.insert(edit.base_index);
        paired_in_side.insert(edit.index);
        edits.push(edit);
    }
    edits
}

/// Returns how similar the texts are, or `None` if `new` cannot be `old` under another id.
fn similarity_as_edit(old: &Entry, new: &Entry) -> Option<f64> {
    if old.kind != new.kind || old.time != new.time {
        return None;
    }
    let similarity = word_overlap(&old.text, &new.text);
    let is_similar = similarity > MIN_WORD_OVERLAP;
    let is_edit = if new.kind == Kind::Priority {
        // Each write of the Priority Context has a new id, and yet they all change one thing.
        true
    } else if old.location.has_written_id && new.location.has_written_id {
        // Tools on two branches write different ids for a typed entry that a person edited on one.
        is_similar && may_be_hand_typed(new)
    } else {
        is_similar || new.time.is_some()
    };
    is_edit.then_some(similarity)
}

/// A typed entry has no time, or one without the seconds that a tool would give it.
fn may_be_hand_typed(entry: &Entry) -> bool {
    entry
        .time
        .is_none_or(|time| time.millis() % MILLIS_PER_MINUTE == 0)
}

/// Returns the share of the shorter text's words that the other has too, so that a list which grew
/// is still that list.
fn word_overlap(a: &str, b: &str) -> f64 {
    let a_words: HashSet<&str> = a.split_whitespace().collect();
    let b_words: HashSet<&str> = b.split_whitespace().collect();
    let shared = a_words.intersection(&b_words).count();
    shared as f64 / a_words.len().min(b_words.len()).max(1) as f64
}
