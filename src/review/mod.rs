//! All that in memory needs a look from a person or an agent, as one typed list. Every door
//! shows the same list.

mod alike;
mod anchored;
mod code;
mod fix;
mod instructions;
mod item;
mod list;
mod returned;

pub use code::anchored_code;
pub use fix::rewrite_moved_anchors;
pub use instructions::instructions;
pub use item::{Problem, ReviewItem, StaleCode};
pub use list::review;
