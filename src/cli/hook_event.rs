//! The event that a client sends to `agi-mcp hook`, and reading it from stdin.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::input::MAX_INPUT_BYTES;
use crate::format::text::decode;
use crate::model::{Error, Result};

/// For a caller that leaves stdin open and sends nothing.
const READ_TIMEOUT: Duration = Duration::from_secs(3);

/// The fields that matter, of every client's events.
#[derive(Default, Deserialize)]
#[serde(expecting = "struct Event")]
pub struct ClientEvent {
    hook_event_name: Option<String>,
    #[serde(rename = "hookEventName")]
    vscode_event_name: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    pub prompt: Option<String>,
}

impl ClientEvent {
    /// Reads one JSON value from stdin, and does not wait for the end of input. Returns an empty
    /// event if none comes.
    pub fn read() -> Result<Self> {
        if io::stdin().is_terminal() {
            return Ok(Self::default());
        }
        let chunks = read_stdin_in_background();
        let deadline = Instant::now() + READ_TIMEOUT;
        let mut bytes = Vec::new();
        loop {
            match chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(chunk) => bytes.extend(chunk.map_err(not_an_event)?),
                Err(RecvTimeoutError::Timeout) => return Ok(Self::default()),
                Err(RecvTimeoutError::Disconnected) => {
                    let event = parse_first(&decode(&bytes).text).map_err(not_an_event)?;
                    return Ok(event.unwrap_or_default());
                }
            }
            // Take all that has arrived, so that a long event is not parsed once for each chunk.
            for chunk in chunks.try_iter() {
                bytes.extend(chunk.map_err(not_an_event)?);
            }
            if let Some(event) = parse_if_complete(&bytes).map_err(not_an_event)? {
                return Ok(event);
            }
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.hook_event_name
            .as_deref()
            .or(self.vscode_event_name.as_deref())
    }

    /// Returns the folders that the client works in: its workspace's, and then its current one.
    pub fn folders(&self) -> Vec<&Path> {
        let mut folders = Vec::new();
        if let Some(roots) = &self.workspace_roots {
            folders.extend(roots.iter().map(PathBuf::as_path));
        }
        if let Some(cwd) = &self.cwd {
            folders.push(cwd);
        }
        folders.retain(|folder| !folder.as_os_str().is_empty());
        folders
    }
}

/// Sends on what stdin gives, as it arrives. The channel closes at the end of input.
fn read_stdin_in_background() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = BufReader::new(io::stdin().take(MAX_INPUT_BYTES));
        loop {
            let chunk = match input.fill_buf() {
                Ok([]) => return Ok(()),
                Ok(chunk) => chunk.to_vec(),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return sender.send(Err(cause)),
            };
            input.consume(chunk.len());
            sender.send(Ok(chunk))?;
        }
    });
    receiver
}

/// Parses the input so far. Returns `None` if more of it may yet complete the event.
fn parse_if_complete(bytes: &[u8]) -> serde_json::Result<Option<ClientEvent>> {
    let decoded = decode(bytes);
    // Half a character, or half a number such as `1e-`, would be taken for a syntax error.
    let unfinished = [char::REPLACEMENT_CHARACTER, '-', '+', '.', 'e', 'E'];
    let text = decoded.text.trim_end_matches(unfinished);
    match parse_first(text) {
        Err(cause) if cause.is_eof() => Ok(None),
        result => result,
    }
}

/// Parses the first JSON value, and ignores what follows it. Returns `None` for blank text.
fn parse_first(text: &str) -> serde_json::Result<Option<ClientEvent>> {
    serde_json::Deserializer::from_str(text)
        .into_iter()
        .next()
        .transpose()
}

fn not_an_event(cause: impl Display) -> Error {
    Error::invalid(format!(
        "stdin does not hold a hook's event as JSON: {cause}."
    ))
}

#[cfg(test)]
mod tests {
    use super::parse_if_complete;

    #[test]
    fn an_event_with_a_byte_order_mark_may_be_split_at_any_byte() {
        let text = "\u{FEFF}{\"turn\": -1.5e3, \"ok\": true, \"prompt\": \"é🦀\\u00e9\"}";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for end in 0..bytes.len() {
                assert!(
                    matches!(parse_if_complete(&bytes[..end]), Ok(None)),
                    "{end}"
                );
            }
            let event = parse_if_complete(bytes).unwrap().unwrap();
            assert_eq!(event.prompt.as_deref(), Some("é🦀é"));
        }
    }
}
