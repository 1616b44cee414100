//! When the model is loaded, and what a search says while there is none.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};
use std::thread;

use super::engine::{Engine, NOT_DOWNLOADED};
use super::paths::ModelSource;
use crate::model::{Result, Warnings};

/// Loads the model at most once. A failure to load is kept too.
pub struct EngineLoader {
    in_background: bool,
    loaded: Arc<OnceLock<Result<Arc<Engine>>>>,
    thread_started: Once,
    told_to_download: Once,
}

impl EngineLoader {
    /// If `in_background`, loading starts now on another thread. If not, the first search does it.
    pub fn new(in_background: bool) -> Self {
        let loader = Self {
            in_background,
            loaded: Arc::default(),
            thread_started: Once::new(),
            told_to_download: Once::new(),
        };
        if in_background && let ModelSource::Folder(folder) = ModelSource::find() {
            loader.start_thread(folder);
        }
        loader
    }

    /// Returns `None` if this search must do without the model. If there is one, it says why.
    pub fn engine(&self, warnings: &Warnings) -> Option<&Arc<Engine>> {
        let loaded = match self.loaded.get() {
            Some(loaded) => loaded,
            None => self.try_to_load(warnings)?,
        };
        match loaded {
            Ok(engine) => Some(engine),
            Err(failure) => {
                warn_of_words_alone(warnings, failure);
                None
            }
        }
    }

    /// Says once that the model is not downloaded, if that is so.
    pub fn suggest_download(&self, warnings: &Warnings) {
        if matches!(ModelSource::find(), ModelSource::NotDownloaded) {
            self.told_to_download
                .call_once(|| warn_of_words_alone(warnings, NOT_DOWNLOADED));
        }
    }

    /// Returns `None` if there is no model, or if another thread is loading it. Each search looks
    /// for it anew, since it may be downloaded while a server runs.
    fn try_to_load(&self, warnings: &Warnings) -> Option<&Result<Arc<Engine>>> {
        match ModelSource::find() {
            ModelSource::Off | ModelSource::NotDownloaded => None,
            ModelSource::Folder(folder) if self.in_background => {
                self.start_thread(folder);
                warn_of_words_alone(warnings, "The model is still loading.");
                None
            }
            ModelSource::Folder(folder) => Some(self.loaded.get_or_init(|| load(&folder))),
        }
    }

    fn start_thread(&self, folder: PathBuf) {
        self.thread_started.call_once(|| {
            let loaded = self.loaded.clone();
            thread::spawn(move || {
                loaded.get_or_init(|| load(&folder));
            });
        });
    }
}

fn load(folder: &Path) -> Result<Arc<Engine>> {
    Engine::load_from(folder).map(Arc::new)
}

fn warn_of_words_alone(warnings: &Warnings, reason: impl Display) {
    warnings.add(format!("Searched by words alone. {reason}"));
}
