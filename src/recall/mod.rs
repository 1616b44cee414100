//! Getting the right entries back out of a store.

mod search;

pub use search::{Hit, Query, search, terms};
