//! MCP on stdin and stdout. Unlike rmcp's own transport, this one keeps requests in order, takes
//! batches, and answers each request that it cannot parse.

mod batch_replies;
mod lines;
mod transport;
mod waiting;

pub use self::transport::serve_stdio;
