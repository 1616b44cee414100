//! The HTTP endpoint: one guard and one size limit, and behind them MCP's Streamable HTTP and
//! plain JSON-RPC.

mod address;
mod batch;
mod body;
mod endpoint;
mod guard;
mod plain;
mod response;
mod server;

pub use self::address::{DEFAULT_ADDRESS, parse_address};
pub use self::server::serve_http;
