//! A scratch project with a home folder of its own, and the real binary run in it.

mod client;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use client::{Client, Era};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_agi-mcp");

#[derive(Clone)]
pub struct Scratch {
    folder: Arc<tempfile::TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    /// It is outside the home folder, which some tests take for a project.
    pub cache: PathBuf,
}

/// What a command did.
#[derive(Debug, PartialEq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Runs `command` to its end, with `input` on its stdin.
    pub fn of(command: &mut Command, input: &str) -> Self {
        let piped = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        // A command that reads no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Its stdout, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:#?}"))
    }
}

impl Scratch {
    /// An empty folder, which is no git repository.
    pub fn new() -> Self {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        // Windows puts `\\?\` before a resolved path, and the program shows none.
        let top = if cfg!(unix) {
            folder.path().canonicalize().unwrap()
        } else {
            folder.path().into()
        };
        let home = top.join("home");
        let root = home.join("project");
        fs::create_dir_all(&root).unwrap();
        Self {
            folder,
            root,
            home,
            cache: top.join("cache"),
        }
    }

    /// A git repository on `main`, with one empty commit.
    pub fn repository() -> Self {
        let scratch = Self::new();
        scratch.git(&["init", "-q", "-b", "main"]).ok();
        scratch.commit("Start");
        scratch
    }

    /// Another project of the same user, in a folder that is not there yet.
    pub fn beside(&self, name: &str) -> Self {
        Self {
            root: self.home.join(name),
            ..self.clone()
        }
    }

    /// The same project with a new, empty cache, so that its index is built from the files alone.
    pub fn with_empty_cache(&self) -> Self {
        let cache = tempfile::tempdir_in(self.folder.path()).unwrap().keep();
        Self {
            cache,
            ..self.clone()
        }
    }

    /// A program in the project, with nothing of this machine's settings and `agi-mcp` on its PATH.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let own = Path::new(BINARY).parent().unwrap().to_path_buf();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", path.unwrap());
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, &self.home)));
        command.env("AGI_MCP_CACHE", &self.cache);
        command.envs(
            std::env::vars_os().filter(|(name, _)| name == "AGI_MCP_WATCH" || name == "SystemRoot"),
        );
        // With the `semantic` feature too, only its own tests have to do with a model.
        command.env("AGI_MCP_MODEL", "off");
        // A busy machine must not make a hook fall silent.
        command.env("AGI_MCP_HOOK_MS", "60000");
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args), "")
    }

    /// One call in a process of its own, which must succeed.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let ran = Ran::of(
            &mut self.command(&["call", tool, "-"]),
            &arguments.to_string(),
        );
        assert_eq!(ran.code, 0, "{tool}: {ran:#?}");
        ran.json()
    }

    pub fn serve(&self) -> Client {
        Client::start(&mut self.command(&[]), Era::Legacy)
    }

    /// Starts a server in `folder`, and greets it as the client of that name does.
    pub fn serve_as(&self, name: &str, folder: &Path, args: &[&str]) -> Client {
        Client::start_as(
            self.command(args).current_dir(folder),
            Era::Legacy,
            name,
            "2025-11-25",
        )
    }

    pub fn git(&self, args: &[&str]) -> Ran {
        Ran::of(self.program("git").args(args), "")
    }

    /// Commits all that has changed.
    #[track_caller]
    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]).ok();
        self.git(&["commit", "-q", "--allow-empty", "-m", message])
            .ok();
    }

    /// A path within the store.
    pub fn place(&self, path: &str) -> PathBuf {
        self.root.join(".agi-mcp").join(path)
    }

    /// Writes a file of the store, as an editor would.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write_file(&self.place(path), content);
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.place(path)).unwrap()
    }
}

/// Creates the folders on the way too.
pub fn write_file(place: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(place.parent().unwrap()).unwrap();
    fs::write(place, content).unwrap();
}

/// Returns the path and content of each file in `folder`, at any depth. It need not exist.
pub fn files_below(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    if !folder.exists() {
        return files;
    }
    for item in walkdir::WalkDir::new(folder) {
        let path = item.unwrap().into_path();
        if path.is_file() {
            let content = fs::read(&path).unwrap();
            files.insert(path, content);
        }
    }
    files
}

/// Returns the paths of the files in `folder` that have `text` in their path or content.
pub fn traces_of(text: &str, folder: &Path) -> Vec<String> {
    let mut traces = Vec::new();
    for (path, content) in files_below(folder) {
        let path = path.display().to_string();
        if path.contains(text) || String::from_utf8_lossy(&content).contains(text) {
            traces.push(path);
        }
    }
    traces
}

/// Returns the number in an environment variable, with which a test can be run for longer.
pub fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Waits for what a watcher or another process brings about. How soon is the benchmark's matter.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(30),
            "it never happened: {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The string at `value`.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("no string: {value}"))
}

/// One field of each item of an array.
#[track_caller]
pub fn column(items: &Value, field: &str) -> Vec<Value> {
    let items = items
        .as_array()
        .unwrap_or_else(|| panic!("no array: {items}"));
    items.iter().map(|item| item[field].clone()).collect()
}
