use std::fs;
use std::io::{self, Write};

use super::fault::{WriteStep, once_at};
use super::history_append;
use crate::model::{Code, Entry, Kind};
use crate::store::history::{HistoryEvent, Record, RecordBody};
use crate::store::layout::{HISTORY, NOTEPAD, PROJECT_MEMORY};
use crate::store::scratch::ScratchStore;

/// Returns every file but the lock and the change log, with its bytes.
fn contents(scratch: &ScratchStore) -> Vec<(String, Vec<u8>)> {
    let mut paths = scratch.store.paths("").unwrap();
    paths.push(HISTORY.into());
    paths
        .into_iter()
        .map(|path| (path.clone(), fs::read(scratch.abs_path(&path)).unwrap()))
        .collect()
}

#[test]
fn a_failure_at_any_step_gives_an_error_and_leaves_the_old_content() {
    for step in [
        WriteStep::Write,
        WriteStep::Sync,
        WriteStep::History,
        WriteStep::Rename,
        WriteStep::Compare,
        WriteStep::SyncDir,
    ] {
        let scratch = ScratchStore::new();
        scratch.add(Kind::Manual, "old").unwrap();
        let goal = scratch.add(Kind::Goal, "a goal").unwrap();
        let before = contents(&scratch);
        once_at(step, || Err(io::ErrorKind::StorageFull.into()));
        let failed = scratch.store.write(&[], |txn| {
            txn.add(Entry::new(Kind::Manual, "new"))?;
            txn.add(Entry::new(Kind::Memory, "new file"))?;
            txn.remove(std::slice::from_ref(&goal), HistoryEvent::Forgotten, None)
        });
        assert_eq!(failed.unwrap_err().code, Code::Database, "{step:?}");
        assert_eq!(contents(&scratch), before, "{step:?}");
        assert_eq!(scratch.texts(NOTEPAD), ["old"]);
        assert_eq!(
            fs::read_dir(scratch.abs_path("local/tmp")).unwrap().count(),
            0
        );
        scratch.add(Kind::Manual, "next").unwrap();
        assert_eq!(scratch.texts(NOTEPAD), ["old", "next"]);
    }
}

#[test]
fn a_save_in_the_middle_of_a_write_is_kept_along_with_the_write() {
    for step in [
        WriteStep::Write,
        WriteStep::Sync,
        WriteStep::History,
        WriteStep::Rename,
    ] {
        for by_rename in [false, true] {
            let scratch = ScratchStore::new();
            scratch.add(Kind::Manual, "old").unwrap();
            let notepad = scratch.abs_path(NOTEPAD);
            let aside = scratch.abs_path("aside");
            once_at(step, move || {
                let edited = fs::read_to_string(&notepad)?.replace("old", "OLD");
                if by_rename {
                    fs::write(&aside, edited)?;
                    fs::rename(aside, notepad)
                } else {
                    fs::write(notepad, edited)
                }
            });
            scratch.add(Kind::Manual, "new").unwrap();
            assert_eq!(
                scratch.texts(NOTEPAD),
                ["OLD", "new"],
                "{step:?} {by_rename}"
            );
            assert_eq!(scratch.records().len(), 2);
        }
    }
}

#[test]
fn a_file_that_appears_in_the_middle_of_a_write_is_not_written_over() {
    let scratch = ScratchStore::new();
    let notepad = scratch.abs_path(NOTEPAD);
    once_at(WriteStep::Rename, move || fs::write(notepad, "typed\n"));
    scratch.add(Kind::Manual, "new").unwrap();
    assert_eq!(scratch.texts(NOTEPAD), ["typed", "new"]);
}

#[test]
#[cfg(unix)]
fn text_appended_through_a_handle_from_before_the_write_is_carried_over() {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Manual, "old").unwrap();
    let mut shell = fs::File::options()
        .append(true)
        .open(scratch.abs_path(NOTEPAD))
        .unwrap();
    scratch.add(Kind::Manual, "new").unwrap();
    shell.write_all(b"late\n").unwrap();
    scratch.store.flush_late_appends();
    assert_eq!(scratch.texts(NOTEPAD), ["old", "new", "late"]);
}

#[test]
fn a_write_waits_for_an_editor_that_has_truncated_the_file() {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Note, "old").unwrap();
    let mut editor = fs::File::create(scratch.abs_path(PROJECT_MEMORY)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(30));
            editor.write_all(br#"{"notes": ["typed"]}"#).unwrap();
        });
        scratch.add(Kind::Note, "new").unwrap();
    });
    assert_eq!(scratch.texts(PROJECT_MEMORY), ["typed", "new"]);
}

#[test]
fn a_refused_write_creates_nothing() {
    let scratch = ScratchStore::new();
    let refused = scratch.add(Kind::Manual, &"x".repeat(32_001));
    assert_eq!(refused.unwrap_err().code, Code::LimitExceeded);
    assert!(!scratch.store.exists());
}

#[test]
fn a_torn_history_line_costs_no_other_record() {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Manual, "first").unwrap();
    let history_file = scratch.abs_path(HISTORY);
    let line = fs::read(&history_file).unwrap();
    for cut in 0..line.len() - 1 {
        fs::write(&history_file, [&line[..], &line[..cut]].concat()).unwrap();
        let record = Record::new(
            HistoryEvent::Added,
            NOTEPAD,
            RecordBody::Entry(Entry::new(Kind::Manual, "x")),
        );
        history_append::append(&scratch.store_dir(), None, &[record])
            .unwrap()
            .keep();
        assert_eq!(scratch.records().len(), 2, "cut at {cut}");
    }
}

#[test]
fn a_write_waits_for_an_editor_that_has_truncated_an_uncached_entry() {
    let scratch = ScratchStore::new();
    let old = scratch.add(Kind::Memory, "old").unwrap();
    let path = &old.location.file.path;
    let bytes = fs::read(scratch.abs_path(path)).unwrap();
    let mut editor = fs::File::create(scratch.abs_path(path)).unwrap();
    let mut new = Entry::clone(&old);
    new.text = "new".into();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            // Longer than a write waits for a file that may be new.
            std::thread::sleep(std::time::Duration::from_millis(250));
            editor.write_all(&bytes).unwrap();
        });
        let written = scratch.store.write(&[], |txn| {
            let updated = txn.update(&old, &new, true);
            assert!(updated.is_ok(), "it did not wait for the save");
            updated
        });
        written.unwrap();
    });
    assert_eq!(scratch.texts(path), ["new"]);
}

#[test]
#[cfg(unix)]
fn a_full_disk_gets_the_space_of_replaced_files_back() {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Manual, "first").unwrap();
    scratch.add(Kind::Manual, "second").unwrap();
    once_at(WriteStep::Write, || Err(io::ErrorKind::StorageFull.into()));
    scratch.add(Kind::Manual, "third").unwrap();
    assert_eq!(scratch.texts(NOTEPAD), ["first", "second", "third"]);
}
