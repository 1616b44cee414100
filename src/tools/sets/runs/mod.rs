//! The `atlas` and `subagents` toolsets, whose tools start, resume and answer runs.

mod atlas;
mod list_subagents;
mod reply;
mod subagents;
mod submit_step;
mod wait;

pub use atlas::{ExecuteAtlasTask, GetAtlasHistory};
pub use list_subagents::ListSubagents;
pub use subagents::{ExecuteSubagent, ResumeSubagent};
pub use submit_step::SubmitStep;
