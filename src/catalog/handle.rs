//! The catalog of one call: which indexes it reads, and asking again when one of them fails.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::documents::ProjectDocs;
use super::moves::Surveyor;
use super::snapshot::CatalogSnapshot;
use super::view::EntryView;
use crate::anchors::{AnchorChecker, Pace};
use crate::format::Document;
use crate::index::{Area, Index, Recency};
use crate::model::{Kind, Result, Scope};
use crate::workspace::Call;

/// What one call reads. Each answer is of the files as they are then, and sees the call's own
/// writes. Only the files that can hold the kinds asked for are looked at.
pub struct Catalog<'a> {
    pub(super) call: &'a Call,
    stand_ins: Option<StandIns>,
    docs: ProjectDocs<'a>,
    checker: Rc<AnchorChecker>,
    recency: Cell<Recency>,
    pub(super) surveyor: Surveyor<'a>,
    has_personal_memories: bool,
}

struct StandIns {
    documents: Vec<Arc<Document>>,
    index: Index,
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

    pub(super) fn stand_in_documents(&self) -> &[Arc<Document>] {
        self.stand_ins
            .as_ref()
            .map_or(&[], |stand_ins| &stand_ins.documents)
    }

    /// Asks again, and then in no hurry, if the file of an entry in the answer has changed.
    pub(super) fn ask_for_current(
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
    pub(super) fn ask_among<T>(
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
