//! An event of any client, and the answer to it.

use std::path::PathBuf;

use crate::model::Client;
use crate::unasked::{ToolCall, ToolResult};

#[derive(Debug, PartialEq, Eq)]
pub enum Moment {
    Start(StartCause),
    /// The context is about to be compacted, or has been. The client passes on no answer to this.
    Compaction,
    Prompt(String),
    SubagentStart,
    BeforeTool(ToolCall),
    AfterTool(ToolCall, ToolResult),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartCause {
    New,
    Resumed,
    Compacted,
}

impl Moment {
    /// Returns its name in the log.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Start(_) => "start",
            Self::Compaction => "compaction",
            Self::Prompt(_) => "prompt",
            Self::SubagentStart => "subagent",
            Self::BeforeTool(_) => "before tool",
            Self::AfterTool(..) => "after tool",
        }
    }
}

pub struct ClientEvent {
    /// `None` for a script that sends no event, and gets Markdown.
    pub client: Option<Client>,
    /// The client's own name for it, which some want back.
    pub name: String,
    pub moment: Moment,
    pub session: Option<String>,
    pub subagent: Option<String>,
    /// Where the project may be, the likeliest first.
    pub folders: Vec<PathBuf>,
    /// Where a tool's relative paths start.
    pub cwd: Option<PathBuf>,
    /// Whether the client passes context on to the model at this event.
    pub takes_context: bool,
    /// Whether the client may look for the keys of `hookSpecificOutput` beside it.
    pub may_read_top_level: bool,
    /// It is the same for two hooks that get this one event.
    pub digest: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum HookReply {
    Context(String),
    /// The tool call must not run, for this reason.
    Refusal(String),
}
