//! The model behind search by meaning, and the vectors that it makes. See docs/search.md.

mod bert;
mod cache;
mod download;
mod encoder;
mod engine;
mod places;

use indicatif::ProgressBar;

pub use self::download::download;
pub use self::encoder::{Vector, likeness};
pub use self::engine::{Engine, Promise, warm_up};
use crate::memory::journal::is_scaffolding;
use crate::model::field::{TITLE, TOPIC};
use crate::model::{Entry, Id, Kind, Result};
use crate::store::RecordBody;
use crate::workspace::Call;

/// What the model reads of an entry. Paths, tags and the like would only blur its meaning.
pub fn text_of(entry: &Entry) -> String {
    let named = [TITLE.key, TOPIC.key].map(|key| entry.fields.raw(key)?.as_str());
    Vec::from_iter(named.into_iter().flatten().chain([&*entry.text])).join("\n")
}

pub struct Indexed {
    pub computed: usize,
    pub already_there: usize,
}

/// Computes and saves each vector that a search of `project` would lack.
pub fn index(call: &Call, bar: &ProgressBar) -> Result<Indexed> {
    let engine = Engine::loaded()?;
    let contents = call.contents(Kind::ALL);
    contents
        .problems
        .iter()
        .for_each(|problem| call.warn(problem));
    let searched = contents.entries().filter(|it| !is_scaffolding(it));
    let mut texts = Vec::from_iter(searched.map(|entry| text_of(entry)));
    texts.sort_unstable();
    texts.dedup();
    let count = texts.len();
    texts.retain(|text| !engine.has_saved(text));
    bar.set_length(texts.len() as u64);
    for batch in texts.chunks(engine::BATCH) {
        engine.compute_and_save(batch)?;
        bar.inc(batch.len() as u64);
    }
    Ok(Indexed {
        computed: texts.len(),
        already_there: count - texts.len(),
    })
}

/// Runs `purge`, and then deletes the vectors of the entry and of its versions in history. A vector
/// is no text, but much of a short text can be guessed from it.
pub fn purging<T>(call: &Call, id: Id, purge: impl FnOnce() -> Result<T>) -> Result<T> {
    let contents = call.contents(Kind::ALL);
    let mut texts = Vec::from_iter(
        contents
            .entries()
            .filter(|it| it.id == id)
            .map(|it| text_of(it)),
    );
    for store in [call.store()].into_iter().chain(call.stores().user()) {
        // History that cannot be read fails the purge itself.
        texts.extend(
            store
                .history()
                .into_iter()
                .flatten()
                .filter_map(|it| match it.kept {
                    RecordBody::Entry(entry) if entry.id == id => Some(text_of(&entry)),
                    _ => None,
                }),
        );
    }
    let done = purge()?;
    cache::erase(&texts).unwrap_or_else(|problem| call.warn(problem));
    Ok(done)
}
