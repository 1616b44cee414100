//! Search by words: how text becomes terms, and how entries are ranked. It does no I/O of its
//! own, and reads an index through the [`Shard`] trait. docs/search.md says what a user sees.

mod dates;
mod excerpt;
mod matches;
mod meaning;
mod passages;
mod query;
mod rank;
mod relevance;
mod select;
#[cfg(feature = "semantic")]
pub mod semantic;
mod shard;
mod spelling;
mod terms;
mod words;

pub use excerpt::best_passage;
pub use matches::{Admission, find};
pub use meaning::Reranker;
pub use passages::{each_indexed_word, ends_in_question};
pub use query::{QUOTES, asks_for_newest};
pub use relevance::{COMMON_WORDS, Rated, rate};
pub use select::{Address, Match, newest};
pub use shard::{DocStats, Posting, Shard, Totals};
pub use spelling::Spelling;
pub use terms::{is_stemmed, term_of, terms};

/// Returns search by meaning, if this build has it. A server loads the model in the background.
pub fn reranker(is_server: bool) -> Option<Box<dyn Reranker>> {
    #[cfg(feature = "semantic")]
    return Some(Box::new(semantic::ModelReranker::new(is_server)));
    #[cfg(not(feature = "semantic"))]
    {
        let _ = is_server;
        None
    }
}
