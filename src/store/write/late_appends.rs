//! Text that reaches a file after a write has replaced it.
//!
//! `echo … >> notepad.md` opens the file and then writes. If a replacement falls between the two,
//! the text goes to a file that no longer has a name. So replaced files are held open for a
//! moment, and whatever arrives in them is added to their successors. A writer that pauses for
//! longer than that, or past the end of this process, is the race that remains.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::staged::StagedFile;
use crate::model::locked;
use crate::store::changes::ChangeTracker;
use crate::store::fs::{StoreDir, open_options};

const HOLD_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_HELD_FILES: usize = 32;

pub struct LateAppends {
    dir: Arc<StoreDir>,
    changes: Arc<ChangeTracker>,
    /// Oldest first.
    held: Mutex<VecDeque<ReplacedFile>>,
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
    pub fn new(dir: Arc<StoreDir>, changes: Arc<ChangeTracker>) -> Self {
        Self {
            dir,
            changes,
            held: Mutex::default(),
        }
    }

    /// Holds open the file that `staged` has replaced, which is now at `abs_path`.
    pub fn hold(&self, staged: &StagedFile, abs_path: &Path) {
        let Some(before) = &staged.before else { return };
        if !staged.takes_appends() {
            return;
        }
        let Ok(file) = open_options().read(true).open(abs_path) else {
            return;
        };
        let mut held = locked(&self.held);
        held.push_back(ReplacedFile {
            path: staged.path.clone(),
            file,
            carried_length: before.bytes.len() as u64,
            replaced_at: Instant::now(),
        });
        if held.len() > MAX_HELD_FILES {
            held.pop_front();
        }
    }

    pub fn has_late_text(&self) -> bool {
        locked(&self.held).iter().any(ReplacedFile::has_grown)
    }

    /// Adds late text to the successors, and closes the files that were held long enough. Call
    /// with the lock held.
    pub fn carry_over(&self) {
        let mut held = locked(&self.held);
        for replaced in held.iter_mut() {
            if replaced.has_grown()
                && let Err(cause) = self.append_to_successor(replaced)
            {
                let display_path = self.dir.display_path(&replaced.path);
                tracing::warn!("text added to {display_path} was lost: {cause}");
                // It never counts as grown again.
                replaced.carried_length = u64::MAX;
            }
        }
        held.retain(|replaced| replaced.replaced_at.elapsed() < HOLD_TIMEOUT);
    }

    fn append_to_successor(&self, replaced: &mut ReplacedFile) -> io::Result<()> {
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
        successor.sync_data()
    }
}
