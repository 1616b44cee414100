//! Search by words. docs/search.md says how a query is read and ranked.
//!
//! The index lives in memory, one part for each folder or shared file. A part is built when a
//! search first needs it, and each later search takes in only the entries that changed.

mod best;
mod dates;
mod filter;
mod index;
#[cfg(feature = "semantic")]
mod meaning;
pub mod part;
mod postings;
mod prose;
pub mod rank;
#[cfg(feature = "semantic")]
pub mod semantic;
mod similar;
mod vocabulary;
pub mod wanted;
mod words;

use std::collections::HashSet;
use std::sync::Arc;

use self::best::best;
pub use self::filter::Filter;
use self::part::Shard;
use self::rank::DocScore;
pub use self::similar::similar;
use self::vocabulary::{Vocabulary, is_stop_word};
use self::wanted::{ParsedQuery, QUOTES};
use self::words::{Role, each_word};
use crate::model::{Code, Entry, Error, Kind, Result, Time};
use crate::workspace::Call;

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Blank, or `*`, asks for the newest entries that pass the filters.
    pub text: String,
    pub limit: usize,
    /// Empty means all.
    pub kinds: Vec<Kind>,
    /// An entry needs all of them.
    pub tags: Vec<String>,
    /// An entry needs one of them, or a path above or below one.
    pub files: Vec<String>,
    /// Both ends are included. With either, undated entries are left out.
    pub since: Option<Time>,
    pub until: Option<Time>,
    pub include_inactive: bool,
    /// Whether meaning counts too, where there is a model. Callers that take a hit as evidence of
    /// shared words, or that must not wait for a model, leave it off.
    #[cfg_attr(not(feature = "semantic"), allow(dead_code))]
    pub by_meaning: bool,
}

impl Query {
    pub fn new(text: impl Into<String>, limit: usize) -> Self {
        Self {
            text: text.into(),
            limit,
            ..Self::default()
        }
    }

    /// For text that was not written as a query, in which quotation marks ask for no phrase.
    pub fn prose(text: &str, limit: usize) -> Self {
        Self::new(text.replace(QUOTES, " "), limit)
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub entry: Arc<Entry>,
    /// Comparable only within one search.
    pub score: f32,
}

/// Best first. Each file that could not be read costs one warning.
pub fn search(call: &Call, query: &Query) -> Result<Vec<Hit>> {
    let contents = call.contents(if query.kinds.is_empty() {
        Kind::ALL
    } else {
        &query.kinds
    });
    contents.problems().for_each(|problem| call.warn(problem));
    let filter = Filter::new(call, query);
    #[cfg(feature = "semantic")]
    let meaning = meaning::Meaning::of(call, query);
    let hits = index::with_parts(call.root(), &contents, |parts| match query.text.trim() {
        "" | "*" => {
            let entries = parts
                .iter()
                .flat_map(|part| part.entries.iter().rev().flatten());
            Ok(best(entries.map(|entry| (0.0, entry)), query.limit, |it| {
                filter.admits(it)
            }))
        }
        text => {
            let wanted = ParsedQuery::parse(text);
            let tallies = rank::tallies(parts, &wanted)?;
            #[cfg(feature = "semantic")]
            let tallies = match &meaning {
                Some(meaning) => meaning.blended(parts, tallies, &wanted, &filter),
                None => tallies,
            };
            Ok(matches(parts, &tallies, wanted, query.limit, &filter))
        }
    });
    hits.map_err(|cause| Error::new(Code::Internal, format!("The search index failed: {cause}")))
}

/// The entries that hold the query's phrases, then those that hold any of its other words.
fn matches(
    parts: &[&Shard],
    tallies: &[Vec<DocScore>],
    mut wanted: ParsedQuery,
    limit: usize,
    filter: &Filter,
) -> Vec<Hit> {
    let mut hits = Vec::new();
    if wanted.has_phrases() {
        let needed = wanted.terms.iter().filter(|term| term.is_in_phrase).count();
        let candidates = scored(parts, tallies, |it| usize::from(it.phrase_terms) == needed);
        hits = best(candidates, limit, |it| {
            filter.admits(it) && wanted.has_its_phrases_in(it)
        });
    }
    let shown: HashSet<_> = hits.iter().map(|hit| Arc::as_ptr(&hit.entry)).collect();
    let others = best(
        scored(parts, tallies, |it| it.is_found),
        limit - hits.len(),
        |it| filter.admits(it) && !shown.contains(&std::ptr::from_ref(it)),
    );
    // So that scores fall all the way down the list.
    let lead = others.first().map_or(0.0, |hit| hit.score);
    hits.iter_mut().for_each(|hit| hit.score += lead);
    hits.extend(others);
    hits
}

/// Later slots first: they tend to be newer, and so win ties at once.
fn scored<'a>(
    parts: &'a [&'a Shard],
    tallies: &'a [Vec<DocScore>],
    is_candidate: impl Fn(&DocScore) -> bool,
) -> impl Iterator<Item = (f32, &'a Arc<Entry>)> {
    let slots = parts
        .iter()
        .zip(tallies)
        .flat_map(|(part, it)| it.iter().zip(&part.entries).rev());
    slots
        .filter(move |(tally, _)| is_candidate(tally))
        .filter_map(|(tally, entry)| Some((tally.score, entry.as_ref()?)))
}

/// The folded, stemmed words of `text` in order, without stop words.
pub fn terms(text: &str) -> Vec<String> {
    let (mut vocabulary, mut terms) = (Vocabulary::default(), Vec::new());
    each_word(text, |word, role| {
        if !matches!(role, Role::Compound | Role::Character) && !is_stop_word(word) {
            terms.push(vocabulary.term(word));
        }
    });
    terms
}
