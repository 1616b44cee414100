//! What the watcher's threads and the store's callers share.

use std::collections::HashSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, Weak};

use super::report::{ChangeReport, Changed};
use crate::model::locked;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchEvent {
    /// This file may have changed, come or gone.
    File(String),
    /// Any file may have, as when a folder comes or goes.
    Anything,
    /// Nothing is watched, so it is time to look again.
    Poll,
}

pub type Listener = dyn Fn(WatchEvent) + Send + Sync;

/// Asks the watch thread to set its watches anew.
pub struct RebuildRequest;

#[derive(Default)]
pub struct WatchState(Mutex<WatchFields>);

#[derive(Default)]
struct WatchFields {
    is_watching: bool,
    /// Of the store's folder, when the watches were set.
    dir_identity: Option<u64>,
    /// The folders that are watched. What has moved away cannot be asked whether it was one.
    folders: HashSet<PathBuf>,
    changed: Changed,
    listeners: Vec<Weak<Listener>>,
    /// Set while there is a watch thread, which ends when this is dropped.
    requests: Option<Sender<RebuildRequest>>,
}

impl WatchFields {
    fn request_rebuild(&mut self) {
        self.is_watching = false;
        if let Some(requests) = &self.requests {
            let _ = requests.send(RebuildRequest);
        }
    }

    fn has_listeners(&self) -> bool {
        self.listeners.iter().any(|weak| weak.strong_count() > 0)
    }
}

impl WatchState {
    /// Returns what the watcher has seen since the last call.
    pub fn take_report(&self, dir_identity: Option<u64>) -> ChangeReport {
        let mut state = locked(&self.0);
        if state.is_watching && state.dir_identity != dir_identity {
            state.request_rebuild();
        }
        ChangeReport {
            is_watching: state.is_watching,
            changed: mem::take(&mut state.changed),
        }
    }

    pub fn mark_changed(&self, path: String) {
        locked(&self.0).changed.insert(path);
    }

    /// Counts the store as unwatched until the watch thread has set its watches anew.
    pub fn request_rebuild(&self) {
        locked(&self.0).request_rebuild();
    }

    /// Records that new watches are set. Anything may have changed before they were.
    pub fn record_watching(&self, dir_identity: Option<u64>) {
        let mut state = locked(&self.0);
        state.is_watching = true;
        state.dir_identity = dir_identity;
        state.changed = Changed::Unknown;
    }

    pub fn record_failure_to_watch(&self) {
        let mut state = locked(&self.0);
        state.is_watching = false;
        state.changed = Changed::Unknown;
    }

    pub fn set_folders(&self, folders: HashSet<PathBuf>) {
        locked(&self.0).folders = folders;
    }

    pub fn was_folder(&self, abs_path: &Path) -> bool {
        locked(&self.0).folders.contains(abs_path)
    }

    pub fn add_listener(&self, listener: &Arc<Listener>) {
        locked(&self.0).listeners.push(Arc::downgrade(listener));
    }

    pub fn has_listeners(&self) -> bool {
        locked(&self.0).has_listeners()
    }

    pub fn notify_listeners(&self, event: &WatchEvent) {
        let listeners: Vec<Arc<Listener>> = {
            let mut state = locked(&self.0);
            state.listeners.retain(|weak| weak.strong_count() > 0);
            state.listeners.iter().filter_map(Weak::upgrade).collect()
        };
        for listener in listeners {
            listener(event.clone());
        }
    }

    pub fn has_thread(&self) -> bool {
        locked(&self.0).requests.is_some()
    }

    /// Returns the requests for a new watch thread to serve.
    pub fn attach_thread(&self) -> Receiver<RebuildRequest> {
        let (sender, receiver) = channel();
        locked(&self.0).requests = Some(sender);
        receiver
    }

    /// Makes the watch thread end.
    pub fn detach_thread(&self) {
        locked(&self.0).requests = None;
    }

    /// Does the same unless a listener is alive, and returns whether it did. It is one step, so
    /// that a listener which comes just then either keeps the thread or finds it gone.
    pub fn detach_thread_if_unheard(&self) -> bool {
        let mut state = locked(&self.0);
        if state.has_listeners() {
            return false;
        }
        state.requests = None;
        true
    }
}
