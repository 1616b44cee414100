//! The force that a guard has, who may change it, and how it would have fared in git's history.
//! What a guard is on is in `triggers/`.

mod approval;
mod back_test;
mod protection;
mod state;

pub use approval::{approval_request, approve, approve_as_shown, is_approved, keep_approval};
pub use back_test::{BackTest, back_test, edit_of, warn_if_broad};
pub use protection::{protect, protect_from_rival};
pub use state::{GuardState, doubt_about, state_of};
