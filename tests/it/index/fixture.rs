//! A small store, what it answers, and where its index is.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

pub const HERON: &str = "A heron stands in the shallows";
pub const STORK: &str = "A stork nests on the roof";
const QUERY: &str = "heron stork sighting";
const SIGHTINGS: usize = 100;

/// Returns a project with one memory, and enough journal entries to fill several database pages.
pub fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("memories/heron.md", HERON);
    let sighting = |number| format!("### 2026-01-01 10:00\nSighting {number} by the lake\n\n");
    scratch.write(
        "journal/lake.md",
        (0..SIGHTINGS).map(sighting).collect::<String>(),
    );
    scratch
}

pub fn search_arguments() -> Value {
    json!({"query": QUERY})
}

/// All that a search and a list print, each in a process of its own.
#[derive(Debug, PartialEq)]
pub struct Answers {
    pub search: Ran,
    list: Ran,
}

impl Answers {
    pub fn of(scratch: &Scratch) -> Self {
        let arguments = search_arguments().to_string();
        let answers = Self {
            search: scratch.run(&["call", "search_memory", &arguments]),
            list: scratch.run(&["list", "-n", "3"]),
        };
        for ran in [&answers.search, &answers.list] {
            assert!(
                ran.code == 0 && !ran.stdout.contains("warnings"),
                "{ran:#?}"
            );
        }
        answers
    }

    pub fn without_cache(scratch: &Scratch) -> Self {
        Self::of(&scratch.with_empty_cache())
    }
}

/// Returns the folder of each index in the cache.
pub fn index_folders(scratch: &Scratch) -> Vec<PathBuf> {
    let Ok(folders) = fs::read_dir(scratch.cache.join("index")) else {
        return Vec::new();
    };
    folders.map(|folder| folder.unwrap().path()).collect()
}

/// Returns the file of the cache's only index whose name has this ending.
#[track_caller]
pub fn index_file(scratch: &Scratch, ending: &str) -> PathBuf {
    let [folder] = index_folders(scratch).try_into().unwrap();
    let mut paths = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    let found = paths.find(|path| path.to_string_lossy().ends_with(ending));
    found.unwrap_or_else(|| panic!("no file of the index ends in {ending}"))
}
