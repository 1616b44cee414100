//! The MCP door. Only this folder knows rmcp and axum.

mod batch;
mod client;
mod control;
mod cursor;
mod handler;
mod http;
mod incoming;
mod malformed;
mod notices;
mod prompt_changes;
mod prompts;
mod resources;
mod runtime;
mod shutdown;
mod stdio;
mod subscriptions;
mod turn;

pub use self::http::{DEFAULT_ADDRESS, parse_address, serve_http};
pub use self::stdio::serve_stdio;
