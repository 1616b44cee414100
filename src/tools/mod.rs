//! The tools, as both the MCP server and the command line call them: through [`dispatch`].
//!
//! The tools themselves are in `sets/`. Imports run one way: `dispatch` and `availability` use
//! `registry`, which lists the tools of `sets`, which use `tool`, `context` and `options`.

mod arguments;
mod availability;
mod context;
mod detailed;
mod dispatch;
mod info;
mod instructions;
mod json_pages;
mod listed;
mod options;
mod outcome;
mod paging;
mod registry;
mod reply;
mod schema;
mod sets;
mod tool;
mod toolset;

pub use arguments::check_value_count;
pub use availability::memory_tool_names;
pub use context::Caller;
pub use detailed::DetailedEntry;
pub use dispatch::dispatch;
pub use info::Effect;
pub use instructions::{SHORT_INSTRUCTIONS, advice, instructions};
pub use listed::ListedEntry;
pub use options::ServerOptions;
pub use outcome::ToolOutcome;
pub use registry::RegisteredTool;
pub use toolset::Toolset;

#[cfg(test)]
mod reference;
