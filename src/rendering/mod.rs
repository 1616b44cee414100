//! How stored text is shown to an agent. The briefing, the hook and a worker's instructions all
//! go through here, so that no text can pose as the frame around it, or hide that it is in doubt.

mod entry;
mod quote;

pub use entry::{EntryLine, Length};
pub use quote::{block, bullet};
