//! Taking back a change to an entry, or a memory that replaced others.

use std::sync::Arc;

use super::revise::warn_of_rivals;
use super::versions::versions;
use crate::catalog::Catalog;
use crate::guards;
use crate::model::{Entry, Error, Id, Kind, Result};
use crate::store::HistoryEvent;
use crate::workspace::Call;

/// Gives an entry the content of one of its earlier versions, from history or from git. Both `base`
/// and `wanted` are an [`Entry::version`], and it fails unless the entry is still at `base`.
///
/// A guard gains no approval by this. It has what that very content had before.
pub fn revert(call: &Call, id: Id, base: &str, wanted: &str) -> Result<Arc<Entry>> {
    let view = Catalog::of(call).get(id, Kind::ALL)?;
    let mut earlier = versions(call, &view)
        .into_iter()
        .map(|version| version.entry);
    let Some(earlier) = earlier.find(|entry| entry.version() == wanted) else {
        return Err(Error::not_found(format!(
            "Neither history nor git has that version of {id}."
        )));
    };
    let stored = call.write_to(call.stores().get(view.scope())?, |txn| {
        let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
        if old.version() != base {
            return Err(Error::changed_meanwhile(id));
        }
        let new = Entry {
            time: earlier.time,
            text: earlier.text.clone(),
            fields: earlier.fields.clone(),
            ..Entry::clone(&old)
        };
        guards::protect(call, &old, Some(&new))?;
        guards::protect_from_rival(call, &new)?;
        txn.update(&old, &new, true)
    })?;
    warn_of_rivals(call, &stored)?;
    Ok(stored)
}

/// Moves a memory to history, so that those which it replaced hold again. Forgetting it would leave
/// them replaced.
pub fn withdraw(call: &Call, id: Id) -> Result<()> {
    let scope = Catalog::of(call).get(id, &[Kind::Memory])?.scope();
    call.write_to(call.stores().get(scope)?, |txn| {
        let old = Catalog::of(call).get(id, &[Kind::Memory])?.entry;
        guards::protect(call, &old, None)?;
        txn.remove(&[old], HistoryEvent::Forgotten, None)
    })
}
