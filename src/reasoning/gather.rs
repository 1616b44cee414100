//! The hypotheses that bear on a question, and the entries that merely mention it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::belief::{Belief, Origin};
use super::question::Question;
use super::session::Session;
use crate::anchors::AnchorChecker;
use crate::memory::{Liveness, journal};
use crate::model::field::{CONFIDENCE, GOAL, HYPOTHESIS, PREDICTION, TITLE, TOPIC};
use crate::model::{Entry, Id, Kind, Result};
use crate::search::{Query, search};
use crate::workspace::Call;

const HITS_PER_PART: usize = 20;

pub struct Found {
    pub beliefs: Vec<Belief>,
    /// They bear on the question but take no stance, and so count for nothing. The best hit first.
    pub related: Vec<Arc<Entry>>,
}

pub fn gather(call: &Call, question: &Question, session: &Session) -> Result<Found> {
    let hits = hits(call, question)?;
    let (contents, liveness) = (
        call.contents(&[Kind::Hypothesis, Kind::Memory]),
        Liveness::of(call),
    );
    // A hypothesis need not repeat the question: its evidence or its goal may, or a rival memory.
    let mut parts: HashMap<Id, Option<usize>> = HashMap::new();
    for (hit, part) in &hits {
        let ids = [hit.id]
            .into_iter()
            .chain(hit.get(HYPOTHESIS))
            .chain(liveness.disputed_with(hit.id).iter().copied());
        ids.for_each(|id| _ = parts.entry(id).or_insert(Some(*part)));
    }
    session
        .evidence
        .iter()
        .flat_map(|it| it.hypothesis.parse())
        .for_each(|id| _ = parts.entry(id).or_default());

    let checker = AnchorChecker::new(call);
    let mut stored = BTreeMap::new();
    for entry in contents.entries().filter(|entry| is_claim(entry)) {
        let part = parts
            .get(&entry.id)
            .or_else(|| parts.get(&entry.get(GOAL)?));
        let Some(part) =
            part.filter(|_| liveness.is_live(entry) && !journal::is_scaffolding(entry))
        else {
            continue;
        };
        let origin = if entry.kind == Kind::Memory {
            Origin::Memory
        } else {
            Origin::Journal
        };
        stored.insert(
            entry.id,
            Belief {
                priors: Vec::from_iter(entry.get(CONFIDENCE).map(|confidence| confidence.0)),
                prediction: entry.get(PREDICTION),
                part: *part,
                is_stale: checker.verdict(entry).is_some(),
                disputed_with: liveness.disputed_with(entry.id).into(),
                ..Belief::new(entry.id.to_string(), &entry.text, origin)
            },
        );
    }
    let given = session
        .hypotheses
        .iter()
        .zip(1..)
        .map(|(given, number)| Belief {
            priors: Vec::from_iter(given.prior),
            prediction: given
                .prediction
                .clone()
                .filter(|prediction| !prediction.trim().is_empty()),
            part: question.part_for(&given.text),
            ..Belief::new(
                format!("H{number}"),
                &given.text,
                if given.is_workers {
                    Origin::Worker
                } else {
                    Origin::Caller
                },
            )
        });
    let related = hits
        .into_iter()
        .map(|(hit, _)| hit)
        .filter(|hit| !is_claim(hit))
        .collect();
    Ok(Found {
        beliefs: stored.into_values().chain(given).collect(),
        related,
    })
}

fn is_claim(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Hypothesis | Kind::Memory)
}

/// Each with the part that it bears on. Claims are searched apart, so a long journal cannot bury them.
fn hits(call: &Call, question: &Question) -> Result<Vec<(Arc<Entry>, usize)>> {
    let mut hits: Vec<(Arc<Entry>, usize)> = Vec::new();
    for part in &question.parts {
        for kinds in [vec![Kind::Hypothesis], vec![Kind::Memory], Vec::new()] {
            for hit in search(
                call,
                &Query {
                    kinds,
                    ..Query::prose(&part.text, HITS_PER_PART)
                },
            )? {
                let fields = [TOPIC, TITLE, PREDICTION]
                    .map(|field| hit.entry.get(field).unwrap_or_default());
                let part = question.part_for(&format!("{}\n{}", hit.entry.text, fields.join("\n")));
                let is_new = hits.iter().all(|(known, _)| known.id != hit.entry.id);
                hits.extend(part.filter(|_| is_new).map(|part| (hit.entry, part)));
            }
        }
    }
    Ok(hits)
}
