//! Finds the hypotheses that bear on a question, and the entries that merely mention it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::belief::{Belief, Provenance};
use super::inquiry::GivenHypothesis;
use super::question::DecomposedQuestion;
use super::session::GraphSession;
use crate::catalog::{Catalog, EntryView, Filter, Hit, Query};
use crate::model::field::{CONFIDENCE, GOAL, HYPOTHESIS, PREDICTION, TITLE, TOPIC};
use crate::model::{Entry, Id, Kind, Result};

use crate::workspace::Call;

const HITS_PER_SEARCH: usize = 20;

pub struct Gathered {
    pub beliefs: Vec<Belief>,
    /// Entries that bear on the question but take no stance, and so count for nothing. Best first.
    pub related: Vec<Arc<Entry>>,
}

/// An entry that a search found, with the index of the question's part that it is about.
struct PartMatch {
    entry: EntryView,
    part: usize,
}

/// Returns the stored and the given hypotheses, still without their evidence.
pub fn gather(
    call: &Call,
    question: &DecomposedQuestion,
    session: &GraphSession,
) -> Result<Gathered> {
    let catalog = Catalog::of(call);
    let matches = search_parts(&catalog, question)?;
    let mut beliefs = stored_beliefs(&catalog, &matches, session)?;
    for (index, given) in session.hypotheses.iter().enumerate() {
        beliefs.push(given_belief(given, index + 1, question));
    }
    let related = matches
        .into_iter()
        .map(|found| found.entry.entry)
        .filter(|entry| !is_claim(entry))
        .collect();
    Ok(Gathered { beliefs, related })
}

/// Returns whether an entry states something that can be believed or doubted.
fn is_claim(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Hypothesis | Kind::Memory)
}

/// Searches for each part of the question, and returns each entry once.
fn search_parts(catalog: &Catalog, question: &DecomposedQuestion) -> Result<Vec<PartMatch>> {
    let mut matches: Vec<PartMatch> = Vec::new();
    for searched_part in &question.parts {
        // Claims get searches of their own, so that a long journal cannot bury them.
        let any_kind = Vec::new();
        for kinds in [vec![Kind::Hypothesis], vec![Kind::Memory], any_kind] {
            let query =
                Query::prose(&searched_part.text, HITS_PER_SEARCH).among(Filter::live(&kinds));
            for Hit { view: entry, .. } in catalog.search(&query)? {
                let is_new = matches.iter().all(|known| known.entry.id != entry.id);
                if is_new && let Some(part) = question.part_for(&text_with_fields(&entry)) {
                    matches.push(PartMatch { entry, part });
                }
            }
        }
    }
    Ok(matches)
}

fn text_with_fields(entry: &Entry) -> String {
    let fields = [TOPIC, TITLE, PREDICTION].map(|field| entry.get(field).unwrap_or_default());
    format!("{}\n{}", entry.text, fields.join("\n"))
}

/// Returns the live claims that are relevant, or whose goal is, in the order of their ids.
fn stored_beliefs(
    catalog: &Catalog,
    matches: &[PartMatch],
    session: &GraphSession,
) -> Result<Vec<Belief>> {
    let relevant = relevant_ids(matches, session);
    let ids: Vec<Id> = relevant.keys().copied().collect();
    let live_claims = Filter::live(&[Kind::Hypothesis, Kind::Memory]);
    let mut claims = catalog.all(&Filter {
        ids: Some(ids.clone()),
        ..live_claims.clone()
    })?;
    claims.extend(catalog.all(&Filter {
        goals: Some(ids),
        ..live_claims
    })?);

    let mut beliefs = BTreeMap::new();
    for entry in claims {
        let part_of_goal = || relevant.get(&entry.get(GOAL)?);
        let Some(&part) = relevant.get(&entry.id).or_else(part_of_goal) else {
            continue;
        };

        let origin = match entry.kind {
            Kind::Memory => Provenance::Memory,
            _ => Provenance::Journal,
        };
        let mut belief = Belief::new(entry.id.to_string(), &entry.text, origin);
        if let Some(confidence) = entry.get(CONFIDENCE) {
            belief.priors.push(confidence.0);
        }
        belief.prediction = entry.get(PREDICTION);
        belief.part = part;
        belief.is_stale = entry.staleness().is_some();
        belief.disputed_with.clone_from(&entry.disputed_with);
        beliefs.insert(entry.id, belief);
    }
    Ok(beliefs.into_values().collect())
}

/// Maps each relevant id to its part of the question, or to `None` if only given evidence names it.
///
/// A hypothesis need not repeat the question: its evidence or its goal may, or a rival memory.
fn relevant_ids(matches: &[PartMatch], session: &GraphSession) -> HashMap<Id, Option<usize>> {
    let mut parts = HashMap::new();
    for PartMatch { entry, part } in matches {
        let mut ids = vec![entry.id];
        if let Some(hypothesis) = entry.get(HYPOTHESIS) {
            ids.push(hypothesis);
        }
        ids.extend_from_slice(&entry.disputed_with);
        for id in ids {
            parts.entry(id).or_insert(Some(*part));
        }
    }
    for given in &session.evidence {
        if let Ok(id) = given.hypothesis.parse() {
            parts.entry(id).or_insert(None);
        }
    }
    parts
}

fn given_belief(given: &GivenHypothesis, number: usize, question: &DecomposedQuestion) -> Belief {
    let origin = if given.is_workers {
        Provenance::Worker
    } else {
        Provenance::Caller
    };
    let mut belief = Belief::new(format!("H{number}"), &given.text, origin);
    if let Some(prior) = given.prior {
        belief.priors.push(prior);
    }
    belief.prediction = given
        .prediction
        .clone()
        .filter(|text| !text.trim().is_empty());
    belief.part = question.part_for(&given.text);
    belief
}
