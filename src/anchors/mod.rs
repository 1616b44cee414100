//! The files, or lines of files, that an entry is about.

mod attach;
mod checker;
mod content;
mod hash;
mod line_hashes;

pub use attach::{anchored, no_files_for_the_user, verified};
pub use checker::{AnchorChecker, StaleAnchor, Staleness};
