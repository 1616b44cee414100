//! A folder of memory on disk. This is the only code that writes under `.agi-mcp/`.
//!
//! Reads are checked against the disk on each call, and take no lock. Writes go through
//! [`Store::write`], which holds the lock, re-reads what it changes and syncs before it returns.

mod cache;
mod changes;
mod facade;
mod folder;
mod fs;
mod history;
mod layout;
mod left_out;
mod load;
#[cfg(test)]
mod scratch;
#[cfg(test)]
mod tests;
mod write;

pub use changes::{ChangeReport, Changed, Listener, WatchEvent, Watching};
pub use facade::Store;
pub use fs::platform::sync_file;
pub use fs::{
    FileStat, MIN_PARALLEL_FILES, StatEntry, cache_folder, canonical, create_private_dir,
    open_options, path_from,
};
pub use history::{HistoryEvent, HistoryReader, Record, RecordBody, RecordPlace};
pub use layout::{
    FOLDER, GRAPH_KEY, GRAPHS, HISTORY, INSTANCES, JOURNAL, LOCAL_NOTEPAD, NOTEPAD, PROJECT_MEMORY,
    PROJECTS, ignored_folder, is_editor_temp, within_store,
};
pub use left_out::LeftOut;
pub use load::LoadedFile;
pub use write::{Txn, WriteCheck};
