//! One three-way merge for every kind of store file, entry by entry and key by key.
//!
//! Additions from both sides stay, a deletion stays deleted, and an edit beats a prune. Only two
//! different changes to one entry or key are a conflict, and its markers enclose nothing else.

mod comments;
mod conflict;
mod file;
mod keys;
mod lines;
mod marked_sides;
mod markers;
mod order;
mod replay;
mod sections;
mod sides;
mod structured;
mod values;

pub use conflict::Conflict;
pub use file::{Merged, merge, merge_ancestors};
pub use marked_sides::unmark;
pub use replay::replay;
pub use sides::Sides;

#[cfg(test)]
mod tests;
