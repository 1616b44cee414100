//! A loaded model together with its saved vectors.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use indicatif::ProgressBar;

use super::cache::VectorCache;
use super::encoder::{Encoder, text_of};
use super::paths::ModelSource;
use super::vector::Vector;
use crate::model::{Entry, Error, Result, locked};

/// How many texts are encoded together. It is also the most that a command's search waits for.
pub const BATCH_SIZE: usize = 16;
pub const NOT_DOWNLOADED: &str = "Search by meaning needs its model: run `agi-mcp model download`.";

/// Holds a vector once it is computed. Dropping it cancels the work.
pub type VectorCell = Arc<OnceLock<Vector>>;

/// A vector that is yet to be computed.
pub struct VectorJob {
    text: String,
    cell: Weak<OnceLock<Vector>>,
}

impl VectorJob {
    pub fn new(text: String, cell: &VectorCell) -> Self {
        Self {
            text,
            cell: Arc::downgrade(cell),
        }
    }
}

/// What [`Engine::precompute`] did. Entries with the same text count once.
pub struct VectorCounts {
    pub computed: usize,
    pub already_there: usize,
}

pub struct Engine {
    encoder: Encoder,
    cache: VectorCache,
    /// The last failure of a job, for the next search to report.
    failure: Mutex<Option<Error>>,
}

impl Engine {
    /// Loads the user's model, and fails if there is none.
    pub fn load() -> Result<Self> {
        match ModelSource::find() {
            ModelSource::Off => Err(Error::invalid("AGI_MCP_MODEL is `off`. Unset it.")),
            ModelSource::NotDownloaded => Err(Error::not_found(NOT_DOWNLOADED)),
            ModelSource::Folder(folder) => Self::load_from(&folder),
        }
    }

    pub(super) fn load_from(folder: &Path) -> Result<Self> {
        let encoder = Encoder::load(folder)?;
        let cache = VectorCache::of(&encoder)?;
        Ok(Self {
            encoder,
            cache,
            failure: Mutex::default(),
        })
    }

    /// Computes and saves each vector that a search of `entries` would lack.
    pub fn precompute<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry>,
        bar: &ProgressBar,
    ) -> Result<VectorCounts> {
        let mut texts: Vec<String> = entries.map(text_of).collect();
        texts.sort_unstable();
        texts.dedup();
        let total = texts.len();
        texts.retain(|text| self.cache.get(text).is_none());

        bar.set_length(texts.len() as u64);
        for batch in texts.chunks(BATCH_SIZE) {
            let vectors = self.encoder.encode(batch)?;
            for (text, vector) in batch.iter().zip(vectors) {
                self.cache.put(text, &vector)?;
            }
            bar.inc(batch.len() as u64);
        }
        Ok(VectorCounts {
            computed: texts.len(),
            already_there: total - texts.len(),
        })
    }

    /// Returns `None` for a query that the model can make nothing of.
    pub(super) fn query_vector(&self, query: &str) -> Result<Option<Vector>> {
        if !self.encoder.understands(query) {
            return Ok(None);
        }
        Ok(self.encoder.encode(&[query])?.pop())
    }

    pub(super) fn saved_vector(&self, text: &str) -> Option<Vector> {
        self.cache.get(text)
    }

    /// Computes and saves the vectors that are still wanted, as one batch. A failure is kept for
    /// [`Self::take_failure`].
    pub(super) fn run(&self, jobs: Vec<VectorJob>) {
        let mut texts = Vec::new();
        let mut cells = Vec::new();
        for job in jobs {
            let Some(cell) = job.cell.upgrade() else {
                continue;
            };
            // Another process may have got to it first.
            if let Some(vector) = self.cache.get(&job.text) {
                cell.get_or_init(|| vector);
            } else {
                texts.push(job.text);
                cells.push(cell);
            }
        }
        let vectors = match self.encoder.encode(&texts) {
            Ok(vectors) => vectors,
            Err(failure) => {
                *locked(&self.failure) = Some(failure);
                return;
            }
        };
        for ((text, cell), vector) in texts.iter().zip(cells).zip(vectors) {
            if let Err(failure) = self.cache.put(text, &vector) {
                *locked(&self.failure) = Some(failure);
            }
            cell.get_or_init(|| vector);
        }
    }

    /// Returns the last failure to compute or save a vector, once.
    pub(super) fn take_failure(&self) -> Option<Error> {
        locked(&self.failure).take()
    }
}
