//! Memory that a team commits: merging it, checking it, and seeing what changed.

pub mod check;
pub mod diff;
pub mod driver;
mod leaks;
pub mod resolve;
