//! What history holds that the files no longer do, and bringing it back.

mod current_files;
mod listing;
mod restore;

pub use listing::{Restorable, list};
pub use restore::restore;
