//! What a briefing is asked for.

use crate::model::Id;

pub struct BriefingRequest {
    pub task: Option<String>,
    /// Those that the work is about.
    pub files: Vec<String>,
    /// Entries that the agent is told of apart from it.
    pub except: Vec<Id>,
    pub max_chars: usize,
}
