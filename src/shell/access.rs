//! What a command or a tool does to a file.

use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFile {
    /// As the agent gave it. From a shell line, it may hold a glob.
    pub path: PathBuf,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// These lines are read, or else all. A word given to an unknown program counts as this too,
    /// and only the file system can say whether it is a path.
    Read(Option<RangeInclusive<usize>>),
    /// All that it held is replaced. The text is `None` where the call does not spell it out.
    Overwrite(Option<String>),
    /// Text is put in among what it holds.
    Insert(Option<String>),
    /// Each `old` gives way to its `new`, in order.
    Replace(Vec<Replacement>),
    /// It is removed or moved away, and so is all that a folder holds.
    Remove,
    /// A file of this name is copied or moved onto it, or into it if it is a folder.
    Receive(PathBuf),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

impl NamedFile {
    pub fn new(path: impl Into<PathBuf>, access: Access) -> Self {
        Self {
            path: path.into(),
            access,
        }
    }
}
