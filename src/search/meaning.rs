//! Adding meaning to what the words of a query have scored.

use std::sync::Mutex;

use super::best::best;
use super::part::Shard;
use super::rank::DocScore;
use super::wanted::ParsedQuery;
use super::{Filter, Query, scored};
use crate::model::locked;
use crate::search::semantic::{Engine, Promise, Vector, likeness, text_of};
use crate::workspace::Call;

/// The cosine from which an entry is a hit without any word of the query.
const FINDS: f32 = 0.35;
/// Where even the nearest entry is far, the differences are noise, and are not scaled up to 1.
const LEAST_SCALE: f32 = 0.5;

/// For each slot of a part, as far as searches have needed them. `None` in a dead slot.
#[derive(Default)]
pub struct Vectors(Mutex<Vec<Option<Promise>>>);

pub struct Meaning<'a> {
    call: &'a Call,
    engine: &'static Engine,
    vector: Vector,
}

impl<'a> Meaning<'a> {
    /// `None` where words alone must do.
    pub fn of(call: &'a Call, query: &Query) -> Option<Self> {
        if !query.by_meaning || matches!(query.text.trim(), "" | "*") {
            return None;
        }
        let engine = Engine::for_search(call)?;
        let vector = engine
            .meaning_of(&query.text)
            .inspect_err(|it| call.warn(it))
            .ok()??;
        Some(Self {
            call,
            engine,
            vector,
        })
    }

    /// Each score becomes the mean of two, for words and for meaning. Each is scaled so that the
    /// best entry that the filter admits has 1.
    pub fn blended(
        &self,
        parts: &[&Shard],
        mut tallies: Vec<Vec<DocScore>>,
        wanted: &ParsedQuery,
        filter: &Filter,
    ) -> Vec<Vec<DocScore>> {
        let cosines = self.cosines(parts);
        let entries = || parts.iter().flat_map(|part| &part.entries);
        let near = cosines
            .iter()
            .zip(entries())
            .filter_map(|(it, entry)| it.zip(entry.as_ref()));
        let tops = [
            best(scored(parts, &tallies, |it| it.score > 0.0), 1, |it| {
                filter.admits(it)
            }),
            best(near, 1, |it| filter.admits(it)),
        ];
        let [top_score, top_cosine] = tops.map(|top| top.first().map_or(0.0, |hit| hit.score));
        // A query that is all in quotes asks for those very words.
        let may_find = wanted.terms.iter().any(|term| term.finds);
        for (tally, cosine) in tallies.iter_mut().flatten().zip(&cosines) {
            tally.score /= top_score.max(f32::EPSILON);
            // An entry that has no vector yet is neither helped nor hurt.
            if let Some(cosine) = *cosine {
                tally.score = (tally.score + cosine.max(0.0) / top_cosine.max(LEAST_SCALE)) / 2.0;
                tally.is_found |= may_find && cosine >= FINDS;
            }
        }
        tallies
    }

    /// For each slot of each part in turn.
    fn cosines(&self, parts: &[&Shard]) -> Vec<Option<f32>> {
        let mut known = Vec::from_iter(parts.iter().map(|part| locked(&part.vectors.0)));
        let new = parts
            .iter()
            .zip(&known)
            .flat_map(|(part, it)| &part.entries[it.len()..]);
        let mut promised = self
            .engine
            .promise(new.flatten().map(|it| text_of(it)))
            .into_iter();
        let (mut cosines, mut lacking) = (Vec::new(), 0);
        for (part, known) in parts.iter().zip(&mut known) {
            let new = &part.entries[known.len()..];
            known.extend(
                new.iter()
                    .map(|entry| entry.as_ref().and_then(|_| promised.next())),
            );
            for (promise, entry) in known.iter_mut().zip(&part.entries) {
                promise.take_if(|_| entry.is_none());
                let vector = promise.as_ref().and_then(|it| it.get());
                lacking += usize::from(entry.is_some() && vector.is_none());
                cosines.push(vector.map(|vector| likeness(vector, &self.vector)));
            }
        }
        self.engine.report(self.call, lacking);
        cosines
    }
}
