//! How an entry says when it matters, by its `files`, `commands` and `errors`, and whether what an
//! agent does matches that. No I/O.

mod action;
mod command;
mod cues;
mod error;
mod flaws;
mod guard;
mod moved;
mod pattern;
mod reason;

pub use action::{AddedLine, FileEdit, ToolAction};
pub use command::CommandTrigger;
pub use cues::{Cues, FileInView, KINDS_WITH_TRIGGERS, PartInView, has_triggers};
pub use error::{ErrorTrigger, Output, without_colours};
pub use flaws::{Flaw, flaws_of};
pub use guard::Guard;
pub use moved::Move;
pub use pattern::required_literals;
pub use reason::Reason;
