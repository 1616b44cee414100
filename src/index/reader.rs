//! An open index, and reading it at one moment.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::area::Area;
use super::attribute::Attribute;
use super::attribute_table;
use super::database::Database;
use super::entries;
use super::error::IndexResult;
use super::files::{self, BrokenFile, Stamp};
use super::freshness::Freshness;
use super::guards;
use super::shard::{IndexShard, ShardArrays, get_or_read};
use crate::model::{Diagnostic, Entry, Id, Result, Scope};
use crate::store::{FileStat, Store};
use crate::triggers::{Cues, ToolAction};

/// Of the entries that share one trigger, only so many are read. They are the last indexed.
const MAX_PER_TRIGGER: u32 = 200;

/// All that a process keeps of an index between reads. It is dropped together with the database.
#[derive(Default)]
pub struct IndexState {
    /// `None` until the store has something to index.
    pub database: Option<Database>,
    pub freshness: Freshness,
    /// By area.
    pub arrays: [OnceCell<ShardArrays>; Area::COUNT],
    /// Set when the cache has failed: until then, an index in memory stands in.
    pub in_memory_until: Option<Instant>,
}

impl IndexState {
    /// Opens a read transaction, and drops what is known of `areas` if another process changed them.
    pub fn begin_transaction(&mut self, areas: &[Area]) -> IndexResult<()> {
        let Some(database) = &self.database else {
            return Ok(());
        };
        database.run("BEGIN")?;
        for &area in areas {
            let arrays = &mut self.arrays[area as usize];
            if let Some(known) = arrays.get()
                && !known.is_current(&database.connection, area)?
            {
                arrays.take();
            }
        }
        Ok(())
    }
}

