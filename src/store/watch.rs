//! The watcher. Its events are hints: they mark paths for the next call to read again, and ring
//! listeners. Whenever folders come or go it is built anew, because a watch dies with its folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::platform::identity;
use super::{Store, locked};
use crate::model::Scope;

const POLL: Duration = Duration::from_millis(40);
const RETRY_WATCHING: Duration = Duration::from_secs(2);
/// Past this many marked paths, a scan is as cheap.
const MAX_DIRTY: usize = 20_000;

/// Whether a store follows outside edits. A process that makes a single call has no use for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watching {
    On,
    Off,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchEvent {
    /// This file may have changed, come or gone.
    File(String),
    Anything,
    /// Nothing is watched, so it is time to look again.
    Poll,
}

pub type Listener = dyn Fn(WatchEvent) + Send + Sync;

#[derive(Default)]
pub struct WatchState {
    state: Mutex<State>,
    listeners: Mutex<Vec<Weak<Listener>>>,
    started: OnceLock<()>,
    /// Asks the watcher's thread to build it anew.
    rebuild: OnceLock<Sender<()>>,
}

#[derive(Default)]
struct State {
    is_watching: bool,
    /// Of the store's folder, when the watches were set.
    dir_identity: Option<u64>,
    dirty: HashSet<String>,
    may_have_missed: bool,
}

impl WatchState {
    /// Whether the watcher is at work, and the paths that it marked; `None` calls for a scan.
    pub fn take(&self, dir_identity: Option<u64>) -> (bool, Option<HashSet<String>>) {
        let mut state = locked(&self.state);
        if state.is_watching && state.dir_identity != dir_identity {
            state.is_watching = false;
            self.ask_for_rebuild();
        }
        let dirty = std::mem::take(&mut state.dirty);
        (
            state.is_watching,
            (!std::mem::take(&mut state.may_have_missed)).then_some(dirty),
        )
    }

    /// Makes the next call scan.
    pub fn distrust(&self) {
        locked(&self.state).may_have_missed = true;
    }

    fn ask_for_rebuild(&self) {
        self.rebuild.get().map(|rebuild| rebuild.send(()));
    }

    fn ring(&self, change: &WatchEvent) {
        let mut listeners = locked(&self.listeners);
        listeners.retain(|it| {
            it.upgrade()
                .map(|listener| listener(change.clone()))
                .is_some()
        });
    }

    fn hear(&self, dir: &Path, event: notify::Result<Event>) {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => return self.lose_track(),
        };
        for place in &event.paths {
            let path = place.strip_prefix(dir).ok().and_then(Path::to_str);
            let path = path.map(|path| path.replace(std::path::MAIN_SEPARATOR, "/"));
            let is_ours = match &path {
                Some(path) => path
                    .strip_prefix("local/")
                    .is_none_or(|name| name.ends_with(".md")),
                None => dir.starts_with(place),
            };
            if is_ours && moves_a_folder(&event, place) {
                self.lose_track();
            } else if let Some(path) = path.filter(|_| is_ours) {
                let mut state = locked(&self.state);
                if state.dirty.len() < MAX_DIRTY {
                    state.dirty.insert(path.clone());
                } else {
                    state.may_have_missed = true;
                }
                drop(state);
                self.ring(&WatchEvent::File(path));
            }
        }
    }

    fn lose_track(&self) {
        locked(&self.state).is_watching = false;
        self.ask_for_rebuild();
    }
}

fn moves_a_folder(event: &Event, place: &Path) -> bool {
    match event.kind {
        EventKind::Create(CreateKind::Folder) | EventKind::Remove(RemoveKind::Folder) => true,
        EventKind::Create(CreateKind::File) | EventKind::Remove(RemoveKind::File) => false,
        // What was moved away cannot be asked what it was, so its name has to tell.
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            place
                .symlink_metadata()
                .map_or_else(|_| !looks_like_a_file(place), |it| it.is_dir())
        }
        _ => false,
    }
}

fn looks_like_a_file(place: &Path) -> bool {
    let extension = place.extension().unwrap_or_default().to_string_lossy();
    ["md", "json", "tmp", "swp", "swx"]
        .iter()
        .any(|known| extension.starts_with(known))
}

