//! Memory that comes unasked: which entries a task or a tool call brings, and how much is said.
//! It knows no client. The hook, `why` and the briefing all go through here.

mod candidates;
mod conversation;
mod correction;
mod edits;
mod explanation;
mod findings;
mod nudge;
mod outcome;
mod refusal;
mod rules;
mod select;
mod tool_call;
mod touched;

pub use candidates::{Candidate, by_words, for_task, recalled};
pub use conversation::{Conversation, Mention};
pub use correction::is_standing_correction;
pub use explanation::{Explanation, Situation, explain};
pub use findings::Findings;
pub use nudge::Nudge;
pub use outcome::ToolResult;
pub use refusal::{GuardHit, Refusal, guards_at};
pub use select::{Shown, select};
pub use tool_call::ToolCall;
