//! What git's index says of files, which the disk does not always show.

use std::fs;

use super::Git;
use super::failure::GitFailure;

/// No system has a longer target for a link.
const MAX_LINK_BYTES: u64 = 32_768;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackedAs {
    File,
    Link,
    Submodule,
}

pub struct TrackedFile {
    pub path: String,
    pub tracked_as: TrackedAs,
    /// Git does not expect to find it, as in a sparse checkout.
    pub is_skipped: bool,
    object: String,
}

impl TrackedFile {
    /// Reads `TAG MODE OBJECT STAGE`, a tab, and the path.
    fn parse(record: &str) -> Option<Self> {
        let (info, path) = record.split_once('\t')?;
        let mut columns = info.split(' ');
        let is_skipped = columns.next()? == "S";
        let tracked_as = match columns.next()? {
            "120000" => TrackedAs::Link,
            "160000" => TrackedAs::Submodule,
            _ => TrackedAs::File,
        };
        Some(Self {
            path: path.into(),
            tracked_as,
            is_skipped,
            object: columns.next()?.into(),
        })
    }
}

impl Git<'_> {
    /// Returns what git tracks at or below `path`.
    pub fn index_entries(&self, path: &str) -> Result<Vec<TrackedFile>, GitFailure> {
        let listed = self.try_output(&["ls-files", "-z", "-t", "--stage", "--", path])?;
        let listed = String::from_utf8_lossy(&listed);
        let mut files: Vec<_> = listed.split('\0').filter_map(TrackedFile::parse).collect();
        // A file in conflict is listed once for each side.
        files.dedup_by(|one, other| one.path == other.path);
        Ok(files)
    }

    /// Returns the target of a link that this checkout has as a plain file.
    ///
    /// Where git makes no links, as is usual on Windows, such a file holds the target. Whatever
    /// is written to it is committed as the link's new target.
    pub fn plain_link_target(&self, file: &TrackedFile) -> Option<String> {
        let abs_path = self.folder.join(&file.path);
        if file.tracked_as != TrackedAs::Link || abs_path.is_symlink() {
            return None;
        }
        let target = self.objects().ok()?.read(&file.object, MAX_LINK_BYTES)?;
        let holds_target = abs_path
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() == target.len() as u64)
            && fs::read(&abs_path).is_ok_and(|bytes| bytes == target);
        // Where git does make links, other content is a file that has taken the link's place.
        if holds_target || self.is_switched_off("core.symlinks") {
            Some(String::from_utf8_lossy(&target).into_owned())
        } else {
            None
        }
    }
}
