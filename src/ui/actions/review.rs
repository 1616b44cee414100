//! Settling an item of the review.

use std::collections::HashSet;

use super::rejection::Rejection;
use super::selection::change_each;
use crate::catalog::Catalog;
use crate::memory::revise::{self, Revision};
use crate::model::{Error, Id, Kind, topic_key};
use crate::ui::entry_form;
use crate::ui::site::Visit;
use crate::ui::views::feedback::Done;
use crate::{guards, review};

pub fn verify(visit: &Visit) -> Result<Done, Rejection> {
    let form = visit.params;
    revise::update(
        visit.call,
        form.required("id")?,
        &entry_form::revision(form)?,
    )?;
    Ok(Done::new("It now rests on the code as it is."))
}

/// Gives each memory the topic `topic.ID`.
pub fn tell_apart(visit: &Visit) -> Result<Done, Rejection> {
    let form = visit.params;
    let mut keys = HashSet::new();
    for id in form.all::<Id>("id")? {
        let topic = form.text(&format!("topic.{id}"));
        if topic.is_empty() || !keys.insert(topic_key(topic)) {
            return Err(Error::invalid("Give each a topic of its own.").into());
        }
    }
    let changed = change_each(visit, |id| {
        let revision = Revision {
            topic: form.non_blank(&format!("topic.{id}")),
            base_version: form.non_blank(&format!("seen.{id}")),
            ..Revision::default()
        };
        revise::update(visit.call, id, &revision)?;
        Ok(true)
    })?;
    Ok(Done::to_entries("Set the topics of", changed.len()))
}

pub fn approve(visit: &Visit) -> Result<Done, Rejection> {
    let guard = Catalog::of(visit.call).get(visit.params.required("id")?, Kind::ALL)?;
    guards::approve_as_shown(visit.call, &guard, visit.params.text("shown"))?;
    Ok(Done::new("Approved. The guard now refuses every try."))
}

pub fn fix(visit: &Visit) -> Result<Done, Rejection> {
    let fixed = review::rewrite_moved_anchors(visit.call)?;
    Ok(Done::to_entries("Rewrote the anchors of", fixed.len()))
}
