//! `git clean -x` in the middle of a write. It removes `local/`, with the lock and the temp files.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use super::fault::{WriteStep, once_at};
use crate::model::{Entry, Kind};
use crate::store::fs::{Lock, WriteLock};
use crate::store::history::HistoryEvent;
use crate::store::layout::{LOCAL, NOTEPAD};
use crate::store::scratch::ScratchStore;

/// Returns a store whose notepad says "old", and the path of its `local/`.
fn store_with_notepad() -> (ScratchStore, PathBuf) {
    let scratch = ScratchStore::new();
    scratch.add(Kind::Manual, "old").unwrap();
    let local = scratch.abs_path(LOCAL);
    (scratch, local)
}

#[test]
fn a_clean_at_any_step_leaves_the_write_stored_once() {
    for step in [
        WriteStep::Write,
        WriteStep::Sync,
        WriteStep::History,
        WriteStep::Rename,
        WriteStep::Compare,
        WriteStep::SyncDir,
    ] {
        let (scratch, local) = store_with_notepad();
        once_at(step, move || fs::remove_dir_all(local));
        scratch.add(Kind::Manual, "new").unwrap();
        assert_eq!(scratch.texts(NOTEPAD), ["old", "new"], "{step:?}");
    }
}

#[test]
fn a_write_that_fails_after_a_clean_is_taken_back_whole() {
    let (scratch, local) = store_with_notepad();
    let goal = scratch.add(Kind::Goal, "a goal").unwrap();
    once_at(WriteStep::SyncDir, move || {
        fs::remove_dir_all(local)?;
        Err(io::ErrorKind::PermissionDenied.into())
    });
    let failed = scratch.store.write(&[], |txn| {
        txn.add(Entry::new(Kind::Manual, "new"))?;
        txn.remove(std::slice::from_ref(&goal), HistoryEvent::Forgotten, None)
    });
    assert!(failed.is_err());
    assert_eq!(scratch.texts(NOTEPAD), ["old"]);
    assert_eq!(scratch.texts(&goal.location.file.path), ["a goal"]);
}

#[test]
fn an_edit_that_was_displaced_and_then_cleaned_away_is_kept() {
    for (edited, expected) in [
        ("## MANUAL\ntyped\n", ["typed", "new"].as_slice()),
        ("", ["old", "new", "appended"].as_slice()),
    ] {
        let (scratch, local) = store_with_notepad();
        let notepad = scratch.abs_path(NOTEPAD);
        once_at(WriteStep::Rename, move || {
            once_at(WriteStep::Compare, move || fs::remove_dir_all(local));
            if edited.is_empty() {
                let mut shell = fs::File::options().append(true).open(notepad)?;
                return shell.write_all(b"appended\n");
            }
            fs::write(notepad, edited)
        });
        scratch.add(Kind::Manual, "new").unwrap();
        assert_eq!(scratch.texts(NOTEPAD), expected);
    }
}

#[test]
fn a_clean_lets_no_second_writer_in() {
    let (scratch, local) = store_with_notepad();
    let dir = scratch.store_dir();
    let first = WriteLock::acquire(&dir).unwrap();
    fs::remove_dir_all(local).unwrap();
    assert!(WriteLock::try_acquire(&dir).unwrap().is_none());
    drop(first);
    assert!(WriteLock::try_acquire(&dir).unwrap().is_some());
}

#[test]
fn a_release_that_locks_only_the_file_excludes_and_is_excluded() {
    let (scratch, local) = store_with_notepad();
    let dir = scratch.store_dir();
    let theirs = Lock::try_acquire(&dir, "local/lock").unwrap().unwrap();
    assert!(WriteLock::try_acquire(&dir).unwrap().is_none());
    drop(theirs);

    // Even after the file has gone, nothing is moved into place before its successor is locked.
    once_at(WriteStep::Sync, move || {
        once_at(WriteStep::Rename, move || {
            assert!(Lock::try_acquire(&dir, "local/lock").unwrap().is_none());
            Ok(())
        });
        fs::remove_file(local.join("lock"))
    });
    scratch.add(Kind::Manual, "new").unwrap();
    assert_eq!(scratch.texts(NOTEPAD), ["old", "new"]);
}
