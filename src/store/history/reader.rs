//! Reading history a line at a time, and coming back to a record by its place.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use serde::Deserialize;

use super::record::Record;
use crate::model::limits::HISTORY_LINE_BYTES;
use crate::model::{Code, Diagnostic, Error, Id, Result, Time};
use crate::store::fs::{StoreDir, open_options};
use crate::store::layout::HISTORY;

/// Goes on reading the file that it opened, even once a purge has replaced that.
pub struct HistoryReader {
    input: BufReader<File>,
    display_path: String,
    line: Vec<u8>,
    lines_read: usize,
    /// Where the next line starts.
    offset: u64,
}

pub struct HistoryLine<'a> {
    /// With its line end, if it has one.
    pub bytes: &'a [u8],
    offset: u64,
    /// `None` for a line that a crash tore.
    outline: Option<RecordOutline<'a>>,
}

/// As much of a record as it takes to pass it over, which is far quicker to parse than all of it.
#[derive(Deserialize)]
struct RecordOutline<'a> {
    at: Time,
    #[serde(borrow)]
    entry: Option<EntryOutline<'a>>,
}

#[derive(Deserialize)]
struct EntryOutline<'a> {
    id: Id,
    #[serde(borrow)]
    text: Cow<'a, str>,
}

/// Sorts by time, and then in the order of the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordPlace {
    at: Time,
    offset: u64,
    length: usize,
}

impl HistoryLine<'_> {
    /// Returns `None` for a torn line.
    pub fn place(&self) -> Option<RecordPlace> {
        Some(RecordPlace {
            at: self.outline.as_ref()?.at,
            offset: self.offset,
            length: self.bytes.len(),
        })
    }

    pub fn entry_id(&self) -> Option<Id> {
        Some(self.outline.as_ref()?.entry.as_ref()?.id)
    }

    pub fn entry_text(&self) -> Option<&str> {
        Some(&self.outline.as_ref()?.entry.as_ref()?.text)
    }

    pub fn record(&self) -> Option<Record> {
        serde_json::from_slice(self.bytes).ok()
    }
}

impl HistoryReader {
    /// Returns `None` if the store has no history.
    pub(in crate::store) fn open(dir: &StoreDir) -> Result<Option<Self>> {
        let display_path = dir.display_path(HISTORY);
        let file = match open_options()
            .read(true)
            .open(dir.locate(HISTORY)?.abs_path)
        {
            Ok(file) => file,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::io("read", display_path, &cause)),
        };
        Ok(Some(Self {
            input: BufReader::new(file),
            display_path,
            line: Vec::new(),
            lines_read: 0,
            offset: 0,
        }))
    }

    /// Gives the lines oldest first. Fails on one that is past the limit.
    pub fn next_line(&mut self) -> Result<Option<HistoryLine<'_>>> {
        self.line.clear();
        let mut bounded = self.input.by_ref().take(HISTORY_LINE_BYTES);
        let read = bounded.read_until(b'\n', &mut self.line);
        let length = read.map_err(|cause| self.unreadable(&cause))? as u64;
        if length == 0 {
            return Ok(None);
        }
        self.lines_read += 1;
        if length == HISTORY_LINE_BYTES && !self.line.ends_with(b"\n") {
            return Err(self.line_too_long());
        }
        let offset = self.offset;
        self.offset += length;
        Ok(Some(HistoryLine {
            bytes: &self.line,
            offset,
            outline: serde_json::from_slice(&self.line).ok(),
        }))
    }

    /// Reads a record again, once the last line has been read. Returns `None` if it is not valid.
    pub fn record_at(&self, place: RecordPlace) -> Result<Option<Record>> {
        let mut file = self.input.get_ref();
        let mut bytes = vec![0; place.length];
        let start = SeekFrom::Start(place.offset);
        match file.seek(start).and_then(|_| file.read_exact(&mut bytes)) {
            Ok(()) => Ok(serde_json::from_slice(&bytes).ok()),
            // A write that failed has taken its records back.
            Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
            Err(cause) => Err(self.unreadable(&cause)),
        }
    }

    fn unreadable(&self, cause: &io::Error) -> Error {
        Error::io("read", &self.display_path, cause)
    }

    fn line_too_long(&self) -> Error {
        let message = format!(
            "a line of history may have at most {} MiB",
            HISTORY_LINE_BYTES >> 20
        );
        Diagnostic::new(self.lines_read, message, "Delete that line, or the file")
            .with_code(Code::LimitExceeded)
            .in_file(&self.display_path)
            .into()
    }
}
