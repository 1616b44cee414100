//! Random things that happen to a store: by hand, through git, through tools, and by a crash.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Client, Scratch, column, files_below, traces_of, write_file};

/// All have six letters, so that one can take another's place in a file of the same size.
const WORDS: [&str; 16] = [
    "branch", "buffer", "cursor", "deploy", "driver", "filter", "header", "kernel", "module",
    "packet", "parser", "router", "schema", "server", "socket", "thread",
];
pub const TAGS: [&str; 2] = ["infra", "perf"];
pub const ANCHORS: [&str; 2] = ["src/db.rs", "src/gone.rs"];
const TOPICS: [&str; 3] = ["queue", "storage", "release"];
const FOLDERS: [&str; 3] = ["memories", "goals", "journal"];
const SHARED_FILES: [&str; 2] = ["notepad.md", "project-memory.json"];
const CONFLICT: &str = "<<<<<<< ours\n=======\n>>>>>>> theirs\n";
const LARGE_FILE_ENTRIES: usize = 150;

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Create,
    RewriteInPlace,
    /// Even its modification time is put back.
    RewriteAtSameSize,
    Append,
    SaveByRename,
    MoveFile,
    MoveFolder,
    DeleteFile,
    DeleteFolder,
    Break,
    Mend,
    Checkout,
    WriteWithTools,
    ReviseWithTools,
    KillIndexer,
    KillWriter,
    Purge,
}

impl Edit {
    pub const ALL: [Self; 17] = [
        Self::Create,
        Self::RewriteInPlace,
        Self::RewriteAtSameSize,
        Self::Append,
        Self::SaveByRename,
        Self::MoveFile,
        Self::MoveFolder,
        Self::DeleteFile,
        Self::DeleteFolder,
        Self::Break,
        Self::Mend,
        Self::Checkout,
        Self::WriteWithTools,
        Self::ReviseWithTools,
        Self::KillIndexer,
        Self::KillWriter,
        Self::Purge,
    ];
}

pub struct Editor {
    pub scratch: Scratch,
    /// It runs throughout, on the same cache as the commands.
    pub server: Client,
    pub random: fastrand::Rng,
    /// The last number that was used for an id or a name.
    last_number: u64,
}

impl Editor {
    /// Starts with two branches whose stores differ.
    pub fn new(seed: u64) -> Self {
        let scratch = Scratch::repository();
        write_file(&scratch.root.join(ANCHORS[0]), "fn main() {}\n");
        let mut editor = Self {
            server: scratch.serve(),
            scratch,
            random: fastrand::Rng::with_seed(seed),
            last_number: 0,
        };
        for name in SHARED_FILES {
            editor.rewrite(&editor.scratch.place(name));
        }
        editor.create(20);
        editor.scratch.commit("Learn");
        editor.scratch.git(&["branch", "other"]).ok();
        editor.scratch.git(&["checkout", "-q", "other"]).ok();
        editor.create(5);
        editor
    }

    pub fn apply(&mut self, edit: Edit) {
        let file = self.any_file();
        match edit {
            Edit::Create => self.create(5),
            Edit::RewriteInPlace => self.rewrite(&file),
            Edit::RewriteAtSameSize => self.rewrite_at_same_size(&file),
            Edit::Append => self.append(&file),
            Edit::SaveByRename => {
                let temp_file = file.with_extension("tmp");
                fs::write(&temp_file, self.content_for(&file)).unwrap();
                fs::rename(temp_file, file).unwrap();
            }
            Edit::MoveFile => {
                let target = self.new_path();
                fs::create_dir_all(target.parent().unwrap()).unwrap();
                fs::rename(self.file_in_a_folder(), target).unwrap();
            }
            Edit::MoveFolder => self.move_folder(),
            Edit::DeleteFile => fs::remove_file(file).unwrap(),
            Edit::DeleteFolder => {
                fs::remove_dir_all(self.file_in_a_folder().parent().unwrap()).unwrap();
            }
            Edit::Break => break_file(&file),
            Edit::Mend => self.mend_all(),
            Edit::Checkout => {
                self.scratch.commit("Work");
                self.scratch.git(&["checkout", "-q", "-"]).ok();
            }
            Edit::WriteWithTools => self.write_with_tools(),
            Edit::ReviseWithTools => self.revise_with_tools(),
            Edit::KillIndexer => self.kill_indexer(),
            Edit::KillWriter => self.kill_writer(),
            Edit::Purge => self.purge(),
        }
        if self.files_in_folders().len() < 5 {
            self.create(5);
        }
    }

