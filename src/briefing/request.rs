//! What a briefing is asked for.

pub struct BriefingRequest {
    pub task: Option<String>,
    /// Those that the work is about.
    pub files: Vec<String>,
    pub max_chars: usize,
}
