//! What each kind of entry means, and the operations on it.

mod project;

pub use project::Project;
