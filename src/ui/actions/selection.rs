//! Doing one thing to each entry that a form names.

use crate::model::{Error, Id, Result};
use crate::ui::site::Visit;

const MAX_SELECTED: usize = 200;

/// Returns the ids for which `change` gave true. It fails only if nothing was changed: any other
/// failure becomes a warning, so that what was done can still be undone.
pub fn change_each(visit: &Visit, mut change: impl FnMut(Id) -> Result<bool>) -> Result<Vec<Id>> {
    let ids: Vec<Id> = visit.params.all("id")?;
    if ids.is_empty() {
        return Err(Error::invalid("Select some entries first."));
    }
    if ids.len() > MAX_SELECTED {
        return Err(Error::limit(format!(
            "Select at most {MAX_SELECTED} entries at a time."
        )));
    }
    let mut changed = Vec::new();
    let mut failures = Vec::new();
    for id in ids {
        match change(id) {
            Ok(true) => changed.push(id),
            Ok(false) => {}
            Err(failure) => failures.push(failure),
        }
    }
    if changed.is_empty() && !failures.is_empty() {
        return Err(failures.remove(0));
    }
    for failure in failures {
        visit.call.warn(failure);
    }
    Ok(changed)
}