/// A read transaction on some areas of one store. Other threads wait until it is dropped.
pub struct Reader<'a> {
    state: MutexGuard<'a, IndexState>,
    store: &'a Store,
    areas: Vec<Area>,
    /// Why each of the areas that were left out cannot be read at all.
    unreadable: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        state: MutexGuard<'a, IndexState>,
        store: &'a Store,
        areas: Vec<Area>,
        unreadable: Vec<Diagnostic>,
    ) -> Self {
        Self {
            state,
            store,
            areas,
            unreadable,
        }
    }

    pub fn scope(&self) -> Scope {
        self.store.scope()
    }

    /// Returns a shard for each area that has ever had an entry.
    pub fn shards(&self) -> Result<Vec<IndexShard<'_>>> {
        let mut shards = Vec::new();
        let Some(Database { connection: db, .. }) = &self.state.database else {
            return Ok(shards);
        };
        for &area in &self.areas {
            let arrays = get_or_read(&self.state.arrays[area as usize], || {
                ShardArrays::load(db, area)
            })?;
            if !arrays.is_empty() {
                shards.push(IndexShard {
                    db,
                    store: self.store,
                    area,
                    arrays,
                });
            }
        }
        Ok(shards)
    }

    pub fn with_id(&self, id: Id) -> Result<Vec<Arc<Entry>>> {
        self.entries(|db| entries::keys_with_id(db, id))
    }

    pub fn with_attribute(&self, attribute: &Attribute) -> Result<Vec<Arc<Entry>>> {
        self.entries(|db| attribute_table::keys_with(db, attribute))
    }

    /// Returns the entries that have a trigger which fires at `cues`.
    pub fn triggered(&self, cues: &Cues) -> Result<Vec<Arc<Entry>>> {
        self.entries(|db| {
            let mut keys = BTreeSet::new();
            for trigger in attribute_table::triggers_matching(db, cues)? {
                for area in &self.areas {
                    keys.extend(attribute_table::last_keys_with(
                        db,
                        &trigger,
                        area.keys_from(0),
                        MAX_PER_TRIGGER,
                    )?);
                }
            }
            Ok(keys.into_iter().collect())
        })
    }

    /// Returns each path that an entry is anchored at, with a number that changes with its entries.
    pub fn anchored_paths(&self) -> Result<Vec<(String, u64)>> {
        match &self.state.database {
            Some(database) => Ok(attribute_table::anchored_paths(&database.connection)?),
            None => Ok(Vec::new()),
        }
    }

    /// Returns the guards that `action` may run into, among them all that it does.
    pub fn guards_near(&self, action: &ToolAction) -> Result<Vec<Arc<Entry>>> {
        self.entries(|db| guards::keys_near(db, action))
    }

    /// Returns whether the entry is from a file of this store that has changed since it was indexed.
    pub fn is_outdated(&self, entry: &Entry) -> Result<bool> {
        let file = &entry.location.file;
        let Some(database) = self
            .state
            .database
            .as_ref()
            .filter(|_| file.scope == self.store.scope())
        else {
            return Ok(false);
        };
        let stat = self
            .store
            .metadata(&file.path)
            .map(|metadata| FileStat::of(&metadata));
        let row = files::at(&database.connection, &file.path)?;
        Ok(!row.is_some_and(|row| row.stamp.vouches_for(Stamp::of(&file.path, stat.as_ref()))))
    }

    /// Returns the memories that replace another, or that share their topic with another.
    pub fn linked_memories(&self) -> Result<Vec<Arc<Entry>>> {
        self.entries(attribute_table::linked_keys)
    }

    /// Returns each id that a memory of this store replaces.
    pub fn replaced_ids(&self) -> Result<Vec<Id>> {
        self.ask_of_memories(attribute_table::replaced_ids)
    }

    /// Returns each id that a memory would replace, if its file could be understood.
    pub fn salvaged_replaces(&self) -> Result<Vec<Id>> {
        self.ask_of_memories(files::salvaged_replaces)
    }

    fn ask_of_memories(
        &self,
        ask: fn(&rusqlite::Connection) -> IndexResult<Vec<Id>>,
    ) -> Result<Vec<Id>> {
        match &self.state.database {
            Some(database) if self.areas.contains(&Area::Memories) => {
                Ok(ask(&database.connection)?)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Reads the entries with the keys that `find` gives. Those of other areas may be out of date.
    fn entries(
        &self,
        find: impl FnOnce(&rusqlite::Connection) -> IndexResult<Vec<i64>>,
    ) -> Result<Vec<Arc<Entry>>> {
        let mut found = Vec::new();
        let Some(Database { connection: db, .. }) = &self.state.database else {
            return Ok(found);
        };
        for key in find(db)? {
            if self
                .areas
                .iter()
                .any(|area| area.keys_from(0).contains(&key))
            {
                found.push(entries::read(db, self.store, key)?);
            }
        }
        Ok(found)
    }

    pub fn broken_files(&self) -> Result<Vec<BrokenFile>> {
        let mut broken = Vec::new();
        for problem in &self.unreadable {
            broken.push(BrokenFile {
                display_path: problem.path.clone(),
                message: problem.to_string(),
            });
        }
        for remarks in self.remarks()? {
            if let Some(message) = remarks.problem {
                broken.push(BrokenFile {
                    display_path: self.store.display_path(&remarks.path),
                    message,
                });
            }
        }
        Ok(broken)
    }

    /// Returns what is doubtful in the files that could be read.
    pub fn notices(&self) -> Result<Vec<String>> {
        Ok(self
            .remarks()?
            .into_iter()
            .flat_map(|remarks| remarks.notices)
            .collect())
    }

    fn remarks(&self) -> IndexResult<Vec<files::FileRemarks>> {
        let mut remarks = Vec::new();
        if let Some(database) = &self.state.database {
            for &area in &self.areas {
                remarks.extend(files::remarks(&database.connection, area)?);
            }
        }
        Ok(remarks)
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        if let Some(database) = &self.state.database {
            database.rollback();
        }
    }
}
