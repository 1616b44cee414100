//! What the hook keeps in the clone's private folder: the state of each session, a log of what was
//! said, and when each client was last heard from. None of it is synced to disk, and losing it
//! costs at most a repeat.

mod files;
mod heard;
mod index_build;
mod log;
mod recent;
mod session;

pub use heard::{Channel, Heard, record_heard};
pub use index_build::claim_index_build;
pub use log::{ActivityRecord, log_files};
pub use recent::{LoggedConversation, RecentActivity, Tally};
pub use session::{Session, SessionFile};
