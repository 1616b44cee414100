//! What became of each file.

use crate::format::merge::Conflict;
use crate::model::Result;

pub struct Resolution {
    pub file: String,
    pub verdict: Result<MergeVerdict>,
}

pub enum MergeVerdict {
    /// `is_staged` if git had it as unmerged, and now counts it as resolved.
    Merged { is_staged: bool },
    /// Markers remain, around these alone.
    Conflicts(Vec<Conflict>),
    /// Left to a person. The text says what to do.
    Left(String),
}
