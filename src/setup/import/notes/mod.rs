//! Notes: Markdown files and other programs' records, which go on changing in their source.
//!
//! Each entry that is made from one records its address and a hash of what the note said. A later
//! import can therefore tell whether the note has changed, or the entry, or both.

mod address;
mod change;
mod counterpart;
mod forgotten;
mod links;
mod merge;
mod note;
mod plan;
mod stamp;
mod succession;

pub use address::address_of;
pub use change::{NoteChange, write};
pub use note::{ImportedNote, ORIGINAL_TOPIC, STDIN, record_address};
pub use plan::plan;
pub use stamp::ORIGINAL_ID;
