//! The tools, as both doors see them: one table, and one [`dispatch`].

mod agentapi;
mod arguments;
mod briefing;
mod context;
mod dispatch;
mod gotcha_read;
mod gotcha_write;
mod graph;
mod instructions;
mod json_pages;
mod listed;
mod memories;
mod notepad;
mod options;
mod paging;
mod project_memory;
mod reply;
mod run_reply;
mod runs;
mod schema;
mod search;
mod state;
mod subagent_list;
mod table;

pub use arguments::check_value_count;
pub use context::Caller;
pub use dispatch::{Outcome, dispatch};
pub use instructions::instructions;
pub use listed::EntryView;
pub use options::ServerOptions;
pub use table::{Effect, RegisteredTool, Toolset};

#[cfg(test)]
mod reference;
