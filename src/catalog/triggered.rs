//! The questions about triggers and guards.

use super::handle::Catalog;
use super::order::file_order;
use super::view::EntryView;
use crate::index::Attribute;
use crate::model::Result;
use crate::triggers::{Cues, Guard, KINDS_WITH_TRIGGERS, ToolAction};

impl Catalog<'_> {
    /// Returns the live entries that have a trigger which fires at `cues`, in no order.
    pub fn triggered(&self, cues: &Cues) -> Result<Vec<EntryView>> {
        if cues.is_empty() {
            return Ok(Vec::new());
        }
        let mut views = self.ask_for_current(&KINDS_WITH_TRIGGERS, |snapshot| {
            snapshot.views(snapshot.gather(|reader| reader.triggered(cues))?)
        })?;
        views.retain(|view| view.is_live);
        Ok(views)
    }

    /// Returns the live guards, in file order.
    pub fn guards(&self) -> Result<Vec<EntryView>> {
        self.ask(&KINDS_WITH_TRIGGERS, |snapshot| {
            let mut guards =
                snapshot.gather(|reader| reader.with_attribute(&Attribute::guard()))?;
            guards.sort_by(|one, other| file_order(one, other));
            let mut views = snapshot.views(guards)?;
            views.retain(|view| view.is_live);
            Ok(views)
        })
    }

    /// Returns the live guards that `action` runs into.
    pub fn guards_against(&self, action: &ToolAction) -> Result<Vec<EntryView>> {
        if action.is_empty() {
            return Ok(Vec::new());
        }
        let mut views = self.ask_for_current(&KINDS_WITH_TRIGGERS, |snapshot| {
            let mut near = snapshot.gather(|reader| reader.guards_near(action))?;
            near.retain(|entry| {
                Guard::of(entry).is_some_and(|guard| guard.stops(action).is_some())
            });
            snapshot.views(near)
        })?;
        views.retain(|view| view.is_live);
        Ok(views)
    }
}
