//! What one agent has been told so far. Every list is capped, and drops its oldest.

use serde::{Deserialize, Serialize};

use super::nudge::Nudge;
use crate::model::Id;
use crate::triggers::Reason;

const MAX_IDS: usize = 2_000;
const MAX_WAITING: usize = 10;
const MAX_FILES_IN_PLAY: usize = 20;
const MAX_FAILURES: usize = 20;
const MAX_OF_EACH_NUDGE: usize = 2;

/// An entry, and why it came.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub id: Id,
    pub why: Reason,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Conversation {
    /// `None` until it has had a briefing.
    briefed: Option<Vec<Id>>,
    told: Vec<Id>,
    /// The guards that have stopped it.
    stopped_by: Vec<Id>,
    /// They were due at an event whose answer the client does not pass on.
    waiting: Vec<Mention>,
    files_in_play: Vec<String>,
    /// The digest of each command whose failure no memory covered.
    failures: Vec<String>,
    nudges: Vec<Nudge>,
    pub has_had_prompt: bool,
}

impl Conversation {
    /// After compaction, the agent has none of what it was told.
    pub fn forget_context(&mut self) {
        self.briefed = None;
        self.told.clear();
        self.stopped_by.clear();
    }

    pub fn is_briefed(&self) -> bool {
        self.briefed.is_some()
    }

    /// What the briefing showed does not come again by its words, but does at its trigger.
    pub fn has_had(&self, id: Id, why: &Reason) -> bool {
        let is_briefed = self.briefed.as_ref().is_some_and(|ids| ids.contains(&id));
        self.told.contains(&id) || (is_briefed && *why == Reason::Words)
    }

    pub fn record_briefing(&mut self, shown: &[Id]) {
        let briefed = self.briefed.get_or_insert_default();
        for id in shown {
            push_capped(briefed, *id, MAX_IDS);
        }
    }

    pub fn record_told(&mut self, id: Id) {
        push_capped(&mut self.told, id, MAX_IDS);
    }

    pub fn was_stopped_by(&self, guard: Id) -> bool {
        self.stopped_by.contains(&guard)
    }

    pub fn record_stop(&mut self, guard: Id) {
        push_capped(&mut self.stopped_by, guard, MAX_IDS);
    }

    /// Keeps the first few for the next event.
    pub fn hold(&mut self, mentions: impl IntoIterator<Item = Mention>) {
        for mention in mentions {
            let is_new = !self.has_had(mention.id, &mention.why)
                && self.waiting.iter().all(|held| held.id != mention.id);
            if is_new && self.waiting.len() < MAX_WAITING {
                self.waiting.push(mention);
            }
        }
    }

    pub fn take_waiting(&mut self) -> Vec<Mention> {
        std::mem::take(&mut self.waiting)
    }

    pub fn files_in_play(&self) -> &[String] {
        &self.files_in_play
    }

    pub fn record_file(&mut self, path: &str) {
        push_capped(&mut self.files_in_play, path.into(), MAX_FILES_IN_PLAY);
    }

    pub fn record_failure(&mut self, work: String, is_covered: bool) {
        if is_covered {
            self.failures.retain(|failed| *failed != work);
        } else {
            push_capped(&mut self.failures, work, MAX_FAILURES);
        }
    }

    /// Returns whether this work had failed with an error that no memory covered.
    pub fn record_success(&mut self, work: &str) -> bool {
        let count = self.failures.len();
        self.failures.retain(|failed| failed != work);
        self.failures.len() < count
    }

    pub fn may_nudge(&self, nudge: Nudge) -> bool {
        self.nudges.iter().filter(|given| **given == nudge).count() < MAX_OF_EACH_NUDGE
    }

    pub fn record_nudge(&mut self, nudge: Nudge) {
        self.nudges.push(nudge);
    }
}

/// Moves `item` to the end, or adds it there.
fn push_capped<T: PartialEq>(list: &mut Vec<T>, item: T, cap: usize) {
    list.retain(|known| *known != item);
    list.push(item);
    list.drain(..list.len().saturating_sub(cap));
}
