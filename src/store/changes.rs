//! The change log: a line for each file that any process wrote. A watcher's events arrive when
//! they arrive; this is how a call is sure to see every write that was acknowledged before it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::Store;
use super::platform::open_options;

const LOG: &str = "local/changes";
const MAX_BYTES: u64 = 1 << 20;
/// The log opens with a random line, which tells it from one that took its place.
const EPOCH_BYTES: usize = 17;

/// How far a reader has come.
#[derive(Default)]
pub struct Cursor {
    epoch: Option<[u8; EPOCH_BYTES]>,
    offset: u64,
}

impl Store {
    /// The paths written since the last time, or `None` if the log was lost or replaced.
    pub(super) fn changes_since(&self, cursor: &mut Cursor) -> Option<Vec<String>> {
        let place = self
            .locate(LOG)
            .ok()
            .and_then(|(place, found)| found.and(Some(place)));
        let log = place.and_then(|place| open_options().read(true).open(place).ok());
        match log.and_then(|log| read_on(log, cursor).ok()) {
            Some(paths) => paths,
            None => std::mem::take(cursor).epoch.is_none().then(Vec::new),
        }
    }

    /// The log's lines hold file names, and a name holds an entry's first words.
    pub(super) fn restart_change_log(&self) {
        if let Ok((place, _)) = self.locate(LOG) {
            let _ = fs::remove_file(place);
        }
        // With no log at all, a reader that never saw one would not know to scan.
        self.log_changes([LOG].into_iter());
    }

    /// Call with the lock held.
    pub(super) fn log_changes<'a>(&self, paths: impl Iterator<Item = &'a str>) {
        // Files that are asked for by name are checked on every read, and need no line.
        let lines: String = (paths.filter(|path| path.contains('/') && !path.ends_with(".json")))
            .flat_map(|path| [path, "\n"])
            .collect();
        if lines.is_empty() {
            return;
        }
        let Ok((place, found)) = self.locate(LOG) else {
            return;
        };
        let usable = EPOCH_BYTES as u64..MAX_BYTES;
        let is_usable = found.is_some_and(|metadata| usable.contains(&metadata.len()));
        let epoch = if is_usable {
            String::new()
        } else {
            let _ = fs::remove_file(&place);
            format!("{:016x}\n", fastrand::u64(..))
        };
        let log = open_options().append(true).create(true).open(&place);
        if log
            .and_then(|mut log| log.write_all((epoch + &lines).as_bytes()))
            .is_err()
        {
            // No log is safer than one with a gap: readers then scan.
            let _ = fs::remove_file(place);
        }
    }
}

fn read_on(mut log: File, cursor: &mut Cursor) -> io::Result<Option<Vec<String>>> {
    let mut epoch = [0; EPOCH_BYTES];
    log.read_exact(&mut epoch)?;
    let length = log.metadata()?.len();
    if cursor.epoch != Some(epoch) || length < cursor.offset {
        *cursor = Cursor {
            epoch: Some(epoch),
            offset: length,
        };
        return Ok(None);
    }
    let mut new = Vec::new();
    if length > cursor.offset {
        log.seek(SeekFrom::Start(cursor.offset))?;
        log.take(length - cursor.offset).read_to_end(&mut new)?;
    }
    let whole_lines = new
        .iter()
        .rposition(|byte| *byte == b'\n')
        .map_or(0, |at| at + 1);
    cursor.offset += whole_lines as u64;
    Ok(Some(
        String::from_utf8_lossy(&new[..whole_lines])
            .lines()
            .map(String::from)
            .collect(),
    ))
}
