//! The files, or lines of files, that an entry is about.

mod attach;
mod checker;
mod content;
mod hash;
mod line_hashes;

pub use attach::{anchored, inherited, user_memory_takes_no_files, verified};
pub use checker::{AnchorChecker, StaleAnchor, Staleness};
pub use content::text_of;
