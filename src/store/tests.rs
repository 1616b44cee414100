use std::fs;
use std::sync::Arc;

use super::scratch::{ScratchStore, eventually};
use super::{FileStat, NOTEPAD, PROJECT_MEMORY, StatEntry};
use crate::model::{Code, Entry, Kind, Storage};

fn sorted_stats(scratch: &ScratchStore, folder: &str) -> Vec<StatEntry> {
    let mut entries = scratch.store.stat_folder(folder).unwrap();
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    entries
}

#[test]
fn edits_of_the_same_size_within_one_clock_tick_are_seen() {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Manual, "start").unwrap();
    for number in 100..200 {
        fs::write(scratch.abs_path(NOTEPAD), number.to_string()).unwrap();
        assert_eq!(scratch.texts(NOTEPAD), [number.to_string()]);
    }
}

#[test]
fn paths_cannot_leave_the_store() {
    let scratch = ScratchStore::new();
    for path in ["../x.md", "/etc/passwd", "a//b", "memories/../../x", ""] {
        assert_eq!(
            scratch.store.read(path).unwrap_err().code,
            Code::InvalidParams,
            "{path}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_folder_and_its_single_paths_give_the_same_stats() {
    let scratch = ScratchStore::new();
    let passed_over = [
        "memories/a.txt",
        "memories/.a.md.swp",
        "memories/.hidden/b.md",
        "memories/a.md~",
    ];
    for path in ["memories/a.md", "memories/deep.md/B.MARKDOWN", "goals/g.md"] {
        scratch.type_file(path, "text");
    }
    for path in passed_over {
        scratch.type_file(path, "text");
    }
    std::os::unix::fs::symlink("../goals", scratch.abs_path("memories/link")).unwrap();
    std::os::unix::net::UnixListener::bind(scratch.abs_path("memories/socket")).unwrap();

    let entries = sorted_stats(&scratch, "memories");
    let paths: Vec<&str> = entries.iter().map(|entry| entry.path.as_str()).collect();
    let expected = [
        "memories/a.md",
        "memories/deep.md/B.MARKDOWN",
        "memories/link",
        "memories/socket",
    ];
    assert_eq!(paths, expected);
    for entry in &entries {
        assert!(entry.stat.is_some());
        let single = scratch.store.stat(&entry.path).unwrap();
        assert_eq!(single.as_ref(), Some(entry));
    }
    let not_listed = [
        "memories/absent.md",
        "memories/deep.md",
        "memories/link/g.md",
        "memories/a.txt/b.md",
    ];
    for path in passed_over.into_iter().chain(not_listed) {
        assert_eq!(scratch.store.stat(path), Ok(None), "{path}");
    }
    for path in ["memories/link", "memories/socket"] {
        assert!(scratch.store.load_listed(path).unwrap().content.is_err());
    }
    let behind_link = scratch.store.load("memories/link/g.md").unwrap();
    assert!(behind_link.content.is_err());
    assert!(scratch.store.stat_folder("memories/link").is_err());
    assert_eq!(scratch.store.stat_folder("tasks"), Ok(Vec::new()));
}

#[test]
fn a_folder_that_is_large_enough_for_threads_lists_each_file_once() {
    let scratch = ScratchStore::new();
    let mut paths: Vec<String> = (0..1_024).map(|n| format!("memories/{n}.md")).collect();
    paths.extend((0..300).map(|n| format!("memories/{}/deep/{n}.md", n % 7)));
    paths.sort();
    for path in &paths {
        scratch.type_file(path, "");
    }
    let entries = sorted_stats(&scratch, "memories");
    let listed: Vec<String> = entries.into_iter().map(|entry| entry.path).collect();
    assert_eq!(listed, paths);
    assert_eq!(scratch.store.paths("").unwrap(), paths);
}

#[test]
fn a_load_shares_the_cached_document_and_adds_none() {
    let scratch = ScratchStore::new();
    let store = &scratch.store;
    assert!(store.load(NOTEPAD).is_none());
    scratch.type_file(NOTEPAD, "typed\n");
    eventually(|| store.load(NOTEPAD).unwrap().stat.is_some());
    let stat = FileStat::of(&store.metadata(NOTEPAD).unwrap());
    assert_eq!(store.load(NOTEPAD).unwrap().stat, Some(stat));
    assert!(!store.is_cached(NOTEPAD));

    let cached = store.read(NOTEPAD).unwrap().unwrap();
    let load = || store.load(NOTEPAD).unwrap().content.unwrap();
    assert!(Arc::ptr_eq(&cached, &load()));
    scratch.type_file(NOTEPAD, "other\n");
    assert_eq!(load().text(), "other\n");
}

#[test]
fn the_cache_keeps_no_entry_file_and_only_the_current_journal_file() {
    let scratch = ScratchStore::new();
    let add = |kind| {
        let entry = scratch
            .store
            .write(&[], |txn| txn.add(Entry::new(kind, "text")));
        entry.unwrap().location.file.path.clone()
    };
    let is_journal = |kind: &Kind| kind.storage() == Storage::Journal;
    let journal_kind = Kind::ALL.iter().copied().find(is_journal).unwrap();
    add(Kind::Manual);
    add(Kind::Note);
    let memory = add(Kind::Memory);
    let earlier_journal = add(journal_kind);
    // A file that was deleted by hand takes no more entries.
    fs::remove_file(scratch.abs_path(&earlier_journal)).unwrap();
    let journal = add(journal_kind);
    assert_eq!(scratch.texts(&memory), ["text"]);

    for path in [NOTEPAD, PROJECT_MEMORY, &journal] {
        assert!(scratch.store.is_cached(path), "{path}");
    }
    for path in [&memory, &earlier_journal] {
        assert!(!scratch.store.is_cached(path), "{path}");
    }
}
