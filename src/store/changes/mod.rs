//! Learning which files have changed, without looking at them all.

mod events;
mod log;
mod report;
#[cfg(test)]
mod tests;
mod tracker;
mod watch_state;
mod watch_thread;
mod watcher;

pub use report::{ChangeReport, Changed};
pub use tracker::ChangeTracker;
pub use watch_state::{Listener, WatchEvent};
pub use watcher::Watching;
