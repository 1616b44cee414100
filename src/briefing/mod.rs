//! What an agent should know at the start of a conversation, within a budget of characters.

mod budget;
mod committed;
mod from_git;
mod lines;
mod news;
mod relevant;
mod remarks;
mod request;
mod sections;

pub use budget::Briefing;
pub use committed::GitHistory;
pub use request::BriefingRequest;

use crate::model::Result;
use crate::workspace::Call;

pub fn briefing(call: &Call, request: &BriefingRequest) -> Result<Briefing> {
    Ok(budget::fit(
        &sections::gather(call, request)?,
        request.max_chars,
    ))
}

/// The budget is in characters, so for text that is not ASCII it is lowered until the bytes fit.
pub fn briefing_within_bytes(
    call: &Call,
    request: BriefingRequest,
    max_bytes: usize,
) -> Result<Briefing> {
    let mut max_chars = request.max_chars.min(max_bytes);
    let sections = sections::gather(
        call,
        &BriefingRequest {
            max_chars,
            ..request
        },
    )?;
    loop {
        let briefing = budget::fit(&sections, max_chars);
        if briefing.text.len() <= max_bytes {
            return Ok(briefing);
        }
        max_chars = briefing.text.chars().count().min(max_chars) * max_bytes / briefing.text.len();
    }
}
