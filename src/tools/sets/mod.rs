//! The tools, by toolset. Each is a struct of its arguments, named after the tool.

pub mod agentapi;
pub mod core;
pub mod gotcha;
pub mod graph;
pub mod notepad;
pub mod project;
pub mod runs;
pub mod state;
