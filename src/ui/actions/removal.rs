//! Forgetting entries, and taking that back.

use super::rejection::Rejection;
use super::selection::change_each;
use crate::catalog::Catalog;
use crate::memory::revise::{self, Revision};
use crate::memory::{forgetting, history, reverting};
use crate::model::{Kind, Status};
use crate::ui::params::Params;
use crate::ui::site::Visit;
use crate::ui::views::feedback::Done;

pub fn forget(visit: &Visit) -> Result<Done, Rejection> {
    let call = visit.call;
    let reason = visit.params.non_blank("reason");
    let forgotten = change_each(visit, |id| {
        let view = Catalog::of(call).get(id, Kind::ALL)?;
        // Undoing this would bring back what was gone before.
        if view.kind == Kind::Memory && !view.is_live {
            call.warn(format!("Memory {id} no longer held anyway."));
            return Ok(false);
        }
        forgetting::forget(call, id, reason.as_deref())?;
        Ok(true)
    })?;
    let mut done = Done::to_entries("Forgot", forgotten.len());
    if visit.params.raw("leave").is_some() {
        done = done.then_browse();
    }
    if !forgotten.is_empty() {
        done = done.undone_by("bring-back", Params::default().with_each("id", forgotten));
    }
    Ok(done)
}

/// A forgotten memory is still in its file. Any other entry is in history.
pub fn bring_back(visit: &Visit) -> Result<Done, Rejection> {
    let call = visit.call;
    let activation = Revision {
        status: Some(Status::Active),
        ..Revision::default()
    };
    let brought_back = change_each(visit, |id| {
        match Catalog::of(call).with_id(id, Kind::ALL)?.first() {
            None => drop(history::restore(call, id)?),
            Some(view) if view.is_live => return Ok(false),
            Some(_) => drop(revise::update(call, id, &activation)?),
        }
        Ok(true)
    })?;
    Ok(Done::to_entries("Brought back", brought_back.len()))
}

pub fn withdraw(visit: &Visit) -> Result<Done, Rejection> {
    reverting::withdraw(visit.call, visit.params.required("id")?)?;
    Ok(Done::new(
        "The new memory is in history, and what it replaced holds again.",
    ))
}
