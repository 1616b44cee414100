//! Forgetting an entry of any kind.

use std::sync::Arc;

use crate::catalog::{Catalog, Filter};
use crate::guards;
use crate::model::field::{REASON, STATUS};
use crate::model::{Entry, Id, Kind, Result, Status};
use crate::store::HistoryEvent;
use crate::workspace::Call;

/// Retracts a memory, or moves any other entry to history.
///
/// A memory's file stays, so that the retraction survives merges and warns whoever learns the
/// same thing again.
pub fn forget(call: &Call, id: Id, reason: Option<&str>) -> Result<Arc<Entry>> {
    let scope = Catalog::of(call).get(id, Kind::ALL)?.location.file.scope;
    call.write_to(call.stores().get(scope)?, |txn| {
        let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
        guards::protect(call, &old, None)?;
        if old.kind != Kind::Memory {
            let entries = with_scaffolding(call, &old)?;
            txn.remove(&entries, HistoryEvent::Forgotten, reason)?;
            return Ok(old);
        }
        let reason = reason.map(String::from).or_else(|| old.get(REASON));
        let retracted = Entry::clone(&old)
            .with(STATUS, Status::Retracted)
            .with(REASON, reason);
        txn.update(&old, &retracted, true)
    })
}

/// Returns the entry and, for a goal, its scaffolding, which repeats the goal's text and means
/// nothing without it.
pub(super) fn with_scaffolding(call: &Call, entry: &Arc<Entry>) -> Result<Vec<Arc<Entry>>> {
    let mut entries = vec![entry.clone()];
    if entry.kind != Kind::Goal {
        return Ok(entries);
    }
    let towards_goal = Filter {
        goals: Some(vec![entry.id]),
        scope: Some(entry.location.file.scope),
        ..Filter::stored(&Kind::of_journal())
    };
    for other in Catalog::of(call).all(&towards_goal)? {
        if other.is_scaffolding() {
            entries.push(other.entry);
        }
    }
    Ok(entries)
}
