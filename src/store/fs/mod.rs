//! The store's folder on disk: safe paths, reading, listing and the lock.

mod dir;
mod listing;
mod lock;
mod names;
pub mod platform;
mod problems;
mod read;
mod stat;
mod user_paths;
mod vanish;
mod walk;

pub use dir::{StoreDir, create_private_dir};
pub use listing::{MIN_PARALLEL_FILES, StatEntry, sorted_paths, stat_folder, stat_path};
pub use lock::{Lock, WriteLock};
pub use platform::open_options;
pub use read::{
    FileSnapshot, check_size, read_in_pieces, read_link_target, read_open_file, read_snapshot,
};
pub use stat::FileStat;
pub use user_paths::{cache_folder, canonical, path_from};
pub use vanish::retry_if_vanished;
