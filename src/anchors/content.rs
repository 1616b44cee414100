//! What an anchor's path holds now.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::code_hash::ParsedCode;
use super::line_hashes::LineHashes;
use crate::format::text::decode;
use crate::model::{LinkPolicy, RepoPath, RepoPathError};
use crate::syntax::Language;

/// Searches and briefings read anchored files, so a larger one is only checked for being there.
pub const MAX_BYTES: u64 = 4 << 20;

pub enum FileContent {
    Absent,
    /// A symbolic link leads out of the project.
    Outside,
    Folder,
    /// Too large, forbidden, or no regular file.
    Unreadable,
    File(FileVersion),
}

/// One version of a file. It is decoded and parsed only if that is needed.
pub struct FileVersion {
    /// The bytes of a binary file count as one line.
    pub lines: LineHashes,
    pub is_binary: bool,
    pub language: Option<Language>,
    bytes: Vec<u8>,
    text: OnceCell<String>,
    code: OnceCell<Option<ParsedCode>>,
}

impl FileVersion {
    pub fn new(path: &str, bytes: Vec<u8>) -> Self {
        let is_binary = bytes.contains(&0);
        Self {
            lines: if is_binary {
                LineHashes::of_binary(&bytes)
            } else {
                LineHashes::of_text(&bytes)
            },
            is_binary,
            language: Language::of(path).filter(|_| !is_binary),
            bytes,
            text: OnceCell::new(),
            code: OnceCell::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// It is empty for a binary file.
    pub fn text(&self) -> &str {
        if self.is_binary {
            return "";
        }
        self.text.get_or_init(|| plain_text(&self.bytes))
    }

    /// Returns `None` for a file in none of the languages, or too large to parse.
    pub fn code(&self) -> Option<&ParsedCode> {
        let parse = || ParsedCode::parse(self.language?, self.text());
        self.code.get_or_init(parse).as_ref()
    }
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
            Ok(bytes) => Self::File(FileVersion::new(path, bytes)),
            Err(_) => Self::Unreadable,
        }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Absent | Self::Outside)
    }

    pub fn file(&self) -> Option<&FileVersion> {
        match self {
            Self::File(file) => Some(file),
            _ => None,
        }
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
    Some(plain_text(&bytes))
}

fn plain_text(bytes: &[u8]) -> String {
    decode(bytes).text.replace("\r\n", "\n")
}

/// Reads at most [`MAX_BYTES`], even if the file has grown since it was measured.
fn read_bounded(abs_path: &Path, expected_len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_len as usize + 1);
    File::open(abs_path)?
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
