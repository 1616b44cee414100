//! Works out which entry became which. An entry typed by hand has no lasting id, so it is
//! recognised by its content, its file and time, and last by its words.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use crate::catalog::dice_coefficient;
use crate::model::{Entry, Kind, Storage, lowercase_words};

/// The share of their words that two texts need in common to be one entry, edited.
const MIN_SIMILARITY: f64 = 0.6;
/// With more pairs than this to compare by their words, entries are shown as removed and added.
const MAX_COMPARISONS: usize = 250_000;

pub struct Pairing {
    pub pairs: Vec<EntryPair>,
    pub removed: Vec<Arc<Entry>>,
    pub added: Vec<Arc<Entry>>,
}

/// Two versions of one entry, which may say the same.
pub struct EntryPair {
    pub old: Arc<Entry>,
    pub new: Arc<Entry>,
}

/// A possible pair, as indices into `removed` and `added`.
struct PairIndices {
    old: usize,
    new: usize,
}

impl Pairing {
    /// Pairs the entries in several passes, the surest evidence first.
    pub fn of(old: Vec<Arc<Entry>>, new: Vec<Arc<Entry>>) -> Self {
        let id = |entry: &Entry| Some(entry.id);
        let text = |entry: &Entry| Some(entry.text.clone());
        let own_file = |entry: &Entry| {
            let has_own_file = matches!(entry.kind.storage(), Storage::Folder(_));
            has_own_file.then(|| entry.location.file.path.clone())
        };
        let file_and_time = |entry: &Entry| {
            let path = entry.location.file.path.clone();
            Some((path, entry.kind, entry.time?.millis()))
        };
        let priority_context = |entry: &Entry| (entry.kind == Kind::Priority).then_some(());
        let always = |_: &Entry, _: &Entry| true;

        let mut pairing = Self {
            pairs: Vec::new(),
            removed: old,
            added: new,
        };
        pairing.pair_by_key(id, Entry::same_content);
        pairing.pair_by_key(id, always);
        pairing.pair_by_key(text, |old, new| {
            may_be_same(old, new) && old.same_content(new)
        });
        pairing.pair_by_key(text, may_be_same);
        pairing.pair_by_key(own_file, may_be_same);
        pairing.pair_by_key(file_and_time, |old, new| {
            may_be_same(old, new) && !words(old).is_disjoint(&words(new))
        });
        pairing.pair_by_similarity();
        pairing.pair_by_key(priority_context, always);
        pairing
    }

    /// Pairs, in order, the remaining entries that have the same key and pass `is_match`.
    fn pair_by_key<K: Hash + Eq>(
        &mut self,
        key_of: impl Fn(&Entry) -> Option<K>,
        is_match: impl Fn(&Entry, &Entry) -> bool,
    ) {
        let mut unpaired: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, entry) in self.removed.iter().enumerate() {
            if let Some(key) = key_of(entry) {
                unpaired.entry(key).or_default().push_back(index);
            }
        }

        let mut pairs = Vec::new();
        for (new, entry) in self.added.iter().enumerate() {
            let Some(candidates) = key_of(entry).and_then(|key| unpaired.get_mut(&key)) else {
                continue;
            };
            let first_match = candidates
                .iter()
                .position(|&old| is_match(&self.removed[old], entry));
            if let Some(position) = first_match
                && let Some(old) = candidates.remove(position)
            {
                pairs.push(PairIndices { old, new });
            }
        }
        self.move_to_pairs(pairs);
    }

    /// Pairs the remaining entries that share most of their words, the most similar first.
    fn pair_by_similarity(&mut self) {
        let comparisons = self.removed.len().saturating_mul(self.added.len());
        if comparisons == 0 || comparisons > MAX_COMPARISONS {
            return;
        }
        let new_words: Vec<_> = self.added.iter().map(|entry| words(entry)).collect();
        let mut candidates = Vec::new();
        for (old, old_entry) in self.removed.iter().enumerate() {
            let old_words = words(old_entry);
            for (new, new_entry) in self.added.iter().enumerate() {
                if old_entry.kind != new_entry.kind || !may_be_same(old_entry, new_entry) {
                    continue;
                }
                let similarity = dice_coefficient(&old_words, &new_words[new]);
                if similarity >= MIN_SIMILARITY {
                    candidates.push((similarity, PairIndices { old, new }));
                }
            }
        }
        candidates.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        self.move_to_pairs(candidates.into_iter().map(|(_, pair)| pair).collect());
    }

    /// Moves entries from `removed` and `added` to `pairs`. Only an entry's first pair counts.
    fn move_to_pairs(&mut self, candidates: Vec<PairIndices>) {
        let mut paired_old = HashSet::new();
        let mut paired_new = HashSet::new();
        for PairIndices { old, new } in candidates {
            if paired_old.contains(&old) || paired_new.contains(&new) {
                continue;
            }
            paired_old.insert(old);
            paired_new.insert(new);
            self.pairs.push(EntryPair {
                old: self.removed[old].clone(),
                new: self.added[new].clone(),
            });
        }
        self.removed = without_indices(&self.removed, &paired_old);
        self.added = without_indices(&self.added, &paired_new);
    }
}

fn without_indices(entries: &[Arc<Entry>], indices: &HashSet<usize>) -> Vec<Arc<Entry>> {
    (0..entries.len())
        .filter(|index| !indices.contains(index))
        .map(|index| entries[index].clone())
        .collect()
}

/// Two written ids that differ are two entries, however alike.
fn may_be_same(old: &Entry, new: &Entry) -> bool {
    !old.location.has_written_id || !new.location.has_written_id
}

fn words(entry: &Entry) -> HashSet<String> {
    lowercase_words(&entry.text).collect()
}
