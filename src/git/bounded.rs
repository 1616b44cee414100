//! Questions asked at the start of every conversation, which may take only so much time and memory.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::Git;

const PATIENCE: Duration = Duration::from_secs(2);
const MAX_BYTES: u64 = 8 << 20;

impl Git<'_> {
    /// For a command that answers each line of its input. No lines need no process.
    pub(super) fn answers(&self, args: &[&str], lines: String) -> Option<Vec<u8>> {
        if lines.is_empty() {
            Some(Vec::new())
        } else {
            output(self.command(args), lines)
        }
    }

    pub(super) fn bounded_text(&self, args: &[&str]) -> Option<String> {
        let bytes = output(self.command(args), String::new())?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// What a command printed, or the start of it if that is too much. `None` if it fails or is slow.
fn output(mut command: Command, input: String) -> Option<Vec<u8>> {
    command.env("GIT_FLUSH", "0");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    if let Some(stdout) = child.stdout.take() {
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = sender.send(
                stdout
                    .take(MAX_BYTES)
                    .read_to_end(&mut bytes)
                    .map(|_| bytes),
            );
        });
    }
    let bytes = receiver.recv_timeout(PATIENCE).ok().and_then(Result::ok);
    let has_ended = bytes
        .as_ref()
        .is_some_and(|bytes| (bytes.len() as u64) < MAX_BYTES);
    if !has_ended {
        let _ = child.kill();
    }
    let has_succeeded = child.wait().is_ok_and(|status| status.success());
    bytes.filter(|_| has_succeeded || !has_ended)
}
