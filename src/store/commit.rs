//! Putting staged files on disk, so that a crash at any instant leaves each one old or new.
//!
//! Editors and git do not take our lock. So a new file is exchanged with the old one, and what
//! came out is compared with what was read: if it differs, it goes back and the write starts over.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::disk::{self, FileStat};
use super::fault::{self, Step};
use super::history::HISTORY;
use super::platform::{once_free, open_options, swap, sync_dir};
use super::staged::Staged;
use super::{Store, Txn, locked};
use crate::model::{Error, Result};

const SPARES: &str = "local/tmp";
/// Syncs that wait at the same time share a flush of the disk. Each holds a file open.
const SYNCED_TOGETHER: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// Someone else changed one of the files. Nothing was written.
    Outdated,
}

/// A file's replacement, synced and waiting. Afterwards `spare` holds the old file.
struct Move<'a> {
    staged: &'a Staged,
    target: PathBuf,
    spare: TempPath,
    is_deletion: bool,
}

impl Store {
    pub(super) fn commit(&self, txn: Txn) -> Result<Outcome> {
        let changed: Vec<&Staged> = txn.files.iter().filter(|file| file.is_changed()).collect();
        let mut moves = Vec::new();
        for group in changed.chunks(SYNCED_TOGETHER) {
            moves.extend(self.prepare_all(group)?);
        }
        if !moves.iter().all(Move::is_undisturbed) {
            return Ok(Outcome::Outdated);
        }
        let history = self.append_history(&txn.records)?;
        let mut made = 0;
        let outcome = self.make_all(&mut moves, &mut made);
        if !matches!(outcome, Ok(Outcome::Done)) {
            // Where a file cannot be put back, history must go on holding what it lost.
            if moves[..made]
                .iter()
                .rev()
                .filter(|it| it.undo().is_err())
                .count()
                > 0
            {
                history.keep();
            }
            return outcome;
        }
        history.keep();

        for Move { staged, spare, .. } in moves.iter().filter(|it| !it.is_deletion) {
            self.watch_displaced(staged, spare);
        }
        let mut cache = locked(&self.cache);
        for file in &changed {
            cache.wrote(&file.path, file.document().ok().flatten().cloned());
        }
        drop(cache);
        self.log_changes(changed.iter().map(|file| file.path.as_str()));
        self.carry_late_appends();
        if !txn.purged.is_empty() {
            self.restart_change_log();
            self.history_without(&txn.purged)?
                .map_or(Ok(()), |rest| self.replace_history(&rest))?;
        }
        Ok(Outcome::Done)
    }

    fn prepare_all<'a>(&self, group: &[&'a Staged]) -> Result<Vec<Move<'a>>> {
        let prepared = group.iter().map(|file| self.prepare(file));
        let (moves, spares): (Vec<_>, Vec<_>) = prepared.collect::<Result<_>>()?;
        for (one, synced) in moves.iter().zip(sync_together(&spares)) {
            (fault::at(Step::Sync).and(synced))
                .map_err(|cause| Error::io("write", self.display_path(&one.staged.path), &cause))?;
        }
        Ok(moves)
    }

    /// Also gives the spare's open file, which is yet to be synced.
    fn prepare<'a>(&self, staged: &'a Staged) -> Result<(Move<'a>, File)> {
        let shown = self.display_path(&staged.path);
        let after = staged.after();
        let bytes = after.as_deref().unwrap_or_default();
        disk::check_size(bytes.len() as u64).map_err(|problem| problem.in_file(&shown))?;
        let metadata = staged.before.as_ref().map(|before| &before.metadata);
        if metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
            let message = format!("{shown} is read-only. Make it writable, then try again.");
            return Err(Error::denied(message));
        }
        if let Some((folder, _)) = staged.path.rsplit_once('/') {
            self.ensure_dir(folder)?;
        }
        let (file, spare) = fill_spare(&self.ensure_dir(SPARES)?, bytes, metadata)
            .map_err(|cause| Error::io("write", &shown, &cause))?;
        let target = self.locate(&staged.path)?.0;
        Ok((
            Move {
                staged,
                target,
                spare,
                is_deletion: after.is_none(),
            },
            file,
        ))
    }

    /// `made` counts the moves that must be undone unless all succeed.
    fn make_all(&self, moves: &mut [Move], made: &mut usize) -> Result<Outcome> {
        for one in &mut *moves {
            match one.make() {
                Ok(()) => *made += 1,
                Err(cause)
                    if [ErrorKind::NotFound, ErrorKind::AlreadyExists].contains(&cause.kind()) =>
                {
                    return Ok(Outcome::Outdated);
                }
                Err(cause) => {
                    return Err(Error::io(
                        "replace",
                        self.display_path(&one.staged.path),
                        &cause,
                    ));
                }
            }
            if !one.displaced_what_was_read() {
                return Ok(Outcome::Outdated);
            }
        }
        let dirs: BTreeSet<&Path> = moves.iter().filter_map(|one| one.target.parent()).collect();
        for dir in dirs {
            let synced = fault::at(Step::SyncDir).and_then(|()| sync_dir(dir));
            synced.map_err(|cause| Error::io("sync", self.display_path(""), &cause))?;
        }
        Ok(Outcome::Done)
    }

    fn replace_history(&self, bytes: &[u8]) -> Result<()> {
        let (spares, (target, metadata)) = (self.ensure_dir(SPARES)?, self.locate(HISTORY)?);
        write_spare(&spares, bytes, metadata.as_ref())
            .and_then(|spare| once_free(|| fs::rename(&spare, &target)))
            .and_then(|()| target.parent().into_iter().try_for_each(sync_dir))
            .map_err(|cause| Error::io("rewrite", self.display_path(HISTORY), &cause))?;
        self.sweep_spares();
        Ok(())
    }

    /// Removes what a crash left. Call with the lock held: no other write is then under way.
    pub(super) fn sweep_spares(&self) {
        let Ok((spares, Some(_))) = self.locate(SPARES) else {
            return;
        };
        for left in fs::read_dir(spares).into_iter().flatten().flatten() {
            let _ = fs::remove_file(left.path());
        }
    }
}

