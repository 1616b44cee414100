//! Goals, and the journal of work towards them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use crate::catalog::{Catalog, EntryView, Filter, Verdict};
use crate::model::field::{
    CONFIDENCE, GOAL, HYPOTHESIS, PRIORITY, Rank, SCAFFOLDING, STANCE, STATUS,
};
use crate::model::{Entry, Error, Id, Kind, Result, Stance, Status, excerpt};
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

pub fn new_goal(text: &str, rank: Option<Rank>) -> Entry {
    Entry::new(Kind::Goal, text)
        .with(STATUS, Status::Active)
        .with(PRIORITY, rank.unwrap_or(DEFAULT_RANK))
}

/// Stores a goal or a journal entry, after checking that what it links to exists.
pub fn record(call: &Call, entry: Entry) -> Result<Arc<Entry>> {
    if let Some(goal) = entry.get(GOAL) {
        Catalog::of(call).get(goal, &[Kind::Goal])?;
    }
    let has_stance = entry.get(STANCE).is_some();
    if let Some(hypothesis) = entry.get(HYPOTHESIS) {
        Catalog::of(call).get(hypothesis, &[Kind::Hypothesis])?;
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
/// so that their text does not outlive a purge. The journal is committed, so it cites no private or
/// user memory.
pub fn scaffold(call: &Call, goal: &Entry, related: &[EntryView]) -> Result<Arc<Entry>> {
    let mut related = related.to_vec();
    related.retain(|entry| entry.personal_scope().is_none());
    let observation = first_observation(&related);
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

fn first_observation(related: &[EntryView]) -> String {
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

/// Returns a filter for all that is stored of one layer: the goals that a call can see, or the
/// entries of one kind in its own journal.
pub fn layer(call: &Call, kind: Kind) -> Filter {
    let scope = (kind != Kind::Goal).then(|| call.stores().journal().scope());
    Filter {
        scope,
        ..Filter::stored(&[kind])
    }
}

/// Returns the active goals: the highest priority first, and then the newest.
pub fn active_goals(call: &Call) -> Result<Vec<EntryView>> {
    let mut goals = Catalog::of(call).all(&layer(call, Kind::Goal))?;
    goals.retain(|goal| status_of(goal) == Status::Active);
    goals.reverse();
    goals.sort_by_cached_key(|goal| Reverse(rank_of(goal)));
    Ok(goals)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceCount {
    pub supporting: usize,
    pub contradicting: usize,
}

/// Counts the entries of the call's own journal for and against each of `hypotheses`.
pub fn evidence(call: &Call, hypotheses: Vec<Id>) -> Result<HashMap<Id, EvidenceCount>> {
    let about = Filter {
        hypotheses: Some(hypotheses),
        scope: Some(call.stores().journal().scope()),
        ..Filter::stored(&Kind::of_journal())
    };
    let mut counts: HashMap<Id, EvidenceCount> = HashMap::new();
    for entry in Catalog::of(call).all(&about)? {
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
    Ok(counts)
}

/// A settled hypothesis that had a confidence.
pub struct Forecast {
    pub confidence: f64,
    pub has_held: bool,
}

pub fn forecasts(call: &Call) -> Result<Vec<Forecast>> {
    let mut forecasts = Vec::new();
    for hypothesis in Catalog::of(call).all(&layer(call, Kind::Hypothesis))? {
        if let Some(verdict) = hypothesis.verdict
            && let Some(confidence) = hypothesis.get(CONFIDENCE)
        {
            forecasts.push(Forecast {
                confidence: confidence.0,
                has_held: verdict == Verdict::Confirmed,
            });
        }
    }
    Ok(forecasts)
}
