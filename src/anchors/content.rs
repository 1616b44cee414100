//! What an anchor's path holds now.

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use super::line_hashes::LineHashes;
use crate::format::text::decode;
use crate::model::{LinkPolicy, RepoPath, RepoPathError};

/// Searches and briefings read anchored files, so a larger one is only checked for being there.
pub const MAX_BYTES: u64 = 4 << 20;

pub enum FileContent {
    Absent,
    /// A symbolic link leads out of the project.
    Outside,
    Folder,
    /// Too large, forbidden, or no regular file.
    Unreadable,
    /// Its bytes count as one line.
    Binary(LineHashes),
    Text(LineHashes),
}

impl FileContent {
    /// Reads what is at `path`, which is that of a checked anchor.
    pub fn read(root: &Path, path: &str) -> Self {
        let abs_path = match RepoPath::resolve(root, Path::new(path), LinkPolicy::Follow) {
            Ok(resolved) => resolved.abs_path(root),
            Err(RepoPathError::Io(_)) => return Self::Absent,
            Err(_) => return Self::Outside,
        };
        let Ok(metadata) = abs_path.metadata() else {
            return Self::Unreadable;
        };
        if metadata.is_dir() {
            return Self::Folder;
        }
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Self::Unreadable;
        }
        match read_bounded(&abs_path, metadata.len()) {
            Ok(bytes) if bytes.contains(&0) => Self::Binary(LineHashes::of_binary(&bytes)),
            Ok(bytes) => Self::Text(LineHashes::of_text(&bytes)),
            Err(_) => Self::Unreadable,
        }
    }

    /// Returns whether something is there and, if it is a text file, whether it has these lines.
    pub fn has(&self, lines: Option<&RangeInclusive<usize>>) -> bool {
        match self {
            Self::Absent | Self::Outside => false,
            Self::Text(file) => file.hash(lines).is_some(),
            Self::Folder | Self::Unreadable | Self::Binary(_) => true,
        }
    }

    /// Returns whether it is a text file that has these lines.
    pub fn has_lines(&self, lines: Option<&RangeInclusive<usize>>) -> bool {
        matches!(self, Self::Text(_)) && self.has(lines)
    }
}

/// Returns the text of a file in the project, unless it is too large, or no regular file.
pub fn text_of(root: &Path, path: &str) -> Option<String> {
    let abs_path = RepoPath::resolve(root, Path::new(path), LinkPolicy::Follow)
        .ok()?
        .abs_path(root);
    let metadata = abs_path.metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return None;
    }
    let bytes = read_bounded(&abs_path, metadata.len()).ok()?;
    Some(decode(&bytes).text.replace("\r\n", "\n"))
}

/// Reads at most [`MAX_BYTES`], even if the file has grown since it was measured.
fn read_bounded(abs_path: &Path, expected_len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_len as usize + 1);
    File::open(abs_path)?
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
