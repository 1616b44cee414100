//! The one model of this process, and when its work is done.
//!
//! A server loads it and computes vectors on other threads, so that no search waits. A command has
//! no later search to gain from that: it loads the model at once, and computes only a few.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Once, OnceLock, Weak};
use std::thread;

use super::cache::Cache;
use super::encoder::{Encoder, Vector};
use super::places::{Source, source};
use crate::model::{Error, Result, locked};
use crate::workspace::Call;

/// How many texts are encoded together. It is also the most that a command's search waits for.
pub const BATCH: usize = 16;
const NOT_DOWNLOADED: &str = "Search by meaning needs its model: run `agi-mcp model download`.";

static ENGINE: OnceLock<Result<Engine>> = OnceLock::new();
static IS_SERVER: AtomicBool = AtomicBool::new(false);

/// A vector, once it is computed. Dropping it cancels the work.
pub type Promise = Arc<OnceLock<Vector>>;

type Job = (String, Weak<OnceLock<Vector>>);

pub struct Engine {
    encoder: Encoder,
    cache: Cache,
    queue: OnceLock<Sender<Job>>,
    /// What went wrong out of sight, for the next search to tell.
    trouble: Mutex<Option<Error>>,
}

/// For a process that lives on. Starts to load the model, if there is one.
pub fn warm_up() {
    IS_SERVER.store(true, Ordering::Relaxed);
    if matches!(source(), Source::Folder(_)) {
        load_in_background();
    }
}

fn load_in_background() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(thread::spawn(|| Engine::loaded().is_ok())));
}

impl Engine {
    /// Waits for the model to load.
    pub fn loaded() -> Result<&'static Self> {
        let folder = match source() {
            Source::Off => return Err(Error::invalid("AGI_MCP_MODEL is `off`. Unset it.")),
            Source::NotDownloaded => return Err(Error::not_found(NOT_DOWNLOADED)),
            Source::Folder(folder) => folder,
        };
        let engine = ENGINE.get_or_init(|| {
            let encoder = Encoder::load(&folder)?;
            let (cache, (queue, trouble)) = (Cache::of(&encoder)?, Default::default());
            Ok(Self {
                encoder,
                cache,
                queue,
                trouble,
            })
        });
        engine.as_ref().map_err(Error::clone)
    }

    /// `None` if this search must do without, and then `project` is warned of why.
    pub fn for_search(call: &Call) -> Option<&'static Self> {
        static TOLD_TO_DOWNLOAD: Once = Once::new();
        let warn = |why: &str| call.warn(format!("Searched by words alone. {why}"));
        let engine = match ENGINE.get() {
            Some(engine) => engine.as_ref().map_err(Error::clone),
            None => match source() {
                Source::Off => return None,
                Source::NotDownloaded => {
                    TOLD_TO_DOWNLOAD.call_once(|| warn(NOT_DOWNLOADED));
                    return None;
                }
                Source::Folder(_) if IS_SERVER.load(Ordering::Relaxed) => {
                    load_in_background();
                    Err(Error::invalid("The model is still loading."))
                }
                Source::Folder(_) => Self::loaded(),
            },
        };
        engine.inspect_err(|why| warn(&why.to_string())).ok()
    }

    /// `None` for a query that the model can make nothing of.
    pub fn meaning_of(&self, query: &str) -> Result<Option<Vector>> {
        match self.encoder.understands(query) {
            true => Ok(self.encoder.encode(&[query])?.pop()),
            false => Ok(None),
        }
    }

    /// One for each text. Those that the cache holds are kept at once.
    pub fn promise(&'static self, texts: impl Iterator<Item = String>) -> Vec<Promise> {
        let mut jobs = Vec::new();
        let promises = Vec::from_iter(texts.map(|text| match self.cache.get(&text) {
            Some(vector) => Promise::new(vector.into()),
            None => {
                let promise = Promise::default();
                jobs.push((text, Arc::downgrade(&promise)));
                promise
            }
        }));
        if IS_SERVER.load(Ordering::Relaxed) {
            // The later ones tend to be the newer. If the worker has died, searches go on warning.
            jobs.into_iter()
                .rev()
                .for_each(|job| drop(self.queue().send(job)));
        } else if jobs.len() <= BATCH {
            self.work(jobs);
        }
        promises
    }

    /// Tells of the vectors that a search lacked, and of any failure to make or save them.
    pub fn report(&self, call: &Call, lacking: usize) {
        locked(&self.trouble)
            .take()
            .iter()
            .for_each(|trouble| call.warn(trouble));
        let remedy = match IS_SERVER.load(Ordering::Relaxed) {
            true => "They are being computed.",
            false => "Run `agi-mcp model index`.",
        };
        if lacking > 0 {
            call.warn(format!(
                "Entries that have no vector yet ({lacking}) were searched by words alone. {remedy}"
            ));
        }
    }

    pub(super) fn has_saved(&self, text: &str) -> bool {
        self.cache.get(text).is_some()
    }

    pub(super) fn compute_and_save(&self, texts: &[String]) -> Result<()> {
        let vectors = self.encoder.encode(texts)?;
        texts
            .iter()
            .zip(vectors)
            .try_for_each(|(text, vector)| self.cache.put(text, &vector))
    }

    fn queue(&'static self) -> &'static Sender<Job> {
        self.queue.get_or_init(|| {
            let (queue, jobs) = channel();
            thread::spawn(move || {
                while let Ok(first) = jobs.recv() {
                    self.work([first].into_iter().chain(jobs.try_iter()).take(BATCH));
                }
            });
            queue
        })
    }

    fn work(&self, jobs: impl IntoIterator<Item = Job>) {
        let (mut texts, mut promises) = (Vec::new(), Vec::new());
        for (text, promise) in jobs {
            let Some(promise) = promise.upgrade() else {
                continue;
            };
            // Another process may have got to it first.
            if let Some(vector) = self.cache.get(&text) {
                promise.get_or_init(|| vector);
            } else {
                texts.push(text);
                promises.push(promise);
            }
        }
        let note = |trouble| *locked(&self.trouble) = Some(trouble);
        let vectors = self
            .encoder
            .encode(&texts)
            .map_err(note)
            .unwrap_or_default();
        for ((text, promise), vector) in texts.iter().zip(promises).zip(vectors) {
            self.cache.put(text, &vector).unwrap_or_else(note);
            promise.get_or_init(|| vector);
        }
    }
}
