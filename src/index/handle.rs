//! One store's index: keeping it fresh, and going on without its cache when that fails.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::area::Area;
use super::cache_folder::IndexFolder;
use super::database::Database;
use super::doc_files::DocFiles;
use super::error::{IndexError, IndexResult};
use super::files::{self, Stamp};
use super::freshness::{Due, Recency};
use super::memo::Memo;
use super::reader::{IndexState, Reader};
use super::recent_sweep::{ListedFolders, RecentSweep};
use super::refresh::{self, IndexProgress};
use super::shard::ShardHeader;
use super::writer::ShardWriter;
use crate::format::Document;
use crate::model::{Code, Diagnostic, Error, Result, locked};
use crate::store::{FileStat, LoadedFile, Store};

/// How long a server keeps an index in memory before it tries its cache again.
const RETRY_CACHE_AFTER: Duration = Duration::from_secs(300);

pub struct Index {
    store: Arc<Store>,
    /// `None` for an index that is always in memory.
    folder: Option<IndexFolder>,
    /// False for an index of documents that are not the store's files as they are now.
    follows_store: bool,
    state: Mutex<IndexState>,
}

impl Index {
    /// Opens nothing yet. Without a `cache` folder, the index is kept in memory.
    pub fn new(store: Store, cache: Option<&Path>) -> Self {
        let folder = cache.map(|cache| IndexFolder::new(cache, &store.dir()));
        Self {
            store: Arc::new(store),
            folder,
            follows_store: true,
            state: Mutex::default(),
        }
    }

    /// Returns the index of the documents of the project at `root`. It has a database of its own,
    /// so that building it keeps nobody from the store's.
    pub fn of_docs(store: Arc<Store>, root: &Path, cache: Option<&Path>) -> Self {
        Self {
            store,
            folder: cache.map(|cache| IndexFolder::new(cache, root)),
            follows_store: true,
            state: Mutex::default(),
        }
    }

    /// Indexes other versions of some of a store's files, in memory.
    pub fn of_documents(store: Arc<Store>, documents: &[Arc<Document>]) -> Result<Self> {
        let database = Database::in_memory()?;
        for document in documents {
            let Some(area) = Area::of_path(&document.file.path) else {
                continue;
            };
            let mut writer = ShardWriter::open(&database.connection, area)?;
            writer.put_file(
                &document.file.path,
                &LoadedFile {
                    stat: None,
                    content: Ok(document.clone()),
                    salvaged_replaces: Vec::new(),
                },
            )?;
            writer.finish()?;
        }
        let state = IndexState {
            database: Some(database),
            ..IndexState::default()
        };
        Ok(Self {
            store,
            folder: None,
            follows_store: false,
            state: Mutex::new(state),
        })
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Returns the place for an answer that stays the same for as long as `key` does.
    pub fn memo(&self, name: &'static str, key: &str) -> Memo {
        Memo::new(self.folder.clone(), name, key)
    }

    /// Brings `areas` up to date and opens them for reading. The reader sees the changes that
    /// `recency` asks for, and every write of this program's that was acknowledged since.
    pub fn read(&self, areas: &[Area], recency: Recency) -> Result<Reader<'_>> {
        self.read_after(|state| self.begin_read(state, areas, recency, None))
    }

