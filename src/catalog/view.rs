//! An entry together with its state.

use std::borrow::Borrow;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use crate::anchors::{AnchorChecker, AnchorState, StaleAnchor, Staleness};
use crate::model::{Entry, Id, Status, word_enum};

word_enum!(
    /// How the latest assessment with a stance has settled a hypothesis.
    Verdict { Confirmed = "confirmed", Refuted = "refuted" }
);

#[derive(Clone)]
pub struct EntryView {
    pub entry: Arc<Entry>,
    /// `None` for a kind that has no status.
    pub status: Option<Status>,
    /// False for a superseded or retracted memory, and for expired Working Memory.
    pub is_live: bool,
    pub replaced_by: Option<Id>,
    /// The first few of the other live memories that answer the same question.
    pub disputed_with: Vec<Id>,
    /// How many of those there are.
    pub rival_count: usize,
    /// `None` for an open hypothesis, and for any other kind.
    pub verdict: Option<Verdict>,
    /// Whether it is a hypothesis that some recorded evidence speaks against.
    pub is_contradicted: bool,
    /// Staleness takes reading the project's code, so it is worked out only when asked for.
    pub(super) checker: Rc<AnchorChecker>,
}

impl EntryView {
    /// Returns the anchors that no longer hold.
    pub fn stale_anchors(&self) -> Vec<StaleAnchor> {
        self.checker.stale_anchors(&self.entry)
    }

    /// Returns the anchors whose code is now elsewhere.
    pub fn moved_anchors(&self) -> Vec<AnchorState> {
        let mut states = self.checker.states(&self.entry);
        states.retain(|state| state.moved_to.is_some());
        states
    }

    /// Returns one word for all its anchors, or `None` if they all hold.
    pub fn staleness(&self) -> Option<Staleness> {
        self.checker.staleness(&self.entry)
    }
}

impl Deref for EntryView {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

impl Borrow<Entry> for EntryView {
    fn borrow(&self) -> &Entry {
        &self.entry
    }
}
