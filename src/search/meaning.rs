//! Adding meaning to what the words of a query have scored.

use super::rank::DocScore;
use super::shard::Shard;
use crate::model::{Entry, Result, Warnings};

/// The cosine from which an entry is a hit without any word of the query.
const FINDING_COSINE: f32 = 0.35;
/// Where even the nearest entry is far, the differences are noise, and are not scaled up to 1.
const MIN_COSINE_SCALE: f32 = 0.5;

/// For each slot of each shard, the cosine between the entry and the query. It is `None` for an
/// entry that has no vector yet, and for a slot that is not searched.
pub type Similarities = Vec<Vec<Option<f32>>>;

/// Compares entries with a query by meaning. Only a build with the `semantic` feature has one.
pub trait Reranker: Send + Sync {
    /// Returns `None` if this search must go by words alone. If the user has a model, it says why in
    /// `warnings`. It fails only if a shard does.
    fn similarities(
        &self,
        query: &str,
        shards: &[&dyn Shard],
        warnings: &Warnings,
    ) -> Result<Option<Similarities>>;

    /// Follows a search with no hits. It says how to get the model, if that is missing.
    fn suggest_download(&self, warnings: &Warnings);

    /// Deletes all that it has saved about these entries.
    fn erase(&self, entries: &[Entry]) -> Result<()>;
}

/// The score and the cosine of the best entries that the filter admits.
pub struct Scale {
    pub top_score: f32,
    pub top_cosine: f32,
}

/// Makes each score the mean of two, for words and for meaning, each scaled to 1 at the top.
/// Unless `may_find`, meaning only ranks what the words have found.
pub fn blend(scores: &mut [Vec<DocScore>], cosines: &Similarities, scale: &Scale, may_find: bool) {
    let top_score = scale.top_score.max(f32::EPSILON);
    let top_cosine = scale.top_cosine.max(MIN_COSINE_SCALE);
    for (doc, cosine) in scores.iter_mut().flatten().zip(cosines.iter().flatten()) {
        doc.score /= top_score;
        // An entry that has no vector yet is neither helped nor hurt.
        if let Some(cosine) = *cosine {
            doc.score = (doc.score + cosine.max(0.0) / top_cosine) / 2.0;
            doc.is_found |= may_find && cosine >= FINDING_COSINE;
        }
    }
}