fn write_spare(dir: &Path, bytes: &[u8], like: Option<&Metadata>) -> io::Result<TempPath> {
    let (file, spare) = fill_spare(dir, bytes, like)?;
    fault::at(Step::Sync)?;
    file.sync_all()?;
    Ok(spare)
}

fn fill_spare(dir: &Path, bytes: &[u8], like: Option<&Metadata>) -> io::Result<(File, TempPath)> {
    // Opened here and not by `tempfile`, whose files only their owner can read.
    let create = |path: &Path| open_options().write(true).create_new(true).open(path);
    let mut spare = tempfile::Builder::new().make_in(dir, create)?;
    if let Some(metadata) = like {
        spare.as_file().set_permissions(metadata.permissions())?;
    }
    fault::at(Step::Write)?;
    spare.as_file_mut().write_all(bytes)?;
    Ok(spare.into_parts())
}

/// One result a file. The first is synced on this thread, so the common write starts none.
fn sync_together(files: &[File]) -> Vec<io::Result<()>> {
    let Some((first, rest)) = files.split_first() else {
        return Vec::new();
    };
    std::thread::scope(|scope| {
        let start =
            |file| std::thread::Builder::new().spawn_scoped(scope, move || File::sync_all(file));
        let threads: Vec<_> = rest.iter().map(start).collect();
        let others = threads
            .into_iter()
            .zip(rest)
            .map(|(thread, file)| match thread {
                Ok(thread) => thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => file.sync_all(),
            });
        [first.sync_all()].into_iter().chain(others).collect()
    })
}

impl Move<'_> {
    fn is_undisturbed(&self) -> bool {
        let now = self.target.symlink_metadata().ok();
        let before = self.staged.before.as_ref().map(|before| &before.metadata);
        now.as_ref().map(FileStat::of) == before.map(FileStat::of)
    }

    fn make(&mut self) -> io::Result<()> {
        fault::at(Step::Rename)?;
        match self.try_make() {
            // A folder of the store is a mount of its own, so the spare must be beside its file.
            Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
                let (bytes, metadata) = (fs::read(&self.spare)?, self.spare.metadata()?);
                let dir = self.target.parent().ok_or(cause)?;
                self.spare = write_spare(dir, &bytes, Some(&metadata))?;
                self.try_make()
            }
            done => done,
        }
    }

    fn try_make(&self) -> io::Result<()> {
        match &self.staged.before {
            Some(_) if self.is_deletion => once_free(|| fs::rename(&self.target, &self.spare)),
            Some(_) => swap(&self.spare, &self.target),
            None => {
                let mut spare = TempPath::try_from_path(&*self.spare)?;
                spare.disable_cleanup(true);
                Ok(spare.persist_noclobber(&self.target)?)
            }
        }
    }

    /// Text added at the end of a Markdown file is no obstacle: it is carried over.
    fn displaced_what_was_read(&self) -> bool {
        let Some(before) = &self.staged.before else {
            return true;
        };
        let Ok(Some(displaced)) = disk::read(&self.spare) else {
            return false;
        };
        displaced.bytes == before.bytes
            || (!self.is_deletion
                && self.staged.takes_appends()
                && FileStat::of(&displaced.metadata).is_same_file(&FileStat::of(&before.metadata))
                && displaced.bytes.starts_with(&before.bytes))
    }

    fn undo(&self) -> io::Result<()> {
        match &self.staged.before {
            Some(_) if self.is_deletion => once_free(|| fs::rename(&self.spare, &self.target)),
            Some(_) => swap(&self.spare, &self.target),
            None => once_free(|| fs::remove_file(&self.target)),
        }
    }
}
