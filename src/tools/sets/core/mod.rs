//! The `core` toolset.

mod briefing;
mod memories;
mod search;

pub use briefing::GetBriefing;
pub use memories::{ForgetMemory, Remember, UpdateMemory};
pub use search::SearchMemory;
