//! Work that needs a model, which this server does not have.
//!
//! A run is a file that says which step is due. A worker gets that step's instructions and a
//! schema, and its answer is checked and recorded. No step is ever marked done without an answer.

pub mod acp;
pub mod atlas;
mod command;
pub mod driver;
mod permission_mode;
mod process;
mod recall;
mod run;
mod status;
pub mod step;
pub mod subagents;
mod worker;

pub use run::Run;
pub use step::{Answer, Step};
pub use worker::Worker;
