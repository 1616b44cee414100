//! What an event of the file system means for a store.

use std::path::{MAIN_SEPARATOR, Path};

use notify::event::{CreateKind, ModifyKind, RemoveKind};
use notify::{Event, EventKind};

use super::watch_state::{WatchEvent, WatchState};

/// Marks the event's paths and tells listeners, or asks for a rebuild if a folder came or went.
pub fn handle_event(state: &WatchState, store_dir: &Path, event: notify::Result<Event>) {
    match event {
        Ok(event) if !event.need_rescan() => {
            for abs_path in &event.paths {
                handle_path(state, store_dir, event.kind, abs_path);
            }
        }
        _ => state.request_rebuild(),
    }
}

fn handle_path(state: &WatchState, store_dir: &Path, kind: EventKind, abs_path: &Path) {
    // The store's own folder, or one above it.
    if store_dir.starts_with(abs_path) && adds_or_removes(kind) {
        state.request_rebuild();
        return;
    }
    if let Ok(path) = abs_path.strip_prefix(store_dir)
        && path.to_str().is_none()
    {
        // Only a sweep can report a name that is not UTF-8.
        state.request_rebuild();
        return;
    }
    let Some(path) = followed_path(store_dir, abs_path) else {
        return;
    };
    let is_folder_now = || abs_path.symlink_metadata().is_ok_and(|now| now.is_dir());
    match kind {
        EventKind::Create(CreateKind::Folder) | EventKind::Remove(RemoveKind::Folder) => {
            state.request_rebuild();
        }
        EventKind::Create(CreateKind::File) | EventKind::Remove(RemoveKind::File) => {
            report_path(state, path);
        }
        _ if adds_or_removes(kind) && is_folder_now() => state.request_rebuild(),
        _ if adds_or_removes(kind) => {
            report_path(state, path);
            if state.was_folder(abs_path) {
                // Its watches went with it, and listeners have not heard of the files in it.
                state.request_rebuild();
            }
        }
        // Windows says this of a folder whenever a file in it changes.
        EventKind::Modify(ModifyKind::Any) if is_folder_now() => {}
        _ => report_path(state, path),
    }
}

fn report_path(state: &WatchState, path: String) {
    state.mark_changed(path.clone());
    state.notify_listeners(&WatchEvent::File(path));
}

fn adds_or_removes(kind: EventKind) -> bool {
    matches!(
        kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    )
}

/// Returns the path within the store, unless it is one of the program's own files in `local/`.
fn followed_path(store_dir: &Path, abs_path: &Path) -> Option<String> {
    let path = abs_path.strip_prefix(store_dir).ok()?.to_str()?;
    let path = path.replace(MAIN_SEPARATOR, "/");
    let is_followed = !path.starts_with("local/") || path.ends_with(".md");
    is_followed.then_some(path)
}
