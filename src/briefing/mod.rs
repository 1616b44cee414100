//! What an agent should know at the start of a conversation, within a budget of characters.

mod budget;
mod from_git;
mod lines;
mod parts;
mod remarks;

use std::collections::BTreeMap;

use crate::model::Result;
use crate::workspace::Call;

pub struct BriefingRequest {
    pub task: Option<String>,
    /// Those that the work is about.
    pub files: Vec<String>,
    pub max_chars: usize,
}

pub struct Briefing {
    /// Markdown. It is empty if memory is.
    pub text: String,
    /// How many items of each kind found no room.
    pub omitted: BTreeMap<&'static str, usize>,
}

pub fn briefing(call: &Call, wish: &BriefingRequest) -> Result<Briefing> {
    Ok(budget::fit(parts::gather(call, wish)?, wish.max_chars))
}
