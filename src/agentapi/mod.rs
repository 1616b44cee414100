//! A client of AgentAPI, the HTTP server that drives another coding agent's terminal.

mod address;
mod client;
mod events;
mod failure;
mod messages;
mod route;
pub mod sse;
mod timeout;
mod upload;

pub use address::{URL_VARIABLE, is_configured};
pub use client::AgentApiClient;
pub use events::End;
pub use messages::{Message, MessageType};
pub use upload::Upload;
