//! The watcher, which follows outside edits. Its events are hints: they mark paths for the next
//! call to read again, and wake listeners. It starts on first use, and ends with its store.

use std::sync::{Arc, Mutex};

use super::report::ChangeReport;
use super::watch_state::{Listener, WatchState};
use super::watch_thread::WatchThread;
use crate::model::{Scope, locked};
use crate::store::fs::StoreDir;

/// Whether a store follows outside edits. A process that makes a single call has no use for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watching {
    On,
    Off,
}

pub struct StoreWatcher {
    dir: Arc<StoreDir>,
    watching: Watching,
    state: Arc<WatchState>,
    /// Held during a start, so that no caller goes on before the first watches are set.
    start_lock: Mutex<()>,
}

impl StoreWatcher {
    pub fn new(dir: Arc<StoreDir>, watching: Watching) -> Self {
        Self {
            dir,
            watching,
            state: Arc::default(),
            start_lock: Mutex::default(),
        }
    }

    /// Tells `listener` of events for as long as the caller holds on to it.
    pub fn listen(&self, listener: &Arc<Listener>) {
        self.state.add_listener(listener);
        self.start_if_due();
    }

    pub fn start_if_due(&self) {
        if self.watching == Watching::Off {
            return;
        }
        let _starting = locked(&self.start_lock);
        if !self.state.has_thread() && self.is_worth_watching() {
            WatchThread::start(self.dir.clone(), &self.state);
        }
    }

    fn is_worth_watching(&self) -> bool {
        match self.dir.scope() {
            Scope::Project => self.dir.base().is_dir() || self.state.has_listeners(),
            Scope::User | Scope::Private => self.dir.exists(),
            Scope::Instance => false,
        }
    }

    /// Returns what the watcher has seen since the last call.
    pub fn take_report(&self, dir_identity: Option<u64>) -> ChangeReport {
        self.state.take_report(dir_identity)
    }
}

impl Drop for StoreWatcher {
    fn drop(&mut self) {
        self.state.detach_thread();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::{Arc, Listener, Scope, StoreDir, StoreWatcher, Watching};
    use crate::store::WatchEvent;
    use crate::store::scratch::eventually;

    fn watch_new_project(root: &Path) -> StoreWatcher {
        fs::create_dir_all(root.join(".agi-mcp/memories")).unwrap();
        let dir = StoreDir::new(root, ".agi-mcp/".into(), Scope::Project);
        let watcher = StoreWatcher::new(Arc::new(dir), Watching::On);
        watcher.start_if_due();
        assert!(is_watching(&watcher));
        watcher
    }

    fn is_watching(watcher: &StoreWatcher) -> bool {
        watcher.take_report(watcher.dir.identity()).is_watching
    }

    /// The watch thread holds the state, and so does the system's watcher until it is closed.
    fn has_ended(watcher: &StoreWatcher) -> bool {
        Arc::strong_count(&watcher.state) == 1
    }

    #[test]
    fn dropping_the_watcher_ends_its_threads_though_a_listener_lives() {
        let folder = tempfile::tempdir().unwrap();
        let watcher = watch_new_project(folder.path());
        let listener: Arc<Listener> = Arc::new(|_| {});
        watcher.listen(&listener);
        assert!(!has_ended(&watcher));
        let state = Arc::downgrade(&watcher.state);
        drop(watcher);
        eventually(|| state.strong_count() == 0);
    }

    #[test]
    fn the_watcher_of_a_deleted_project_ends_and_a_later_use_starts_it_again() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("project");
        let watcher = watch_new_project(&root);
        fs::remove_dir_all(&root).unwrap();
        eventually(|| has_ended(&watcher));
        watcher.start_if_due();
        assert!(has_ended(&watcher));

        fs::create_dir(&root).unwrap();
        watcher.start_if_due();
        assert!(is_watching(&watcher));
    }

    #[test]
    fn a_listener_keeps_the_watcher_of_a_deleted_project_until_it_goes() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("project");
        let watcher = watch_new_project(&root);
        let (sender, events) = std::sync::mpsc::channel();
        let listener: Arc<Listener> = Arc::new(move |event| {
            let _ = sender.send(event);
        });
        watcher.listen(&listener);
        fs::remove_dir_all(&root).unwrap();
        for _ in 0..3 {
            eventually(|| events.try_iter().any(|event| event == WatchEvent::Poll));
        }
        drop(listener);
        eventually(|| has_ended(&watcher));
    }
}
