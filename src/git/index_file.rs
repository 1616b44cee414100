//! Reading the entries of git's index, with no git process. `gitformat-index(5)` gives the format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::config_file;
use super::repo_paths::RepoPaths;

const STAT_BYTES: usize = 40;
const MODE_OFFSET: usize = 24;
const SUBMODULE_MODE: u32 = 0o160_000;
/// In an entry's flags: two more bytes of flags follow.
const EXTENDED: u16 = 0x4000;
/// In those further flags.
const SKIP_WORKTREE: u16 = 0x4000;
const MAX_PATH_BYTES: usize = 32 << 10;

pub struct IndexEntry<'a> {
    /// From the top of the checkout. In a sparse index, a whole folder ends in `/`.
    pub path: &'a [u8],
    /// Whether git does not expect to find it on the disk.
    pub is_skipped: bool,
    pub is_submodule: bool,
}

/// Gives the entries in the order of their paths' bytes.
pub struct IndexReader<'a> {
    repo: &'a RepoPaths,
    input: BufReader<File>,
    version: u32,
    unread_entries: u32,
    /// The length of an object's id, once the first entry has needed it.
    id_bytes: Option<usize>,
    /// Of the entry that was read last.
    path: Vec<u8>,
}

impl<'a> IndexReader<'a> {
    pub fn open(repo: &'a RepoPaths) -> io::Result<Self> {
        let mut input = BufReader::new(File::open(repo.index_file())?);
        let signature = read_array(&mut input)?;
        let version = u32::from_be_bytes(read_array(&mut input)?);
        if signature != *b"DIRC" || !(2..=4).contains(&version) {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(Self {
            repo,
            unread_entries: u32::from_be_bytes(read_array(&mut input)?),
            input,
            version,
            id_bytes: None,
            path: Vec::new(),
        })
    }

    /// The usual version has no room for the flag, so its header alone answers for all entries.
    pub fn can_skip_files(&self) -> bool {
        self.version > 2
    }

    pub fn next_entry(&mut self) -> io::Result<Option<IndexEntry<'_>>> {
        if self.unread_entries == 0 {
            return Ok(None);
        }
        self.unread_entries -= 1;
        let id_bytes = *self.id_bytes.get_or_insert_with(|| id_bytes_of(self.repo));
        self.skip(MODE_OFFSET)?;
        let mode = u32::from_be_bytes(read_array(&mut self.input)?);
        self.skip(STAT_BYTES - MODE_OFFSET - size_of_val(&mode) + id_bytes)?;

        let flags = u16::from_be_bytes(read_array(&mut self.input)?);
        let mut bytes_before_path = STAT_BYTES + id_bytes + size_of_val(&flags);
        let mut more_flags = 0;
        if flags & EXTENDED != 0 {
            more_flags = u16::from_be_bytes(read_array(&mut self.input)?);
            bytes_before_path += size_of_val(&more_flags);
        }
        self.read_path(bytes_before_path)?;
        Ok(Some(IndexEntry {
            path: &self.path,
            is_skipped: more_flags & SKIP_WORKTREE != 0,
            is_submodule: mode == SUBMODULE_MODE,
        }))
    }

    /// Version 4 gives a path as a change to the one before. The others pad it with zeros.
    fn read_path(&mut self, bytes_before_path: usize) -> io::Result<()> {
        let dropped = match self.version {
            4 => self.read_varint()?,
            _ => self.path.len(),
        };
        self.path.truncate(self.path.len().saturating_sub(dropped));
        let room = (MAX_PATH_BYTES - self.path.len()) as u64;
        let mut bounded = self.input.by_ref().take(room);
        bounded.read_until(0, &mut self.path)?;
        if self.path.pop() != Some(0) {
            return Err(ErrorKind::InvalidData.into());
        }
        if self.version < 4 {
            let length = bytes_before_path + self.path.len() + 1;
            self.skip(length.next_multiple_of(8) - length)?;
        }
        Ok(())
    }

    fn read_varint(&mut self) -> io::Result<usize> {
        let mut value = 0;
        while value <= MAX_PATH_BYTES {
            let [byte] = read_array(&mut self.input)?;
            value = value << 7 | usize::from(byte & 0x7f);
            if byte & 0x80 == 0 {
                return Ok(value);
            }
            value += 1;
        }
        Err(ErrorKind::InvalidData.into())
    }

    fn skip(&mut self, bytes: usize) -> io::Result<()> {
        self.input.seek_relative(bytes as i64)
    }
}

fn id_bytes_of(repo: &RepoPaths) -> usize {
    let config = repo.claimed_common_dir().join("config");
    match config_file::value(&config, "extensions", "objectformat").as_deref() {
        Some("sha256") => 32,
        _ => 20,
    }
}

fn read_array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}
