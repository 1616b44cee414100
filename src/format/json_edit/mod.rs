//! Changes a JSON text to hold a given value, touching only what differs. Comments, key order,
//! indentation and the spelling of unchanged values stay.

mod container;
mod editor;
mod scan;

pub use editor::{rewrite, splices_to};
pub use scan::{indent_at, starts_line};
