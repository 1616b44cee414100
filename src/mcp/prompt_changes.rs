//! Notices when the list of prompts changes.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::sleep;

use super::prompts::Prompts;
use super::runtime::blocking;
use crate::config::approvals;
use crate::runs::subagents::{self, Origin, defined_in};
use crate::store::{Listener, Store, WatchEvent};
use crate::tools::ServerOptions;

/// How often to check what no watcher covers, while there is any such thing.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// An editor's save is several events.
const DEBOUNCE: Duration = Duration::from_millis(30);

/// The reasons to check the list again.
#[derive(Default)]
struct Wakeups {
    /// A watcher saw a change that may matter.
    changed: Notify,
    /// Something that matters is not watched.
    needs_poll: Notify,
}

impl Wakeups {
    fn handle_event(&self, event: &WatchEvent) {
        match event {
            WatchEvent::File(path) if !may_affect_prompts(path) => {}
            WatchEvent::File(_) | WatchEvent::Anything => self.changed.notify_one(),
            WatchEvent::Poll => self.needs_poll.notify_one(),
        }
    }

    /// Waits until the list should be checked again.
    async fn wait(&self, missing_user_store: Option<&Store>) {
        let poll_is_due = async {
            self.needs_poll.notified().await;
            sleep(POLL_INTERVAL).await;
        };
        tokio::select! {
            () = self.changed.notified() => {}
            () = poll_is_due => {}
            () = wait_for_creation(missing_user_store) => {}
        }
        sleep(DEBOUNCE).await;
    }
}

/// Calls `notify` at each change of the list, until it returns false because the client has gone.
pub async fn watch_prompts<Sent>(prompts: Arc<Prompts>, notify: impl Fn() -> Sent)
where
    Sent: Future<Output = bool>,
{
    let wakeups = Arc::new(Wakeups::default());
    // The stores call it for as long as it is held.
    let listener: Arc<Listener> = {
        let wakeups = wakeups.clone();
        Arc::new(move |event| wakeups.handle_event(&event))
    };
    let start = {
        let prompts = prompts.clone();
        let listener = listener.clone();
        move || {
            listen_to_stores(&prompts, &listener);
            prompts.baseline()
        }
    };
    let Ok(mut known) = blocking(start).await else {
        return;
    };
    loop {
        let missing_user_store = prompts.user_store().filter(|store| !store.exists());
        let check = {
            let prompts = prompts.clone();
            move || {
                if let Some(user_store) = prompts.user_store() {
                    user_store.start_watching();
                }
                (prompts.current(), has_project_hooks(prompts.options()))
            }
        };
        let Ok((current, has_hooks)) = blocking(check).await else {
            return;
        };
        if current != known {
            known = current;
            if !notify().await {
                return;
            }
        }
        // A project's hook is approved with its scripts, which lie outside the watched store.
        if has_hooks {
            wakeups.needs_poll.notify_one();
        }
        wakeups.wait(missing_user_store).await;
    }
}

fn listen_to_stores(prompts: &Prompts, listener: &Arc<Listener>) {
    let call = prompts.options().open_call();
    if let Some(user_store) = prompts.options().workspaces.user_store() {
        user_store.listen(listener);
    }
    if let Ok(call) = call {
        call.store().listen(listener);
    }
}

fn may_affect_prompts(path: &str) -> bool {
    path.starts_with(subagents::FOLDER) || path == approvals::FILE
}

/// Returns whether any of the project's own subagents has a hook.
fn has_project_hooks(options: &ServerOptions) -> bool {
    let Ok(call) = options.open_call() else {
        return false;
    };
    defined_in(call.store(), Origin::Project)
        .iter()
        .filter_map(|file| file.definition.as_ref().ok())
        .any(|definition| !definition.hooks.is_empty())
}

/// Waits until the store exists, or for ever if there is none to wait for.
///
/// The user's folder is watched only once it is there. Until then it costs a `stat` now and then.
async fn wait_for_creation(missing: Option<&Store>) {
    let Some(store) = missing else {
        return std::future::pending().await;
    };
    while !store.exists() {
        sleep(POLL_INTERVAL).await;
    }
}
