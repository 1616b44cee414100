//! What a worker is handed, and what it hands back.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::memory::journal::Verdicts;
use crate::model::field::LEARNINGS;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Entry, Error, Id, Result, excerpt};
use crate::search::{Query, search};
use crate::workspace::Call;

const RECALLED_CHARS: usize = 400;

pub struct Step {
    pub name: &'static str,
    /// Complete in themselves: the worker may know nothing else.
    pub instructions: String,
    pub schema: Value,
}

pub enum Answer {
    Done(Value),
    /// The worker could not do it, for this reason. That ends the run.
    Failed(String),
}

pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// An answer as the type that its schema was made from.
pub fn read_answer<T: DeserializeOwned>(step: &str, answer: Value) -> Result<T> {
    serde_path_to_error::deserialize(answer).map_err(|cause| {
        let place = Some(cause.path().to_string()).filter(|path| path != ".");
        misses_schema(
            step,
            &format!(
                "{}{}",
                place.map_or_else(String::new, |it| it + ": "),
                cause.inner()
            ),
        )
    })
}

pub fn misses_schema(step: &str, why: &str) -> Error {
    let why = excerpt(why, 200);
    Error::invalid(format!(
        "The answer to {step} misses its schema ({why}). Nothing was recorded: send it again."
    ))
}

pub fn check_length(what: &str, text: &str) -> Result<()> {
    match text.chars().count() {
        length if length > ENTRY_CHARS => Err(Error::limit(format!(
            "{what} may have {ENTRY_CHARS} characters, and has {length}. Shorten it."
        ))),
        _ => Ok(()),
    }
}

/// A line for an entry that bears on a step.
fn recalled(entry: &Entry, verdicts: &Verdicts) -> String {
    let verdict = verdicts
        .on(entry)
        .map(|it| format!("{it} "))
        .unwrap_or_default();
    let learnings = entry
        .get(LEARNINGS)
        .map(|it| format!(" Learned: {}", excerpt(&it, RECALLED_CHARS)));
    format!(
        "- {verdict}{} {}: {}{}\n",
        entry.kind,
        entry.id,
        excerpt(&entry.text, RECALLED_CHARS),
        learnings.unwrap_or_default()
    )
}

/// What memory holds about some prose, as lines. It is empty if memory holds nothing.
pub fn recall_lines(call: &Call, about: &str, most: usize, but: Id) -> Result<String> {
    let query = Query::prose(about, most + 1);
    let hits = search(call, &query)?;
    let verdicts = Verdicts::about(call, hits.iter().map(|hit| &hit.entry));
    Ok(hits
        .iter()
        .filter(|hit| hit.entry.id != but)
        .take(most)
        .map(|hit| recalled(&hit.entry, &verdicts))
        .collect())
}
