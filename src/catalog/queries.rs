//! The questions that the catalog answers.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::documents::ProjectDocs;
use super::filter::{Filter, Query};
use super::listing::{count_by_kind, newest};
use super::moves::Surveyor;
use super::order::file_order;
use super::ranking::{as_shards, best_matches};
use super::relevant::{Work, above_floor};
use super::selection::Selection;
use super::snapshot::CatalogSnapshot;
use super::view::EntryView;
use crate::anchors::{AnchorChecker, Pace};
use crate::format::Document;
use crate::index::{Area, Attribute, BrokenFile, Index, Recency};
use crate::model::{Entry, Error, Id, Kind, Result, Scope};
use crate::search::{self, Admission};
use crate::triggers::{Cues, Guard, KINDS_WITH_TRIGGERS, Move, ToolAction};
use crate::workspace::Call;

/// What one call reads. Each answer is of the files as they are then, and sees the call's own
/// writes. Only the files that can hold the kinds asked for are looked at.
pub struct Catalog<'a> {
    call: &'a Call,
    stand_ins: Option<StandIns>,
    docs: ProjectDocs<'a>,
    checker: Rc<AnchorChecker>,
    recency: Cell<Recency>,
    surveyor: Surveyor<'a>,
    has_personal_memories: bool,
}

struct StandIns {
    documents: Vec<Arc<Document>>,
    index: Index,
}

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

impl<'a> Catalog<'a> {
    pub fn of(call: &'a Call) -> Self {
        Self::at_pace(call, Pace::Thorough, Recency::Since(call.started()))
    }

    fn at_pace(call: &'a Call, pace: Pace, recency: Recency) -> Self {
        let checker = Rc::new(AnchorChecker::at_pace(call, pace));
        Self {
            call,
            stand_ins: None,
            docs: ProjectDocs::new(call, checker.clone()),
            surveyor: Surveyor::new(call, checker.clone(), pace),
            checker,
            recency: Cell::new(recency),
            has_personal_memories: true,
        }
    }

    /// Answers as if there were no private or user memories. It is for answers that may be
    /// committed, or that must be the same for the whole team.
    pub fn without_personal(call: &'a Call) -> Self {
        Self {
            has_personal_memories: false,
            ..Self::of(call)
        }
    }

    /// For a hook at a tool call, which cannot sweep a large folder each time. What
    /// [`Self::triggered`] and [`Self::relevant`] return is as it is on disk, but they may miss
    /// an entry that was edited in place in the last half minute.
    pub fn in_a_hurry(call: &'a Call) -> Self {
        Self::at_pace(call, Pace::Hurried, Recency::AboutSince(call.started()))
    }

    /// Returns the checker that its views share.
    pub fn checker(&self) -> &AnchorChecker {
        &self.checker
    }

    pub fn root(&self) -> &Path {
        self.call.root()
    }

