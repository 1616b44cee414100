//! Text that reaches a file after a write has replaced it.
//!
//! `echo … >> notepad.md` opens the file and then writes. If a replacement falls between the two,
//! the text goes to a file that no longer has a name. So replaced files are held open for a
//! moment, and whatever arrives in them is added to their successors. A writer that pauses for
//! longer than that, or past the end of this process, is the race that remains.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::staged::StagedFile;
use crate::model::locked;
use crate::store::changes::ChangeTracker;
use crate::store::fs::platform::sync_file;
use crate::store::fs::{StoreDir, WriteLock, open_options};

const HOLD_TIMEOUT: Duration = Duration::from_secs(5);
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
const MAX_HELD_FILES: usize = 32;
/// A held file takes up its space on the disk. The latest is held whatever its size.
const MAX_HELD_BYTES: u64 = 8 << 20;

pub struct LateAppends {
    dir: Arc<StoreDir>,
    changes: Arc<ChangeTracker>,
    held: Mutex<HeldFiles>,
}

#[derive(Default)]
struct HeldFiles {
    /// Oldest first.
    files: VecDeque<ReplacedFile>,
    /// Whether a thread is looking after them.
    has_thread: bool,
}

impl HeldFiles {
    fn is_over_limit(&self) -> bool {
        let bytes: u64 = self.files.iter().map(|held| held.carried_length).sum();
        self.files.len() > MAX_HELD_FILES || (self.files.len() > 1 && bytes > MAX_HELD_BYTES)
    }
}

struct ReplacedFile {
    path: String,
    file: File,
    /// How much of it the successor has.
    carried_length: u64,
    replaced_at: Instant,
}

impl ReplacedFile {
    fn has_grown(&self) -> bool {
        self.file
            .metadata()
            .is_ok_and(|metadata| metadata.len() > self.carried_length)
    }
}

impl LateAppends {
    pub fn new(dir: Arc<StoreDir>, changes: Arc<ChangeTracker>) -> Arc<Self> {
        Arc::new(Self {
            dir,
            changes,
            held: Mutex::default(),
        })
    }

    /// Holds on to the file that `staged` has replaced. [`Self::carry_over`] must follow.
    pub fn hold(self: &Arc<Self>, staged: &StagedFile, file: File) {
        let Some(before) = &staged.before else { return };
        if !staged.takes_appends() {
            return;
        }
        let mut held = locked(&self.held);
        held.files.push_back(ReplacedFile {
            path: staged.path.clone(),
            file,
            carried_length: before.bytes.len() as u64,
            replaced_at: Instant::now(),
        });
        if held.files.len() > MAX_HELD_FILES {
            self.carry_over_in(&mut held);
        }
        if !held.has_thread {
            let late_appends = Arc::downgrade(self);
            let builder = std::thread::Builder::new().name("late appends".into());
            held.has_thread = builder.spawn(move || look_after(&late_appends)).is_ok();
        }
    }

    /// Takes the store's lock and carries late text over, if there is any.
    pub fn flush(&self) {
        let has_late_text = locked(&self.held).files.iter().any(ReplacedFile::has_grown);
        if has_late_text && let Ok(_lock) = WriteLock::acquire(&self.dir) {
            self.carry_over();
        }
    }

    /// Adds late text to the successors, and closes the files that are past the limits. Call with
    /// the lock held.
    pub fn carry_over(&self) {
        self.carry_over_in(&mut locked(&self.held));
    }

    fn carry_over_in(&self, held: &mut HeldFiles) {
        held.files.retain_mut(|replaced| {
            let Err(cause) = self.append_to_successor(replaced) else {
                return true;
            };
            let display_path = self.dir.display_path(&replaced.path);
            tracing::warn!("text added to {display_path} was lost: {cause}");
            false
        });
        while held.is_over_limit() {
            held.files.pop_front();
        }
    }

    /// Gives the disk its space back, and returns whether there was any to give.
    pub fn close_all(&self) -> bool {
        let files = &mut locked(&self.held).files;
        let count_before = files.len();
        files.retain(ReplacedFile::has_grown);
        files.len() < count_before
    }

    /// Closes the files that were held long enough. Returns whether any are left to look after.
    fn close_expired(&self) -> bool {
        let mut held = locked(&self.held);
        held.files
            .retain(|replaced| replaced.replaced_at.elapsed() < HOLD_TIMEOUT);
        held.has_thread = !held.files.is_empty();
        held.has_thread
    }

    fn append_to_successor(&self, replaced: &mut ReplacedFile) -> io::Result<()> {
        if !replaced.has_grown() {
            return Ok(());
        }
        let mut late = Vec::new();
        let start = SeekFrom::Start(replaced.carried_length);
        replaced.file.seek(start)?;
        replaced.file.read_to_end(&mut late)?;
        let located = self
            .dir
            .locate(&replaced.path)
            .map_err(|problem| io::Error::other(problem.message))?;
        let mut successor = open_options().append(true).open(located.abs_path)?;
        successor.write_all(&late)?;
        replaced.carried_length += late.len() as u64;
        self.changes.record_writes(&[&replaced.path]);
        sync_file(&successor)
    }
}

/// Runs on a thread of its own while files are held, since an idle server makes no next write.
fn look_after(late_appends: &Weak<LateAppends>) {
    loop {
        std::thread::sleep(CHECK_INTERVAL);
        let Some(late_appends) = late_appends.upgrade() else {
            return;
        };
        late_appends.flush();
        if !late_appends.close_expired() {
            return;
        }
    }
}
