//! Memory that a team commits: merging it, checking it, and seeing what changed.

pub mod check;
pub mod diff;
pub mod driver;
pub mod ignore_rules;
pub mod leaks;
pub mod repository;
pub mod resolve;
