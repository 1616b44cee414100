//! Goals, and the journal of work towards them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::contents::{Contents, in_order};
use crate::model::field::{
    CONFIDENCE, GOAL, HYPOTHESIS, PRIORITY, Rank, SCAFFOLDING, STANCE, STATUS,
};
use crate::model::{Entry, Error, Id, Kind, Result, Stance, Status, excerpt, word_enum};
use crate::workspace::Call;

const DEFAULT_RANK: Rank = Rank(5);

pub fn priority_out_of_range() -> Error {
    Error::invalid("Priority must be between 1 and 10")
}

/// Converts a goal's priority, which must be a whole number from 1 to 10.
pub fn rank(priority: f64) -> Result<Rank> {
    let is_valid = (1.0..=10.0).contains(&priority) && priority.fract() == 0.0;
    if !is_valid {
        return Err(priority_out_of_range());
    }
    Ok(Rank(priority as u8))
}

pub fn rank_of(goal: &Entry) -> Rank {
    goal.get(PRIORITY).unwrap_or(DEFAULT_RANK)
}

pub fn status_of(goal: &Entry) -> Status {
    goal.get(STATUS).unwrap_or(Status::Active)
}

/// Returns whether [`scaffold`] wrote the entry from a template. Search and the briefing leave
/// such entries out.
pub fn is_scaffolding(entry: &Entry) -> bool {
    entry.get(SCAFFOLDING) == Some(true)
}

pub fn new_goal(text: &str, rank: Option<Rank>) -> Entry {
    Entry::new(Kind::Goal, text)
        .with(STATUS, Status::Active)
        .with(PRIORITY, rank.unwrap_or(DEFAULT_RANK))
}

/// Stores a goal or a journal entry, after checking that what it links to exists.
pub fn record(call: &Call, entry: Entry) -> Result<Arc<Entry>> {
    if let Some(goal) = entry.get(GOAL) {
        call.find(goal, &[Kind::Goal])?;
    }
    let has_stance = entry.get(STANCE).is_some();
    if let Some(hypothesis) = entry.get(HYPOTHESIS) {
        call.find(hypothesis, &[Kind::Hypothesis])?;
        if !has_stance {
            return Err(Error::invalid(
                "hypothesis_id needs a stance: supports or contradicts.",
            ));
        }
    } else if has_stance {
        return Err(Error::invalid(
            "A stance needs the hypothesis_id that it is about.",
        ));
    }
    call.write_to(call.stores().journal(), |txn| txn.add(entry.clone()))
}

/// Stores a goal with a first observation, thought and hypothesis.
///
/// `related` is what memory holds about the goal. The observation cites those entries only by id,
/// so that their text does not outlive a purge.
pub fn scaffold(call: &Call, goal: &Entry, related: &[Arc<Entry>]) -> Result<Arc<Entry>> {
    let observation = first_observation(related);
    let thought = if related.is_empty() {
        "Start by observing the present state"
    } else {
        "Start by reading the entries that memory holds about this goal"
    };
    let hypothesis = format!("This goal can be reached: {}", excerpt(&goal.text, 200));
    let scaffolding = [
        (Kind::Observation, observation.as_str()),
        (Kind::Thought, thought),
        (Kind::Hypothesis, hypothesis.as_str()),
    ];
    call.write_to(call.stores().journal(), |txn| {
        let stored_goal = txn.add(goal.clone())?;
        for (kind, text) in scaffolding {
            let entry = Entry::new(kind, text)
                .with(GOAL, stored_goal.id)
                .with(SCAFFOLDING, true);
            txn.add(entry)?;
        }
        Ok(stored_goal)
    })
}

fn first_observation(related: &[Arc<Entry>]) -> String {
    if related.is_empty() {
        return "Memory holds nothing about this goal".into();
    }
    let citations: Vec<String> = related
        .iter()
        .map(|entry| format!("{} {}", entry.kind, entry.id))
        .collect();
    format!(
        "Memory holds these about this goal: {}",
        citations.join(", ")
    )
}

/// The goals and the caller's own journal.
pub struct Journal {
    /// Oldest first.
    entries: Vec<Arc<Entry>>,
}

