//! Changing an entry of any kind.

use std::sync::Arc;

use super::{Liveness, clean_tags, journal, memories, notepad, required_text};
use crate::anchors;
use crate::model::field::{FILES, PRIORITY, REASON, Rank, STATUS, TAGS, TOPIC, URGENCY};
use crate::model::{Entry, Error, Id, Kind, Result, Status, Urgency};
use crate::workspace::Call;

#[derive(Clone, Copy, Debug)]
pub enum Priority {
    Rank(Rank),
    Urgency(Urgency),
}

/// What is `None` stays as it is.
#[derive(Default)]
pub struct Revision {
    pub text: Option<String>,
    pub status: Option<Status>,
    pub priority: Option<Priority>,
    pub topic: Option<String>,
    pub tags: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    /// The entry was checked against its files as they are now.
    pub is_verified: bool,
}

pub fn update(call: &Call, id: Id, change: &Revision) -> Result<Arc<Entry>> {
    let scope = call.find(id, Kind::ALL)?.location.file.scope;
    let stored = call.write_to(call.stores().get(scope)?, |txn| {
        let old = call.find(id, Kind::ALL)?;
        let new = changed(call, &old, change)?;
        if new.same_content(&old) {
            Ok(old)
        } else {
            txn.update(&old, &new, true)
        }
    })?;
    if stored.kind == Kind::Memory && Liveness::of(call).is_live(&stored) {
        for rival in memories::holders_of_topic(call, &stored, scope) {
            call.warn(format!(
                "Memory {rival} has the same topic. Forget one, or replace both."
            ));
        }
    }
    Ok(stored)
}

fn changed(call: &Call, old: &Entry, change: &Revision) -> Result<Entry> {
    let kind = old.kind;
    let given = [
        (STATUS.key, change.status.is_some()),
        (PRIORITY.key, change.priority.is_some()),
        (TOPIC.key, change.topic.is_some()),
        (TAGS.key, change.tags.is_some()),
        (FILES.key, change.files.is_some() || change.is_verified),
    ];
    if let Some((key, _)) = given
        .iter()
        .find(|(key, is_given)| *is_given && kind.spec(key).is_none())
    {
        return Err(Error::invalid(format!(
            "{} is of kind {kind}, which has no {key}.",
            old.id
        )));
    }
    let mut new = old.clone();
    if let Some(text) = &change.text {
        new.text = required_text("text", text)?;
        if kind == Kind::Priority {
            notepad::check_priority_length(&new.text)?;
        }
    }
    if let Some(status) = change.status {
        check_status(call, old, status)?;
        new.fields.set(STATUS, Some(status));
        if status == Status::Active {
            new.fields.set(REASON, None);
        }
    }
    match (change.priority, kind) {
        (Some(Priority::Rank(rank)), Kind::Goal) => new.fields.set(PRIORITY, Some(rank)),
        (Some(Priority::Urgency(it)), Kind::Directive) => new.fields.set(URGENCY, Some(it)),
        (Some(Priority::Rank(Rank(rank))), _) => {
            new.fields.set(
                URGENCY,
                Some(if rank > 5 {
                    Urgency::High
                } else {
                    Urgency::Normal
                }),
            );
        }
        (Some(Priority::Urgency(_)), _) => return Err(journal::priority_out_of_range()),
        (None, _) => {}
    }
    change
        .topic
        .iter()
        .for_each(|topic| new.fields.set(TOPIC, Some(topic.clone())));
    change
        .tags
        .iter()
        .for_each(|tags| new.fields.set(TAGS, Some(clean_tags(tags))));
    match &change.files {
        Some(files) => anchors::anchored(call, new, files),
        None if change.is_verified => anchors::verified(call, new),
        None => Ok(new),
    }
}

fn check_status(call: &Call, entry: &Entry, status: Status) -> Result<()> {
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
    let may_be_superseded = entry.kind == Kind::Memory && status == Status::Active;
    match may_be_superseded
        .then(|| Liveness::of(call).replaced_by(entry.id))
        .flatten()
    {
        Some(successor) => Err(Error::invalid(format!(
            "Memory {successor} replaces this one. To go back, remember it again with replaces: [{successor}]."
        ))),
        None => Ok(()),
    }
}
