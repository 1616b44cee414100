//! A scratch project, with a home folder and a cache of its own beside it.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;

use super::client::{Client, Era};

/// The program that is measured: `AGI_MCP_BENCH_BINARY`, or else the one that Cargo has built.
pub static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let named = std::env::var_os("AGI_MCP_BENCH_BINARY");
    let path = named.unwrap_or_else(|| env!("CARGO_BIN_EXE_agi-mcp").into());
    std::path::absolute(path).unwrap()
});

/// The start of 2026, in seconds.
pub const FIRST_TIME: i64 = 1_767_225_600;
const COMMITTER: &str = "Bench";

pub struct Project {
    folder: TempDir,
    pub root: PathBuf,
}

impl Project {
    /// It is a git repository, as most projects are. It is on the disk that Cargo builds on, which
    /// /tmp may not be.
    pub fn new() -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let root = folder.path().join("project");
        fs::create_dir(&root).unwrap();
        let project = Self { folder, root };
        fs::create_dir(project.home()).unwrap();
        project.git(&["init", "-q"]);
        project
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    pub fn clear_cache(&self) {
        if self.cache().exists() {
            fs::remove_dir_all(self.cache()).unwrap();
        }
    }

    pub fn store_path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(".agi-mcp").join(path)
    }

    /// Returns a command that runs any program in the project.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env("AGI_MCP_ROOT", &self.root)
            .env("AGI_MCP_CACHE", self.cache())
            .env("HOME", self.home())
            .env_remove("AGI_MCP_HOME");
        command
    }

    pub fn serve(&self, flags: &[&str]) -> Client {
        Client::start(self.program(&*BINARY).args(flags), Era::Legacy)
    }

    /// Starts a server that the system holds to `mib` of data.
    pub fn serve_within(&self, mib: usize) -> Client {
        let script = format!("ulimit -d {}; exec \"$0\"", mib * 1_024);
        let mut shell = self.program("sh");
        Client::start(shell.args(["-c", &script]).arg(&*BINARY), Era::Legacy)
    }

    /// Runs the program that is measured, and returns its stdout.
    pub fn run(&self, args: &[&str], input: &str) -> String {
        stdout_of(self.program(&*BINARY).args(args), input)
    }

    /// Returns the event that a client sends to the hook when a conversation starts.
    pub fn start_event(&self) -> String {
        json!({"hook_event_name": "SessionStart", "cwd": self.root}).to_string()
    }

    pub fn run_start_hook(&self) {
        let reply = self.run(&["hook"], &self.start_event());
        assert!(reply.contains("Project memory"), "{reply}");
    }

    pub fn git(&self, args: &[&str]) {
        stdout_of(self.program("git").args(args), "");
    }

    /// Commits all files as someone other than the user, so the briefing looks into the commit.
    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        let mut git = self.program("git");
        git.args(["-c", &format!("user.name={COMMITTER}")])
            .args(["-c", "user.email=bench@example.com"])
            .args(["-c", "gc.auto=0", "-c", "maintenance.auto=false"])
            .args(["commit", "-q", "--allow-empty", "-m", "Memory"]);
        stdout_of(&mut git, "");
    }
}

/// Runs `command` to its end, with `input` on its stdin.
pub fn output_of(command: &mut Command, input: &str) -> Output {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    drop(stdin);
    child.wait_with_output().unwrap()
}

/// Runs a command that must succeed.
pub fn stdout_of(command: &mut Command, input: &str) -> String {
    let output = output_of(command, input);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {stderr}");
    String::from_utf8(output.stdout).unwrap()
}
