//! One clone, with its server running, and all that an agent or a person does in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::model::{Model, Number, Version};
use crate::support::{Client, Scratch, text};

/// Where an entry goes follows from its number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Tool(&'static str, &'static str),
    TypedInNotepad,
    TypedNote,
    TypedMemory,
}

const WORKING: Way = Way::Tool("notepad_write_working", "content");
const WAYS: [Way; 10] = [
    Way::Tool("remember", "text"),
    Way::Tool("set_goal", "goal"),
    Way::Tool("observe", "observation"),
    Way::Tool("notepad_write_manual", "content"),
    Way::Tool("project_memory_add_note", "content"),
    Way::Tool("project_memory_add_directive", "directive"),
    WORKING,
    Way::TypedInNotepad,
    Way::TypedNote,
    Way::TypedMemory,
];

fn way_of(entry: Number) -> Way {
    WAYS[fastrand::Rng::with_seed(entry as u64).usize(..WAYS.len())]
}

/// Where an edit is meant to beat a deletion, the model's rule does not hold. Each such entry
/// gets only edits, or only deletions.
fn allows(entry: Number, is_deletion: bool) -> bool {
    let edit_wins = [WORKING, Way::TypedInNotepad, Way::TypedNote].contains(&way_of(entry));
    !edit_wins || entry.is_multiple_of(2) == is_deletion
}

fn first_line(entry: Number, change: Number) -> String {
    format!("entry{entry}: a{entry} b{entry} change{change}.")
}

/// Half of the entries end in the same lines, which is what misleads a merge by line.
fn text_of(entry: Number, change: Number) -> String {
    let repeats = matches!(way_of(entry), Way::Tool(..)) && entry % 4 < 2;
    first_line(entry, change)
        + if repeats {
            "\n\n```sh\nmake\nmake test\n```\n\n- done"
        } else {
            ""
        }
}

pub fn entries_in(text: &str) -> BTreeSet<Number> {
    text.split("entry")
        .skip(1)
        .filter_map(|rest| rest.split_once(':')?.0.parse().ok())
        .collect()
}

pub struct Member {
    pub scratch: Scratch,
    pub model: Model,
    server: Client,
}

impl Member {
    pub fn new(scratch: Scratch) -> Self {
        Self {
            server: scratch.serve(),
            model: Model::default(),
            scratch,
        }
    }

    pub fn act(&mut self, random: &mut fastrand::Rng, change: Number) {
        let is_deletion = random.u8(..3) == 0;
        let by_hand = random.bool();
        let live = self
            .model
            .live()
            .into_iter()
            .filter(|(entry, _)| allows(*entry, is_deletion));
        // Most changes go to the oldest few, so that clones often meet on one.
        let live = live.take(if random.u8(..4) == 0 { usize::MAX } else { 4 });
        match random
            .choice(live.collect::<Vec<_>>())
            .filter(|_| random.bool())
        {
            None => self.add(change),
            Some((entry, _)) if is_deletion => self.delete(entry, change, by_hand),
            Some((entry, _)) => self.edit(entry, change, by_hand),
        }
    }

    fn add(&mut self, entry: Number) {
        let text = text_of(entry, entry);
        let scratch = &self.scratch;
        match way_of(entry) {
            Way::Tool(tool, key) => {
                self.server.ok(tool, json!({key: text, "category": "test"}));
            }
            Way::TypedMemory => scratch.write(&format!("memories/typed-{entry}.md"), text + "\n"),
            Way::TypedNote => {
                let list = "\"notes\": [";
                let old = scratch.read("project-memory.json");
                scratch.write(
                    "project-memory.json",
                    old.replacen(list, &format!("{list}\n    \"{text}\","), 1),
                );
            }
            Way::TypedInNotepad => {
                let old = scratch.read("notepad.md");
                let year = 1900 + entry / 60;
                let minute = entry % 60;
                scratch.write(
                    "notepad.md",
                    format!("{old}\n### {year}-01-01 10:{minute:02}\n{text}\n"),
                );
            }
        }
        self.model.set(
            entry,
            Version {
                change: entry,
                is_deleted: false,
            },
        );
    }

    pub fn edit(&mut self, entry: Number, change: Number, by_hand: bool) {
        if by_hand {
            let (file, old) = self.file_of(entry).unwrap();
            let start = old.find(&format!("entry{entry}:")).unwrap();
            let end = start + old[start..].find('.').unwrap() + 1;
            fs::write(
                file,
                old.replace(&old[start..end], &first_line(entry, change)),
            )
            .unwrap();
        } else {
            let arguments = json!({"id": self.id_of(entry), "text": text_of(entry, change)});
            self.scratch.call("update_memory", arguments);
        }
        self.model.set(
            entry,
            Version {
                change,
                is_deleted: false,
            },
        );
    }

    pub fn delete(&mut self, entry: Number, change: Number, by_hand: bool) {
        match self.file_of(entry) {
            Some((file, _))
                if by_hand
                    && ["memories", "goals"]
                        .iter()
                        .any(|folder| file.starts_with(self.scratch.place(folder))) =>
            {
                fs::remove_file(file).unwrap();
            }
            Some(_) => {
                self.scratch.call(
                    "forget_memory",
                    json!({"id": self.id_of(entry), "purge": true}),
                );
            }
            None => {}
        }
        self.model.set(
            entry,
            Version {
                change,
                is_deleted: true,
            },
        );
    }

    #[track_caller]
    pub fn assert_matches_model(&self) {
        let held = self
            .exported()
            .into_iter()
            .map(|entry| text(&entry["text"]).to_owned());
        let mut held: Vec<_> = held.into_iter().collect();
        for expected in self
            .model
            .live()
            .into_iter()
            .map(|(entry, change)| text_of(entry, change))
        {
            let place = held.iter().position(|text| *text == expected);
            held.swap_remove(place.unwrap_or_else(|| panic!("lost: {expected}\nheld: {held:#?}")));
        }
        assert!(
            held.is_empty(),
            "repeated, or back from deletion: {held:#?}"
        );
    }

    fn exported(&self) -> Vec<Value> {
        let lines = self.scratch.run(&["export"]).ok();
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn id_of(&self, entry: Number) -> Value {
        let is_it = |item: &Value| entries_in(text(&item["text"])).contains(&entry);
        self.exported().into_iter().find(is_it).unwrap()["id"].take()
    }

    fn file_of(&self, entry: Number) -> Option<(PathBuf, String)> {
        files(&self.scratch.place(""))
            .into_iter()
            .find(|(_, text)| entries_in(text).contains(&entry))
    }
}

fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| {
        if path.is_dir() {
            files(&path)
        } else {
            vec![(path.clone(), fs::read_to_string(path).unwrap())]
        }
    };
    paths
        .filter(|path| !path.ends_with("local"))
        .flat_map(below)
        .collect()
}
