//! A stamp that changes whenever what the page shows may have. The page asks for it several times
//! a second, so it reads no entry.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crate::activity::log_files;
use crate::git::Git;
use crate::store::{GRAPHS, LOCAL_NOTEPAD, Listener, WatchEvent};
use crate::workspace::Call;

/// Where nothing can be watched, the stamp changes this often.
const POLL_MILLIS: u128 = 500;

pub struct ChangeCounter {
    events: Arc<AtomicU64>,
    /// The stores call it for as long as it is held.
    _listener: Arc<Listener>,
}

impl ChangeCounter {
    pub fn start(call: &Call) -> Self {
        let events = Arc::new(AtomicU64::new(0));
        let counted = events.clone();
        let started = Instant::now();
        let last_poll = AtomicU64::new(0);
        let listener: Arc<Listener> = Arc::new(move |event: WatchEvent| {
            let period = (started.elapsed().as_millis() / POLL_MILLIS) as u64;
            if event != WatchEvent::Poll || last_poll.swap(period, Ordering::Relaxed) != period {
                counted.fetch_add(1, Ordering::Relaxed);
            }
        });
        call.store().listen(&listener);
        if let Some(user) = call.stores().user() {
            user.listen(&listener);
        }
        Self {
            events,
            _listener: listener,
        }
    }

    pub fn stamp(&self, call: &Call) -> String {
        if let Some(user) = call.stores().user() {
            // Its folder may have come into being just now.
            user.start_watching();
        }
        let mut hasher = DefaultHasher::new();
        self.events.load(Ordering::Relaxed).hash(&mut hasher);
        for path in unwatched_paths(call) {
            let metadata = path.metadata().ok();
            metadata
                .map(|found| (found.len(), found.modified().ok()))
                .hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }
}

/// Returns what the page shows and no watcher covers. Git's index tells of a commit.
fn unwatched_paths(call: &Call) -> Vec<PathBuf> {
    let mut paths = vec![call.store().dir().join(GRAPHS)];
    paths.extend(Git::at(call.root()).index_file());
    if let Some(folder) = call.workspace().private_folder() {
        paths.extend(log_files(&folder));
        paths.push(folder.join(LOCAL_NOTEPAD));
    }
    if let Some(private) = call.stores().private() {
        let memories = private.paths("memories").unwrap_or_default();
        paths.extend(memories.iter().map(|path| private.dir().join(path)));
    }
    paths
}
