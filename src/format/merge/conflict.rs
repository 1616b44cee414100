//! Conflicts, and merged text that may hold some.

use std::fmt;

use super::sides::Sides;
use crate::model::excerpt;

const MAX_QUOTED_CHARS: usize = 70;

/// What each side did to one entry, key or run of lines, in words.
#[derive(Debug, PartialEq, Eq)]
pub struct Conflict {
    pub(super) subject: String,
    pub(super) ours: String,
    pub(super) theirs: String,
}

impl Conflict {
    /// A version is `None` where that side does not have the subject.
    pub(super) fn new(subject: String, versions: Sides<Option<&str>>) -> Self {
        Self {
            subject,
            ours: describe_change(versions.base, versions.ours),
            theirs: describe_change(versions.base, versions.theirs),
        }
    }
}

fn describe_change(base: Option<&str>, version: Option<&str>) -> String {
    let Some(version) = version else {
        return "deleted it".into();
    };
    let quoted = excerpt(version, MAX_QUOTED_CHARS);
    if base.is_some() {
        format!("changed it to `{quoted}`")
    } else {
        format!("added it as `{quoted}`")
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: ours {}, and theirs {}",
            self.subject, self.ours, self.theirs
        )
    }
}

/// What becomes of an entry or key that the sides changed differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnConflict {
    WriteMarkers,
    KeepBase,
}

/// Merged text with `\n` line ends, before it gets the file's own line ends and encoding.
#[derive(Default)]
pub struct MergedText {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}
