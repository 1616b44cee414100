//! Puts a subagent's report into the journal of whoever started it, where a search finds it.

use super::instance::Instance;
use crate::model::field::SOURCE;
use crate::model::{Entry, Kind, Result};
use crate::workspace::Call;

/// Records the report of the instance's last turn, if it has one. The instance's own record holds
/// the report already, so a failure here is only a warning.
pub fn record_report(call: &Call, instance: &Instance) {
    if let Some(entry) = report_entry(instance)
        && let Err(problem) = add_to_callers_journal(call, instance, &entry)
    {
        call.warn(format!(
            "The report is kept, but no search will find it. {problem}"
        ));
    }
}

/// It is an assessment, as the outcome of an ATLAS task is.
fn report_entry(instance: &Instance) -> Option<Entry> {
    let turn = instance.turns.last()?;
    let text = turn.result.as_ref()?.entry_text(&turn.task);
    let source = format!("subagent {}, instance {}", instance.subagent, instance.id);
    Some(Entry::new(Kind::Assessment, &text).with(SOURCE, source))
}

/// `call` may have been made within the instance itself, or anywhere above it.
fn add_to_callers_journal(call: &Call, instance: &Instance, entry: &Entry) -> Result<()> {
    let store = match instance.ancestors.last() {
        Some(parent_id) => {
            let mut within_parent = call.reopen()?;
            within_parent.enter(*parent_id);
            within_parent.stores().journal().clone()
        }
        None => call.store().clone(),
    };
    call.write_to(&store, |txn| txn.add(entry.clone()))?;
    Ok(())
}
