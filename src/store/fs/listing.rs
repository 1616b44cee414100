//! Which files a folder of the store holds, and what `stat` says of them.

use std::fs;
use std::io::ErrorKind;

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::dir::StoreDir;
use super::stat::FileStat;
use super::walk::{FolderWalk, WalkedFile};
use crate::format::is_markdown;
use crate::model::Diagnostic;
use crate::store::layout::is_editor_temp;

/// With fewer files than this, starting threads costs more than it saves.
pub const MIN_PARALLEL_FILES: usize = 512;

/// A Markdown file, or something that loading reports: a link, a pipe, an unlistable folder, or a
/// name that is not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatEntry {
    pub path: String,
    /// `None` for the last two, or if `stat` failed. Such a path counts as changed.
    pub stat: Option<FileStat>,
}

pub fn sorted_paths(dir: &StoreDir, folder: &str) -> Result<Vec<String>, Diagnostic> {
    let files = FolderWalk::new(dir, folder)?.flatten();
    let mut paths: Vec<String> = files.map(|file| file.path).collect();
    paths.sort();
    Ok(paths)
}

/// Returns the entries below `folder`, in no order.
pub fn stat_folder(dir: &StoreDir, folder: &str) -> Result<Vec<StatEntry>, Diagnostic> {
    let stat_batch = |batch: Vec<WalkedFile>| {
        let mut entries = Vec::with_capacity(batch.len());
        entries.extend(batch.into_iter().filter_map(stat_walked));
        entries
    };
    let mut walk = FolderWalk::new(dir, folder)?;
    let mut entries = Vec::new();
    while entries.len() <= MIN_PARALLEL_FILES {
        let Some(batch) = walk.next() else {
            return Ok(entries);
        };
        entries.extend(stat_batch(batch));
    }
    // Threads take turns to list a batch, and each stats its own while another lists. That keeps
    // at most one folder open for each thread.
    let batches: Vec<Vec<StatEntry>> = walk.par_bridge().map(stat_batch).collect();
    entries.reserve(batches.iter().map(Vec::len).sum());
    for batch in batches {
        entries.extend(batch);
    }
    Ok(entries)
}

fn stat_walked(file: WalkedFile) -> Option<StatEntry> {
    let WalkedFile { path, dir_entry } = file;
    let Some(dir_entry) = dir_entry else {
        return Some(StatEntry { path, stat: None });
    };
    if !is_markdown(&path) && dir_entry.file_type().ok()?.is_file() {
        return None;
    }
    let stat = match dir_entry.metadata() {
        Ok(metadata) => Some(FileStat::of(&metadata)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => return None,
        Err(_) => None,
    };
    Some(StatEntry { path, stat })
}

/// Returns what [`stat_folder`] would list for `path`, if anything.
pub fn stat_path(dir: &StoreDir, path: &str) -> Result<Option<StatEntry>, Diagnostic> {
    let Some(metadata) = dir.symlink_metadata(path)? else {
        return Ok(None);
    };
    if is_editor_temp(path) || (metadata.is_file() && !is_markdown(path)) {
        return Ok(None);
    }
    let stat = if metadata.is_dir() {
        match fs::read_dir(dir.abs_path().join(path)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => None,
            _ => return Ok(None),
        }
    } else {
        Some(FileStat::of(&metadata))
    };
    let path = path.into();
    Ok(Some(StatEntry { path, stat }))
}