    pub fn word(&mut self) -> &'static str {
        self.pick(WORDS)
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        let mut choices: Vec<T> = choices.into_iter().collect();
        choices.swap_remove(self.random.usize(..choices.len()))
    }

    fn number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    fn sentence(&mut self) -> String {
        let words: Vec<_> = (0..self.random.u8(2..9)).map(|_| self.word()).collect();
        words.join(" ")
    }

    /// There are few, so that entries tie, and some are close enough to share context.
    fn time(&mut self) -> String {
        let day = self.pick(["2026-03-02", "2026-03-03", "2026-04-09"]);
        format!("{day} 10:{}0", self.random.u8(..5))
    }

    fn files_in_folders(&self) -> Vec<PathBuf> {
        let folders = FOLDERS.map(|folder| self.scratch.place(folder));
        let files = folders
            .iter()
            .flat_map(|folder| files_below(folder).into_keys());
        files
            .filter(|path| path.extension() == Some("md".as_ref()))
            .collect()
    }

    fn shared_files(&self) -> Vec<PathBuf> {
        let paths = SHARED_FILES.map(|name| self.scratch.place(name));
        paths.into_iter().filter(|path| path.exists()).collect()
    }

    fn file_in_a_folder(&mut self) -> PathBuf {
        self.pick(self.files_in_folders())
    }

    fn any_file(&mut self) -> PathBuf {
        let shared = self.shared_files();
        if !shared.is_empty() && self.random.u8(..4) == 0 {
            self.pick(shared)
        } else {
            self.file_in_a_folder()
        }
    }

    fn new_path(&mut self) -> PathBuf {
        let folder = self.pick([
            "memories",
            "memories/a",
            "memories/a/b",
            "goals",
            "journal/a",
        ]);
        let path = format!("{folder}/{}.md", self.number());
        self.scratch.place(&path)
    }

    fn content_for(&mut self, path: &Path) -> String {
        if path.ends_with("notepad.md") {
            format!(
                "## Priority\n{}\n## MANUAL\n{}",
                self.sentence(),
                self.dated_entries(3)
            )
        } else if path.ends_with("project-memory.json") {
            let notes = [self.sentence(), self.sentence()];
            json!({"notes": notes, "directives": [self.sentence()]}).to_string()
        } else if path.starts_with(self.scratch.place("journal")) {
            self.dated_entries(4)
        } else {
            self.single_entry()
        }
    }

    fn dated_entries(&mut self, count: usize) -> String {
        let mut entries = String::new();
        for _ in 0..count {
            let ending = self.pick(["", "", "?"]);
            entries += &format!("\n### {}\n{}{ending}\n", self.time(), self.sentence());
        }
        entries
    }

    /// Returns a memory or a goal. Many dispute or replace others.
    fn single_entry(&mut self) -> String {
        let id = self.number();
        let mut front_matter = String::new();
        for (percent, line) in [
            (80, format!("id: {id}\n")),
            (10, "status: retracted\n".into()),
            (70, format!("time: {}\n", self.time())),
            (30, format!("topic: {}\n", self.pick(TOPICS))),
            (40, format!("tags: [{}]\n", self.pick(TAGS))),
            (30, format!("files: [{}]\n", self.pick(ANCHORS))),
            (30, format!("replaces: [{}]\n", self.random.u64(1..=id))),
        ] {
            if self.random.u8(..100) < percent {
                front_matter += &line;
            }
        }
        format!("---\n{front_matter}---\n{}\n", self.sentence())
    }

    fn create(&mut self, count: usize) {
        for _ in 0..count {
            let path = self.new_path();
            self.rewrite(&path);
        }
    }

    fn rewrite(&mut self, path: &Path) {
        write_file(path, self.content_for(path));
    }

    fn rewrite_at_same_size(&mut self, path: &Path) {
        let mut content = fs::read_to_string(path).unwrap();
        for word in WORDS {
            content = content.replacen(word, self.word(), 1);
        }
        let mut file = File::options().write(true).open(path).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all(content.as_bytes()).unwrap();
        // Windows has no change time that would give it away.
        if cfg!(unix) {
            file.set_modified(modified).unwrap();
        }
    }

    fn append(&mut self, path: &Path) {
        let mut file = File::options().append(true).open(path).unwrap();
        if path.ends_with("project-memory.json") {
            writeln!(file, "// {}", self.sentence()).unwrap();
        } else {
            write!(file, "{}", self.dated_entries(1)).unwrap();
        }
    }

    /// The folder may be one of the store's own, and may land in another of them.
    fn move_folder(&mut self) {
        let file = self.file_in_a_folder();
        let outside = self.scratch.home.join("moving");
        fs::rename(file.parent().unwrap(), &outside).unwrap();
        let target = self.new_path().with_extension("");
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::rename(outside, target).unwrap();
    }

    fn mend_all(&mut self) {
        for path in [self.shared_files(), self.files_in_folders()].concat() {
            if let Some(mended) = fs::read_to_string(&path).unwrap().strip_prefix(CONFLICT) {
                fs::write(path, mended).unwrap();
            }
        }
    }

    /// Calls a tool in the server or in a process of its own. It may refuse a broken file.
    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = if self.random.bool() {
            self.server.call(tool, arguments)
        } else {
            self.scratch
                .run(&["call", tool, &arguments.to_string()])
                .json()
        };
        let is_refused = reply["error"]["code"] == "FILE_INVALID";
        assert!(reply["success"] == true || is_refused, "{tool}: {reply}");
        reply
    }

    fn writes(&mut self) -> [(&'static str, Value); 5] {
        [
            (
                "remember",
                json!({"text": self.sentence(), "topic": self.pick(TOPICS)}),
            ),
            (
                "remember",
                json!({"text": self.sentence(), "scope": "user"}),
            ),
            ("observe", json!({"observation": self.sentence()})),
            ("notepad_write_working", json!({"content": self.sentence()})),
            (
                "project_memory_add_note",
                json!({"content": self.sentence(), "category": "test"}),
            ),
        ]
    }

    fn write_with_tools(&mut self) {
        for (tool, arguments) in self.writes() {
            self.call(tool, arguments);
        }
    }

    fn revise_with_tools(&mut self) {
        let query = json!({"query": WORDS.join(" "), "limit": 50});
        let mut ids = column(&self.scratch.call("search_memory", query)["results"], "id");
        self.random.shuffle(&mut ids);
        let text = self.sentence();
        self.call("update_memory", json!({"id": ids[0], "text": text}));
        self.call("forget_memory", json!({"id": ids[1]}));
    }

    /// Kills `index` at a random point of the time that the same work has just taken.
    fn kill_indexer(&mut self) {
        let large_file = self.scratch.place("journal/large.md");
        let index = self.pick([&["index"][..], &["index", "--rebuild"]]);
        write_file(&large_file, self.dated_entries(LARGE_FILE_ENTRIES));
        let started = Instant::now();
        self.scratch.run(index).ok();
        let duration = started.elapsed();
        for _ in 0..3 {
            write_file(&large_file, self.dated_entries(LARGE_FILE_ENTRIES));
            let mut command = self.scratch.command(index);
            let mut indexer = command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(duration.mul_f64(self.random.f64()));
            indexer.kill().unwrap();
            indexer.wait().unwrap();
        }
    }

    fn kill_writer(&mut self) {
        let mut writer = self.scratch.serve();
        writer.ok("search_memory", json!({"query": self.word()}));
        for (tool, arguments) in self.writes() {
            writer.send_call(tool, arguments);
            writer.send_call("search_memory", json!({"query": self.word()}));
        }
        std::thread::sleep(Duration::from_millis(self.random.u64(..40)));
        writer.child.kill().unwrap();
    }

    fn purge(&mut self) {
        let mark = format!("xyzzy{}", self.number());
        let text = format!("{mark} {}", self.sentence());
        let id = self.call("remember", json!({"text": text}))["id"].take();
        self.scratch.run(&["search", &mark]).ok();
        assert!(!traces_of(&mark, &self.scratch.cache).is_empty());
        let reply = self.call("forget_memory", json!({"id": id, "purge": true}));
        if reply["success"] == true {
            assert_eq!(traces_of(&mark, &self.scratch.cache), [""; 0]);
        }
    }
}

fn break_file(path: &Path) {
    let content = fs::read_to_string(path).unwrap();
    if !content.starts_with(CONFLICT) {
        fs::write(path, format!("{CONFLICT}{content}")).unwrap();
    }
}
