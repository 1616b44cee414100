//! The one rename that creates, replaces or deletes a file, and the way back from it.
//!
//! `git clean -x` may remove the temp file at any moment, also while it holds the old content.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::fault::{self, WriteStep};
use super::staged::StagedFile;
use super::temp_file::{self, TEMP_FOLDER};
use crate::model::{Diagnostic, Error, Result};
use crate::store::fs::platform::{rename_to_new, retry_while_in_use, swap};
use crate::store::fs::{
    FileSnapshot, FileStat, StoreDir, check_size, open_options, read_open_file, read_snapshot,
    retry_if_vanished,
};

pub struct FileMove<'a> {
    pub staged: &'a StagedFile,
    kind: MoveKind,
    target: PathBuf,
    /// Holds the new content before the move, and the old file after it.
    temp_file: TempPath,
    /// Opened ahead of the move, so that it can be read even if the temp file is removed.
    old_file: Option<File>,
    /// What the move took out, if that is not what was read.
    unexpected: Option<FileSnapshot>,
    is_made: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveKind {
    Create,
    Replace,
    Delete,
}

pub struct UnsyncedMove<'a> {
    pub file_move: FileMove<'a>,
    /// The temp file, still open. It must be synced before the move is made.
    pub file: File,
}

impl<'a> FileMove<'a> {
    /// Writes the new content to a temp file, and creates the target's folder.
    pub fn prepare(dir: &StoreDir, staged: &'a StagedFile) -> Result<UnsyncedMove<'a>> {
        let display_path = dir.display_path(&staged.path);
        let after = staged.after();
        let bytes = after.as_deref().unwrap_or_default();
        check_size(bytes.len() as u64).map_err(|problem| problem.in_file(&display_path))?;
        let metadata = staged.before.as_ref().map(|before| &before.metadata);
        if metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
            let message = format!("{display_path} is read-only. Make it writable, then try again.");
            return Err(Error::denied(message));
        }
        if let Some((folder, _)) = staged.path.rsplit_once('/') {
            dir.ensure_dir(folder)?;
        }
        let written = temp_file::write(&dir.ensure_dir(TEMP_FOLDER)?, bytes, metadata)
            .map_err(|cause| Error::io("write", &display_path, &cause))?;
        let (file, temp_file) = written.into_parts();
        let kind = match (&staged.before, &after) {
            (None, _) => MoveKind::Create,
            (Some(_), Some(_)) => MoveKind::Replace,
            (Some(_), None) => MoveKind::Delete,
        };
        let file_move = Self {
            staged,
            kind,
            target: dir.locate(&staged.path)?.abs_path,
            temp_file,
            old_file: None,
            unexpected: None,
            is_made: false,
        };
        Ok(UnsyncedMove { file_move, file })
    }

    pub fn target_folder(&self) -> Option<&Path> {
        self.target.parent()
    }

    pub fn is_made(&self) -> bool {
        self.is_made
    }

    /// Returns the old file, open, once a new one has replaced it.
    pub fn take_replaced_file(&mut self) -> Option<File> {
        if !self.is_made || self.kind != MoveKind::Replace {
            return None;
        }
        let reopen = || open_options().read(true).open(&self.temp_file).ok();
        self.old_file.take().or_else(reopen)
    }

    pub fn close_old_file(&mut self) {
        self.old_file = None;
    }

    /// Returns whether the target's stat is still that of the file which was read.
    pub fn is_target_unchanged(&self) -> bool {
        let now = self.target.symlink_metadata().ok();
        now.as_ref().map(FileStat::of) == self.staged.before.as_ref().map(FileSnapshot::stat)
    }

    pub fn make(&mut self) -> io::Result<()> {
        fault::at(WriteStep::Rename)?;
        // Windows may refuse to replace a file that is open.
        if cfg!(unix) && self.kind != MoveKind::Create {
            self.old_file = open_options().read(true).open(&self.target).ok();
        }
        match self.rename() {
            // A folder of the store is a mount of its own, so the temp file must be in it.
            Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
                let bytes = fs::read(&self.temp_file)?;
                let metadata = self.temp_file.metadata()?;
                let folder = self.target.parent().ok_or(cause)?;
                self.temp_file = temp_file::write_synced(folder, &bytes, Some(&metadata))?;
                self.rename()?;
            }
            renamed => renamed?,
        }
        self.is_made = true;
        fault::at(WriteStep::Compare)
    }

    fn rename(&self) -> io::Result<()> {
        match self.kind {
            MoveKind::Create => rename_to_new(&self.temp_file, &self.target),
            MoveKind::Replace => swap(&self.temp_file, &self.target),
            MoveKind::Delete => retry_while_in_use(|| fs::rename(&self.target, &self.temp_file)),
        }
    }

    /// Returns whether the file that the move took out is the one that was read. Text added at
    /// the end of a Markdown file is no obstacle: it is carried over.
    pub fn displaced_what_was_read(&mut self) -> bool {
        let Some(before) = &self.staged.before else {
            return true;
        };
        let displaced = match self.read_displaced() {
            Ok(Some(displaced)) if displaced.bytes != before.bytes => displaced,
            // If it is lost, its unchanged stat just before the move has to do.
            Ok(_) => return true,
            Err(_) => return false,
        };
        let has_only_grown = self.kind == MoveKind::Replace
            && self.staged.takes_appends()
            && displaced.stat().is_same_file(&before.stat())
            && displaced.bytes.starts_with(&before.bytes);
        self.unexpected = Some(displaced);
        has_only_grown
    }

    fn read_displaced(&self) -> Result<Option<FileSnapshot>, Diagnostic> {
        match read_snapshot(&self.temp_file)? {
            Some(displaced) => Ok(Some(displaced)),
            None => self.old_file.as_ref().map(read_open_file).transpose(),
        }
    }

    pub fn undo(&mut self, dir: &StoreDir) -> Result<()> {
        retry_if_vanished(|| {
            if let Some((folder, _)) = self.staged.path.rsplit_once('/') {
                dir.ensure_dir(folder)?;
            }
            self.move_back()
                .map_err(|cause| Error::io("put back", dir.display_path(&self.staged.path), &cause))
        })
    }

    fn move_back(&mut self) -> io::Result<()> {
        if self.kind != MoveKind::Delete && !fs::exists(&self.target)? {
            // Another program has removed the new file, and would have removed the old one too.
            return Ok(());
        }
        if let Some(old) = self.unexpected.as_ref().or(self.staged.before.as_ref())
            && let Some(folder) = self.target.parent()
            && !fs::exists(&self.temp_file)?
        {
            self.temp_file = temp_file::write_synced(folder, &old.bytes, Some(&old.metadata))?;
        }
        match self.kind {
            MoveKind::Create => retry_while_in_use(|| fs::remove_file(&self.target)),
            MoveKind::Replace => swap(&self.temp_file, &self.target),
            MoveKind::Delete => retry_while_in_use(|| fs::rename(&self.temp_file, &self.target)),
        }
    }
}
