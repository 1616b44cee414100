//! Any Markdown of the project as entries of the kind `doc`. They are read, and never edited.

mod mentions;
mod outline;
mod parse;
mod withhold;

pub use mentions::{PathForm, PathMention, paths_in};
pub use parse::DocText;
