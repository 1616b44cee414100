//! Which entries bear on a task enough to be shown unasked, and in what order.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::model::field::FILES;
use crate::model::{Anchor, Entry};
use crate::search::Rated;

/// In the units of [`Rated::strength`]: about two rare words in an entry's first line.
const FLOOR: f32 = 2.75;
/// Recall on every prompt adds noise, so the floor is higher once work is under way.
const LATER_FLOOR: f32 = 3.6;
/// An entry on a file in play needs this share of the floor.
const ON_FILE_SHARE: f32 = 0.5;
/// Once one entry has shown the task to be on topic, the others need this share.
const COMPANION_SHARE: f32 = 0.7;
/// What a file in play adds to an entry's rank, where the strongest entry has 1.
const ON_FILE_BONUS: f32 = 0.5;
/// The newest candidate gains this share, and each older one three quarters of the one before.
const RECENCY_BONUS: f32 = 0.4;
const RECENCY_DECAY: f32 = 0.75;

/// What an agent is about to do.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub words: &'a str,
    /// The files in play, from the project's root.
    pub paths: &'a [String],
    pub floor: Floor,
}

/// How sure a match must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Floor {
    /// For a step of a run. It is a few words long, and all of them are to the point.
    Step,
    FirstPrompt,
    /// For a later prompt, or a failure's output.
    Later,
}

impl Floor {
    fn strength(self) -> f32 {
        match self {
            Self::Step | Self::FirstPrompt => FLOOR,
            Self::Later => LATER_FLOOR,
        }
    }

    /// A short task cannot reach the strength, however exactly an entry answers it.
    fn is_met_by_coverage(self, rated: &Rated) -> bool {
        match self {
            Self::Step => rated.coverage >= 0.5 && !rated.is_passing_mention,
            Self::FirstPrompt => rated.coverage >= 1.0,
            Self::Later => false,
        }
    }
}

struct Ranked {
    entry: Arc<Entry>,
    /// Its strength as a share of the floor that it must pass.
    margin: f32,
    rank: f32,
}

/// Returns the entries that pass the floor, the best first.
pub fn above_floor(mut rated: Vec<Rated>, work: Work) -> Vec<Arc<Entry>> {
    let strongest = rated
        .iter()
        .map(|one| one.strength)
        .fold(f32::MIN_POSITIVE, f32::max);
    rated.sort_by_key(|one| Reverse(one.entry.time));

    let mut candidates = Vec::new();
    for (newer, one) in rated.into_iter().enumerate() {
        let recency = RECENCY_DECAY.powf(newer as f32);
        let mut rank = one.strength / strongest * (1.0 + RECENCY_BONUS * recency);
        let mut margin = one.strength / work.floor.strength();
        if is_on_one_of(&one.entry, work.paths) {
            rank += ON_FILE_BONUS;
            margin /= ON_FILE_SHARE;
        }
        if work.floor.is_met_by_coverage(&one) {
            margin = margin.max(1.0);
        }
        candidates.push(Ranked {
            entry: one.entry,
            margin,
            rank,
        });
    }
    if candidates.iter().all(|candidate| candidate.margin < 1.0) {
        return Vec::new();
    }
    candidates.retain(|candidate| candidate.margin >= COMPANION_SHARE);
    candidates.sort_by(|one, other| other.rank.total_cmp(&one.rank));
    candidates
        .into_iter()
        .map(|candidate| candidate.entry)
        .collect()
}

fn is_on_one_of(entry: &Entry, paths: &[String]) -> bool {
    !paths.is_empty()
        && entry.get(FILES).unwrap_or_default().iter().any(|file| {
            let anchor = Anchor::parse(file);
            paths.iter().any(|path| anchor.covers(path))
        })
}
