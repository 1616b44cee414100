//! An agent's process. Each of its pipes has a thread, so that an agent which reads nothing, or
//! writes without end, blocks nobody.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::without_secrets;
use crate::model::locked;
use crate::runs::process::Group;

const LINE_BYTES: u64 = 32 << 20;
/// Far more is kept than is shown, so that a credential is seen whole.
const KEPT_BYTES: usize = 16_000;
const SHOWN_CHARS: usize = 1_000;
/// How long an agent has to end by itself, and to answer a cancellation.
pub const GRACE: Duration = Duration::from_secs(2);

pub struct Pipes {
    group: Group,
    input: Option<Sender<Value>>,
    messages: Receiver<Value>,
    /// The end of its stderr, with the lines of its stdout that are not protocol.
    chatter: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

pub enum Heard {
    Message(Value),
    Nothing,
    End,
}

impl Pipes {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let child = &mut group.child;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let ((input, unsent), (heard, messages)) = (channel::<Value>(), sync_channel(16));
        let chatter = Arc::<Mutex<VecDeque<u8>>>::default();
        let (stray, logged) = (chatter.clone(), chatter.clone());
        thread::Builder::new().spawn(move || {
            unsent
                .iter()
                .try_for_each(|it| stdin.write_all(format!("{it}\n").as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            for line in lines(stdout) {
                match serde_json::from_slice::<Value>(&line) {
                    Ok(message) if message.get("jsonrpc").is_some() => drop(heard.send(message)),
                    _ => keep(&stray, &line),
                }
            }
        })?;
        let stderr_reader = thread::Builder::new()
            .spawn(move || lines(stderr).for_each(|line| keep(&logged, &line)))?;
        Ok(Self {
            group,
            input: Some(input),
            messages,
            chatter,
            stderr_reader,
        })
    }

    /// If the agent has gone, `listen` says so.
    pub fn send(&self, message: Value) {
        let _ = self.input.as_ref().map(|input| input.send(message));
    }

    pub fn listen(&mut self, patience: Duration) -> Heard {
        // A child of its own may keep the pipe open after it has gone.
        let had_ended = self.status().is_some();
        match self.messages.recv_timeout(patience) {
            Ok(message) => Heard::Message(message),
            Err(RecvTimeoutError::Timeout) if !had_ended => Heard::Nothing,
            Err(_) => Heard::End,
        }
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.group.child.try_wait().ok().flatten()
    }

    /// Closes its stdin, and gives it a moment to end.
    pub fn close(&mut self) -> Option<ExitStatus> {
        if self.input.take().is_some() {
            wait_for(|| {
                self.messages.try_iter().take(100).for_each(drop);
                self.status().is_some() && self.stderr_reader.is_finished()
            });
        }
        self.status()
    }

    /// The last that it printed beside the protocol.
    pub fn last_words(&self) -> String {
        let text = String::from_utf8_lossy(locked(&self.chatter).make_contiguous()).into_owned();
        let text = without_secrets(text.trim());
        let start = text
            .char_indices()
            .rev()
            .nth(SHOWN_CHARS)
            .map_or(0, |(at, _)| at);
        text[start..].replace(|it: char| it.is_control() && it != '\n', " ")
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        if self.input.take().is_some() {
            wait_for(|| self.status().is_some());
        }
    }
}

fn wait_for(mut is_over: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_over() && started.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(5));
    }
}

/// A line that is too long comes in parts.
fn lines(pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = pipe
            .by_ref()
            .take(LINE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()?;
        (length > 0).then_some(line)
    })
}

fn keep(chatter: &Mutex<VecDeque<u8>>, line: &[u8]) {
    let mut chatter = locked(chatter);
    chatter.extend(&line[line.len().saturating_sub(KEPT_BYTES)..]);
    let excess = chatter.len().saturating_sub(KEPT_BYTES);
    chatter.drain(..excess);
}
