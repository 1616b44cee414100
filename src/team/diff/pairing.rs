//! Which entry became which. An entry typed by hand has no lasting id, so it is told by its
//! content, its place, and last by its words.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use crate::model::{Entry, Kind, Storage};

/// The share of their words that two texts need in common to be one entry, edited.
const LIKENESS: f64 = 0.6;
/// With more pairs than this to weigh, entries are shown as removed and added.
const MAX_WEIGHED: usize = 250_000;

#[derive(Default)]
pub struct Pairing {
    /// Old and new, which may say the same.
    pub pairs: Vec<(Arc<Entry>, Arc<Entry>)>,
    pub removed: Vec<Arc<Entry>>,
    pub added: Vec<Arc<Entry>>,
}

impl Pairing {
    pub fn of(old: Vec<Arc<Entry>>, new: Vec<Arc<Entry>>) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            removed: old,
            added: new,
        };
        let path = |entry: &Entry| entry.location.file.path.clone();
        pairing.join(|it| Some(it.id), Entry::same_content);
        pairing.join(|it| Some(it.id), |_, _| true);
        let text = |entry: &Entry| Some(entry.text.clone());
        pairing.join(text, |old, new| {
            may_be_one(old, new) && old.same_content(new)
        });
        pairing.join(text, may_be_one);
        pairing.join(
            |it| matches!(it.kind.storage(), Storage::Folder(_)).then(|| path(it)),
            may_be_one,
        );
        pairing.join(
            |it| Some((path(it), it.kind, it.time?.millis())),
            |old, new| may_be_one(old, new) && likeness(&words(old), &words(new)) > 0.0,
        );
        pairing.join_alike();
        pairing.join(|it| (it.kind == Kind::Priority).then_some(()), |_, _| true);
        pairing
    }

    /// Pairs, in order, the entries left that have the same key and `fit`.
    fn join<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Entry) -> Option<K>,
        fit: impl Fn(&Entry, &Entry) -> bool,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (place, old) in self.removed.iter().enumerate() {
            key(old)
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(place));
        }
        let found = self.added.iter().enumerate().filter_map(|(place, new)| {
            let olds = waiting.get_mut(&key(new)?)?;
            let at = olds.iter().position(|old| fit(&self.removed[*old], new))?;
            Some((olds.remove(at)?, place))
        });
        self.take(found.collect());
    }

    fn join_alike(&mut self) {
        if !(1..=MAX_WEIGHED).contains(&self.removed.len().saturating_mul(self.added.len())) {
            return;
        }
        let new_words = Vec::from_iter(self.added.iter().map(|it| words(it)));
        let mut candidates = Vec::new();
        for (from, old) in self.removed.iter().enumerate() {
            let old_words = words(old);
            let peers = self.added.iter().enumerate();
            let peers = peers.filter(|(_, new)| old.kind == new.kind && may_be_one(old, new));
            let weighed = peers.map(|(to, _)| (likeness(&old_words, &new_words[to]), from, to));
            candidates.extend(weighed.filter(|(likeness, ..)| *likeness >= LIKENESS));
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.take(
            candidates
                .into_iter()
                .map(|(_, from, to)| (from, to))
                .collect(),
        );
    }

    /// Moves pairs, given by their places, out of the two lists. An entry's first pair counts.
    fn take(&mut self, places: Vec<(usize, usize)>) {
        let [mut old, mut new] =
            [&mut self.removed, &mut self.added].map(|it| Vec::from_iter(it.drain(..).map(Some)));
        for (from, to) in places {
            if old[from].is_some() && new[to].is_some() {
                self.pairs.extend(old[from].take().zip(new[to].take()));
            }
        }
        self.removed.extend(old.into_iter().flatten());
        self.added.extend(new.into_iter().flatten());
    }
}

/// Two written ids that differ are two entries, however alike.
fn may_be_one(old: &Entry, new: &Entry) -> bool {
    !(old.location.has_written_id && new.location.has_written_id)
}

fn words(entry: &Entry) -> HashSet<String> {
    let words = entry.text.split(|it: char| !it.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn likeness(one: &HashSet<String>, other: &HashSet<String>) -> f64 {
    2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()).max(1) as f64
}
