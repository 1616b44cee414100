//! The code that an entry is about: where it is now, and whether it has changed.

mod attach;
mod checker;
mod code_hash;
mod comparison;
mod content;
mod files;
mod fingerprint;
mod follow;
mod line_hashes;
mod naming;
mod renames;
mod repository;
mod rolling_hash;
mod sought;
mod state;
mod verdicts;

pub use attach::{anchored, inherited, relocated, user_memory_takes_no_files, verified};
pub use checker::{AnchorChecker, Pace};
pub use comparison::{CodeExcerpt, Comparison};
pub use content::text_of;
pub use files::stamp_of;
pub use naming::suggested_anchors;
pub use repository::head_stamp;
pub use state::{AnchorState, StaleAnchor, Staleness};
