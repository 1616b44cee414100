//! The worker that is a coding agent, spawned over the Agent Client Protocol. Only this folder
//! knows that protocol, and all of its calls block.
//!
//! A session reports progress to its call's `control`, and stops when that is cancelled. What the
//! caller should know, such as a permission that was refused, becomes the call's warnings.

mod answer;
mod connection;
mod launch;
mod permissions;
mod pipes;
mod redact;
mod session;
mod settings;
mod tool_names;
mod transcript;

pub use super::worker::configured_agent as configured;
pub use answer::{ask_for_json, ask_until_accepted};
pub use redact::without_secrets;
pub use session::{AgentSession, Assignment};
