//! Editing an entry of any kind as one text: front matter, and then what it says.

use std::sync::Arc;

use super::input::required_text;
use super::link_warnings::warn_of_personal_links;
use super::trigger_fields::follow_up_on_guard;
use super::{memories, notepad, revise};
use crate::anchors;
use crate::catalog::Catalog;
use crate::format::{Document, Layout, parse_draft, render_draft};
use crate::guards;
use crate::model::field::{FILES, REPLACES, STATUS};
use crate::model::{Diagnostic, Entry, Error, Id, Kind, Result};
use crate::store::Txn;
use crate::triggers::flaws_of;
use crate::workspace::Call;

/// What a message calls the text that was typed, whose lines it counts.
const DRAFT_NAME: &str = "draft";

/// An entry as it was when the editing began.
pub struct Draft {
    pub id: Id,
    /// The whole of a file that holds this entry alone, with its comments. Any other entry is
    /// written out in the same form.
    pub text: String,
}

pub fn draft(call: &Call, id: Id) -> Result<Draft> {
    let entry = Catalog::of(call).get(id, Kind::ALL)?.entry;
    let document = call
        .stores()
        .get(entry.scope())?
        .read(&entry.location.file.path)?;
    let text = draft_text(&entry, document.as_deref());
    Ok(Draft { id, text })
}

/// Stores what was `typed` over `base`, and returns the entry as it is stored now. It writes nothing
/// if the entry has changed since `base`, or if a tool would refuse the change.
pub fn save(call: &Call, base: &Draft, typed: &str) -> Result<Arc<Entry>> {
    let scope = Catalog::of(call).get(base.id, Kind::ALL)?.scope();
    let (old, stored) = call.write_to(call.stores().get(scope)?, |txn| {
        let old = Catalog::of(call).get(base.id, Kind::ALL)?.entry;
        let document = txn.read(&old.location.file.path)?;
        if old.scope() != scope || draft_text(&old, document.as_deref()) != base.text {
            return Err(Error::changed_meanwhile(base.id));
        }
        let new = checked(call, &old, with_changes(&old, &base.text, typed)?)?;
        let stored = store(txn, &old, &new, typed)?;
        Ok((old, stored))
    })?;
    if stored.guard_mode() == old.guard_mode() {
        guards::keep_approval(call, &old, &stored);
    } else {
        follow_up_on_guard(call, &stored);
    }
    warn_of_personal_links(call, &stored);
    if let Err(problem) = revise::warn_of_rivals(call, &stored) {
        call.warn(problem);
    }
    Ok(stored)
}

fn has_own_file(document: &&Document) -> bool {
    matches!(document.layout, Layout::Single(_))
}

fn draft_text(entry: &Entry, document: Option<&Document>) -> String {
    match document.filter(has_own_file) {
        Some(document) => document.text().into(),
        None => render_draft(entry),
    }
}

fn store(txn: &mut Txn, old: &Arc<Entry>, new: &Entry, typed: &str) -> Result<Arc<Entry>> {
    let document = txn.read(&old.location.file.path)?;
    match document.as_deref().filter(has_own_file) {
        Some(document) => {
            let source = document.source().with_text(typed.into());
            txn.rewrite(
                old,
                Document::from_source(document.file.clone(), source)?,
                new,
            )
        }
        None if new.same_content(old) => Ok(old.clone()),
        None => txn.update(old, new, true),
    }
}

/// Returns `old` with what differs between two drafts. All else stays as its own file spells it.
fn with_changes(old: &Entry, base: &str, typed: &str) -> Result<Entry> {
    let in_draft = |problem: Diagnostic| problem.in_file(DRAFT_NAME);
    let (before, known_notices) = parse_draft(old, base).map_err(in_draft)?;
    let (after, notices) = parse_draft(old, typed).map_err(in_draft)?;
    // A slip that the entry had already does not stand in the way of another change.
    for notice in notices {
        if !known_notices
            .iter()
            .any(|known| known.message == notice.message)
        {
            return Err(in_draft(notice).into());
        }
    }
    if after.id != old.id {
        return Err(Error::invalid(format!(
            "The id cannot be changed. Put {} back.",
            old.id
        )));
    }
    let mut new = old.clone();
    if after.text != before.text {
        new.text = required_text("The text", &after.text)?;
    }
    if after.time != before.time {
        new.time = after.time;
    }
    new.fields
        .retain(|key, _| after.fields.raw(key).is_some() || before.fields.raw(key).is_none());
    for (key, value) in after.fields.iter() {
        if before.fields.raw(key) != Some(value) {
            new.fields.set_raw(key.to_owned(), value.clone());
        }
    }
    Ok(new)
}

/// Holds a change to the rules of `remember` and `update_memory`, and hashes new `files`.
fn checked(call: &Call, old: &Entry, mut new: Entry) -> Result<Entry> {
    if new.kind == Kind::Priority && new.text != old.text {
        notepad::check_priority_length(&new.text)?;
    }
    let has_changed =
        |key| new.kind.field_spec(key).is_some() && new.fields.raw(key) != old.fields.raw(key);
    if has_changed(STATUS.key)
        && let Some(status) = new
            .get(STATUS)
            .filter(|status| Some(*status) != old.get(STATUS))
    {
        revise::check_status(call, old, status)?;
    }
    if has_changed(REPLACES.key) {
        let known = old.replaced_ids();
        for id in new.get(REPLACES).unwrap_or_default() {
            if !known.contains(&id) {
                memories::replaceable(call, id, old.scope())?;
            }
        }
    }
    let files = new.get(FILES);
    if files != old.get(FILES) && new.kind.field_spec(FILES.key).is_some() {
        new = anchors::anchored(call, new, &files.unwrap_or_default())?;
    }
    let known_flaws: Vec<String> = flaws_of(old).iter().map(|flaw| flaw.message()).collect();
    for flaw in flaws_of(&new) {
        if !known_flaws.contains(&flaw.message()) {
            return Err(Error::invalid(format!("{}.", flaw.message())));
        }
    }
    guards::protect(call, old, Some(&new))?;
    guards::protect_from_rival(call, &new)?;
    Ok(new)
}
