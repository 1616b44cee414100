//! Adding an entry, and changing one.

use super::rejection::Rejection;
use super::selection::change_each;
use crate::catalog::Catalog;
use crate::memory::revise::{self, Revision};
use crate::memory::{memories, moving, reverting, tagging};
use crate::model::field::REPLACES;
use crate::model::{Cause, Entry, Id, Kind, Status};
use crate::ui::entry_form;
use crate::ui::params::Params;
use crate::ui::site::Visit;
use crate::ui::views::feedback::{self, Done};

pub fn remember(visit: &Visit) -> Result<Done, Rejection> {
    let stored = memories::remember(visit.call, entry_form::new_memory(visit.params)?)?;
    let done = match stored.get(REPLACES).unwrap_or_default().len() {
        0 => Done::new("Remembered."),
        count => Done::to_entries("Remembered, in place of", count)
            .undone_by("withdraw", Params::default().with("id", stored.id)),
    };
    let is_to_be_shown = visit.params.raw("show").is_some();
    Ok(if is_to_be_shown {
        done.then_show(stored.id)
    } else {
        done
    })
}

pub fn edit(visit: &Visit) -> Result<Done, Rejection> {
    let (call, form) = (visit.call, visit.params);
    let id = form.required("id")?;
    match revise::update(call, id, &entry_form::revision(form)?) {
        Ok(_) => Ok(Done::new("Saved.")),
        Err(error) if error.cause == Cause::ChangedMeanwhile => {
            let now = Catalog::of(call).get(id, Kind::ALL)?;
            Err(conflict(&now, form))
        }
        Err(error) => Err(error.into()),
    }
}

/// Shows the text, and each other field that is not stored as the form has it.
fn conflict(now: &Entry, form: &Params) -> Rejection {
    let stored = entry_form::texts_of(now);
    let mut differences = Vec::new();
    for (name, text) in stored.iter() {
        if let Some(sent) = form.raw(name)
            && (name == "text" || !sent.lines().eq(text.lines()))
        {
            differences.push((name, text, sent));
        }
    }
    Rejection::Conflict(feedback::conflict(&now.version(), &differences))
}

pub fn tag(visit: &Visit) -> Result<Done, Rejection> {
    let tags = [visit.params.required::<String>("tags")?];
    let is_removal = visit.params.raw("untag").is_some();
    let (added, removed) = if is_removal {
        (&[][..], &tags[..])
    } else {
        (&tags[..], &[][..])
    };
    let mut undo = Params::default();
    let changed = change_each(visit, |id| {
        let before = Catalog::of(visit.call).get(id, Kind::ALL)?.version();
        let after = tagging::tag(visit.call, id, added, removed)?.version();
        if before == after {
            return Ok(false);
        }
        undo = std::mem::take(&mut undo)
            .with("id", id)
            .with(&format!("version.{id}"), before)
            .with(&format!("seen.{id}"), after);
        Ok(true)
    })?;
    let done = Done::to_entries("Changed the tags of", changed.len());
    Ok(if changed.is_empty() {
        done
    } else {
        done.undone_by("revert", undo)
    })
}

/// Takes each entry from the version `seen.ID` back to `version.ID`.
pub fn revert(visit: &Visit) -> Result<Done, Rejection> {
    let version_of = |name: &str, id: Id| visit.params.text(&format!("{name}.{id}"));
    let reverted = change_each(visit, |id| {
        reverting::revert(
            visit.call,
            id,
            version_of("seen", id),
            version_of("version", id),
        )?;
        Ok(true)
    })?;
    Ok(Done::to_entries(
        "Restored the earlier version of",
        reverted.len(),
    ))
}

pub fn set_status(visit: &Visit) -> Result<Done, Rejection> {
    let status: Status = visit.params.required("status")?;
    let revision = Revision {
        status: Some(status),
        ..Revision::default()
    };
    let stored = revise::update(visit.call, visit.params.required("id")?, &revision)?;
    Ok(Done::new(format!("The {} is now {status}.", stored.kind)))
}

pub fn move_to(visit: &Visit) -> Result<Done, Rejection> {
    let form = visit.params;
    let stored = moving::move_to(visit.call, form.required("id")?, form.required("scope")?)?;
    Ok(Done::new(format!("Moved to {}.", stored.file())).then_show(stored.id))
}
