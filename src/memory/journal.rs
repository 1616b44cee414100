//! Goals, and the journal of work towards them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::{Contents, in_order};
use crate::model::field::{
    CONFIDENCE, GOAL, HYPOTHESIS, PRIORITY, Rank, SCAFFOLDING, STANCE, STATUS,
};
use crate::model::{Entry, Error, Id, Kind, Result, Stance, Status, word_enum};
use crate::workspace::Call;

const DEFAULT_RANK: Rank = Rank(5);

pub fn priority_out_of_range() -> Error {
    Error::invalid("Priority must be between 1 and 10")
}

pub fn rank(priority: f64) -> Result<Rank> {
    let is_valid = (1.0..=10.0).contains(&priority) && priority.fract() == 0.0;
    is_valid
        .then_some(Rank(priority as u8))
        .ok_or_else(priority_out_of_range)
}

pub fn rank_of(goal: &Entry) -> Rank {
    goal.get(PRIORITY).unwrap_or(DEFAULT_RANK)
}

pub fn status_of(goal: &Entry) -> Status {
    goal.get(STATUS).unwrap_or(Status::Active)
}

/// Written from a template, and so kept out of search and the briefing.
pub fn is_scaffolding(entry: &Entry) -> bool {
    entry.get(SCAFFOLDING) == Some(true)
}

pub fn new_goal(text: &str, rank: Option<Rank>) -> Entry {
    Entry::new(Kind::Goal, text)
        .with(STATUS, Status::Active)
        .with(PRIORITY, rank.unwrap_or(DEFAULT_RANK))
}

/// Stores a goal or a journal entry, once what it links to is known to exist.
pub fn record(call: &Call, entry: Entry) -> Result<Arc<Entry>> {
    for (link, kind) in [(GOAL, Kind::Goal), (HYPOTHESIS, Kind::Hypothesis)] {
        entry
            .get(link)
            .map(|id| call.find(id, &[kind]))
            .transpose()?;
    }
    if entry.get(STANCE).is_some() && entry.get(HYPOTHESIS).is_none() {
        return Err(Error::invalid(
            "A stance needs the hypothesis_id that it is about.",
        ));
    }
    if entry.get(STANCE).is_none() && entry.get(HYPOTHESIS).is_some() {
        return Err(Error::invalid(
            "hypothesis_id needs a stance: supports or contradicts.",
        ));
    }
    call.write_to(call.stores().journal(), |txn| txn.add(entry.clone()))
}

/// Stores a goal with a first observation, thought and hypothesis. `related` is what memory
/// holds about it, which the observation cites by id, so that it never outlives a purge.
pub fn scaffold(call: &Call, goal: &Entry, related: &[Arc<Entry>]) -> Result<Arc<Entry>> {
    let cited: Vec<_> = related
        .iter()
        .map(|entry| format!("{} {}", entry.kind, entry.id))
        .collect();
    let (observation, thought) = match &cited[..] {
        [] => (
            "Memory holds nothing about this goal".into(),
            "Start by observing the present state",
        ),
        cited => (
            format!("Memory holds these about this goal: {}", cited.join(", ")),
            "Start by reading the entries that memory holds about this goal",
        ),
    };
    let hypothesis = format!(
        "This goal can be reached: {}",
        crate::model::excerpt(&goal.text, 200)
    );
    let parts = [
        (Kind::Observation, &*observation),
        (Kind::Thought, thought),
        (Kind::Hypothesis, &hypothesis),
    ];
    call.write_to(call.stores().journal(), |txn| {
        let stored = txn.add(goal.clone())?;
        for (kind, text) in parts {
            txn.add(
                Entry::new(kind, text)
                    .with(GOAL, stored.id)
                    .with(SCAFFOLDING, true),
            )?;
        }
        Ok(stored)
    })
}

/// The goals and the caller's own journal.
pub struct Journal {
    entries: Vec<Arc<Entry>>,
}

