//! The `core` toolset.

mod briefing;
mod memories;
mod search;
mod whole_texts;

pub use briefing::GetBriefing;
pub use memories::{ForgetMemory, Remember, UpdateMemory};
pub use search::SearchMemory;
