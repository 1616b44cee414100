//! Memory that comes unasked, through `agi-mcp hook` and `agi-mcp why`.

pub mod agent;
mod conversation;
mod faults;
mod fields;
mod triggers;
mod why;
