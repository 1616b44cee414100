//! What tools removed, replaced, or added to a file that was there, kept as JSON Lines in `local/`.
//!
//! The file is never trimmed, so nothing here holds more than a line of it at a time.

mod reader;
mod record;

pub use reader::{HistoryLine, HistoryReader, RecordPlace};
pub use record::{HistoryEvent, Record, RecordBody};
