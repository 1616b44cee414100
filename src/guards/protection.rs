//! What only a person may do to a guard that they have approved.

use std::sync::Arc;

use super::approval::{approval_request, is_approved};
use crate::catalog::{Catalog, Liveness};
use crate::model::{Entry, Error, Kind, Result};
use crate::workspace::Call;

/// Fails if a tool would turn an approved guard into `new`, or remove it for `None`.
pub fn protect(call: &Call, old: &Entry, new: Option<&Entry>) -> Result<()> {
    let digest = |entry: &Entry| approval_request(call, entry).map(|request| request.digest());
    if call.is_by_person || !is_approved(call, old) || new.and_then(digest) == digest(old) {
        return Ok(());
    }
    // One that a person has replaced is in force no more.
    if Catalog::of(call)
        .with_id(old.id, &[old.kind])?
        .iter()
        .all(|view| !view.is_live)
    {
        return Ok(());
    }
    Err(refusal(
        old,
        if new.is_some() { "change" } else { "remove" },
    ))
}

/// Fails if a tool would store a memory that replaces or disputes an approved guard.
pub fn protect_from_rival(call: &Call, memory: &Entry) -> Result<()> {
    let is_linked = memory.topic_key().is_some() || !memory.replaced_ids().is_empty();
    if call.is_by_person || memory.kind != Kind::Memory || !is_linked {
        return Ok(());
    }
    let memory = Arc::new(memory.clone());
    let others = Catalog::of(call).linked_with(&memory)?;
    let before = Liveness::among(&others, Vec::new());
    let after = Liveness::among(others.iter().chain([&memory]), Vec::new());
    for guard in others
        .iter()
        .filter(|other| before.is_live(other) && is_approved(call, other))
    {
        if !after.is_live(guard) {
            return Err(refusal(guard, "replace"));
        }
        if after.rival_count(guard.id) > before.rival_count(guard.id) {
            return Err(refusal(guard, "dispute"));
        }
    }
    Ok(())
}

fn refusal(guard: &Entry, verb: &str) -> Error {
    Error::denied(format!(
        "This would {verb} the guard {id}, which the user has approved, so nothing was changed. \
         A person must do that, by editing {} or with `agi-mcp forget {id}`.",
        guard.file(),
        id = guard.id,
    ))
}
