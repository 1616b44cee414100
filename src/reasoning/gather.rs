//! Finds the hypotheses that bear on a question, and the entries that merely mention it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::belief::{Belief, Provenance};
use super::inquiry::GivenHypothesis;
use super::keywords::Passages;
use super::question::{DecomposedQuestion, PartMatch};
use super::session::GraphSession;
use crate::catalog::{Catalog, EntryView, Filter, Floor, Hit, Query, Work};
use crate::model::field::{
    CATEGORY, CONFIDENCE, GOAL, HYPOTHESIS, LEARNINGS, PREDICTION, TAGS, TITLE, TOPIC,
};
use crate::model::{Entry, Id, Kind, Result};
use crate::workspace::Call;

const HITS_PER_SEARCH: usize = 20;

pub struct Gathered {
    /// The session's latest.
    pub question: String,
    pub beliefs: Vec<Belief>,
    /// Entries that touch the current question but count for nothing. Best first.
    pub related: Vec<EntryView>,
}

/// An entry that a search found, and that is about a part of the question.
struct FoundEntry {
    entry: EntryView,
    part: PartMatch,
    missing_words: Vec<String>,
}

/// Returns the stored and the given hypotheses, still without their evidence.
pub fn gather(
    call: &Call,
    question: &DecomposedQuestion,
    session: &GraphSession,
) -> Result<Gathered> {
    let catalog = Catalog::of(call);
    let found = find_relevant(&catalog, question)?;
    let mut beliefs = stored_beliefs(&catalog, &found, session)?;
    for (index, given) in session.hypotheses.iter().enumerate() {
        beliefs.push(given_belief(given, index + 1, question, session));
    }
    for belief in &mut beliefs {
        belief.is_current |= !question.has_earlier_parts();
    }
    let mut related = Vec::new();
    for FoundEntry { entry, part, .. } in found {
        let name = entry.id.to_string();
        let is_belief = beliefs.iter().any(|belief| belief.name == name);
        if question.parts[part.index()].is_current && !is_belief {
            related.push(entry);
        }
    }
    Ok(Gathered {
        question: question.text.clone(),
        beliefs,
        related,
    })
}

/// Returns the hits that are about the question, the most relevant first.
fn find_relevant(catalog: &Catalog, question: &DecomposedQuestion) -> Result<Vec<FoundEntry>> {
    let hits = search_parts(catalog, question)?;
    let parents = catalog.all(&Filter {
        ids: Some(hits.iter().filter_map(|entry| parent_of(entry)).collect()),
        ..Filter::live(&[Kind::Goal, Kind::Hypothesis])
    })?;
    let strong_ids = above_floor(catalog, question)?;
    let mut found = Vec::new();
    for entry in hits {
        let parent = parents
            .iter()
            .find(|parent| parent_of(&entry) == Some(parent.id));
        let passages = passages_of(&entry, parent.map_or("", |parent| &parent.text));
        let Some(mut part) = question.best_match(&passages) else {
            continue;
        };
        // A text that lacks a distinctive word must make up for it with words that are rare here.
        let keywords = &question.parts[part.index()].keywords;
        if keywords.missing_from(&passages).next().is_some() && !strong_ids.contains(&entry.id) {
            part.loosen();
        }
        let missing_words = question.words_missing_from(&passages);
        found.push(FoundEntry {
            entry,
            part,
            missing_words,
        });
    }
    found.sort_by_key(|found| Reverse(found.part));
    Ok(found)
}

/// Returns the entries that match a part so strongly that they would be shown unasked.
fn above_floor(catalog: &Catalog, question: &DecomposedQuestion) -> Result<HashSet<Id>> {
    let mut ids = HashSet::new();
    for part in &question.parts {
        let work = Work {
            words: &part.text,
            paths: &[],
            floor: Floor::FirstPrompt,
        };
        for entry in catalog.relevant(work, &Filter::default())? {
            ids.insert(entry.id);
        }
    }
    Ok(ids)
}

/// Searches for each part of the question, and returns each entry once.
fn search_parts(catalog: &Catalog, question: &DecomposedQuestion) -> Result<Vec<EntryView>> {
    let mut entries = Vec::new();
    let mut seen_ids = HashSet::new();
    for part in &question.parts {
        let words = part.keywords.query();
        // Claims get searches of their own, so that a long journal cannot bury them.
        let any_kind = Vec::new();
        for kinds in [vec![Kind::Hypothesis], vec![Kind::Memory], any_kind] {
            let query = Query::prose(&words, HITS_PER_SEARCH).among(Filter::live(&kinds));
            for Hit { view, .. } in catalog.search(&query)? {
                if seen_ids.insert(view.id) {
                    entries.push(view);
                }
            }
        }
    }
    Ok(entries)
}

