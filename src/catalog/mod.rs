//! The read side: questions about entries, answered from the indexes of a call's stores.
//!
//! Every entry comes back as an [`EntryView`], with its state worked out. No reader outside this
//! folder decides for itself whether a memory still holds.

mod documents;
mod filter;
mod handle;
mod links;
mod listing;
mod liveness;
mod mixing;
mod moves;
mod order;
mod queries;
mod ranking;
mod relevant;
mod selection;
mod similar;
mod snapshot;
mod triggered;
mod view;

pub use filter::{Filter, Query};
pub use handle::Catalog;
pub use links::{DeadLink, Link, LinkFault};
pub use liveness::{Liveness, ScopedId};
pub use mixing::is_import_of;
pub use order::{file_order, in_order, newest_first};
pub use queries::{Hit, Listing};
pub use relevant::{Floor, Work};
pub use similar::{dice_coefficient, similar, words};
pub use view::{EntryView, Verdict};
