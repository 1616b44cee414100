//! The thread that keeps a store's watches. It sets them anew whenever folders come or go, because
//! a watch dies with its folder. While it can set none, it tells listeners to poll.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

use super::events::handle_event;
use super::watch_state::{RebuildRequest, WatchEvent, WatchState};
use crate::model::Scope;
use crate::store::fs::StoreDir;
use crate::store::layout::{LOCAL, PROJECTS};

const POLL_INTERVAL: Duration = Duration::from_millis(40);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// A checkout makes many folders at once, and one rebuild should do for them all.
const REBUILD_DELAY: Duration = Duration::from_millis(3);
/// A folder may go while it is being listed, which is no reason to fall back on polling.
const MAX_ATTEMPTS: usize = 3;

pub struct WatchThread {
    dir: Arc<StoreDir>,
    state: Arc<WatchState>,
    requests: Receiver<RebuildRequest>,
    /// `None` while nothing is watched.
    watcher: Option<RecommendedWatcher>,
}

impl WatchThread {
    /// Sets the first watches before it returns, and leaves the rest to a new thread.
    pub fn start(dir: Arc<StoreDir>, state: &Arc<WatchState>) {
        let mut thread = Self {
            dir,
            state: state.clone(),
            requests: state.attach_thread(),
            watcher: None,
        };
        thread.watcher = thread.build_watcher();
        let builder = std::thread::Builder::new().name("watch".into());
        if builder.spawn(move || thread.run()).is_err() {
            state.record_failure_to_watch();
        }
    }

    /// Runs until the store is dropped, or its project is deleted and nobody listens.
    fn run(mut self) {
        self.announce();
        let mut last_build = Instant::now();
        loop {
            let is_requested = match self.wait_for_request() {
                Ok(RebuildRequest) => true,
                Err(RecvTimeoutError::Timeout) => false,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let mut old_watcher = None;
            if is_requested || last_build.elapsed() > RETRY_INTERVAL {
                std::thread::sleep(REBUILD_DELAY);
                while self.requests.try_recv().is_ok() {}
                let new_watcher = self.build_watcher();
                old_watcher = std::mem::replace(&mut self.watcher, new_watcher);
                last_build = Instant::now();
            }
            self.announce();
            // Closing a watcher is slow, so listeners come first.
            drop(old_watcher);

            let is_deleted = self.watcher.is_none() && !self.dir.base().is_dir();
            if is_deleted && self.state.detach_thread_if_unheard() {
                return;
            }
        }
    }

    fn wait_for_request(&self) -> Result<RebuildRequest, RecvTimeoutError> {
        match self.watcher {
            Some(_) => Ok(self.requests.recv()?),
            None => self.requests.recv_timeout(POLL_INTERVAL),
        }
    }

    /// Tells listeners to look at everything, after a build or in place of watching.
    fn announce(&self) {
        if self.watcher.is_none() {
            self.state.notify_listeners(&WatchEvent::Poll);
            return;
        }
        // In this order, a folder that moves away before it is on the list is not missed.
        self.state.set_folders(folders_in(&self.dir));
        self.state.notify_listeners(&WatchEvent::Anything);
    }

    fn build_watcher(&self) -> Option<RecommendedWatcher> {
        if std::env::var_os("AGI_MCP_WATCH").is_some_and(|value| value == "off") {
            return None;
        }
        for _ in 0..MAX_ATTEMPTS {
            let dir_identity = self.dir.identity();
            match self.set_watches() {
                Ok(watcher) if self.dir.identity() == dir_identity => {
                    self.state.record_watching(dir_identity);
                    return Some(watcher);
                }
                Ok(_) => {}
                Err(cause) => tracing::debug!("not watching: {cause}"),
            }
        }
        self.state.record_failure_to_watch();
        None
    }

    fn set_watches(&self) -> notify::Result<RecommendedWatcher> {
        let state = self.state.clone();
        let dir = self.dir.clone();
        let handler = move |event| handle_event(&state, dir.abs_path(), event);
        let config = notify::Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, config)?;

        let store_dir = self.dir.abs_path();
        // The home folder is too busy to watch for the sake of the user's store.
        if self.dir.scope() == Scope::Project {
            watcher.watch(self.dir.base(), RecursiveMode::NonRecursive)?;
            let metadata = store_dir.symlink_metadata();
            if !metadata.is_ok_and(|metadata| metadata.is_dir()) {
                return Ok(watcher);
            }
        }
        watcher.watch(store_dir, RecursiveMode::NonRecursive)?;
        for child in std::fs::read_dir(store_dir)?.flatten() {
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            if !is_folder || is_foreign(&self.dir, &child.file_name()) {
                continue;
            }
            let mode = if child.file_name() == LOCAL {
                RecursiveMode::NonRecursive
            } else {
                RecursiveMode::Recursive
            };
            watcher.watch(&child.path(), mode)?;
        }
        Ok(watcher)
    }
}

/// Returns whether a folder at the top of a store is no part of it.
fn is_foreign(dir: &StoreDir, name: &OsStr) -> bool {
    name == ".git" || (dir.scope() == Scope::User && name == PROJECTS)
}

/// Returns the store's folders, but for those below `local/` and foreign ones, which are not watched.
fn folders_in(dir: &StoreDir) -> HashSet<PathBuf> {
    let mut folders = HashSet::new();
    // The user may choose a link for their own folder, but a cloned repo may not.
    let follows_root_link = dir.scope() == Scope::User;
    let mut walk = WalkDir::new(dir.abs_path())
        .follow_root_links(follows_root_link)
        .into_iter();
    while let Some(found) = walk.next() {
        let Ok(found) = found else { continue };
        if !found.file_type().is_dir() {
            continue;
        }
        if found.depth() == 1 && (found.file_name() == LOCAL || is_foreign(dir, found.file_name()))
        {
            walk.skip_current_dir();
        }
        folders.insert(found.into_path());
    }
    folders
}
