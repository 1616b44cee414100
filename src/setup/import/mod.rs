//! Bringing in what other programs remembered. A source reads its files into a [`ImportBatch`], and the
//! rest is the same for all: leave out what is here already, then write in batches.

mod agents;
mod entries;
mod graph;
mod haul;
pub mod json_lines;
mod machine;
mod markdown;
mod novelty;
mod omc;
mod report;
mod source;
mod values;
mod writer;

use std::path::Path;

use haul::ImportBatch;
use indicatif::ProgressBar;
pub use report::{ImportReport, Skip};
use source::Source;
use writer::Writer;

use crate::model::{Error, Result};
use crate::workspace::Call;

const LOCK: &str = "local/import-lock";

/// A failure after writing has begun is in the report, beside what was written by then.
pub fn run(call: &Call, path: &Path, dry_run: bool, bar: &ProgressBar) -> Result<ImportReport> {
    let source = Source::recognise(path)?;
    let ImportBatch {
        items,
        sections,
        states,
        agents,
        mut report,
    } = source.read(call)?;
    report.source = source.name();
    if items.is_empty() && sections.is_empty() && states.is_empty() && agents.is_empty() {
        return Ok(report);
    }
    // Two imports of one source would each find its entries missing.
    let busy = || Error::invalid("Another import is running in this project. Wait for it to end.");
    let _lock = (!dry_run)
        .then(|| call.store().try_lock(LOCK)?.ok_or_else(busy))
        .transpose()?;
    let new = novelty::new_items(call, items, &mut report)?;
    let writer = Writer { call, dry_run };
    let written = entries::add(&writer, new, &mut report, bar)
        .and_then(|()| values::add_sections(&writer, sections, &mut report))
        .and_then(|()| values::add_states(&writer, states, &mut report))
        .and_then(|()| agents::add(&writer, agents, &mut report));
    report.failure = written.err();
    Ok(report)
}
