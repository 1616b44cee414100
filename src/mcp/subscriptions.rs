//! From the watcher's hints to notices. A hint is checked against the file, so a save that
//! changes nothing tells nobody, and a lost event is made up for by the next look.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant, SystemTime};

use rmcp::ErrorData;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::{blocking, resources};
use crate::model::locked;
use crate::store::{Listener, Store, WatchEvent};
use crate::tools::ServerOptions;

/// An editor's save is several events, and the file is briefly empty or gone between them.
const SETTLE: Duration = Duration::from_millis(10);
/// Listing a large store is slow, so a poll that has no hint does it only this often.
const LISTING_INTERVAL: Duration = Duration::from_millis(500);
/// Longer than it takes from acknowledging a subscription to the first look at its file.
const JUST_NOW: Duration = Duration::from_millis(100);

pub enum Notice {
    Updated(String),
    ResourceList,
}

pub struct Subscriptions {
    store: Arc<Store>,
    followed: Mutex<Followed>,
    notices: UnboundedSender<Notice>,
    started: SystemTime,
    _listener: Arc<Listener>,
}

#[derive(Default)]
struct Followed {
    /// By URI: the path, and a hash of the file when it was last seen.
    files: BTreeMap<String, (String, Option<u64>)>,
    list: Option<HashSet<String>>,
    listed: Option<Instant>,
}

impl Subscriptions {
    /// Notices come for as long as the subscriptions are held.
    pub async fn start(
        options: Arc<ServerOptions>,
    ) -> Result<(Arc<Self>, UnboundedReceiver<Notice>), ErrorData> {
        let ((hint, hints), (notices, received)) = (unbounded_channel(), unbounded_channel());
        let started = SystemTime::now();
        let open = move || {
            let store = options
                .open_call()
                .map_err(resources::protocol_error)?
                .store()
                .clone();
            let listener: Arc<Listener> = Arc::new(move |change| drop(hint.send(change)));
            store.listen(&listener);
            Ok::<_, ErrorData>(Arc::new(Self {
                store,
                followed: Mutex::default(),
                notices,
                started,
                _listener: listener,
            }))
        };
        let subscriptions = blocking(open).await??;
        tokio::spawn(look_when_hinted(Arc::downgrade(&subscriptions), hints));
        Ok((subscriptions, received))
    }

    pub fn follow(&self, uri: &str) -> Result<(), ErrorData> {
        let path = resources::path_of(uri)?;
        let mut followed = locked(&self.followed);
        let seen = self.fingerprint(&path);
        followed.files.insert(uri.into(), (path, seen));
        Ok(())
    }

    /// For a subscription that rmcp has acknowledged already: an edit since then must be told too.
    pub fn follow_since_just_now(&self, uri: &str) -> Result<(), ErrorData> {
        self.follow(uri)?;
        let modified = self
            .store
            .metadata(&resources::path_of(uri)?)
            .and_then(|it| it.modified().ok());
        if modified.is_some_and(|modified| modified + JUST_NOW > self.started) {
            let _ = self.notices.send(Notice::Updated(uri.into()));
        }
        Ok(())
    }

    pub fn unfollow(&self, uri: &str) {
        locked(&self.followed).files.remove(uri);
    }

    pub fn follow_list(&self) {
        locked(&self.followed)
            .list
            .get_or_insert_with(|| self.listing());
    }

    fn listing(&self) -> HashSet<String> {
        resources::paths(&self.store).into_iter().collect()
    }

    fn fingerprint(&self, path: &str) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        self.store.read_bytes(path).ok()??.hash(&mut hasher);
        Some(hasher.finish())
    }

    fn look(&self, changes: &[WatchEvent]) {
        let Followed {
            files,
            list,
            listed,
        } = &mut *locked(&self.followed);
        let concerns = |path: &str| {
            changes
                .iter()
                .any(|it| !matches!(it, WatchEvent::File(named) if named != path))
        };
        for (uri, (path, seen)) in files.iter_mut().filter(|(_, (path, _))| concerns(path)) {
            let now = self.fingerprint(path);
            if std::mem::replace(seen, now) != now {
                let _ = self.notices.send(Notice::Updated(uri.clone()));
            }
        }
        let Some(list) = list else { return };
        let mut has_changed = false;
        for change in changes {
            has_changed |= match change {
                WatchEvent::File(path) if !resources::is_resource(path) => false,
                WatchEvent::File(path) if self.store.metadata(path).is_some() => {
                    list.insert(path.clone())
                }
                WatchEvent::File(path) => list.remove(path),
                WatchEvent::Poll if listed.is_some_and(|at| at.elapsed() < LISTING_INTERVAL) => {
                    false
                }
                WatchEvent::Poll | WatchEvent::Anything => {
                    *listed = Some(Instant::now());
                    std::mem::replace(list, self.listing()) != *list
                }
            };
        }
        if has_changed {
            let _ = self.notices.send(Notice::ResourceList);
        }
    }
}

async fn look_when_hinted(
    subscriptions: Weak<Subscriptions>,
    mut hints: UnboundedReceiver<WatchEvent>,
) {
    while let Some(first) = hints.recv().await {
        tokio::time::sleep(SETTLE).await;
        let mut changes = vec![first];
        changes.extend(std::iter::from_fn(|| hints.try_recv().ok()));
        changes.dedup();
        let Some(subscriptions) = subscriptions.upgrade() else {
            return;
        };
        let _ = blocking(move || subscriptions.look(&changes)).await;
    }
}
