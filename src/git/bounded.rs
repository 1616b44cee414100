//! Running git within limits of time and memory, as the start of every conversation does.

use std::io::{self, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::Git;

const OUTPUT_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_OUTPUT_BYTES: u64 = 8 << 20;

impl Git<'_> {
    /// Runs a command that answers each line of its input. No lines need no process.
    pub(super) fn bounded_batch(&self, args: &[&str], lines: String) -> Option<Vec<u8>> {
        if lines.is_empty() {
            return Some(Vec::new());
        }
        self.bounded_output(args, lines)
    }

    pub(super) fn bounded_text(&self, args: &[&str]) -> Option<String> {
        let bytes = self.bounded_output(args, String::new())?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Returns what a command printed, or the start of it if that is too much. Returns `None` if
    /// it fails or is slow.
    fn bounded_output(&self, args: &[&str], input: String) -> Option<Vec<u8>> {
        let timeout = match self.deadline {
            Some(end) => end
                .checked_duration_since(Instant::now())?
                .min(OUTPUT_TIMEOUT),
            None => OUTPUT_TIMEOUT,
        };
        let mut command = self.command(args);
        command
            .env("GIT_FLUSH", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        write_in_background(&mut child, input);
        match read_until_timeout(&mut child, timeout) {
            Some(bytes) if (bytes.len() as u64) < MAX_OUTPUT_BYTES => {
                child.wait().ok()?.success().then_some(bytes)
            }
            cut_short => {
                let _ = child.kill();
                let _ = child.wait();
                cut_short
            }
        }
    }
}

/// Writes `input` to the child and closes its stdin, without blocking on a full pipe.
fn write_in_background(child: &mut Child, input: String) {
    if let Some(mut stdin) = child.stdin.take()
        && !input.is_empty()
    {
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
}

fn read_until_timeout(child: &mut Child, timeout: Duration) -> Option<Vec<u8>> {
    let stdout = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // Nobody receives it after the timeout.
        let _ = sender.send(read_start(stdout));
    });
    receiver.recv_timeout(timeout).ok()?.ok()
}

fn read_start(output: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