impl Journal {
    pub fn read(call: &Call, kinds: &[Kind]) -> Self {
        let contents = call.contents(kinds);
        contents.problems().for_each(|problem| call.warn(problem));
        contents
            .documents()
            .flat_map(|it| it.notices())
            .for_each(|notice| call.warn(notice));
        let own = call.stores().journal().scope();
        let is_own = |it: &&Arc<Entry>| it.kind == Kind::Goal || it.location.file.scope == own;
        Self {
            entries: in_order(contents.entries().filter(is_own)),
        }
    }

    /// Oldest first.
    pub fn of(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Arc<Entry>> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    /// The highest priority first, and then the newest.
    pub fn active_goals(&self) -> Vec<Arc<Entry>> {
        let active = self
            .of(Kind::Goal)
            .rev()
            .filter(|goal| status_of(goal) == Status::Active);
        let mut goals: Vec<_> = active.cloned().collect();
        goals.sort_by_cached_key(|goal| Reverse(rank_of(goal)));
        goals
    }

    /// By hypothesis.
    pub fn evidence(&self) -> HashMap<Id, EvidenceCount> {
        let mut evidence: HashMap<Id, EvidenceCount> = HashMap::new();
        for entry in &self.entries {
            let Some((hypothesis, stance)) = entry.get(HYPOTHESIS).zip(entry.get(STANCE)) else {
                continue;
            };
            let evidence = evidence.entry(hypothesis).or_default();
            match stance {
                Stance::Supports => evidence.supporting += 1,
                Stance::Contradicts => evidence.contradicting += 1,
            }
        }
        evidence
    }

    pub fn verdicts(&self) -> Verdicts {
        Verdicts::from_ordered(&self.entries)
    }

    /// For each settled hypothesis that had a confidence: that, and whether it held.
    pub fn forecasts(&self) -> Vec<(f64, bool)> {
        let verdicts = self.verdicts();
        let forecast = |hypothesis: &Arc<Entry>| {
            let verdict = verdicts.on(hypothesis)?;
            Some((hypothesis.get(CONFIDENCE)?.0, verdict == Verdict::Confirmed))
        };
        self.of(Kind::Hypothesis).filter_map(forecast).collect()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceCount {
    pub supporting: usize,
    pub contradicting: usize,
}

word_enum!(Verdict { Confirmed = "confirmed", Refuted = "refuted" });

/// The latest assessment with a stance settles its hypothesis.
#[derive(Default)]
pub struct Verdicts(HashMap<Id, Verdict>);

impl Verdicts {
    /// The journal is walked only if there is a hypothesis among `entries`.
    pub fn about<'a>(call: &Call, entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> Self {
        match entries
            .into_iter()
            .any(|entry| entry.kind == Kind::Hypothesis)
        {
            true => Self::among(&call.contents(&[Kind::Assessment])),
            false => Self::default(),
        }
    }

    pub fn among(contents: &Contents) -> Self {
        // Whole files, as an undated assessment takes its time from whatever stands above it.
        let files = contents.documents().map(|document| document.entries());
        let assessed = files.filter(|file| file.iter().any(|it| it.kind == Kind::Assessment));
        Self::from_ordered(&in_order(assessed.flatten()))
    }

    fn from_ordered(entries: &[Arc<Entry>]) -> Self {
        let assessments = entries
            .iter()
            .filter(|entry| entry.kind == Kind::Assessment);
        let verdicts = assessments.filter_map(|assessment| {
            let verdict = match assessment.get(STANCE)? {
                Stance::Supports => Verdict::Confirmed,
                Stance::Contradicts => Verdict::Refuted,
            };
            Some((assessment.get(HYPOTHESIS)?, verdict))
        });
        Self(verdicts.collect())
    }

    /// `None` for an open hypothesis, and for any other kind.
    pub fn on(&self, entry: &Entry) -> Option<Verdict> {
        self.0
            .get(&entry.id)
            .copied()
            .filter(|_| entry.kind == Kind::Hypothesis)
    }
}