/// Evidence is read together with its hypothesis, and a hypothesis with its goal.
fn parent_of(entry: &Entry) -> Option<Id> {
    match entry.kind {
        Kind::Hypothesis => entry.get(GOAL),
        _ => entry.get(HYPOTHESIS),
    }
}

fn passages_of(entry: &Entry, parent_text: &str) -> Passages {
    let details = [PREDICTION, LEARNINGS].map(|field| entry.get(field).unwrap_or_default());
    let headings = [TOPIC, TITLE, CATEGORY].map(|field| entry.get(field).unwrap_or_default());
    let tags = entry.get(TAGS).unwrap_or_default();
    Passages::new(
        &format!("{}\n{}", entry.text, details.join("\n")),
        &format!(
            "{parent_text}\n{}\n{}",
            headings.join("\n"),
            tags.join("\n")
        ),
    )
}

/// Returns the live claims that are relevant, or whose goal is, in the order of their ids.
fn stored_beliefs(
    catalog: &Catalog,
    found: &[FoundEntry],
    session: &GraphSession,
) -> Result<Vec<Belief>> {
    let ranks = ranks_by_id(found);
    let mut ids: Vec<Id> = ranks.keys().copied().collect();
    let live_claims = Filter::live(&[Kind::Hypothesis, Kind::Memory]);
    let mut claims = catalog.all(&Filter {
        goals: Some(ids.clone()),
        ..live_claims.clone()
    })?;
    for given in &session.evidence {
        ids.extend(given.hypothesis.parse::<Id>().ok());
    }
    claims.extend(catalog.all(&Filter {
        ids: Some(ids),
        ..live_claims
    })?);

    let mut beliefs = BTreeMap::new();
    for entry in claims {
        let mut belief = stored_belief(&entry);
        let own_and_goal = [Some(entry.id), entry.get(GOAL)].into_iter().flatten();
        if let Some(&rank) = own_and_goal.filter_map(|id| ranks.get(&id)).min() {
            belief.rank = rank;
            belief.part = Some(found[rank].part.index());
            belief.is_current = found[rank].part.answers_current;
            belief.missing_words.clone_from(&found[rank].missing_words);
        }
        beliefs.insert(entry.id, belief);
    }
    Ok(beliefs.into_values().collect())
}

/// Maps each id that bears directly on the question to the index of the best entry that shows it.
///
/// A hypothesis need not repeat the question: its evidence or its goal may, or a rival memory.
fn ranks_by_id(found: &[FoundEntry]) -> HashMap<Id, usize> {
    let mut ranks = HashMap::new();
    for (rank, FoundEntry { entry, part, .. }) in found.iter().enumerate() {
        if !part.is_direct() {
            continue;
        }
        let mut ids = vec![entry.id];
        ids.extend(entry.get(HYPOTHESIS));
        ids.extend_from_slice(&entry.disputed_with);
        for id in ids {
            ranks.entry(id).or_insert(rank);
        }
    }
    ranks
}

fn stored_belief(entry: &EntryView) -> Belief {
    let origin = match entry.kind {
        Kind::Memory => Provenance::Memory,
        _ => Provenance::Journal,
    };
    let mut belief = Belief::new(entry.id.to_string(), &entry.text, origin);
    if let Some(confidence) = entry.get(CONFIDENCE) {
        belief.priors.push(confidence.0);
    }
    belief.prediction = entry.get(PREDICTION);
    belief.is_stale = entry.staleness().is_some();
    belief.disputed_with.clone_from(&entry.disputed_with);
    belief.rival_count = entry.rival_count;
    belief
}

fn given_belief(
    given: &GivenHypothesis,
    number: usize,
    question: &DecomposedQuestion,
    session: &GraphSession,
) -> Belief {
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
    let passages = Passages::new(&given.text, given.question.as_deref().unwrap_or_default());
    let part = question
        .best_match(&passages)
        .filter(|part| part.is_direct());
    belief.part = part.map(PartMatch::index);
    belief.is_current =
        given.question == session.subject() || part.is_some_and(|part| part.answers_current);
    belief
}
