//! What the MCP server and the review page have in common as servers.

mod headers;
mod lifetime;

pub use headers::{is_loopback, is_loopback_host, is_same_origin, single_header};
pub use lifetime::{run, stop_signal};
