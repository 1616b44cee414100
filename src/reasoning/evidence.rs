//! Attaches evidence to beliefs. Evidence is whatever takes a stance on a hypothesis: a journal
//! entry that links to it, or what a caller gave.

use std::collections::{HashMap, HashSet};

use super::belief::{Belief, Evidence, Provenance};
use super::gather::Gathered;
use super::inquiry::GivenEvidence;
use super::session::GraphSession;
use super::text::{is_same_text, normalize};
use crate::catalog::{Catalog, EntryView, Filter, file_order};
use crate::model::field::{HYPOTHESIS, SOURCE, STANCE};
use crate::model::{Error, Id, Kind, Result, Stance, excerpt};
use crate::workspace::Call;

const DEFAULT_STRENGTH: f64 = 0.5;
/// An assessment with a stance settles a hypothesis.
const ASSESSMENT_STRENGTH: f64 = 1.0;
/// A worker only judges what others saw.
const WORKER_STRENGTH: f64 = 0.25;

/// Evidence, with the index of the belief that it is about.
struct AssignedEvidence {
    belief_index: usize,
    evidence: Evidence,
    /// Whether this very call brought it.
    is_newly_given: bool,
}

/// Adds the stored and the given evidence to the beliefs, and removes from `related` the entries
/// that are now evidence. Returns how many pieces were repeats, which count only once.
pub fn integrate(call: &Call, session: &GraphSession, gathered: &mut Gathered) -> Result<usize> {
    let assigned = collect_evidence(call, session, &gathered.beliefs)?;
    let evidence_ids: HashSet<Id> = assigned
        .iter()
        .filter_map(|item| item.evidence.id)
        .collect();
    gathered
        .related
        .retain(|entry| !evidence_ids.contains(&entry.id));

    // New evidence on an earlier question's hypothesis takes that question up again.
    let is_follow_up = assigned
        .iter()
        .any(|item| item.is_newly_given && !gathered.beliefs[item.belief_index].is_current);
    for belief in &mut gathered.beliefs {
        belief.is_current |= is_follow_up;
    }

    let mut repeats = 0;
    for item in assigned {
        let is_new = gathered.beliefs[item.belief_index].add_evidence(item.evidence);
        if !is_new {
            repeats += 1;
        }
    }
    Ok(repeats)
}

/// Returns the evidence that the store holds about `beliefs`, followed by that of the session.
fn collect_evidence(
    call: &Call,
    session: &GraphSession,
    beliefs: &[Belief],
) -> Result<Vec<AssignedEvidence>> {
    let catalog = Catalog::of(call);
    let lookup = BeliefLookup::new(beliefs);
    let cited_ids = session
        .evidence
        .iter()
        .filter_map(|given| given.id)
        .collect();
    let cited = catalog.all(&Filter {
        ids: Some(cited_ids),
        ..Filter::stored(Kind::ALL)
    })?;
    let cited_entries: HashMap<Id, EntryView> =
        cited.into_iter().map(|view| (view.id, view)).collect();
    let stored_ids = beliefs
        .iter()
        .filter_map(|belief| belief.name.parse().ok())
        .collect();
    let mut linked = catalog.all(&Filter {
        hypotheses: Some(stored_ids),
        ..Filter::stored(Kind::ALL)
    })?;
    linked.sort_by(|one, other| file_order(one, other));

    let mut assigned = Vec::new();
    for entry in &linked {
        if let Some(hypothesis) = entry.get(HYPOTHESIS)
            && let Some(belief_index) = lookup.by_id(hypothesis)
            && let Some(stance) = entry.get(STANCE)
        {
            let evidence = entry_evidence(entry, stance);
            assigned.push(AssignedEvidence {
                belief_index,
                evidence,
                is_newly_given: false,
            });
        }
    }

    for given in &session.evidence {
        let is_newly_given = !session.is_from_earlier_call(given);
        match resolve(given, &lookup, &cited_entries) {
            Ok(Some(item)) => assigned.push(AssignedEvidence {
                is_newly_given,
                ..item
            }),
            Ok(None) if is_newly_given => call.warn(format!(
                "Evidence for `{}` was not counted: it is itself a hypothesis. Give what was seen.",
                excerpt(&given.hypothesis, 80)
            )),
            Ok(None) => {}
            Err(error) if is_newly_given => return Err(error),
            // What an earlier call rested on may have been forgotten since.
            Err(error) => call.warn(error),
        }
    }
    Ok(assigned)
}

