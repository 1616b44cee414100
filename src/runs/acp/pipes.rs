//! An agent's process. Each of its pipes has a thread, so that an agent which reads nothing, or
//! writes without end, blocks nobody.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::redact::without_secrets;
use crate::model::locked;
use crate::runs::process::ProcessGroup;

const MAX_LINE_BYTES: u64 = 32 << 20;
const MAX_QUEUED_MESSAGES: usize = 16;
/// Far more of the log is kept than is shown, so that a credential is seen whole.
const LOG_KEPT_BYTES: usize = 16_000;
const LOG_SHOWN_CHARS: usize = 1_000;
/// How long an agent has to end by itself, and to answer a cancellation.
pub const GRACE_PERIOD: Duration = Duration::from_secs(2);

pub struct Pipes {
    process: ProcessGroup,
    /// `None` once the agent's stdin is closed.
    outgoing: Option<Sender<Value>>,
    incoming: Receiver<Value>,
    log: LogTail,
    stderr_reader: JoinHandle<()>,
}

pub enum Received {
    Message(Value),
    Nothing,
    /// The agent has ended, or has closed its stdout.
    Closed,
}

impl Pipes {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = ProcessGroup::spawn(command)?;
        let child = &mut process.child;
        let stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;

        let (outgoing, unsent) = channel();
        thread::Builder::new().spawn(move || write_messages(stdin, unsent))?;

        let log = LogTail::default();
        let (sender, incoming) = sync_channel(MAX_QUEUED_MESSAGES);
        let stdout_log = log.clone();
        thread::Builder::new().spawn(move || read_messages(stdout, &sender, &stdout_log))?;

        let stderr_log = log.clone();
        let stderr_reader = thread::Builder::new().spawn(move || read_log(stderr, &stderr_log))?;

        Ok(Self {
            process,
            outgoing: Some(outgoing),
            incoming,
            log,
            stderr_reader,
        })
    }

    /// Queues a message. If the agent has gone, `receive` says so.
    pub fn send(&self, message: Value) {
        if let Some(outgoing) = &self.outgoing {
            let _ = outgoing.send(message);
        }
    }

    pub fn receive(&mut self, timeout: Duration) -> Received {
        // A child of the agent may keep the pipe open after the agent has gone.
        let had_exited = self.exit_status().is_some();
        match self.incoming.recv_timeout(timeout) {
            Ok(message) => Received::Message(message),
            Err(RecvTimeoutError::Timeout) if !had_exited => Received::Nothing,
            Err(_) => Received::Closed,
        }
    }

    /// Closes the agent's stdin, and gives it a moment to end.
    pub fn close(&mut self) -> Option<ExitStatus> {
        if self.outgoing.is_some() {
            self.outgoing = None;
            wait_briefly_until(|| {
                self.discard_queued_messages();
                self.exit_status().is_some() && self.stderr_reader.is_finished()
            });
        }
        self.exit_status()
    }

    /// Returns the end of what the agent printed outside the protocol, without credentials.
    pub fn last_output(&self) -> String {
        let text = without_secrets(self.log.text().trim());
        let first_shown = text.char_indices().rev().nth(LOG_SHOWN_CHARS);
        let start = first_shown.map_or(0, |(offset, _)| offset);
        text[start..].replace(|c: char| c.is_control() && c != '\n', " ")
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.child.try_wait().ok().flatten()
    }

    /// Unblocks an agent that is still writing. It is bounded, as the agent may never stop.
    fn discard_queued_messages(&self) {
        for _ in 0..100 {
            if self.incoming.try_recv().is_err() {
                break;
            }
        }
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        if self.outgoing.is_some() {
            self.outgoing = None;
            wait_briefly_until(|| self.exit_status().is_some());
        }
    }
}

/// The end of the agent's stderr, mixed with the lines of its stdout that are not protocol.
#[derive(Clone, Default)]
struct LogTail(Arc<Mutex<VecDeque<u8>>>);

impl LogTail {
    fn push(&self, line: &[u8]) {
        let mut bytes = locked(&self.0);
        bytes.extend(&line[line.len().saturating_sub(LOG_KEPT_BYTES)..]);
        let excess = bytes.len().saturating_sub(LOG_KEPT_BYTES);
        bytes.drain(..excess);
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(locked(&self.0).make_contiguous()).into_owned()
    }
}

fn write_messages(mut stdin: ChildStdin, messages: Receiver<Value>) -> io::Result<()> {
    for message in messages {
        stdin.write_all(format!("{message}\n").as_bytes())?;
    }
    Ok(())
}

fn read_messages(stdout: ChildStdout, messages: &SyncSender<Value>, log: &LogTail) {
    for line in lines(stdout) {
        if let Ok(message) = serde_json::from_slice::<Value>(&line)
            && message.get("jsonrpc").is_some()
        {
            // The pipe is drained even when nobody listens any more.
            let _ = messages.send(message);
        } else {
            log.push(&line);
        }
    }
}

fn read_log(stderr: ChildStderr, log: &LogTail) {
    for line in lines(stderr) {
        log.push(&line);
    }
}

/// Returns a pipe's lines. One that is longer than `MAX_LINE_BYTES` comes in parts.
fn lines(pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let mut limited = reader.by_ref().take(MAX_LINE_BYTES);
        let length = limited.read_until(b'\n', &mut line).ok()?;
        (length > 0).then_some(line)
    })
}

/// Polls `is_done` for at most the grace period.
fn wait_briefly_until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < GRACE_PERIOD {
        thread::sleep(Duration::from_millis(5));
    }
}
