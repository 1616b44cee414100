//! What an agent should know at the start of a conversation, within a budget of characters.

mod budget;
mod committed;
mod from_git;
mod lines;
mod news;
mod remarks;
mod request;
mod sections;

pub use budget::Briefing;
pub use request::BriefingRequest;

use crate::model::Result;
use crate::workspace::Call;

pub fn briefing(call: &Call, request: &BriefingRequest) -> Result<Briefing> {
    Ok(budget::fit(
        &sections::gather(call, request)?,
        request.max_chars,
    ))
}