/// Returns `None` for evidence that only states a hypothesis, or cites a claim as its own proof.
fn resolve(
    given: &GivenEvidence,
    lookup: &BeliefLookup,
    cited_entries: &HashMap<Id, EntryView>,
) -> Result<Option<AssignedEvidence>> {
    let Some(belief_index) = lookup.by_name_or_text(&given.hypothesis) else {
        return Err(unknown_hypothesis_error(given));
    };
    let text = given.text.as_deref().unwrap_or_default();
    let evidence = match given.id {
        None if lookup.is_a_guess(text) => return Ok(None),
        None => text_evidence(given),
        Some(id) if lookup.by_id(id) == Some(belief_index) => return Ok(None),
        Some(id) => match cited_entries.get(&id) {
            Some(entry) if entry.kind == Kind::Hypothesis => return Ok(None),
            Some(entry) if entry.is_live => entry_evidence(entry, given.stance),
            _ => return Err(unknown_entry_error(id)),
        },
    };
    Ok(Some(AssignedEvidence {
        belief_index,
        evidence: attribute_to_giver(evidence, given),
        is_newly_given: false,
    }))
}

/// Finds the index of the belief that a piece of evidence names.
struct BeliefLookup<'a> {
    beliefs: &'a [Belief],
    /// The names are in lower case.
    index_by_name: HashMap<String, usize>,
    /// The normalized texts of the beliefs that are no memories.
    guesses: HashSet<String>,
}

impl<'a> BeliefLookup<'a> {
    fn new(beliefs: &'a [Belief]) -> Self {
        let index_by_name = beliefs
            .iter()
            .enumerate()
            .map(|(index, belief)| (belief.name.to_lowercase(), index))
            .collect();
        let guesses = beliefs
            .iter()
            .filter(|belief| belief.origin != Provenance::Memory)
            .map(|belief| normalize(&belief.text))
            .collect();
        Self {
            beliefs,
            index_by_name,
            guesses,
        }
    }

    fn is_a_guess(&self, text: &str) -> bool {
        self.guesses.contains(&normalize(text))
    }

    fn by_id(&self, id: Id) -> Option<usize> {
        self.index_by_name.get(&id.to_string()).copied()
    }

    fn by_name_or_text(&self, reference: &str) -> Option<usize> {
        if let Some(index) = self.index_by_name.get(&reference.trim().to_lowercase()) {
            return Some(*index);
        }
        self.beliefs
            .iter()
            .position(|belief| is_same_text(&belief.text, reference))
    }
}

fn entry_evidence(entry: &EntryView, stance: Stance) -> Evidence {
    let strength = match entry.kind {
        Kind::Assessment => ASSESSMENT_STRENGTH,
        _ => DEFAULT_STRENGTH,
    };
    Evidence {
        id: Some(entry.id),
        text: entry.text.clone(),
        stance,
        origin: Provenance::Journal,
        source: entry.get(SOURCE),
        strength,
        is_stale: entry.staleness().is_some(),
        is_disputed: !entry.disputed_with.is_empty(),
    }
}

fn text_evidence(given: &GivenEvidence) -> Evidence {
    Evidence {
        id: None,
        text: given.text.clone().unwrap_or_default(),
        stance: given.stance,
        origin: Provenance::Caller,
        source: None,
        strength: DEFAULT_STRENGTH,
        is_stale: false,
        is_disputed: false,
    }
}

/// Sets the origin, the strength and the source by who gave the evidence and what they said of it.
fn attribute_to_giver(mut evidence: Evidence, given: &GivenEvidence) -> Evidence {
    if given.is_workers {
        evidence.origin = Provenance::Worker;
        evidence.strength = WORKER_STRENGTH;
    } else {
        evidence.origin = Provenance::Caller;
        evidence.strength = given.strength.unwrap_or(DEFAULT_STRENGTH);
    }
    if given.source.is_some() {
        evidence.source.clone_from(&given.source);
    }
    evidence
}

fn unknown_hypothesis_error(given: &GivenEvidence) -> Error {
    Error::invalid(format!(
        "Evidence is about `{}`, which is no hypothesis here. Give a stored one's id, or the text \
         or number (H1) of one in parameters.hypotheses.",
        excerpt(&given.hypothesis, 80)
    ))
}

fn unknown_entry_error(id: Id) -> Error {
    Error::not_found(format!("Evidence cites {id}, which is no live entry."))
}
