use std::fs;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::log;
use super::report::Changed;
use super::watch_state::{Listener, WatchEvent};
use super::watcher::Watching;
use crate::model::{Entry, Kind};
use crate::store::scratch::{ScratchStore, eventually};
use crate::store::{HistoryEvent, NOTEPAD, Store};

fn paths(paths: &[&str]) -> Changed {
    Changed::Paths(paths.iter().map(|path| path.to_string()).collect())
}

/// Returns a second store on the same folder, as another process has it, after its first report.
fn other_process(scratch: &ScratchStore) -> Store {
    let store = Store::of_project(scratch.root(), Watching::Off);
    assert_eq!(store.take_changes().changed, Changed::Unknown);
    store
}

#[test]
fn without_a_watcher_each_write_is_reported_once_and_a_first_log_is_read_from_its_start() {
    let scratch = ScratchStore::new();
    scratch.type_file("memories/typed.md", "typed");
    let other = other_process(&scratch);
    scratch.store.take_changes();
    for text in ["first", "second"] {
        let memory = scratch.add(Kind::Memory, text).unwrap();
        let path = memory.location.file.path.as_str();
        scratch.add(Kind::Manual, text).unwrap();
        let report = scratch.store.take_changes();
        assert!(!report.is_watching);
        assert_eq!(report.changed, paths(&[path, NOTEPAD]));
        assert_eq!(other.take_changes().changed, paths(&[path]));
        assert_eq!(other.take_changes().changed, paths(&[]));
    }
}

#[test]
fn a_log_that_lost_lines_gives_unknown_even_to_a_reader_that_never_saw_it() {
    let purge = |scratch: &ScratchStore| {
        let entry = scratch.add(Kind::Memory, "private").unwrap();
        let stored = [entry];
        let purged = scratch.store.write(&[], |txn| txn.purge(&stored));
        purged.unwrap();
    };
    let overflow = |scratch: &ScratchStore| {
        scratch.add(Kind::Memory, "early").unwrap();
        log::append(&scratch.store_dir(), &[&"a/".repeat(1 << 19)]);
        scratch.add(Kind::Memory, "late").unwrap();
    };
    let losses: [fn(&ScratchStore); 2] = [purge, overflow];
    for lose_lines in losses {
        let scratch = ScratchStore::new();
        scratch.type_file("memories/typed.md", "typed");
        let other = other_process(&scratch);
        for _ in 0..2 {
            lose_lines(&scratch);
            assert_eq!(other.take_changes().changed, Changed::Unknown);
            assert_eq!(other.take_changes().changed, paths(&[]));
        }
        fs::remove_dir_all(scratch.abs_path("local")).unwrap();
        assert_eq!(other.take_changes().changed, Changed::Unknown);
    }
}

#[test]
fn a_write_that_finds_its_entry_outdated_gives_unknown() {
    let scratch = ScratchStore::new();
    let entry = scratch.add(Kind::Memory, "old").unwrap();
    scratch.store.take_changes();
    scratch.type_file(&entry.location.file.path, "edited");
    let mut stale = vec![entry];
    let written = scratch.store.write(&[], |txn| {
        txn.remove(&std::mem::take(&mut stale), HistoryEvent::Forgotten, None)
    });
    written.unwrap();
    assert_eq!(scratch.store.take_changes().changed, Changed::Unknown);
}

/// The events of a watched store.
struct EventRecorder {
    events: Receiver<WatchEvent>,
    _listener: Arc<Listener>,
}

impl EventRecorder {
    /// Starts the watcher, and waits until it is at work.
    fn start(store: &Store) -> Self {
        let (sender, events) = channel();
        let listener: Arc<Listener> = Arc::new(move |event| {
            let _ = sender.send(event);
        });
        store.listen(&listener);
        let recorder = Self {
            events,
            _listener: listener,
        };
        recorder.events_before(&WatchEvent::Anything);
        recorder
    }

    #[track_caller]
    fn events_before(&self, awaited: &WatchEvent) -> Vec<WatchEvent> {
        let mut earlier = Vec::new();
        loop {
            let event = self.events.recv_timeout(Duration::from_secs(30)).unwrap();
            if event == *awaited {
                return earlier;
            }
            earlier.push(event);
        }
    }
}

#[test]
fn a_folder_that_moves_away_and_back_is_followed_whatever_its_name() {
    for folder in [
        "memories/plain",
        "memories/old.tmp",
        "memories/a.md",
        "memories",
    ] {
        let scratch = ScratchStore::with(Watching::On);
        let file = format!("{folder}/deep/fact.md");
        scratch.type_file(&file, "first");
        let recorder = EventRecorder::start(&scratch.store);
        scratch.store.take_changes();

        let outside = scratch.root().join("outside");
        fs::rename(scratch.abs_path(folder), &outside).unwrap();
        recorder.events_before(&WatchEvent::Anything);
        assert_eq!(
            scratch.store.take_changes().changed,
            Changed::Unknown,
            "{folder}"
        );

        fs::rename(&outside, scratch.abs_path(folder)).unwrap();
        recorder.events_before(&WatchEvent::Anything);
        eventually(|| scratch.store.take_changes().is_watching);
        scratch.type_file(&file, "second");
        recorder.events_before(&WatchEvent::File(file));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn rename_saves_and_our_own_writes_are_reported_as_paths_and_rebuild_nothing() {
    let scratch = ScratchStore::with(Watching::On);
    let forgotten = scratch.add(Kind::Memory, "forgotten").unwrap();
    scratch.add(Kind::Manual, "old").unwrap();
    let recorder = EventRecorder::start(&scratch.store);
    scratch.store.take_changes();

    for temp_file in ["memories/sedAb12Cd", "memories/.fact.md.swp"] {
        scratch.type_file(temp_file, "saved");
        let target = scratch.abs_path("memories/fact.md");
        fs::rename(scratch.abs_path(temp_file), target).unwrap();
    }
    let written = scratch.store.write(&[], |txn| {
        txn.add(Entry::new(Kind::Manual, "new"))?;
        let forgotten = std::slice::from_ref(&forgotten);
        txn.remove(forgotten, HistoryEvent::Forgotten, None)?;
        txn.add(Entry::new(Kind::Memory, "new"))
    });
    let added = written.unwrap();
    scratch.type_file("last.md", "");
    let events = recorder.events_before(&WatchEvent::File("last.md".into()));

    assert!(!events.contains(&WatchEvent::Anything));
    let report = scratch.store.take_changes();
    assert!(report.is_watching);
    let expected = [
        "memories/sedAb12Cd",
        "memories/fact.md",
        NOTEPAD,
        &forgotten.location.file.path,
        &added.location.file.path,
        "last.md",
    ];
    assert_eq!(report.changed, paths(&expected));
}
