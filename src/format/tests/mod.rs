//! Tests of all three codecs, and helpers that tests elsewhere share.

mod examples;
mod front_matter;
mod limits;
mod notes;
mod own_sections;
mod properties;
mod support;

pub use support::{awkward_text, file, open, seeded};
