//! What checking an anchor finds.

use crate::model::{Anchor, word_enum};

word_enum!(Staleness { Changed = "changed", Missing = "missing" });

#[derive(Clone)]
pub struct AnchorState {
    /// As the entry has it.
    pub anchor: Anchor,
    /// Where its code is now, if that is elsewhere. It may have changed too.
    pub moved_to: Option<Anchor>,
    pub staleness: Option<Staleness>,
}

impl AnchorState {
    pub(super) fn new(anchor: &Anchor, present: Anchor, staleness: Option<Staleness>) -> Self {
        Self {
            anchor: anchor.clone(),
            moved_to: Some(present).filter(|present| present != anchor),
            staleness,
        }
    }

    pub(super) fn missing(anchor: &Anchor) -> Self {
        Self::new(anchor, anchor.clone(), Some(Staleness::Missing))
    }

    pub fn present(&self) -> &Anchor {
        self.moved_to.as_ref().unwrap_or(&self.anchor)
    }
}

pub struct StaleAnchor {
    pub anchor: Anchor,
    pub why: Staleness,
}
