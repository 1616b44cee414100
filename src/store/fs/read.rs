//! Reading one file. The caller has checked the folders on the way to it.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use super::names::is_spelled_out;
use super::platform::open_options;
use super::problems::{self, unreadable};
use super::stat::FileStat;
use crate::model::Diagnostic;
use crate::model::limits::FILE_BYTES;

pub struct FileSnapshot {
    pub bytes: Vec<u8>,
    pub metadata: Metadata,
    /// Whether the stat was racy before the bytes were read.
    pub is_racy: bool,
}

impl FileSnapshot {
    pub fn stat(&self) -> FileStat {
        FileStat::of(&self.metadata)
    }
}

struct RegularFile {
    file: File,
    metadata: Metadata,
}

/// Returns `None` if there is no such file.
pub fn read_snapshot(abs_path: &Path) -> Result<Option<FileSnapshot>, Diagnostic> {
    match open(abs_path)? {
        Some(RegularFile { file, metadata }) => read_to_end(&file, metadata).map(Some),
        None => Ok(None),
    }
}

/// Reads the file that a symbolic link leads to.
pub fn read_link_target(link: &Path) -> Result<FileSnapshot, Diagnostic> {
    let target = link.canonicalize().map_err(|_| problems::broken_link())?;
    read_snapshot(&target)?.ok_or_else(problems::broken_link)
}

/// Reads a file that may have lost its name since it was opened.
pub fn read_open_file(file: &File) -> Result<FileSnapshot, Diagnostic> {
    let metadata = file.metadata().map_err(|cause| unreadable(&cause))?;
    check_size(metadata.len())?;
    read_to_end(file, metadata)
}

fn read_to_end(file: &File, metadata: Metadata) -> Result<FileSnapshot, Diagnostic> {
    let is_racy = FileStat::of(&metadata).is_racy();
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(&cause))?;
    check_size(bytes.len() as u64)?;
    Ok(FileSnapshot {
        bytes,
        metadata,
        is_racy,
    })
}

/// Returns a file in pieces of whole lines, each of `bytes` or a line more, or `None` if it
/// cannot be opened.
pub fn read_in_pieces(
    abs_path: &Path,
    bytes: u64,
) -> Option<impl Iterator<Item = io::Result<Vec<u8>>> + use<>> {
    let file = open(abs_path).ok()??.file;
    let mut reader = BufReader::with_capacity(4 * bytes as usize, file.take(FILE_BYTES));
    Some(std::iter::from_fn(move || {
        next_piece(&mut reader, bytes).transpose()
    }))
}

fn next_piece(reader: &mut impl BufRead, bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let mut piece = Vec::with_capacity(2 * bytes as usize);
    reader.by_ref().take(bytes).read_to_end(&mut piece)?;
    reader.read_until(b'\n', &mut piece)?;
    Ok((!piece.is_empty()).then_some(piece))
}

/// Fails if a store file may not have this many bytes.
pub fn check_size(bytes: u64) -> Result<(), Diagnostic> {
    if bytes > FILE_BYTES {
        return Err(problems::too_large());
    }
    Ok(())
}

fn open(abs_path: &Path) -> Result<Option<RegularFile>, Diagnostic> {
    let file = match open_options().read(true).open(abs_path) {
        Ok(file) => file,
        Err(_) if is_spelled_out(abs_path) && abs_path.symlink_metadata().is_err() => {
            return Err(problems::name_not_utf8());
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(_) if abs_path.is_symlink() => return Err(problems::symbolic_link()),
        Err(cause) => return Err(unreadable(&cause)),
    };
    let metadata = file.metadata().map_err(|cause| unreadable(&cause))?;
    if !metadata.is_file() {
        return Err(problems::not_a_regular_file());
    }
    check_size(metadata.len())?;
    Ok(Some(RegularFile { file, metadata }))
}
