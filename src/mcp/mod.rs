//! The MCP door. Only this folder knows rmcp and axum.

mod control;
mod handler;
mod http;
mod malformed;
mod prompt_changes;
mod prompts;
mod resources;
mod runtime;
mod stdio;
mod stdio_line;
mod subscriptions;
mod turn;

pub use self::http::{DEFAULT_ADDRESS, parse_address, serve_http};
pub use self::stdio::serve_stdio;
