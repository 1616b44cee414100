//! Changing an entry of any kind.

use std::sync::Arc;

use super::input::{clean_tags, required_text};
use super::link_warnings::warn_of_personal_links;
use super::trigger_fields::{TriggerFields, follow_up_on_guard};
use super::{journal, memories, notepad};
use crate::anchors;
use crate::catalog::Catalog;
use crate::guards;
use crate::model::field::{FILES, PRIORITY, REASON, Rank, STATUS, TAGS, TOPIC, URGENCY};
use crate::model::{Entry, Error, Id, Kind, Result, Status, Urgency};
use crate::workspace::Call;

const MAX_RIVALS_WARNED_OF: usize = 3;

/// A goal has a rank, and a directive an urgency.
#[derive(Clone, Copy, Debug)]
pub enum Priority {
    Rank(Rank),
    Urgency(Urgency),
}

/// The changes to make to an entry. What is `None` stays as it is.
#[derive(Default)]
pub struct Revision {
    pub text: Option<String>,
    pub status: Option<Status>,
    pub priority: Option<Priority>,
    pub topic: Option<String>,
    pub tags: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    pub triggers: TriggerFields,
    /// The entry was checked against its files as they are now.
    pub is_verified: bool,
    /// The [`Entry::version`] that the changes were made to. Any other is left as it is.
    pub base_version: Option<String>,
}

/// Applies the revision, and returns the entry as it is stored now.
pub fn update(call: &Call, id: Id, revision: &Revision) -> Result<Arc<Entry>> {
    let scope = Catalog::of(call).get(id, Kind::ALL)?.location.file.scope;
    let (old, stored) = call.write_to(call.stores().get(scope)?, |txn| {
        let old = Catalog::of(call).get(id, Kind::ALL)?.entry;
        if let Some(base) = &revision.base_version
            && *base != old.version()
        {
            return Err(Error::changed_meanwhile(id));
        }
        let new = revised(call, &old, revision)?;
        if new.same_content(&old) {
            return Ok((old.clone(), old));
        }
        revision.triggers.check(&new, revision.files.is_some())?;
        guards::protect(call, &old, Some(&new))?;
        if new.topic_key() != old.topic_key() || new.is_retired() != old.is_retired() {
            guards::protect_from_rival(call, &new)?;
        }
        let stored = txn.update(&old, &new, true)?;
        Ok((old, stored))
    })?;
    guards::keep_approval(call, &old, &stored);
    if revision.triggers.guard.is_some() || revision.triggers.adds.is_some() {
        follow_up_on_guard(call, &stored);
    }
    if revision.text.is_some() {
        warn_of_personal_links(call, &stored);
    }
    warn_of_rivals(call, &stored)?;
    Ok(stored)
}

/// Warns of the other live memories that have the topic of `stored`.
pub(super) fn warn_of_rivals(call: &Call, stored: &Entry) -> Result<()> {
    let id = stored.id;
    if stored.kind == Kind::Memory {
        let holders = memories::holders_of_topic(call, stored, stored.scope())?;
        // Only a live memory has rivals.
        if holders.iter().any(|holder| holder.id == id) {
            let others = holders
                .iter()
                .map(|holder| holder.id)
                .filter(|other| *other != id);
            for other in others.take(MAX_RIVALS_WARNED_OF) {
                call.warn(format!(
                    "Memory {other} has the same topic. Forget one, or replace both."
                ));
            }
        }
    }
    Ok(())
}

/// Returns a copy of `old` with the revision applied.
fn revised(call: &Call, old: &Entry, revision: &Revision) -> Result<Entry> {
    check_fields_exist(old, revision)?;
    let mut new = old.clone();
    if let Some(text) = &revision.text {
        new.text = required_text("text", text)?;
        if new.kind == Kind::Priority {
            notepad::check_priority_length(&new.text)?;
        }
    }
    if let Some(status) = revision.status {
        check_status(call, old, status)?;
        new.set_status(status);
        if status == Status::Active {
            new.fields.set(REASON, None);
        }
    }
    if let Some(priority) = revision.priority {
        set_priority(&mut new, priority)?;
    }
    if let Some(topic) = &revision.topic {
        new.fields.set(TOPIC, Some(topic.clone()));
    }
    if let Some(tags) = &revision.tags {
        new.fields.set(TAGS, Some(clean_tags(tags)));
    }
    let new = revision.triggers.set_on(new);
    match &revision.files {
        Some(files) => anchors::anchored(call, new, files),
        None if revision.is_verified => anchors::verified(call, new),
        None => Ok(new),
    }
}

/// Fails if the revision sets a field that the entry's kind does not have.
fn check_fields_exist(entry: &Entry, revision: &Revision) -> Result<()> {
    let fields = [
        (STATUS.key, revision.status.is_some()),
        (PRIORITY.key, revision.priority.is_some()),
        (TOPIC.key, revision.topic.is_some()),
        (TAGS.key, revision.tags.is_some()),
        (FILES.key, revision.files.is_some() || revision.is_verified),
    ];
    let given = fields
        .into_iter()
        .filter_map(|(key, is_given)| is_given.then_some(key));
    for key in given.chain(revision.triggers.given_keys()) {
        if entry.kind.field_spec(key).is_none() {
            return Err(Error::invalid(format!(
                "{} is of kind {}, which has no {key}.",
                entry.id, entry.kind
            )));
        }
    }
    Ok(())
}

/// A directive takes either form of priority, and a goal only a rank.
fn set_priority(entry: &mut Entry, priority: Priority) -> Result<()> {
    match priority {
        Priority::Rank(rank) if entry.kind == Kind::Goal => entry.fields.set(PRIORITY, Some(rank)),
        Priority::Rank(rank) => entry.fields.set(URGENCY, Some(urgency_for(rank))),
        Priority::Urgency(urgency) if entry.kind == Kind::Directive => {
            entry.fields.set(URGENCY, Some(urgency));
        }
        Priority::Urgency(_) => return Err(journal::priority_out_of_range()),
    }
    Ok(())
}

fn urgency_for(Rank(rank): Rank) -> Urgency {
    if rank > 5 {
        Urgency::High
    } else {
        Urgency::Normal
    }
}

/// Fails if a caller may not give the entry this status.
pub(super) fn check_status(call: &Call, entry: &Entry, status: Status) -> Result<()> {
    let allowed: &[Status] = match entry.kind {
        Kind::Goal => &[Status::Active, Status::Completed, Status::Abandoned],
        Kind::Memory => &[Status::Active, Status::Retracted],
        // Only doing its steps completes a run.
        _ => &[Status::Abandoned],
    };
    if !allowed.contains(&status) {
        let names: Vec<_> = allowed.iter().map(|status| status.name()).collect();
        return Err(Error::invalid(format!(
            "A {}'s status can be set to: {}.",
            entry.kind,
            names.join(", ")
        )));
    }
    if entry.kind == Kind::Memory
        && status == Status::Active
        && let Some(successor) = Catalog::of(call)
            .get(entry.id, &[Kind::Memory])?
            .replaced_by
    {
        return Err(Error::invalid(format!(
            "Memory {successor} replaces this one. \
             To go back, remember it again with replaces: [{successor}]."
        )));
    }
    Ok(())
}
