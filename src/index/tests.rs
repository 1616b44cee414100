//! What the index does inside, which a caller cannot see. tests/it/ holds it to a rebuild.

use std::fs;
use std::time::{Duration, Instant};

use super::Recency;
use super::area::Area;
use super::handle::Index;
use crate::search::Shard;
use crate::store::{Store, Watching};

struct ScratchIndex {
    folder: tempfile::TempDir,
    index: Index,
}

impl ScratchIndex {
    fn new() -> Self {
        Self::with(Watching::Off)
    }

    fn with(watching: Watching) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::of_project(folder.path(), watching);
        let index = Index::new(store, Some(&folder.path().join("cache")));
        Self { folder, index }
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(".agi-mcp").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn with_shard<T>(&self, area: Area, read: impl FnOnce(&dyn Shard) -> T) -> T {
        let reader = self
            .index
            .read(&[area], Recency::Since(Instant::now()))
            .unwrap();
        read(&reader.shards().unwrap()[0])
    }

    fn slots_with(&self, area: Area, term: &str) -> Vec<u32> {
        self.with_shard(area, |shard| {
            shard
                .postings(term)
                .unwrap()
                .iter()
                .map(|posting| posting.slot)
                .collect()
        })
    }

    fn slot_count(&self, area: Area) -> usize {
        self.with_shard(area, |shard| shard.stats().len())
    }

    fn segment_count(&self) -> i64 {
        let folder = fs::read_dir(self.folder.path().join("cache/index"))
            .unwrap()
            .next()
            .unwrap();
        let path = folder
            .unwrap()
            .path()
            .join(format!("{}.db", super::cache_folder::VERSION));
        let db = rusqlite::Connection::open(path).unwrap();
        db.query_row(
            "SELECT count(*) FROM segment WHERE part = 'stats'",
            [],
            |row| row.get(0),
        )
        .unwrap()
    }
}

fn journal(texts: impl IntoIterator<Item = String>) -> String {
    texts
        .into_iter()
        .map(|text| format!("## 2026-01-05 10:00 observation\n{text}\n\n"))
        .collect()
}

#[test]
fn a_journal_file_that_grows_keeps_its_slots_while_its_segments_merge() {
    let scratch = ScratchIndex::new();
    for count in 1..=70 {
        scratch.write(
            "journal/a.md",
            &journal((0..count).map(|number| format!("common n{number}"))),
        );
        let expected: Vec<u32> = (0..count).collect();
        assert_eq!(scratch.slots_with(Area::Journal, "common"), expected);
    }
    assert_eq!(scratch.slots_with(Area::Journal, "n17"), [17]);
    // 70 is 64 + 4 + 1 + 1.
    assert_eq!(scratch.segment_count(), 4);
}

#[test]
fn an_edit_of_the_notepad_gives_a_new_slot_only_to_the_entry_that_changed() {
    let scratch = ScratchIndex::new();
    let notepad = |middle| {
        format!(
            "## MANUAL\n\n### 2026-01-01 10:00\nfirst\n\n### 2026-01-02 10:00\n{middle}\n\n### 2026-01-03 10:00\nlast\n"
        )
    };
    scratch.write("notepad.md", &notepad("old"));
    assert_eq!(scratch.slots_with(Area::Notepad, "old"), [1]);
    scratch.write("notepad.md", &notepad("new\nand longer"));
    assert!(scratch.slots_with(Area::Notepad, "old").is_empty());
    assert_eq!(scratch.slots_with(Area::Notepad, "new"), [3]);
    assert_eq!(scratch.slots_with(Area::Notepad, "last"), [2]);
    let last = scratch.with_shard(Area::Notepad, |shard| shard.entry(2).unwrap());
    assert_eq!(last.location.line, 10);
}

#[test]
fn slots_are_numbered_anew_once_most_are_dead() {
    let scratch = ScratchIndex::new();
    let mut slot_counts = Vec::new();
    for version in 0..4 {
        scratch.write(
            "journal/a.md",
            &journal((0..600).map(|number| format!("v{version} n{number}"))),
        );
        slot_counts.push(scratch.slot_count(Area::Journal));
    }
    assert_eq!(slot_counts, [600, 1_200, 1_800, 600]);
    assert_eq!(scratch.slots_with(Area::Journal, "v3").len(), 600);
    assert!(scratch.slots_with(Area::Journal, "v2").is_empty());
}

#[test]
fn an_entry_reads_back_as_it_was_parsed_however_odd_its_fields() {
    let scratch = ScratchIndex::new();
    let mut readable = 0;
    for depth in [1, 60, 120, 125, 126, 127, 128, 129, 200, 500] {
        let deep = format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        let fields = format!("time: 1400-02-03\nz: 0.1\na: 18446744073709551615\ndeep: {deep}");
        scratch.write("memories/a.md", &format!("---\n{fields}\n---\nText é"));
        scratch.write(
            "project-memory.json",
            &format!(r#"{{"notes": [{{"content": "x", "deep": {deep}}}]}}"#),
        );
        scratch.write(
            "journal/a.md",
            &format!("## 2026-01-05 10:00 command\nx\n\n- parameters: {deep}\n"),
        );
        for path in ["memories/a.md", "project-memory.json", "journal/a.md"] {
            let Ok(Some(document)) = scratch.index.store().read(path) else {
                continue;
            };
            let parsed = &document.entries()[0];
            let reader = scratch
                .index
                .read(&Area::ALL, Recency::Since(Instant::now()))
                .unwrap();
            let indexed = &reader.with_id(parsed.id).unwrap()[0];
            assert!(indexed.same_content(parsed), "{path} at depth {depth}");
            assert_eq!(indexed.location.range, parsed.location.range);
            readable += 1;
        }
    }
    assert!(readable >= 6);
}

#[test]
fn a_watched_folder_that_moves_away_and_back_is_followed_whatever_its_name() {
    for folder in [
        "memories/plain",
        "memories/old.tmp",
        "memories/api.json",
        "memories/a.md",
        "memories",
    ] {
        let scratch = ScratchIndex::with(Watching::On);
        let await_holders = |term: &str, count: usize| {
            let started = Instant::now();
            while scratch.slots_with(Area::Memories, term).len() != count {
                assert!(
                    started.elapsed() < Duration::from_secs(30),
                    "{folder}: {term}"
                );
                std::thread::sleep(Duration::from_millis(5));
            }
        };
        scratch.write(&format!("{folder}/deep/fact.md"), "first");
        await_holders("first", 1);
        let inside = scratch.folder.path().join(".agi-mcp").join(folder);
        let outside = scratch.folder.path().join("outside");
        fs::rename(&inside, &outside).unwrap();
        await_holders("first", 0);
        fs::rename(&outside, &inside).unwrap();
        await_holders("first", 1);
        scratch.write(&format!("{folder}/deep/fact.md"), "second");
        await_holders("second", 1);
    }
}
