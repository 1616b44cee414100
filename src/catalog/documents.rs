//! The project's documents and rule files, as one call reads them.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::snapshot::CatalogSnapshot;
use super::view::EntryView;
use crate::anchors::AnchorChecker;
use crate::docs::{self, DocChoice, DocUse};
use crate::git::Git;
use crate::index::{DocFiles, Index, IndexProgress, Reader};
use crate::model::{Entry, Id, Result, Time};
use crate::store::FileStat;
use crate::triggers::Cues;
use crate::workspace::Call;

const MAX_DOCUMENTS: usize = 20_000;
/// The other skipped documents are counted.
const MAX_WARNINGS: usize = 5;

pub struct ProjectDocs<'a> {
    call: &'a Call,
    checker: Rc<AnchorChecker>,
    tracked: OnceCell<Vec<String>>,
}

impl<'a> ProjectDocs<'a> {
    pub(super) fn new(call: &'a Call, checker: Rc<AnchorChecker>) -> Self {
        Self {
            call,
            checker,
            tracked: OnceCell::new(),
        }
    }

    /// Returns the section or the rule that has `id`.
    pub fn with_id(&self, id: Id) -> Result<Option<EntryView>> {
        if !self.tracked().is_empty() {
            let files = self.files(self.tracked(), DocUse::Search);
            let mut sections = self.ask(self.index(), files, |reader| reader.with_id(id))?;
            if let Some(section) = sections.pop() {
                return Ok(Some(section));
            }
        }
        self.rule_with_id(id)
    }

    /// It knows the rules of the project's root, and those of packages that an event has been in.
    pub fn rule_with_id(&self, id: Id) -> Result<Option<EntryView>> {
        let paths = docs::rules_above(self.call.root(), &[], &self.choice());
        let mut rules = self.ask_of_rules(&paths, |reader| reader.with_id(id))?;
        Ok(rules.pop())
    }

    /// Returns the live rules whose scope has a file of `cues`.
    pub fn rules_at(&self, cues: &Cues) -> Result<Vec<EntryView>> {
        if cues.files.is_empty() {
            return Ok(Vec::new());
        }
        let paths = docs::rules_above(self.call.root(), &cues.paths(), &self.choice());
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let mut rules = self.ask_of_rules(&paths, |reader| {
            self.warn_of_skipped(reader)?;
            reader.triggered(cues)
        })?;
        rules.retain(|rule| rule.is_live);
        Ok(rules)
    }

    /// Indexes the documents ahead, and returns how many there are.
    pub fn build(&self, is_anew: bool, progress: &dyn IndexProgress) -> Result<usize> {
        if is_anew {
            self.index().discard()?;
        }
        if !self.tracked().is_empty() {
            let files = self.files(self.tracked(), DocUse::Search);
            self.index().build_docs(files, progress)?;
        }
        Ok(self.tracked().len())
    }

    /// Opens the sections for reading. Returns `None` for a project with no documents.
    pub(super) fn read(&self) -> Result<Option<Reader<'a>>> {
        if self.tracked().is_empty() {
            return Ok(None);
        }
        let files = self.files(self.tracked(), DocUse::Search);
        let reader = self.index().read_docs(files)?;
        self.warn_of_skipped(&reader)?;
        Ok(Some(reader))
    }

    pub(super) fn index(&self) -> &'a Index {
        self.call.workspace().docs_index()
    }

    fn setting(&self) -> Option<&'a [String]> {
        self.call.policy().config_or_defaults().docs.as_deref()
    }

    fn choice(&self) -> DocChoice<'a> {
        DocChoice::of(self.setting())
    }

    fn files<'b>(&'b self, paths: &'b [String], purpose: DocUse) -> DocFiles<'b> {
        DocFiles {
            root: self.call.root(),
            paths,
            purpose,
        }
    }

    fn tracked(&self) -> &[String] {
        self.tracked.get_or_init(|| {
            let mut paths = self.list_tracked().unwrap_or_default();
            if paths.len() > MAX_DOCUMENTS {
                self.call.warn(format!(
                    "Only the first {MAX_DOCUMENTS} of {} documents are searched. Choose among \
                     them with `docs` in config.json.",
                    paths.len()
                ));
                paths.truncate(MAX_DOCUMENTS);
            }
            paths
        })
    }

    /// The list is kept for as long as git's index and the setting stay the same.
    fn list_tracked(&self) -> Option<Vec<String>> {
        let (root, choice) = (self.call.root(), self.choice());
        if choice.is_off() {
            return None;
        }
        let stat = FileStat::of(&Git::at(root).index_file()?.metadata().ok()?);
        let list = || match choice.tracked(root) {
            // A project with no documents and no memory gets no cache.
            Ok(paths) if paths.is_empty() && !self.call.workspace().has_memory() => None,
            Ok(paths) => Some(paths),
            Err(failure) => {
                let fix = failure.fix();
                self.call
                    .warn(format!("No documents are searched, as {failure}. {fix}."));
                None
            }
        };
        if stat.is_racy() {
            return list();
        }
        let key = format!("{} {:?}", stat.fingerprint(), self.setting());
        self.index().memo("tracked", &key).get_or(list)
    }

    /// Rules are in the store's own index, which a tool event has open anyway.
    fn ask_of_rules(
        &self,
        paths: &[String],
        question: impl Fn(&Reader) -> Result<Vec<Arc<Entry>>>,
    ) -> Result<Vec<EntryView>> {
        let index = self.call.stores().project_index();
        let mut rules = self.ask(index, self.files(paths, DocUse::Rule), question)?;
        let choice = self.choice();
        rules.retain(|rule| choice.includes(rule.file()));
        Ok(rules)
    }

    /// A question that fails is asked again of a rebuilt cache, and at last of an index in memory.
    fn ask(
        &self,
        index: &Index,
        files: DocFiles,
        question: impl Fn(&Reader) -> Result<Vec<Arc<Entry>>>,
    ) -> Result<Vec<EntryView>> {
        let answer = || {
            let entries = question(&index.read_docs(files)?)?;
            // A document's state depends on nothing else.
            let alone = CatalogSnapshot {
                readers: Vec::new(),
                stand_ins: None,
                docs: None,
                expiry: Time::EARLIEST,
                checker: self.checker.clone(),
            };
            alone.views(entries)
        };
        for is_first_failure in [true, false] {
            match answer() {
                Err(cause) => index.recover(&cause, is_first_failure),
                views => return views,
            }
        }
        answer()
    }

    fn warn_of_skipped(&self, reader: &Reader) -> Result<()> {
        let skipped = reader.broken_files()?;
        for file in skipped.iter().take(MAX_WARNINGS) {
            self.call.warn(&file.message);
        }
        if skipped.len() > MAX_WARNINGS {
            self.call.warn(format!(
                "{} more documents are skipped. `agi-mcp check --docs` lists them.",
                skipped.len() - MAX_WARNINGS
            ));
        }
        Ok(())
    }
}
