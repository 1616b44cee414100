//! What differs between operating systems.

mod rename;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod windows;

pub use rename::{retry_while_in_use, swap};
#[cfg(unix)]
pub use unix::{changed_at, identity, open_options, sync_dir};
#[cfg(not(unix))]
pub use windows::{changed_at, identity, open_options, sync_dir};