    pub fn docs(&self) -> &ProjectDocs<'a> {
        &self.docs
    }

    /// Adds earlier versions of the project's broken files, as if they were on disk.
    pub fn with_stand_ins(self, documents: Vec<Arc<Document>>) -> Result<Self> {
        if documents.is_empty() {
            return Ok(self);
        }
        let index = Index::of_documents(self.call.store().clone(), &documents)?;
        Ok(Self {
            stand_ins: Some(StandIns { documents, index }),
            ..self
        })
    }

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
                if let Some(doc) = self.docs.with_id(id)? {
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

    /// Returns the live entries that have a trigger which fires at `cues`, in no order.
    pub fn triggered(&self, cues: &Cues) -> Result<Vec<EntryView>> {
        if cues.is_empty() {
            return Ok(Vec::new());
        }
        let mut views = self.ask_for_current(&KINDS_WITH_TRIGGERS, |snapshot| {
            snapshot.views(snapshot.gather(|reader| reader.triggered(cues))?)
        })?;
        views.retain(|view| view.is_live);
        Ok(views)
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

    /// Returns the live guards, in file order.
    pub fn guards(&self) -> Result<Vec<EntryView>> {
        self.ask(&KINDS_WITH_TRIGGERS, |snapshot| {
            let mut guards =
                snapshot.gather(|reader| reader.with_attribute(&Attribute::guard()))?;
            guards.sort_by(|one, other| file_order(one, other));
            let mut views = snapshot.views(guards)?;
            views.retain(|view| view.is_live);
            Ok(views)
        })
    }

    /// Returns the live guards that `action` runs into.
    pub fn guards_against(&self, action: &ToolAction) -> Result<Vec<EntryView>> {
        if action.is_empty() {
            return Ok(Vec::new());
        }
        let mut views = self.ask_for_current(&KINDS_WITH_TRIGGERS, |snapshot| {
            let mut near = snapshot.gather(|reader| reader.guards_near(action))?;
            near.retain(|entry| {
                Guard::of(entry).is_some_and(|guard| guard.stops(action).is_some())
            });
            snapshot.views(near)
        })?;
        views.retain(|view| view.is_live);
        Ok(views)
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
            for document in self
                .stand_ins
                .iter()
                .flat_map(|stand_ins| &stand_ins.documents)
            {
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

    /// Asks again, and then in no hurry, if the file of an entry in the answer has changed.
    fn ask_for_current(
        &self,
        kinds: &[Kind],
        question: impl Fn(&CatalogSnapshot) -> Result<Vec<EntryView>>,
    ) -> Result<Vec<EntryView>> {
        if let Recency::AboutSince(instant) = self.recency.get() {
            let current = self.ask(kinds, |snapshot| {
                let views = question(snapshot)?;
                Ok((!snapshot.has_outdated(&views)?).then_some(views))
            })?;
            if let Some(views) = current {
                return Ok(views);
            }
            self.recency.set(Recency::Since(instant));
        }
        self.ask(kinds, question)
    }

    pub(super) fn ask<T>(
        &self,
        kinds: &[Kind],
        question: impl Fn(&CatalogSnapshot) -> Result<T>,
    ) -> Result<T> {
        self.ask_among(kinds, false, question)
    }

    /// Runs `question` on the fresh indexes. It can fail only through damage to one of them, so
    /// it is then asked again of a rebuilt cache, and at last of an index in memory.
    fn ask_among<T>(
        &self,
        kinds: &[Kind],
        has_docs: bool,
        question: impl Fn(&CatalogSnapshot) -> Result<T>,
    ) -> Result<T> {
        for is_first_failure in [true, false] {
            let answer = question(&self.snapshot(kinds, has_docs)?);
            let Err(cause) = &answer else { return answer };
            let of_docs = has_docs.then(|| self.docs.index());
            for index in self.call.stores().indexes().chain(of_docs) {
                index.recover(cause, is_first_failure);
            }
        }
        question(&self.snapshot(kinds, has_docs)?)
    }

    fn snapshot(&self, kinds: &[Kind], has_docs: bool) -> Result<CatalogSnapshot<'_>> {
        let recency = self.recency.get();
        let mut readers = Vec::new();
        for index in self.call.stores().indexes() {
            let scope = index.store().scope();
            let mut areas = Area::holding(kinds, scope);
            if scope.is_personal() && !self.has_personal_memories {
                areas.retain(|area| *area != Area::Memories);
            }
            if !areas.is_empty() {
                readers.push(index.read(&areas, recency)?);
            }
        }
        let stand_ins = match &self.stand_ins {
            Some(stand_ins) => Some(
                stand_ins
                    .index
                    .read(&Area::holding(kinds, Scope::Project), recency)?,
            ),
            None => None,
        };
        let expiry = self
            .call
            .policy()
            .config_or_defaults()
            .working_memory_expiry();
        Ok(CatalogSnapshot {
            readers,
            stand_ins,
            docs: if has_docs { self.docs.read()? } else { None },
            expiry,
            checker: self.checker.clone(),
        })
    }
}
