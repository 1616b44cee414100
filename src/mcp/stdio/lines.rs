//! Reads stdin a line at a time, in bounded memory.

use std::mem;

use rmcp::ErrorData;
use rmcp::transport::io::StdioReader;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::format::text::decode;
use crate::mcp::incoming::{Incoming, find_id};
use crate::model::Error;
use crate::tools::ToolOutcome;

const MAX_LINE_BYTES: usize = 16 << 20;
/// How much of each end of a line that is too long is kept, to find its id.
const KEPT_END_BYTES: usize = 256;

#[derive(Default)]
pub struct InputLine {
    bytes: Vec<u8>,
    /// Then `bytes` has only its two ends.
    is_too_long: bool,
}

impl InputLine {
    /// Returns the line as UTF-8 without blank ends, or its rejection if it is too long.
    pub fn into_json(self) -> Result<Vec<u8>, Box<Incoming>> {
        let decoded = decode(&self.bytes);
        let text = decoded.text.as_bytes().trim_ascii();
        if self.is_too_long {
            return Err(Box::new(reject_long_line(text)));
        }
        if decoded.had_errors {
            // The parser refuses malformed bytes, and says where they go wrong.
            return Ok(self.bytes.trim_ascii().into());
        }
        Ok(text.into())
    }

    fn extend(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        self.is_too_long |= self.bytes.len() > MAX_LINE_BYTES;
        if self.is_too_long {
            let middle = KEPT_END_BYTES..self.bytes.len() - KEPT_END_BYTES;
            self.bytes.drain(middle);
        }
    }
}

pub struct LineReader {
    input: BufReader<StdioReader>,
    unfinished: InputLine,
}

impl LineReader {
    pub fn new(input: StdioReader) -> Self {
        Self {
            input: BufReader::with_capacity(64 << 10, input),
            unfinished: InputLine::default(),
        }
    }

    /// Returns `None` at the end of input. The last line needs no line end. Dropping the future
    /// loses nothing.
    pub async fn next_line(&mut self) -> Option<InputLine> {
        loop {
            let chunk = self.input.fill_buf().await.unwrap_or_default();
            if chunk.is_empty() {
                let last = mem::take(&mut self.unfinished);
                return (!last.bytes.is_empty()).then_some(last);
            }
            let newline = chunk.iter().position(|byte| *byte == b'\n');
            let length = newline.map_or(chunk.len(), |index| index + 1);
            self.unfinished.extend(&chunk[..length]);
            self.input.consume(length);
            if newline.is_some() {
                return Some(mem::take(&mut self.unfinished));
            }
        }
    }
}

fn reject_long_line(ends: &[u8]) -> Incoming {
    let error = Error::limit(format!(
        "A request may have {} MiB. Send less at a time.",
        MAX_LINE_BYTES >> 20
    ));
    let message = format!("{}: {error}", error.code);
    Incoming::Rejected {
        error: ErrorData::invalid_request(message, Some(ToolOutcome::failure(&error).body)),
        id: find_id(ends),
    }
}
