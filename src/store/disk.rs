//! Reading one file, and telling later whether it is still the same.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::paths::{symbolic_link, unreadable};
use super::platform::{changed_at, identity, open_options};
use crate::model::limits::FILE_BYTES;
use crate::model::{Code, Diagnostic};

/// What `stat` says of a file. Two versions differ in it, unless both are from one clock tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStat {
    size: u64,
    modified: Option<SystemTime>,
    changed: Option<SystemTime>,
    identity: u64,
}

impl FileStat {
    pub fn of(metadata: &Metadata) -> Self {
        let (size, modified) = (metadata.len(), metadata.modified().ok());
        Self {
            size,
            modified,
            changed: changed_at(metadata),
            identity: identity(metadata),
        }
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity == other.identity
    }

    /// How long ago the file was changed. A time in the future counts as now.
    pub fn age(&self) -> Duration {
        self.changed
            .and_then(|changed| changed.elapsed().ok())
            .unwrap_or_default()
    }

    /// Whether the clock has moved on, so that any further change gives another version.
    pub fn is_settled(&self) -> bool {
        let since_epoch = self
            .changed
            .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        let has_fine_clock = since_epoch.is_some_and(|it| it.subsec_nanos() != 0);
        self.age() > Duration::from_millis(if has_fine_clock { 50 } else { 2_000 })
    }
}

pub struct FileSnapshot {
    pub bytes: Vec<u8>,
    pub metadata: Metadata,
    /// As it was before the bytes were read.
    pub is_settled: bool,
}

/// `None` if there is no such file. The caller has checked the folders on the way to it.
pub fn open(place: &Path) -> Result<Option<(File, Metadata)>, Diagnostic> {
    let file = match open_options().read(true).open(place) {
        Ok(file) => file,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(_) if place.is_symlink() => return Err(symbolic_link()),
        Err(cause) => return Err(unreadable(&cause)),
    };
    let metadata = file.metadata().map_err(|cause| unreadable(&cause))?;
    if !metadata.is_file() {
        return Err(Diagnostic::new(
            1,
            "this is not a regular file",
            "Move it away",
        ));
    }
    check_size(metadata.len())?;
    Ok(Some((file, metadata)))
}

pub fn read(place: &Path) -> Result<Option<FileSnapshot>, Diagnostic> {
    let Some((file, metadata)) = open(place)? else {
        return Ok(None);
    };
    let is_settled = FileStat::of(&metadata).is_settled();
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(&cause))?;
    check_size(bytes.len() as u64)?;
    Ok(Some(FileSnapshot {
        bytes,
        metadata,
        is_settled,
    }))
}

pub fn pieces(file: File, bytes: u64) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut rest = BufReader::with_capacity(4 * bytes as usize, file.take(FILE_BYTES));
    std::iter::from_fn(move || {
        let mut piece = Vec::with_capacity(2 * bytes as usize);
        let read = rest.by_ref().take(bytes).read_to_end(&mut piece);
        match read.and_then(|_| rest.read_until(b'\n', &mut piece)) {
            Ok(_) => (!piece.is_empty()).then_some(Ok(piece)),
            Err(cause) => Some(Err(cause)),
        }
    })
}

pub fn check_size(bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= FILE_BYTES {
        return Ok(());
    }
    let message = format!("a store file may have at most {} MiB", FILE_BYTES >> 20);
    Err(Diagnostic::new(1, message, "Move part of it elsewhere").with_code(Code::LimitExceeded))
}
