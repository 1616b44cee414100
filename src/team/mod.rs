//! Memory that a team commits: merging it, checking it, and seeing what changed.

mod ancestor;
pub mod check;
pub mod diff;
pub mod driver;
mod leaks;
pub mod resolve;
