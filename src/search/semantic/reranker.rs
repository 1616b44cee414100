//! Comparing a query with the entries of shards, by the model's vectors.
//!
//! A server loads the model and computes vectors on other threads, so that no search waits. A
//! command has no later search to gain from that: it waits for the model, and computes only a few.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use super::cache;
use super::encoder::text_of;
use super::engine::{BATCH_SIZE, Engine, VectorCell, VectorJob};
use super::loader::EngineLoader;
use super::slots::SlotVectors;
use super::vector::dot_product;
use crate::model::{Entry, Result, Warnings, locked};
use crate::search::meaning::{Reranker, Similarities};
use crate::search::shard::Shard;

pub struct ModelReranker {
    is_server: bool,
    loader: EngineLoader,
    vectors: Mutex<SlotVectors>,
    /// Leads to a server's worker thread, which starts with the first job.
    queue: OnceLock<Sender<VectorJob>>,
}

impl ModelReranker {
    /// For a server, this starts to load the model. For a command, it does no work.
    pub fn new(is_server: bool) -> Self {
        Self {
            is_server,
            loader: EngineLoader::new(is_server),
            vectors: Mutex::default(),
            queue: OnceLock::new(),
        }
    }

    /// A server queues the jobs. A command runs them now if they are few, and else not at all.
    fn schedule(&self, engine: &Arc<Engine>, jobs: Vec<VectorJob>) {
        if self.is_server {
            // The later ones tend to be the newer.
            for job in jobs.into_iter().rev() {
                let queue = self.queue.get_or_init(|| start_worker(engine.clone()));
                if queue.send(job).is_err() {
                    // The worker has died. Searches go on warning of the vectors that they lack.
                    return;
                }
            }
        } else if jobs.len() <= BATCH_SIZE {
            engine.run(jobs);
        }
    }

    fn warn_of_missing(&self, count: usize, warnings: &Warnings) {
        let remedy = if self.is_server {
            "They are being computed."
        } else {
            "Run `agi-mcp model index`."
        };
        warnings.add(format!(
            "Entries that have no vector yet ({count}) were searched by words alone. {remedy}"
        ));
    }
}

impl Reranker for ModelReranker {
    fn similarities(
        &self,
        query: &str,
        shards: &[&dyn Shard],
        warnings: &Warnings,
    ) -> Result<Option<Similarities>> {
        let Some(engine) = self.loader.engine(warnings) else {
            return Ok(None);
        };
        let query_vector = match engine.query_vector(query) {
            Ok(Some(vector)) => vector,
            Ok(None) => return Ok(None),
            Err(failure) => {
                warnings.add(failure);
                return Ok(None);
            }
        };

        let mut vectors = locked(&self.vectors);
        let mut jobs = Vec::new();
        for shard in shards {
            match update_cells(&mut vectors, *shard, engine) {
                Ok(more) => jobs.extend(more),
                Err(failure) => {
                    // The cells made so far would wait for ever on jobs that are never run.
                    vectors.clear();
                    return Err(failure);
                }
            }
        }
        self.schedule(engine, jobs);

        let mut similarities = Similarities::new();
        let mut missing = 0;
        for shard in shards {
            let cells = vectors.cells(shard.epoch(), shard.stats().len());
            let cosines = cosines(cells, &query_vector);
            missing += shard.totals().entries - cosines.iter().flatten().count();
            similarities.push(cosines);
        }
        if let Some(failure) = engine.take_failure() {
            warnings.add(failure);
        }
        if missing > 0 {
            self.warn_of_missing(missing, warnings);
        }
        Ok(Some(similarities))
    }

    fn suggest_download(&self, warnings: &Warnings) {
        self.loader.suggest_download(warnings);
    }

    fn erase(&self, entries: &[Entry]) -> Result<()> {
        // A job that is still queued would otherwise save such a vector again.
        locked(&self.vectors).clear();
        let texts: Vec<String> = entries.iter().map(text_of).collect();
        cache::erase(&texts)
    }
}

/// Gives each new slot of a shard its cell, and drops the cells of those that have died. It reads
/// only the new entries, and returns a job for each that has no saved vector.
fn update_cells(
    vectors: &mut SlotVectors,
    shard: &dyn Shard,
    engine: &Engine,
) -> Result<Vec<VectorJob>> {
    let stats = shard.stats();
    let cells = vectors.cells(shard.epoch(), stats.len());
    let mut jobs = Vec::new();
    for (slot, cell) in cells.iter_mut().enumerate() {
        if !stats[slot].is_searchable() {
            *cell = None;
        } else if cell.is_none() {
            let entry = shard.entry(slot as u32)?;
            let text = text_of(&entry);
            if let Some(vector) = engine.saved_vector(&text) {
                *cell = Some(VectorCell::new(vector.into()));
            } else {
                let empty = VectorCell::default();
                jobs.push(VectorJob::new(text, &empty));
                *cell = Some(empty);
            }
        }
    }
    Ok(jobs)
}

/// Returns the cosine of each slot that has its vector.
fn cosines(cells: &[Option<VectorCell>], query_vector: &[f32]) -> Vec<Option<f32>> {
    let cosine = |cell: &Option<VectorCell>| {
        let vector = cell.as_ref()?.get()?;
        Some(dot_product(vector, query_vector))
    };
    cells.iter().map(cosine).collect()
}

/// Starts a thread that runs jobs in batches, until the queue is dropped.
fn start_worker(engine: Arc<Engine>) -> Sender<VectorJob> {
    let (queue, jobs) = channel();
    thread::spawn(move || {
        while let Ok(first) = jobs.recv() {
            let mut batch = vec![first];
            batch.extend(jobs.try_iter().take(BATCH_SIZE - 1));
            engine.run(batch);
        }
    });
    queue
}
