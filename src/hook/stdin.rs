//! Reading an event from stdin, whether or not the client then closes it.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::payload::Payload;
use crate::model::{Error, Result};

/// An event may hold a whole file twice, before and after an edit.
const MAX_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 64 << 10;

/// Returns an empty payload if nothing has begun to arrive within `patience`.
pub fn read_payload(patience: Duration) -> Result<Payload> {
    if io::stdin().is_terminal() {
        return Ok(Payload::default());
    }
    let chunks = read_in_background();
    let mut next = match chunks.recv_timeout(patience) {
        Err(RecvTimeoutError::Timeout) => return Ok(Payload::default()),
        first => first.ok(),
    };
    let mut bytes = Vec::new();
    let mut size_at_last_try = 0;
    while let Some(chunk) = next {
        bytes.extend(chunk.map_err(not_an_event)?);
        if bytes.len() > MAX_BYTES {
            // The client is still writing, and might take a closed pipe for a failure.
            while chunks.recv().is_ok() {}
            return Err(Error::limit(format!(
                "A hook's event may have {} MiB.",
                MAX_BYTES >> 20
            )));
        }
        // A long event is parsed only when it has doubled or paused, and not for each chunk.
        let pause = if bytes.len() >= 2 * size_at_last_try {
            Duration::ZERO
        } else {
            Duration::from_millis(20)
        };
        next = chunks.recv_timeout(pause).ok();
        if next.is_none() {
            size_at_last_try = bytes.len();
            if let Some(payload) = Payload::parse_if_complete(&bytes).map_err(not_an_event)? {
                return Ok(payload);
            }
            next = chunks.recv().ok();
        }
    }
    Ok(Payload::parse(&bytes)
        .map_err(not_an_event)?
        .unwrap_or_default())
}

/// Sends on what stdin gives, as it arrives. The channel closes at the end of input.
fn read_in_background() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(CHUNK_BYTES, io::stdin());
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

fn not_an_event(cause: impl Display) -> Error {
    Error::invalid(format!(
        "stdin does not hold a hook's event as JSON: {cause}."
    ))
}
