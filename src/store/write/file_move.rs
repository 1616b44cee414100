//! The one rename that creates, replaces or deletes a file, and the way back from it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::fault::{self, WriteStep};
use super::staged::StagedFile;
use super::temp_file::{self, TEMP_FOLDER};
use crate::model::{Error, Result};
use crate::store::fs::platform::{retry_while_in_use, swap};
use crate::store::fs::{FileSnapshot, FileStat, StoreDir, check_size, read_snapshot};

pub struct FileMove<'a> {
    pub staged: &'a StagedFile,
    kind: MoveKind,
    target: PathBuf,
    /// Holds the new content before the move, and the old file after it.
    temp_file: TempPath,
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

    /// Returns where the old file is, once a new one has replaced it.
    pub fn replaced_file(&self) -> Option<&Path> {
        (self.is_made && self.kind == MoveKind::Replace).then_some(&*self.temp_file)
    }

    /// Returns whether the target's stat is still that of the file which was read.
    pub fn is_target_unchanged(&self) -> bool {
        let now = self.target.symlink_metadata().ok();
        now.as_ref().map(FileStat::of) == self.staged.before.as_ref().map(FileSnapshot::stat)
    }

    pub fn make(&mut self) -> io::Result<()> {
        fault::at(WriteStep::Rename)?;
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
        Ok(())
    }

    fn rename(&self) -> io::Result<()> {
        match self.kind {
            MoveKind::Create => {
                // `persist_noclobber` consumes its path, and `self.temp_file` must stay the owner.
                let mut temp_file = TempPath::try_from_path(&*self.temp_file)?;
                temp_file.disable_cleanup(true);
                Ok(temp_file.persist_noclobber(&self.target)?)
            }
            MoveKind::Replace => swap(&self.temp_file, &self.target),
            MoveKind::Delete => retry_while_in_use(|| fs::rename(&self.target, &self.temp_file)),
        }
    }

    /// Returns whether the file that the move took out is the one that was read. Text added at
    /// the end of a Markdown file is no obstacle: it is carried over.
    pub fn displaced_what_was_read(&self) -> bool {
        let Some(before) = &self.staged.before else {
            return true;
        };
        let Ok(Some(displaced)) = read_snapshot(&self.temp_file) else {
            return false;
        };
        if displaced.bytes == before.bytes {
            return true;
        }
        self.kind == MoveKind::Replace
            && self.staged.takes_appends()
            && displaced.stat().is_same_file(&before.stat())
            && displaced.bytes.starts_with(&before.bytes)
    }

    pub fn undo(&self) -> io::Result<()> {
        match self.kind {
            MoveKind::Create => retry_while_in_use(|| fs::remove_file(&self.target)),
            MoveKind::Replace => swap(&self.temp_file, &self.target),
            MoveKind::Delete => retry_while_in_use(|| fs::rename(&self.temp_file, &self.target)),
        }
    }
}
