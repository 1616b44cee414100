//! Memory that a team commits: merging it, checking it, and seeing what changed.

pub mod driver;
pub mod resolve;
