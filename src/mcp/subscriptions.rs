//! Turns the watcher's events into notices for a client. Each event is checked against the file,
//! so a save that changes nothing tells nobody, and the next check makes up for a lost event.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant, SystemTime};

use rmcp::ErrorData;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::resources;
use super::runtime::blocking;
use crate::model::locked;
use crate::store::{Listener, Store, WatchEvent};
use crate::tools::ServerOptions;

/// An editor's save is several events, and the file is briefly empty or gone between them.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// Listing a large store is slow, so polling does it only this often.
const LISTING_INTERVAL: Duration = Duration::from_millis(500);
/// Longer than it takes from acknowledging a subscription to first reading its file.
const ACKNOWLEDGEMENT_LAG: Duration = Duration::from_millis(100);

pub enum Notice {
    ResourceUpdated { uri: String },
    ResourceListChanged,
}

pub struct Subscriptions {
    store: Arc<Store>,
    followed: Mutex<Followed>,
    notices: UnboundedSender<Notice>,
    started_at: SystemTime,
    /// The store calls it for as long as it is held.
    _listener: Arc<Listener>,
}

#[derive(Default)]
struct Followed {
    files_by_uri: BTreeMap<String, FollowedFile>,
    list: Option<FollowedList>,
}

struct FollowedFile {
    path: String,
    /// Of its bytes when it was last read. `None` if it was missing or unreadable.
    hash: Option<u64>,
}

/// The paths of all resources, as last seen.
struct FollowedList {
    paths: HashSet<String>,
    relisted_at: Option<Instant>,
}

impl Subscriptions {
    /// Starts to watch the project's store. Notices come for as long as the result is held.
    pub async fn start(
        options: Arc<ServerOptions>,
    ) -> Result<(Arc<Self>, UnboundedReceiver<Notice>), ErrorData> {
        let (event_sender, events) = unbounded_channel();
        let (notice_sender, notices) = unbounded_channel();
        let started_at = SystemTime::now();
        let open = move || -> Result<Self, ErrorData> {
            let call = options.open_call().map_err(resources::protocol_error)?;
            let listener: Arc<Listener> = Arc::new(move |event| {
                let _ = event_sender.send(event);
            });
            call.store().listen(&listener);
            Ok(Self {
                store: call.store().clone(),
                followed: Mutex::default(),
                notices: notice_sender,
                started_at,
                _listener: listener,
            })
        };
        let subscriptions = Arc::new(blocking(open).await??);
        tokio::spawn(handle_events(Arc::downgrade(&subscriptions), events));
        Ok((subscriptions, notices))
    }

    /// Reports each change of the file from now on.
    pub fn follow(&self, uri: &str) -> Result<(), ErrorData> {
        let path = resources::path_of(uri)?;
        let mut followed = locked(&self.followed);
        let hash = self.hash_of(&path);
        followed
            .files_by_uri
            .insert(uri.into(), FollowedFile { path, hash });
        Ok(())
    }

    /// Like [`Self::follow`], for a subscription that rmcp has acknowledged already. An edit
    /// since then is reported too.
    pub fn follow_acknowledged(&self, uri: &str) -> Result<(), ErrorData> {
        self.follow(uri)?;
        if let Some(metadata) = self.store.metadata(&resources::path_of(uri)?)
            && let Ok(modified) = metadata.modified()
            && modified + ACKNOWLEDGEMENT_LAG > self.started_at
        {
            self.send(Notice::ResourceUpdated { uri: uri.into() });
        }
        Ok(())
    }

    pub fn unfollow(&self, uri: &str) {
        locked(&self.followed).files_by_uri.remove(uri);
    }

    /// Reports from now on when a resource appears or disappears.
    pub fn follow_list(&self) {
        let mut followed = locked(&self.followed);
        if followed.list.is_none() {
            followed.list = Some(FollowedList {
                paths: all_paths(&self.store),
                relisted_at: None,
            });
        }
    }

    fn hash_of(&self, path: &str) -> Option<u64> {
        let bytes = self.store.read_bytes(path).ok()??;
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        Some(hasher.finish())
    }

    fn send(&self, notice: Notice) {
        // It fails only once the client has gone.
        let _ = self.notices.send(notice);
    }

    /// Checks what the events may have changed, and sends a notice for each real change.
    fn report_changes(&self, events: &[WatchEvent]) {
        let mut followed = locked(&self.followed);
        for (uri, file) in &mut followed.files_by_uri {
            if !events.iter().any(|event| may_affect(event, &file.path)) {
                continue;
            }
            let hash = self.hash_of(&file.path);
            if hash != file.hash {
                file.hash = hash;
                self.send(Notice::ResourceUpdated { uri: uri.clone() });
            }
        }
        if let Some(list) = &mut followed.list {
            let mut has_changed = false;
            for event in events {
                has_changed |= list.update(&self.store, event);
            }
            if has_changed {
                self.send(Notice::ResourceListChanged);
            }
        }
    }
}

impl FollowedList {
    /// Brings the paths up to date after `event`, and returns whether they changed.
    fn update(&mut self, store: &Store, event: &WatchEvent) -> bool {
        match event {
            WatchEvent::File(path) if !resources::is_resource(path) => false,
            WatchEvent::File(path) if store.metadata(path).is_some() => {
                self.paths.insert(path.clone())
            }
            WatchEvent::File(path) => self.paths.remove(path),
            WatchEvent::Poll if self.was_just_relisted() => false,
            WatchEvent::Poll | WatchEvent::Anything => self.relist(store),
        }
    }

    fn was_just_relisted(&self) -> bool {
        self.relisted_at
            .is_some_and(|time| time.elapsed() < LISTING_INTERVAL)
    }

    /// Lists the store anew, and returns whether the paths changed.
    fn relist(&mut self, store: &Store) -> bool {
        self.relisted_at = Some(Instant::now());
        let paths = all_paths(store);
        let has_changed = paths != self.paths;
        self.paths = paths;
        has_changed
    }
}

fn all_paths(store: &Store) -> HashSet<String> {
    resources::paths(store).into_iter().collect()
}

fn may_affect(event: &WatchEvent, path: &str) -> bool {
    match event {
        WatchEvent::File(changed) => changed == path,
        WatchEvent::Poll | WatchEvent::Anything => true,
    }
}

/// Handles the watcher's events in batches, until the subscriptions are dropped.
async fn handle_events(
    subscriptions: Weak<Subscriptions>,
    mut events: UnboundedReceiver<WatchEvent>,
) {
    while let Some(first) = events.recv().await {
        tokio::time::sleep(DEBOUNCE).await;
        let mut batch = vec![first];
        while let Ok(event) = events.try_recv() {
            batch.push(event);
        }
        batch.dedup();
        let Some(subscriptions) = subscriptions.upgrade() else {
            return;
        };
        let _ = blocking(move || subscriptions.report_changes(&batch)).await;
    }
}
