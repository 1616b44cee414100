//! A scratch project on the disk that Cargo builds on, which /tmp may not be.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::client::{Client, Era};
use crate::corpus::Corpus;
use crate::gauges::timed;

const BINARY: &str = env!("CARGO_BIN_EXE_agi-mcp");
/// The start of 2026, in seconds. Entries follow it a minute apart.
const FIRST_TIME: usize = 1_767_225_600;

pub struct Store(tempfile::TempDir);

impl Store {
    /// It is a git repository, as most projects are.
    pub fn new() -> Self {
        let store = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        assert!(
            store
                .command("git", &["init", "-q"])
                .status()
                .unwrap()
                .success()
        );
        store
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn place(&self, path: &str) -> PathBuf {
        self.root().join(".agi-mcp").join(path)
    }

    fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.root())
            .env("AGI_MCP_ROOT", self.root());
        command
            .env("HOME", self.root().join("home"))
            .env_remove("AGI_MCP_HOME");
        command
    }

    pub fn serve(&self, flags: &[&str]) -> Client {
        Client::start(&mut self.command(BINARY, flags), Era::Legacy)
    }

    pub fn serve_within(&self, mib: usize) -> Client {
        let script = format!("ulimit -d {}; exec \"$0\"", mib * 1_024);
        Client::start(
            &mut self.command("sh", &["-c", &script, BINARY]),
            Era::Legacy,
        )
    }

    pub fn run(&self, args: &[&str], input: &str) -> String {
        let mut child = self
            .command(BINARY, args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }

    /// Fills the store and commits it. Gives the time that `import` took.
    pub fn import(&self, corpus: &mut Corpus, kind: &str, count: usize) -> f64 {
        let line = |number| {
            format!(
                "{}\n",
                json!({"kind": kind, "text": corpus.text(), "time": FIRST_TIME + 60 * number})
            )
        };
        let lines: String = (0..count).map(line).collect();
        let time = timed(|| self.run(&["import", "-"], &lines));
        self.run(
            &[
                "call",
                "notepad_write_priority",
                r#"{"content": "Release on Friday"}"#,
            ],
            "",
        );
        let identity = [
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.com",
            "-c",
            "gc.auto=0",
            "-c",
            "maintenance.auto=false",
        ];
        for args in [&["add", "-A"][..], &["commit", "-q", "-m", "Memory"]] {
            assert!(
                self.command("git", &identity)
                    .args(args)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        time
    }
}
