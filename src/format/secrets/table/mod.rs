//! The patterns of the filter, each with texts that it must refuse and texts that must pass.

mod assignments;
mod mentions;
mod parts;
mod requests;
mod shapes;

use super::pattern::SecretPattern;

pub use shapes::PRIVATE_KEY;

pub const COUNT: usize = shapes::PATTERNS.len()
    + requests::PATTERNS.len()
    + assignments::PATTERNS.len()
    + mentions::PATTERNS.len();

/// A text is named after the first pattern that finds something in it, so the exact ones lead.
pub fn patterns() -> impl Iterator<Item = &'static SecretPattern> {
    [
        shapes::PATTERNS,
        requests::PATTERNS,
        assignments::PATTERNS,
        mentions::PATTERNS,
    ]
    .into_iter()
    .flatten()
}
