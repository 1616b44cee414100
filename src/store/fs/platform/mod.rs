//! What differs between operating systems.

mod rename;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod windows;

pub use rename::{rename_to_new, retry_while_in_use, swap};
#[cfg(unix)]
pub use unix::{changed_at, identity, lock_options, open_options, sync_dir, sync_file};
#[cfg(not(unix))]
pub use windows::{changed_at, identity, lock_options, open_options, sync_dir, sync_file};
