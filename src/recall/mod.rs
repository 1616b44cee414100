//! Getting the right entries back out of a store.

mod briefing;
pub mod search;
#[cfg(feature = "semantic")]
pub mod semantic;
mod similar;

pub use briefing::{BriefingRequest, briefing};
pub use search::{Filter, Hit, Query, search, terms};
pub use similar::similar;
