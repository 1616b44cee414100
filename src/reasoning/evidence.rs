//! Evidence is what takes a stance on a hypothesis: a journal entry that links to it, or what a
//! caller gave.

use std::collections::{HashMap, HashSet};

use super::belief::{Evidence, Origin};
use super::gather::Found;
use super::question::sameness;
use super::session::{GivenEvidence, Session};
use crate::anchors::AnchorChecker;
use crate::memory::Liveness;
use crate::model::field::{HYPOTHESIS, SOURCE, STANCE};
use crate::model::{Entry, Error, Id, Kind, Result, Stance, excerpt};
use crate::workspace::Call;

const USUAL_STRENGTH: f64 = 0.5;
/// An assessment with a stance settles a hypothesis.
const ASSESSMENT_STRENGTH: f64 = 1.0;
/// A worker only judges what others saw.
const WORKERS_STRENGTH: f64 = 0.25;

/// Gives how many repeats were not counted.
pub fn integrate(call: &Call, session: &Session, found: &mut Found) -> Result<usize> {
    let (contents, liveness, checker) = (
        call.contents(Kind::ALL),
        Liveness::of(call),
        AnchorChecker::new(call),
    );
    let of_entry = |entry: &Entry, stance: Stance| Evidence {
        id: Some(entry.id),
        text: entry.text.clone(),
        stance,
        origin: Origin::Journal,
        source: entry.get(SOURCE),
        strength: if entry.kind == Kind::Assessment {
            ASSESSMENT_STRENGTH
        } else {
            USUAL_STRENGTH
        },
        is_stale: checker.verdict(entry).is_some(),
        is_disputed: !liveness.disputed_with(entry.id).is_empty(),
    };
    let cited: HashSet<Id> = session
        .evidence
        .iter()
        .filter_map(|given| given.id)
        .collect();
    let places: HashMap<String, usize> = found
        .beliefs
        .iter()
        .map(|it| it.name.to_lowercase())
        .zip(0..)
        .collect();
    let (mut all, mut entries) = (Vec::new(), HashMap::new());
    for entry in contents.entries() {
        let place = entry
            .get(HYPOTHESIS)
            .and_then(|id| places.get(&id.to_string()));
        all.extend(
            place
                .zip(entry.get(STANCE))
                .map(|(place, stance)| (*place, of_entry(entry, stance))),
        );
        entries.extend(cited.contains(&entry.id).then_some((entry.id, entry)));
    }

    for given in &session.evidence {
        let by_text = || {
            found
                .beliefs
                .iter()
                .position(|it| sameness(&it.text) == sameness(&given.hypothesis))
        };
        let place = places
            .get(&given.hypothesis.trim().to_lowercase())
            .copied()
            .or_else(by_text);
        let evidence = match given.id {
            Some(id) => entries
                .get(&id)
                .filter(|it| liveness.is_live(it))
                .map(|it| of_entry(it, given.stance)),
            None => Some(of_text(given)),
        };
        match (place, evidence) {
            (Some(place), Some(evidence)) => all.push((place, as_given(evidence, given))),
            // What an earlier call rested on may have been forgotten since.
            (place, _) if session.is_earlier(given) => call.warn(unknown(given, place)),
            (place, _) => return Err(unknown(given, place)),
        }
    }
    let counted: HashSet<Id> = all.iter().filter_map(|(_, evidence)| evidence.id).collect();
    found.related.retain(|entry| !counted.contains(&entry.id));
    Ok(all
        .into_iter()
        .map(|(place, evidence)| usize::from(!found.beliefs[place].add(evidence)))
        .sum())
}

fn of_text(given: &GivenEvidence) -> Evidence {
    let (id, source, is_stale, is_disputed) = Default::default();
    let (text, stance) = (given.text.clone().unwrap_or_default(), given.stance);
    Evidence {
        id,
        text,
        stance,
        origin: Origin::Caller,
        source,
        strength: USUAL_STRENGTH,
        is_stale,
        is_disputed,
    }
}

fn as_given(evidence: Evidence, given: &GivenEvidence) -> Evidence {
    let (origin, strength) = match given.is_workers {
        true => (Origin::Worker, WORKERS_STRENGTH),
        false => (Origin::Caller, given.strength.unwrap_or(USUAL_STRENGTH)),
    };
    Evidence {
        origin,
        strength,
        source: given.source.clone().or(evidence.source),
        ..evidence
    }
}

fn unknown(given: &GivenEvidence, hypothesis: Option<usize>) -> Error {
    match given.id.filter(|_| hypothesis.is_some()) {
        Some(id) => Error::not_found(format!("Evidence cites {id}, which is no live entry.")),
        None => Error::invalid(format!(
            "Evidence is about `{}`, which is no hypothesis here. Give a stored one's id, or the text or number (H1) of one in parameters.hypotheses.",
            excerpt(&given.hypothesis, 80)
        )),
    }
}
