//! Bringing an index in step with some of the project's documents.

use std::path::Path;

use super::area::Area;
use super::database::Database;
use super::error::IndexResult;
use super::files;
use super::refresh::{self, AreaFiles, IndexProgress, StaleFile};
use crate::docs::{self, DocUse};
use crate::store::{LoadedFile, StatEntry};

/// The documents that a read is about.
#[derive(Clone, Copy)]
pub struct DocFiles<'a> {
    pub root: &'a Path,
    /// From the root. They need not exist.
    pub paths: &'a [String],
    pub purpose: DocUse,
}

struct ListedDocs<'a> {
    docs: DocFiles<'a>,
    listing: Vec<StatEntry>,
}

impl DocFiles<'_> {
    pub(super) fn area(&self) -> Area {
        match self.purpose {
            DocUse::Search => Area::Docs,
            DocUse::Rule => Area::Rules,
        }
    }

    /// Nothing watches documents, so each read is a sweep.
    pub(super) fn refresh(
        self,
        database: &mut Database,
        progress: Option<&dyn IndexProgress>,
    ) -> IndexResult<()> {
        let listing = match self.purpose {
            DocUse::Search => docs::stat_all(self.root, self.paths, self.purpose),
            DocUse::Rule => docs::stat_all(self.root, &self.with_known(database)?, self.purpose),
        };
        let stale = refresh::stale_in_listing(&database.connection, self.area(), &listing)?;
        let files = ListedDocs {
            docs: self,
            listing,
        };
        refresh::update(database, &files, self.area(), stale, progress)
    }

    /// An event names only the rules above its files. Those of other packages stay indexed.
    fn with_known(&self, database: &Database) -> IndexResult<Vec<String>> {
        let keys = files::below(&database.connection, self.purpose.prefix())?;
        let known = keys.iter().filter_map(|key| self.purpose.path_of(key));
        let mut paths: Vec<String> = known.map(String::from).collect();
        paths.extend_from_slice(self.paths);
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }
}

impl AreaFiles for ListedDocs<'_> {
    fn list_again(&self, _: Area) -> Option<Vec<StatEntry>> {
        Some(self.listing.clone())
    }

    fn load_stale(&self, _: Area, file: &StaleFile) -> Option<LoadedFile> {
        if !file.is_listed {
            return None;
        }
        docs::load(self.docs.root, &file.path, self.docs.purpose)
    }
}
