//! The best matches for a query, in all the indexes of a snapshot.

use super::filter::{Filter, Query};
use super::mixing::mixed;
use super::selection::Selection;
use super::snapshot::CatalogSnapshot;
use crate::index::{Area, IndexShard};
use crate::model::{Kind, Result};
use crate::search::{self, Match, Shard};
use crate::workspace::Call;

pub fn best_matches(call: &Call, snapshot: &CatalogSnapshot, query: &Query) -> Result<Vec<Match>> {
    let index_shards = snapshot.searched_shards()?;
    let shards = as_shards(&index_shards);
    let stored_count = index_shards.partition_point(|shard| shard.area() != Area::Docs);
    let (of_stores, of_docs) = shards.split_at(stored_count);
    let reranker = call
        .workspace()
        .reranker()
        .filter(|_| query.by_meaning && !search::asks_for_newest(&query.text));
    let mut similarities = match reranker {
        Some(reranker) => reranker.similarities(&query.text, of_stores, call.warnings())?,
        None => None,
    };
    // Documents go by their words alone, since embedding them all would take minutes.
    if let Some(cosines) = &mut similarities {
        cosines.extend(of_docs.iter().map(|shard| vec![None; shard.stats().len()]));
    }
    let cosines = similarities.as_ref();
    let filter = Filter {
        include_scaffolding: false,
        ..query.filter.clone()
    };
    let selection = || Selection::new(&filter, snapshot, &index_shards);
    let stored = selection()?.narrowed(|kind| kind != Kind::Doc);
    let matches = if of_docs.is_empty() {
        let [entries] = search::find(&shards, &query.text, query.limit, [&stored], cosines)?;
        entries
    } else {
        let docs = selection()?.narrowed(|kind| kind == Kind::Doc);
        let groups = [&stored, &docs];
        let [entries, sections] = search::find(&shards, &query.text, query.limit, groups, cosines)?;
        mixed(entries, sections, query.limit)
    };
    if let Some(reranker) = reranker
        && matches.is_empty()
    {
        reranker.suggest_download(call.warnings());
    }
    Ok(matches)
}

pub fn as_shards<'a>(shards: &'a [IndexShard]) -> Vec<&'a dyn Shard> {
    shards.iter().map(|shard| shard as &dyn Shard).collect()
}