impl Store {
    /// Rings `listener` for as long as the caller holds on to it.
    pub fn listen(&self, listener: &Arc<Listener>) {
        locked(&self.hints.listeners).push(Arc::downgrade(listener));
        self.start_watching();
    }

    pub(super) fn start_watching(&self) {
        let is_worth_it = match self.scope {
            Scope::Project => true,
            Scope::User => self.exists(),
            Scope::Instance => false,
        };
        if !is_worth_it || self.watching == Watching::Off {
            return;
        }
        self.hints.started.get_or_init(|| {
            let (rebuild, requests) = channel();
            self.hints.rebuild.get_or_init(|| rebuild);
            // The home folder is too busy to watch for the sake of the user's store.
            let parent = (self.scope == Scope::Project).then(|| self.base.clone());
            let keeper = WatchThread {
                hints: self.hints.clone(),
                dir: self.dir(),
                parent,
            };
            let watcher = keeper.arm();
            let thread = std::thread::Builder::new().name("watch".into());
            if thread
                .spawn(move || keeper.run(watcher, &requests))
                .is_err()
            {
                self.hints.lose_track();
            }
        });
    }
}

struct WatchThread {
    hints: Arc<WatchState>,
    dir: PathBuf,
    parent: Option<PathBuf>,
}

impl WatchThread {
    fn run(self, mut watcher: Option<RecommendedWatcher>, requests: &Receiver<()>) {
        let mut tried = Instant::now();
        loop {
            let is_asked = match watcher {
                Some(_) => requests.recv().is_ok(),
                None => requests.recv_timeout(POLL).is_ok(),
            };
            let mut old = None;
            if is_asked || tried.elapsed() > RETRY_WATCHING {
                // A checkout makes many folders at once.
                std::thread::sleep(Duration::from_millis(3));
                requests.try_iter().for_each(drop);
                old = std::mem::replace(&mut watcher, self.arm());
                tried = Instant::now();
            }
            self.hints.ring(if watcher.is_some() {
                &WatchEvent::Anything
            } else {
                &WatchEvent::Poll
            });
            // Closing a watcher is slow, so listeners come first.
            drop(old);
        }
    }

    fn arm(&self) -> Option<RecommendedWatcher> {
        if std::env::var_os("AGI_MCP_WATCH").is_some_and(|value| value == "off") {
            return None;
        }
        let dir_identity = || self.dir.symlink_metadata().ok().map(|it| identity(&it));
        // A folder may go while it is being listed, which is no reason to fall back on polling.
        let attempt = || {
            let before = dir_identity();
            let watcher = self
                .watch()
                .inspect_err(|cause| tracing::debug!("not watching: {cause}"));
            watcher
                .ok()
                .filter(|_| before == dir_identity())
                .map(|watcher| (watcher, before))
        };
        let armed = (0..3).find_map(|_| attempt());
        let mut state = locked(&self.hints.state);
        state.is_watching = armed.is_some();
        state.may_have_missed = true;
        armed.map(|(watcher, identity)| {
            state.dir_identity = identity;
            watcher
        })
    }

    fn watch(&self) -> notify::Result<RecommendedWatcher> {
        let (hints, dir) = (self.hints.clone(), self.dir.clone());
        let config = notify::Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(move |event| hints.hear(&dir, event), config)?;
        if let Some(parent) = &self.parent {
            watcher.watch(parent, RecursiveMode::NonRecursive)?;
            if !self
                .dir
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_dir())
            {
                return Ok(watcher);
            }
        }
        watcher.watch(&self.dir, RecursiveMode::NonRecursive)?;
        for item in std::fs::read_dir(&self.dir)?.flatten() {
            if item.file_type().is_ok_and(|kind| kind.is_dir()) && item.file_name() != ".git" {
                let is_local = item.file_name() == "local";
                let depth = if is_local {
                    RecursiveMode::NonRecursive
                } else {
                    RecursiveMode::Recursive
                };
                watcher.watch(&item.path(), depth)?;
            }
        }
        Ok(watcher)
    }
}