impl Journal {
    /// Reads the files that hold `kinds`. What is broken or doubtful in them becomes a warning.
    pub fn read(call: &Call, kinds: &[Kind]) -> Self {
        let contents = call.contents(kinds);
        for problem in contents.problems() {
            call.warn(problem);
        }
        for document in contents.documents() {
            for notice in document.notices() {
                call.warn(notice);
            }
        }
        let own_scope = call.stores().journal().scope();
        let entries = contents
            .entries()
            .filter(|entry| entry.kind == Kind::Goal || entry.location.file.scope == own_scope);
        Self {
            entries: in_order(entries),
        }
    }

    /// Returns the entries of one kind, oldest first.
    pub fn of(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Arc<Entry>> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    /// Returns the active goals: the highest priority first, and then the newest.
    pub fn active_goals(&self) -> Vec<Arc<Entry>> {
        let mut goals: Vec<_> = self
            .of(Kind::Goal)
            .rev()
            .filter(|goal| status_of(goal) == Status::Active)
            .cloned()
            .collect();
        goals.sort_by_cached_key(|goal| Reverse(rank_of(goal)));
        goals
    }

    /// Counts the entries for and against each hypothesis, by its id.
    pub fn evidence(&self) -> HashMap<Id, EvidenceCount> {
        let mut counts: HashMap<Id, EvidenceCount> = HashMap::new();
        for entry in &self.entries {
            if let Some(hypothesis) = entry.get(HYPOTHESIS)
                && let Some(stance) = entry.get(STANCE)
            {
                let count = counts.entry(hypothesis).or_default();
                match stance {
                    Stance::Supports => count.supporting += 1,
                    Stance::Contradicts => count.contradicting += 1,
                }
            }
        }
        counts
    }

    pub fn verdicts(&self) -> Verdicts {
        Verdicts::from_oldest_first(&self.entries)
    }

    /// Returns the confidence of each settled hypothesis that had one, and whether it held.
    pub fn forecasts(&self) -> Vec<(f64, bool)> {
        let verdicts = self.verdicts();
        let mut forecasts = Vec::new();
        for hypothesis in self.of(Kind::Hypothesis) {
            if let Some(verdict) = verdicts.on(hypothesis)
                && let Some(confidence) = hypothesis.get(CONFIDENCE)
            {
                forecasts.push((confidence.0, verdict == Verdict::Confirmed));
            }
        }
        forecasts
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceCount {
    pub supporting: usize,
    pub contradicting: usize,
}

word_enum!(Verdict { Confirmed = "confirmed", Refuted = "refuted" });

/// The verdict on each settled hypothesis. Its latest assessment with a stance decides.
#[derive(Default)]
pub struct Verdicts(HashMap<Id, Verdict>);

impl Verdicts {
    /// Returns the verdicts that `entries` need. Reads the journal only if one is a hypothesis.
    pub fn about<'a>(call: &Call, entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> Self {
        let mut entries = entries.into_iter();
        if entries.any(|entry| entry.kind == Kind::Hypothesis) {
            Self::among(&call.contents(&[Kind::Assessment]))
        } else {
            Self::default()
        }
    }

    /// Returns the verdicts of the assessments in `contents`.
    pub fn among(contents: &Contents) -> Self {
        // Whole files, as an undated assessment takes its time from whatever stands above it.
        let files_with_assessments = contents
            .documents()
            .map(|document| document.entries())
            .filter(|entries| entries.iter().any(|entry| entry.kind == Kind::Assessment));
        Self::from_oldest_first(&in_order(files_with_assessments.flatten()))
    }

    fn from_oldest_first(entries: &[Arc<Entry>]) -> Self {
        let mut verdicts = HashMap::new();
        for entry in entries {
            if entry.kind == Kind::Assessment
                && let Some(stance) = entry.get(STANCE)
                && let Some(hypothesis) = entry.get(HYPOTHESIS)
            {
                let verdict = match stance {
                    Stance::Supports => Verdict::Confirmed,
                    Stance::Contradicts => Verdict::Refuted,
                };
                verdicts.insert(hypothesis, verdict);
            }
        }
        Self(verdicts)
    }

    /// Returns the verdict on a hypothesis, or `None` for an open one and for any other kind.
    pub fn on(&self, entry: &Entry) -> Option<Verdict> {
        if entry.kind != Kind::Hypothesis {
            return None;
        }
        self.0.get(&entry.id).copied()
    }
}
