//! Text that reaches a file after a write has replaced it.
//!
//! `echo … >> notepad.md` opens the file and then writes. If a replacement falls between the two,
//! the text goes to a file that no longer has a name. So displaced files are held open for a
//! moment, and whatever arrives in them is added to their successors. A writer that pauses for
//! longer than that, or past the end of this process, is the race that remains.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::platform::open_options;
use super::staged::Staged;
use super::{Store, locked};

const HELD_FOR: Duration = Duration::from_secs(5);
const MAX_HELD: usize = 32;

pub type Displaced = VecDeque<ReplacedFile>;

pub struct ReplacedFile {
    path: String,
    file: File,
    /// How much of it the successor has.
    length: u64,
    since: Instant,
}

impl ReplacedFile {
    fn has_grown(&self) -> bool {
        self.file
            .metadata()
            .is_ok_and(|metadata| metadata.len() > self.length)
    }
}

impl Store {
    pub(super) fn watch_displaced(&self, staged: &Staged, displaced: &Path) {
        let Some(before) = staged.before.as_ref().filter(|_| staged.takes_appends()) else {
            return;
        };
        let Ok(file) = open_options().read(true).open(displaced) else {
            return;
        };
        let (path, length) = (staged.path.clone(), before.bytes.len() as u64);
        let mut held = locked(&self.displaced);
        held.push_back(ReplacedFile {
            path,
            file,
            length,
            since: Instant::now(),
        });
        if held.len() > MAX_HELD {
            held.pop_front();
        }
    }

    /// Completes this process's recent writes, if text has arrived late. It takes the lock only then.
    pub fn flush_late_appends(&self) {
        let has_late_text = locked(&self.displaced).iter().any(ReplacedFile::has_grown);
        if has_late_text {
            let _writer = locked(&self.writer);
            if let Ok(_lock) = self.lock() {
                self.carry_late_appends();
            }
        }
    }

    /// Call with the lock held.
    pub(super) fn carry_late_appends(&self) {
        let mut displaced = locked(&self.displaced);
        for held in displaced.iter_mut().filter(|held| held.has_grown()) {
            if let Err(cause) = self.carry(held) {
                tracing::warn!(
                    "text added to {} was lost: {cause}",
                    self.display_path(&held.path)
                );
                held.length = u64::MAX;
            }
        }
        displaced.retain(|held| held.since.elapsed() < HELD_FOR);
    }

    fn carry(&self, held: &mut ReplacedFile) -> io::Result<()> {
        let mut late = Vec::new();
        held.file.seek(SeekFrom::Start(held.length))?;
        held.file.read_to_end(&mut late)?;
        let (place, _) = self
            .locate(&held.path)
            .map_err(|it| io::Error::other(it.message))?;
        let mut successor = open_options().append(true).open(place)?;
        successor.write_all(&late)?;
        held.length += late.len() as u64;
        self.log_changes([held.path.as_str()].into_iter());
        successor.sync_data()
    }
}
