//! The change log: a line for each file that any process wrote. A watcher's events arrive when
//! they arrive; this is how a call is sure to see every write that was acknowledged before it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::report::Changed;
use crate::store::fs::{StoreDir, open_options};

const LOG: &str = "local/changes";
/// The line which says that lines before it were thrown away.
const GAP: &str = LOG;
const MAX_BYTES: u64 = 1 << 20;
/// The log opens with a random line, its epoch, which tells it from one that took its place.
const EPOCH_BYTES: usize = 17;

/// Adds a line for each path. Call with the lock held.
pub fn append(dir: &StoreDir, paths: &[&str]) {
    let mut lines = String::new();
    for path in paths {
        // Files that are asked for by name are checked on every read, and need no line.
        if path.contains('/') && !path.ends_with(".json") {
            lines.push_str(path);
            lines.push('\n');
        }
    }
    if lines.is_empty() {
        return;
    }
    let Ok(log) = dir.locate(LOG) else { return };
    let usable_lengths = EPOCH_BYTES as u64..MAX_BYTES;
    let length = log.metadata.map(|metadata| metadata.len());
    if !length.is_some_and(|length| usable_lengths.contains(&length)) {
        let _ = fs::remove_file(&log.abs_path);
        if length.is_some() {
            lines = format!("{GAP}\n{lines}");
        }
        lines = format!("{:016x}\n{lines}", fastrand::u64(..));
    }
    if append_text(&log.abs_path, &lines).is_err() {
        // No log is safer than one that lacks a line: readers then scan.
        let _ = fs::remove_file(&log.abs_path);
    }
}

fn append_text(abs_path: &Path, text: &str) -> io::Result<()> {
    let mut file = open_options().append(true).create(true).open(abs_path)?;
    file.write_all(text.as_bytes())
}

/// Throws the log's lines away, for a purge: they hold file names, and a name holds an entry's
/// first words. Call with the lock held.
pub fn restart(dir: &StoreDir) {
    if let Ok(log) = dir.locate(LOG) {
        let _ = fs::remove_file(log.abs_path);
    }
    // With no log at all, a reader that never saw one would not know to scan.
    append(dir, &[GAP]);
}

/// How far a reader has come.
#[derive(Clone, Copy, Default)]
pub enum LogCursor {
    #[default]
    NotStarted,
    /// There was no log, so all of the next one is new.
    NoLog,
    At {
        epoch: [u8; EPOCH_BYTES],
        offset: u64,
    },
}

impl LogCursor {
    /// Returns the paths that were logged since the last call. The first call, and the one after
    /// the log was lost or replaced, return `Unknown`.
    pub fn advance(&mut self, dir: &StoreDir) -> Changed {
        if let Some(log) = open(dir)
            && let Ok(changed) = self.read_new_lines(log)
        {
            return changed;
        }
        match std::mem::replace(self, Self::NoLog) {
            Self::NoLog => Changed::default(),
            Self::NotStarted | Self::At { .. } => Changed::Unknown,
        }
    }

    fn read_new_lines(&mut self, mut log: File) -> io::Result<Changed> {
        let mut epoch = [0; EPOCH_BYTES];
        log.read_exact(&mut epoch)?;
        let length = log.metadata()?.len();
        let Some(start) = self.offset_in(epoch).filter(|start| *start <= length) else {
            let offset = length;
            *self = Self::At { epoch, offset };
            return Ok(Changed::Unknown);
        };
        let mut bytes = Vec::new();
        if length > start {
            log.seek(SeekFrom::Start(start))?;
            log.take(length - start).read_to_end(&mut bytes)?;
        }
        // The last line may be only half written.
        let last_line_end = bytes.iter().rposition(|byte| *byte == b'\n');
        bytes.truncate(last_line_end.map_or(0, |index| index + 1));
        let offset = start + bytes.len() as u64;
        *self = Self::At { epoch, offset };

        let text = String::from_utf8_lossy(&bytes);
        let paths: HashSet<String> = text.lines().map(String::from).collect();
        if paths.contains(GAP) {
            return Ok(Changed::Unknown);
        }
        Ok(Changed::Paths(paths))
    }

    /// Returns where the new lines start in the log of this epoch, if that is known.
    fn offset_in(self, log_epoch: [u8; EPOCH_BYTES]) -> Option<u64> {
        match self {
            Self::NoLog => Some(EPOCH_BYTES as u64),
            Self::At { epoch, offset } if epoch == log_epoch => Some(offset),
            Self::NotStarted | Self::At { .. } => None,
        }
    }
}

fn open(dir: &StoreDir) -> Option<File> {
    let abs_path = dir.locate(LOG).ok()?.existing()?;
    open_options().read(true).open(abs_path).ok()
}
