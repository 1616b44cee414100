//! The force that a live guard has now.

use super::approval::is_approved;
use crate::catalog::EntryView;
use crate::model::field::FILES;
use crate::model::{Anchor, GuardMode, word_enum};
use crate::workspace::Call;

word_enum!(
    /// The strongest sorts first.
    GuardState {
        Always = "always",
        /// It asks for `always`, and acts as `once`.
        Unapproved = "unapproved",
        Once = "once",
        /// It is in doubt, and stops nothing.
        Advice = "advice",
    }
);

impl GuardState {
    /// Returns what an agent would see of it.
    pub fn in_effect(self) -> Self {
        if self == Self::Unapproved {
            Self::Once
        } else {
            self
        }
    }
}

/// Returns `None` for an entry that is no guard.
pub fn state_of(call: &Call, view: &EntryView) -> Option<GuardState> {
    Some(match view.guard_mode()? {
        _ if doubt_about(view).is_some() => GuardState::Advice,
        GuardMode::Always if is_approved(call, view) => GuardState::Always,
        GuardMode::Always => GuardState::Unapproved,
        _ => GuardState::Once,
    })
}

/// Returns why a guard only advises, completing "because …". A whole file changes too often to count.
pub fn doubt_about(view: &EntryView) -> Option<String> {
    view.guard_mode()?;
    if let Some(rival) = view.disputed_with.first() {
        return Some(format!("memory {rival} disputes it"));
    }
    // Most guards have no such anchor, and are spared the reading of their files.
    view.get(FILES)?
        .iter()
        .find(|file| Anchor::parse(file).is_part())?;
    let stale = view
        .stale_anchors()
        .into_iter()
        .find(|stale| stale.anchor.is_part())?;
    Some(format!("it is stale: {} {}", stale.anchor, stale.why))
}