    /// Does the same for documents.
    pub fn read_docs(&self, docs: DocFiles) -> Result<Reader<'_>> {
        self.read_after(|state| self.begin_read_of_docs(state, docs, None))
    }

    fn read_after(
        &self,
        begin: impl Fn(&mut IndexState) -> IndexResult<Readable>,
    ) -> Result<Reader<'_>> {
        let mut state = self.lock_state();
        let mut has_rebuilt = false;
        loop {
            match begin(&mut state) {
                Ok(Readable { areas, unreadable }) => {
                    return Ok(Reader::new(state, &self.store, areas, unreadable));
                }
                Err(cause) if self.is_in_memory(&state) => {
                    *state = IndexState::default();
                    return Err(cause.into());
                }
                Err(cause @ IndexError::Damaged(_)) if !has_rebuilt => {
                    has_rebuilt = true;
                    self.discard_after(&mut state, &cause);
                }
                Err(cause) => move_to_memory(&mut state, &cause),
            }
        }
    }

    /// Brings all of the cache up to date. Unlike a read, it fails if the cache cannot be written.
    pub fn build(&self, progress: &dyn IndexProgress) -> Result<()> {
        let areas = Area::holding(&[], self.store.scope());
        let recency = Recency::Since(Instant::now());
        self.build_by(|state| self.begin_read(state, &areas, recency, Some(progress)))
    }

    pub fn build_docs(&self, docs: DocFiles, progress: &dyn IndexProgress) -> Result<()> {
        self.build_by(|state| self.begin_read_of_docs(state, docs, Some(progress)))
    }

    fn build_by(&self, begin: impl Fn(&mut IndexState) -> IndexResult<Readable>) -> Result<()> {
        let mut state = self.lock_state();
        let build = |state: &mut IndexState| {
            begin(state)?;
            let Some(database) = &mut state.database else {
                return Ok(());
            };
            database.rollback();
            database.checkpoint()
        };
        let mut built = build(&mut state);
        if let Err(cause @ IndexError::Damaged(_)) = &built {
            self.discard_after(&mut state, cause);
            built = build(&mut state);
        }
        built.map_err(|cause| {
            *state = IndexState::default();
            self.cache_error("written", &cause)
        })
    }

    /// Removes the cache, so that nothing of it stays on disk. The next read builds it anew.
    pub fn discard(&self) -> Result<()> {
        *self.lock_state() = IndexState::default();
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        Database::remove(folder).map_err(|cause| self.cache_error("removed", &cause))
    }

    /// Gives up on the cache after a query on it has failed: the first time by building it anew,
    /// and after that by going on in memory.
    pub fn recover(&self, cause: &Error, is_first_failure: bool) {
        if !self.follows_store {
            return;
        }
        let cause = IndexError::damaged(cause);
        let mut state = self.lock_state();
        if is_first_failure {
            self.discard_after(&mut state, &cause);
        } else {
            move_to_memory(&mut state, &cause);
        }
    }

    /// Returns whether the cache knows a shared file to be sound as it is now. It builds nothing.
    pub fn vouches_for(&self, path: &str, stat: &FileStat) -> bool {
        let mut state = self.lock_state();
        close_if_outdated(&mut state);
        if state.database.is_none()
            && let Some(folder) = &self.folder
        {
            state.database = Database::open_existing(folder).unwrap_or_default();
        }
        let Some(database) = &state.database else {
            return false;
        };
        let Ok(Some(row)) = files::at(&database.connection, path) else {
            return false;
        };
        !row.is_broken && row.stamp.vouches_for(Stamp::of(path, Some(stat)))
    }

    /// A panic may have left a refresh half done, so after one the index is opened afresh.
    fn lock_state(&self) -> MutexGuard<'_, IndexState> {
        let mut state = locked(&self.state);
        if self.state.is_poisoned() {
            *state = IndexState::default();
            self.state.clear_poison();
        }
        state
    }

    fn is_in_memory(&self, state: &IndexState) -> bool {
        self.folder.is_none() || state.in_memory_until.is_some()
    }

    /// On success a read transaction is open. On failure the caller must drop `state`.
    fn begin_read(
        &self,
        state: &mut IndexState,
        areas: &[Area],
        recency: Recency,
        progress: Option<&dyn IndexProgress>,
    ) -> IndexResult<Readable> {
        let mut readable = Readable::default();
        if self.follows_store {
            close_if_outdated(state);
            // This comes first, so that nothing can change unseen between it and a sweep.
            state.freshness.take_in(self.store.take_changes());
            for &area in areas {
                match self.refresh(state, area, recency, progress)? {
                    AreaState::Fresh => readable.areas.push(area),
                    AreaState::Empty => {}
                    AreaState::Unreadable(problem) => readable.unreadable.push(problem),
                }
            }
        } else {
            readable.areas.extend(areas);
        }
        state.begin_transaction(&readable.areas)?;
        Ok(readable)
    }

    fn begin_read_of_docs(
        &self,
        state: &mut IndexState,
        docs: DocFiles,
        progress: Option<&dyn IndexProgress>,
    ) -> IndexResult<Readable> {
        close_if_outdated(state);
        let mut readable = Readable::default();
        let has_cache = |folder: &IndexFolder| folder.file("db").exists();
        if !docs.paths.is_empty() || self.folder.as_ref().is_some_and(has_cache) {
            docs.refresh(self.database(state)?, progress)?;
            readable.areas.push(docs.area());
        }
        state.begin_transaction(&readable.areas)?;
        Ok(readable)
    }

    fn refresh(
        &self,
        state: &mut IndexState,
        area: Area,
        recency: Recency,
        progress: Option<&dyn IndexProgress>,
    ) -> IndexResult<AreaState> {
        if let Due::Paths(paths) = state.freshness.take_due(area, recency.instant())
            && let Some(database) = &mut state.database
            && let Some(stale) = refresh::stale_among(&database.connection, &self.store, paths)?
        {
            refresh::update(database, &*self.store, area, stale, progress)?;
            return Ok(AreaState::Fresh);
        }
        state.freshness.forget(area);
        let may_lag = matches!(recency, Recency::AboutSince(_))
            && area.is_folder()
            && !self.is_in_memory(state);
        let sweep_memo = self.memo(area.path(), "sweep");
        if may_lag && let Some(sweep) = sweep_memo.get::<RecentSweep>() {
            let epoch = ShardHeader::read(&self.database(state)?.connection, area)?.epoch;
            if sweep.still_counts(&self.store, epoch) {
                return Ok(AreaState::Fresh);
            }
        }
        let started = Instant::now();
        let listing = match refresh::list(&self.store, area) {
            Ok(listing) => listing,
            Err(problem) => return Ok(AreaState::Unreadable(problem)),
        };
        let listing_time = started.elapsed();
        // A store with nothing in it gets no cache.
        if state.database.is_none() && listing.is_empty() {
            return Ok(AreaState::Empty);
        }
        let folders = may_lag
            .then(|| ListedFolders::of(&self.store, &listing, started))
            .flatten();
        let database = self.database(state)?;
        let stale = refresh::stale_in_listing(&database.connection, area, &listing)?;
        drop(listing);
        refresh::update(database, &*self.store, area, stale, progress)?;
        if let Some(folders) = folders {
            let epoch = ShardHeader::read(&database.connection, area)?.epoch;
            sweep_memo.set(&folders.indexed_in(epoch));
        }
        state.freshness.record_sweep(area, started, listing_time);
        Ok(AreaState::Fresh)
    }

    fn database<'a>(&self, state: &'a mut IndexState) -> IndexResult<&'a mut Database> {
        let database = match (state.database.take(), &self.folder) {
            (Some(database), _) => database,
            (None, Some(folder)) if state.in_memory_until.is_none() => Database::open(folder)?,
            (None, _) => Database::in_memory()?,
        };
        Ok(state.database.insert(database))
    }

    fn discard_after(&self, state: &mut IndexState, cause: &IndexError) {
        tracing::warn!(
            "the index of {} is built anew: {cause}",
            self.store.dir().display()
        );
        *state = IndexState::default();
        if let Some(folder) = &self.folder
            && let Err(cause) = Database::remove(folder)
        {
            move_to_memory(state, &cause);
        }
    }

    fn cache_error(&self, action: &str, cause: &IndexError) -> Error {
        let folder = self
            .folder
            .as_ref()
            .map_or(Path::new("memory"), |folder| &folder.path);
        let message = format!(
            "The index in {} cannot be {action}: {cause}. Check that folder, or set AGI_MCP_CACHE to another.",
            folder.display()
        );
        Error::new(Code::Database, message)
    }
}

enum AreaState {
    Fresh,
    /// It has no files. The cache was not opened for it, and may still hold its old ones.
    Empty,
    Unreadable(Diagnostic),
}

/// The areas that a reader may use, and why the others cannot be read.
#[derive(Default)]
struct Readable {
    areas: Vec<Area>,
    unreadable: Vec<Diagnostic>,
}

fn move_to_memory(state: &mut IndexState, cause: &IndexError) {
    tracing::warn!("an index in memory stands in for the cache: {cause}");
    *state = IndexState {
        in_memory_until: Some(Instant::now() + RETRY_CACHE_AFTER),
        ..IndexState::default()
    };
}

/// Closes a database that another process has changed or removed, or that has stood in long enough.
fn close_if_outdated(state: &mut IndexState) {
    let has_changed = state
        .database
        .as_ref()
        .is_some_and(|database| !database.is_unchanged());
    if has_changed
        || state
            .in_memory_until
            .is_some_and(|until| until < Instant::now())
    {
        *state = IndexState::default();
    }
}
