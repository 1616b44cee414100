//! The memories that go into a step's instructions.

use crate::catalog::{Catalog, EntryView, Query};
use crate::model::field::LEARNINGS;
use crate::model::{Id, Result, excerpt};

use crate::workspace::Call;

const EXCERPT_CHARS: usize = 400;

/// Returns a Markdown list of the entries that best match `prose`, leaving out the run's own.
/// It is empty if none matches.
pub fn recall_lines(call: &Call, prose: &str, limit: usize, run_id: Id) -> Result<String> {
    let hits = Catalog::of(call).search(&Query::prose(prose, limit + 1))?;

    Ok(hits
        .iter()
        .filter(|hit| hit.view.id != run_id)
        .take(limit)
        .map(|hit| list_item(&hit.view))
        .collect())
}

fn list_item(entry: &EntryView) -> String {
    let verdict = match entry.verdict {
        Some(verdict) => format!("{verdict} "),
        None => String::new(),
    };
    let text = excerpt(&entry.text, EXCERPT_CHARS);
    let learnings = match entry.get(LEARNINGS) {
        Some(learnings) => format!(" Learned: {}", excerpt(&learnings, EXCERPT_CHARS)),
        None => String::new(),
    };
    format!(
        "- {verdict}{} {}: {text}{learnings}\n",
        entry.kind, entry.id
    )
}
