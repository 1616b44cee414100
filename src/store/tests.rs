use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use super::fault::{FAULT, Step};
use super::*;
use crate::model::{Code, Entry, Kind, Result};

struct Scratch {
    folder: tempfile::TempDir,
    store: Arc<Store>,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            store: Arc::new(Store::of_project(folder.path(), Watching::Off)),
            folder,
        }
    }

    fn place(&self, path: &str) -> PathBuf {
        self.folder.path().join(FOLDER).join(path)
    }

    fn add(&self, kind: Kind, text: &str) -> Result<Arc<Entry>> {
        self.store.write(&[], |txn| txn.add(Entry::new(kind, text)))
    }

    fn texts(&self, path: &str) -> Vec<String> {
        let document = self.store.read(path).unwrap().unwrap();
        document
            .entries()
            .iter()
            .map(|entry| entry.text.clone())
            .collect()
    }

    /// Every file but the lock and the change log, with its bytes.
    fn contents(&self) -> Vec<(String, Vec<u8>)> {
        let mut paths = self.store.paths("").unwrap();
        paths.push("local/history.jsonl".into());
        paths
            .into_iter()
            .map(|path| (path.clone(), fs::read(self.place(&path)).unwrap()))
            .collect()
    }
}

/// Runs `fault` the first time that a write comes to `step`.
fn once_at(step: Step, fault: impl FnOnce() -> io::Result<()> + 'static) {
    let mut fault = Some(fault);
    FAULT.set(Some(Box::new(move |at| {
        fault.take_if(|_| at == step).map_or(Ok(()), |it| it())
    })));
}

#[test]
fn a_failure_at_any_step_gives_an_error_and_leaves_the_old_content() {
    for step in [
        Step::Write,
        Step::Sync,
        Step::History,
        Step::Rename,
        Step::SyncDir,
    ] {
        let scratch = Scratch::new();
        scratch.add(Kind::Manual, "old").unwrap();
        let goal = scratch.add(Kind::Goal, "a goal").unwrap();
        let before = scratch.contents();
        once_at(step, || Err(io::ErrorKind::StorageFull.into()));
        let failed = scratch.store.write(&[], |txn| {
            txn.add(Entry::new(Kind::Manual, "new"))?;
            txn.add(Entry::new(Kind::Memory, "new file"))?;
            txn.remove(std::slice::from_ref(&goal), HistoryEvent::Forgotten, None)
        });
        assert_eq!(failed.unwrap_err().code, Code::Database, "{step:?}");
        assert_eq!(scratch.contents(), before, "{step:?}");
        assert_eq!(scratch.texts(NOTEPAD), ["old"]);
        assert_eq!(fs::read_dir(scratch.place("local/tmp")).unwrap().count(), 0);
        scratch.add(Kind::Manual, "next").unwrap();
        assert_eq!(scratch.texts(NOTEPAD), ["old", "next"]);
    }
}

#[test]
fn a_save_in_the_middle_of_a_write_is_kept_along_with_the_write() {
    for step in [Step::Write, Step::Sync, Step::History, Step::Rename] {
        for by_rename in [false, true] {
            let scratch = Scratch::new();
            scratch.add(Kind::Manual, "old").unwrap();
            let (notepad, aside) = (scratch.place(NOTEPAD), scratch.place("aside"));
            once_at(step, move || {
                let edited = fs::read_to_string(&notepad)?.replace("old", "OLD");
                fs::write(if by_rename { &aside } else { &notepad }, edited)?;
                if by_rename {
                    fs::rename(aside, notepad)
                } else {
                    Ok(())
                }
            });
            scratch.add(Kind::Manual, "new").unwrap();
            assert_eq!(
                scratch.texts(NOTEPAD),
                ["OLD", "new"],
                "{step:?} {by_rename}"
            );
            assert_eq!(scratch.store.history().unwrap().len(), 2);
        }
    }
}

#[test]
fn a_file_that_appears_in_the_middle_of_a_write_is_not_written_over() {
    let scratch = Scratch::new();
    let notepad = scratch.place(NOTEPAD);
    once_at(Step::Rename, move || fs::write(notepad, "typed\n"));
    scratch.add(Kind::Manual, "new").unwrap();
    assert_eq!(scratch.texts(NOTEPAD), ["typed", "new"]);
}

#[test]
#[cfg(unix)]
fn text_appended_through_a_handle_from_before_the_write_is_carried_over() {
    let scratch = Scratch::new();
    scratch.add(Kind::Manual, "old").unwrap();
    let mut shell = fs::File::options()
        .append(true)
        .open(scratch.place(NOTEPAD))
        .unwrap();
    scratch.add(Kind::Manual, "new").unwrap();
    shell.write_all(b"late\n").unwrap();
    scratch.store.flush_late_appends();
    assert_eq!(scratch.texts(NOTEPAD), ["old", "new", "late"]);
}

#[test]
fn a_write_waits_for_an_editor_that_has_truncated_the_file() {
    let scratch = Scratch::new();
    scratch.add(Kind::Note, "old").unwrap();
    let mut editor = fs::File::create(scratch.place(PROJECT_MEMORY)).unwrap();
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
fn edits_of_the_same_size_within_one_clock_tick_are_seen() {
    let scratch = Scratch::new();
    scratch.add(Kind::Manual, "start").unwrap();
    for number in 100..200 {
        fs::write(scratch.place(NOTEPAD), number.to_string()).unwrap();
        assert_eq!(scratch.texts(NOTEPAD), [number.to_string()]);
    }
}

#[test]
fn a_refused_write_creates_nothing() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch
            .add(Kind::Manual, &"x".repeat(32_001))
            .unwrap_err()
            .code,
        Code::LimitExceeded
    );
    assert!(!scratch.store.exists());
}

#[test]
fn a_torn_history_line_costs_no_other_record() {
    let scratch = Scratch::new();
    scratch.add(Kind::Manual, "first").unwrap();
    let history = scratch.place("local/history.jsonl");
    let line = fs::read(&history).unwrap();
    for cut in 0..line.len() - 1 {
        fs::write(&history, [&line[..], &line[..cut]].concat()).unwrap();
        let record = Record::new(
            HistoryEvent::Added,
            NOTEPAD,
            RecordBody::Entry(Entry::new(Kind::Manual, "x")),
        );
        scratch.store.append_history(&[record]).unwrap().keep();
        assert_eq!(scratch.store.history().unwrap().len(), 2, "cut at {cut}");
    }
}

#[test]
fn paths_cannot_leave_the_store() {
    let scratch = Scratch::new();
    for path in ["../x.md", "/etc/passwd", "a//b", "memories/../../x", ""] {
        assert_eq!(
            scratch.store.read(path).unwrap_err().code,
            Code::InvalidParams,
            "{path}"
        );
    }
}
