//! Getting, listing and searching entries, and the problems of their files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::filter::{Filter, Query};
use super::handle::Catalog;
use super::listing::{count_by_kind, newest};
use super::order::file_order;
use super::ranking::{as_shards, best_matches};
use super::relevant::{Work, above_floor};
use super::selection::Selection;
use super::view::EntryView;
use crate::index::BrokenFile;
use crate::model::{Entry, Error, Id, Kind, Result};
use crate::search::{self, Admission};
use crate::triggers::{KINDS_WITH_TRIGGERS, Move};

pub struct Hit {
    pub view: EntryView,
    /// Comparable only within one search.
    pub score: f32,
}

pub struct Listing {
    /// Oldest first.
    pub entries: Vec<EntryView>,
    /// How many of each kind pass the filter, those past the limit too.
    pub counts: BTreeMap<Kind, usize>,
}

impl Listing {
    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }
}

impl Catalog<'_> {
    /// Returns the one entry of these kinds that has `id`, live or not.
    pub fn get(&self, id: Id, kinds: &[Kind]) -> Result<EntryView> {
        let mut found = self.with_id(id, kinds)?.into_iter();
        match (found.next(), found.next()) {
            (Some(only), None) if only.kind == Kind::Section => Err(Error::invalid(format!(
                "{id} is part of a section of the project memory. Change it with \
                 project_memory_write, or at {}.",
                only.path_and_line()
            ))),
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(second.repeats_id_of(&first).into()),
            (None, _) => {
                if let Some(doc) = self.docs().with_id(id)? {
                    return Err(Error::invalid(format!(
                        "{id} is a part of a document, which agi-mcp only reads. To change it, \
                         edit {}.",
                        doc.path_and_line()
                    )));
                }
                self.warn_of_broken_files(kinds)?;
                let what = if let [kind] = kinds {
                    kind.name()
                } else {
                    "entry"
                };
                Err(Error::not_found(format!(
                    "No {what} has the id {id}. A search finds ids."
                )))
            }
        }
    }

    /// Returns every entry of these kinds that has `id`, in file order.
    pub fn with_id(&self, id: Id, kinds: &[Kind]) -> Result<Vec<EntryView>> {
        self.ask(kinds, |snapshot| {
            let mut entries = snapshot.gather(|reader| reader.with_id(id))?;
            entries.retain(|entry| kinds.contains(&entry.kind));
            entries.sort_by(|one, other| file_order(one, other));
            snapshot.views(entries)
        })
    }

    /// Returns all entries that pass the filter, oldest first.
    pub fn all(&self, filter: &Filter) -> Result<Vec<EntryView>> {
        Ok(self.list(filter, usize::MAX)?.entries)
    }

    /// Returns the newest `limit` entries that pass the filter, and counts them all.
    pub fn list(&self, filter: &Filter, limit: usize) -> Result<Listing> {
        self.page(filter, 0, limit)
    }

    /// Does the same past the `skip` newest, which it need not read.
    pub fn page(&self, filter: &Filter, skip: usize, limit: usize) -> Result<Listing> {
        let filter = &Filter {
            paths: self.with_former(&filter.paths)?.into(),
            ..filter.clone()
        };
        self.ask_among(&filter.kinds, filter.include_docs, |snapshot| {
            let shards = snapshot.listed_shards()?;
            let mut selection = Selection::new(filter, snapshot, &shards)?;
            selection.exclude_superseded(&shards)?;
            let counts = count_by_kind(&shards, &selection);
            let limit = limit.min(counts.values().sum::<usize>().saturating_sub(skip));
            let entries = snapshot.views(newest(&shards, &selection, skip, limit)?)?;
            Ok(Listing { entries, counts })
        })
    }

    /// Returns the best hits first. Each file that could not be read costs one warning.
    pub fn search(&self, query: &Query) -> Result<Vec<Hit>> {
        let mut query = query.clone();
        query.filter.paths = self.with_former(&query.filter.paths)?.into();
        self.ask_among(&query.filter.kinds, query.filter.include_docs, |snapshot| {
            for broken in snapshot.broken_files()? {
                self.call.warn(broken.message);
            }
            let matches = best_matches(self.call, snapshot, &query)?;
            let views =
                snapshot.views(matches.iter().map(|found| found.entry.clone()).collect())?;
            Ok(views
                .into_iter()
                .zip(matches)
                .map(|(view, found)| Hit {
                    view,
                    score: found.score,
                })
                .collect())
        })
    }

    /// Returns the entries whose words bear on the work, the best first. Unlike a search, it
    /// returns nothing when nothing is close.
    pub fn relevant(&self, work: Work, filter: &Filter) -> Result<Vec<EntryView>> {
        let paths = &self.with_former(work.paths)?;
        let work = Work { paths, ..work };
        self.ask_for_current(&filter.kinds, |snapshot| {
            let shards = snapshot.searched_shards()?;
            let in_play = Filter {
                paths: work.paths.into(),
                ..filter.clone()
            };
            let all = Selection::new(filter, snapshot, &shards)?;
            let on_files = Selection::new(&in_play, snapshot, &shards)?;
            let mut groups: Vec<&dyn Admission> = vec![&all];
            if !work.paths.is_empty() {
                groups.push(&on_files);
            }
            let rated = search::rate(&as_shards(&shards), work.words, &groups)?;
            snapshot.views(above_floor(rated, work))
        })
    }

    /// Returns the anchors that have moved to or from one of `paths`.
    pub fn moves_near(&self, paths: &[String]) -> Result<Vec<Move>> {
        if let Some(moves) = self.surveyor.known_moves(paths) {
            return Ok(moves);
        }
        self.ask(&KINDS_WITH_TRIGGERS, |snapshot| {
            self.surveyor.survey(snapshot, paths)
        })
    }

    /// Adds the paths that entries still give for code that is now at one of `paths`.
    fn with_former<'p>(&self, paths: &'p [String]) -> Result<Cow<'p, [String]>> {
        let mut all = Cow::from(paths);
        for moved in self.moves_near(paths)? {
            if !all.contains(&moved.stored.path) && moved.has_come_to(paths) {
                all.to_mut().push(moved.stored.path);
            }
        }
        Ok(all)
    }

    /// Returns the stored memories whose state `memory` would bear on, or theirs on it.
    pub fn linked_with(&self, memory: &Arc<Entry>) -> Result<Vec<Arc<Entry>>> {
        self.ask(&[Kind::Memory], |snapshot| {
            let mut linked = snapshot.with_linked(std::slice::from_ref(memory))?;
            linked.retain(|other| other.id != memory.id);
            Ok(linked)
        })
    }

    /// Returns the live memories that another one disputes, in file order.
    pub fn disputed(&self) -> Result<Vec<EntryView>> {
        self.ask(&[Kind::Memory], |snapshot| {
            let mut candidates = snapshot.gather(|reader| reader.linked_memories())?;
            // No one index shows that a stand-in shares its topic with a memory on disk.
            for document in self.stand_in_documents() {
                candidates.extend(document.entries().iter().cloned());
            }
            let mut views = snapshot.views(snapshot.with_linked(&candidates)?)?;
            views.retain(|view| view.is_live && !view.disputed_with.is_empty());
            Ok(views)
        })
    }

    /// Returns the entries that pass the filter and whose code has changed or gone, oldest first.
    pub fn stale(&self, filter: &Filter) -> Result<Vec<EntryView>> {
        let mut views = self.all(filter)?;
        views.retain(|view| view.staleness().is_some());
        Ok(views)
    }

    /// Returns the files that could hold entries of `kinds`, and cannot be read.
    pub fn broken_files(&self, kinds: &[Kind]) -> Result<Vec<BrokenFile>> {
        self.ask(kinds, |snapshot| snapshot.broken_files())
    }

    pub fn warn_of_broken_files(&self, kinds: &[Kind]) -> Result<()> {
        for broken in self.broken_files(kinds)? {
            self.call.warn(broken.message);
        }
        Ok(())
    }

    /// Warns of the broken files that could hold `kinds`, and of what is doubtful in the others.
    pub fn warn_of_problems(&self, kinds: &[Kind]) -> Result<()> {
        self.warn_of_broken_files(kinds)?;
        for notice in self.ask(kinds, |snapshot| snapshot.gather(|reader| reader.notices()))? {
            self.call.warn(notice);
        }
        Ok(())
    }
}
