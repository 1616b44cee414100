//! Resolves the conflict in one file.

use std::sync::Arc;

use super::ancestor::merge_base_version;
use super::markers::has_markers;
use super::verdict::MergeVerdict;
use crate::format::merge::{Merged, Sides, merge, replay, unmark};
use crate::format::{Document, Layout, Source};
use crate::git::{Git, Stages};
use crate::model::{Entry, Error, FileRef, Result};
use crate::store::Txn;
use crate::team::repository::StoreRepository;

/// Staging comes afterwards, once the write is committed.
const MERGED: MergeVerdict = MergeVerdict::Merged { is_staged: false };

/// A file's versions in git's index. One is `None` where that side lacks the file.
type StagedSides<'a> = Sides<Option<&'a [u8]>>;

pub struct ConflictedFile<'a> {
    git: Git<'a>,
    file: &'a Arc<FileRef>,
    /// The file's path as `git` names it.
    git_path: String,
    marker_size: usize,
    /// `None` unless git has the file as unmerged.
    stages: Option<StagedSides<'a>>,
}

/// One side changed an entry. The other deleted it and added a similar one, and git took that for a
/// rename.
struct MistakenRename<'a> {
    changed_entry: Arc<Entry>,
    new_file: &'a [u8],
}

fn leave_to_user(advice: impl Into<String>) -> MergeVerdict {
    MergeVerdict::Left(advice.into())
}

impl<'a> ConflictedFile<'a> {
    pub fn new(
        repository: &'a StoreRepository,
        file: &'a Arc<FileRef>,
        stages: Option<&'a Stages>,
    ) -> Self {
        let stages =
            stages.map(|[base, ours, theirs]| Sides { base, ours, theirs }.map(Option::as_deref));
        Self {
            git: repository.git(),
            file,
            git_path: repository.git_path(&file.path),
            marker_size: repository.marker_size(&file.path),
            stages,
        }
    }

    /// Marks the file as resolved, if git has it as unmerged. Returns whether it did.
    pub fn stage(&self) -> bool {
        self.stages.is_some() && self.git.stage(&self.git_path)
    }

    pub fn resolve(&self, txn: &mut Txn) -> Result<MergeVerdict> {
        let Some(bytes) = txn.bytes(&self.file.path)? else {
            return Ok(self.verdict_on_missing_file());
        };
        let working =
            Source::decode(&bytes).map_err(|problem| problem.in_file(&self.file.display_path))?;
        let Some(stages) = self.stages else {
            return self.write(txn, &working, self.merge_from_markers(&working)?);
        };

        // The index is exact, but knows nothing of what was typed since git stopped.
        let is_untouched = self.is_as_git_left_it(stages, &working);
        if is_untouched && let Some(rename) = self.mistaken_rename(stages) {
            return self.undo_rename(txn, &rename);
        }
        let is_added_by_one =
            stages.base.is_none() && stages.ours.is_some() != stages.theirs.is_some();
        if is_untouched && is_added_by_one {
            return self.restore_added_file(txn, stages, &working, bytes);
        }
        if let Some(base) = stages.base
            && self.holds_one_entry()
            && (stages.ours.is_none() || stages.theirs.is_none())
        {
            return Ok(self.verdict_on_deleted_entry(base, &bytes));
        }

        let merged = if is_untouched {
            let versions = self.staged_versions(stages);
            self.merge(versions.as_ref().map(Vec::as_slice))?
        } else if self.has_markers(&bytes) {
            self.merge_from_markers(&working)?
        } else {
            return Ok(leave_to_user(
                "it was edited and has no markers: `git add` it when it is right",
            ));
        };
        self.write(txn, &working, merged)
    }

    /// Writes `merged` with the encoding and line ends of `working`. A clean merge must parse.
    fn write(&self, txn: &mut Txn, working: &Source, merged: Merged) -> Result<MergeVerdict> {
        let result = working.with_text(working.with_line_ends(&merged.source.text));
        let verdict = if merged.conflicts.is_empty() {
            Document::from_source(self.file.clone(), result.clone())?;
            MERGED
        } else {
            MergeVerdict::Conflicts(merged.conflicts)
        };
        txn.overwrite(&self.file.path, result.encode().into_owned())?;
        Ok(verdict)
    }

    fn verdict_on_missing_file(&self) -> MergeVerdict {
        let is_deleted_by_both = self
            .stages
            .is_some_and(|stages| stages.ours.is_none() && stages.theirs.is_none());
        if is_deleted_by_both {
            MERGED
        } else {
            leave_to_user("it is gone from the folder: restore it, or `git rm` it")
        }
    }

    fn verdict_on_deleted_entry(&self, base: &[u8], working: &[u8]) -> MergeVerdict {
        // Git may have taken a deletion and a similar new file for a rename.
        if let Some(old) = self.entry_with_written_id(base)
            && let Some(new) = self.entry_with_written_id(working)
            && old.id != new.id
        {
            return MERGED;
        }
        leave_to_user(
            "one side changed it and the other deleted it: `git add` keeps it, `git rm` drops it",
        )
    }

    /// Returns whether nobody has edited the file since git stopped.
    fn is_as_git_left_it(&self, stages: StagedSides, working: &Source) -> bool {
        let auto_merged = self.git.file_at("AUTO_MERGE", &self.git_path);
        let Some(left_by_git) = auto_merged.as_deref().or(stages.ours).or(stages.theirs) else {
            return false;
        };
        Source::decode(left_by_git).is_ok_and(|left| left.text.lines().eq(working.text.lines()))
    }

    fn mistaken_rename(&self, stages: StagedSides<'a>) -> Option<MistakenRename<'a>> {
        if !self.holds_one_entry() {
            return None;
        }
        let base_id = self.entry_with_written_id(stages.base?)?.id;
        let our_file = stages.ours?;
        let their_file = stages.theirs?;
        let our_entry = self.entry_with_written_id(our_file)?;
        let their_entry = self.entry_with_written_id(their_file)?;
        if our_entry.id == base_id && their_entry.id != base_id {
            Some(MistakenRename {
                changed_entry: our_entry,
                new_file: their_file,
            })
        } else if their_entry.id == base_id && our_entry.id != base_id {
            Some(MistakenRename {
                changed_entry: their_entry,
                new_file: our_file,
            })
        } else {
            None
        }
    }

    /// Gives each of the two entries a file of its own.
    fn undo_rename(&self, txn: &mut Txn, rename: &MistakenRename) -> Result<MergeVerdict> {
        txn.overwrite(&self.file.path, rename.new_file.to_vec())?;
        let restored = txn.add_again(&rename.changed_entry)?;
        Ok(leave_to_user(format!(
            "git took it for an entry that one side changed and the other deleted, which is \
             now in {} on its own. Keep or delete that, then `git add` both",
            restored.file()
        )))
    }

    /// Puts the file back as the side that added it had it.
    ///
    /// Both sides deleted one file and added a similar one. Git took that for two renames, and put
    /// a blend of the new files in the place of each.
    fn restore_added_file(
        &self,
        txn: &mut Txn,
        stages: StagedSides,
        working: &Source,
        working_bytes: Vec<u8>,
    ) -> Result<MergeVerdict> {
        let is_ours = stages.ours.is_some();
        let committed = if is_ours {
            self.git.file_at("HEAD", &self.git_path)
        } else {
            self.git.incoming_file(&self.git_path)
        };
        let original = match (committed, unmark(&working.text)) {
            (Some(committed), _) => committed,
            (None, Some(marked)) if is_ours => marked.sides.ours.into_bytes(),
            (None, Some(marked)) => marked.sides.theirs.into_bytes(),
            (None, None) => working_bytes,
        };
        if self.has_markers(&original) {
            return Ok(leave_to_user(
                "git blended it with a similar file: take it from its own branch",
            ));
        }
        let merged = Merged {
            source: Source::decode(&original)?,
            conflicts: Vec::new(),
        };
        self.write(txn, working, merged)
    }

    /// Merges a file with markers, and keeps what was typed into it since git wrote them.
    fn merge_from_markers(&self, working: &Source) -> Result<Merged> {
        let Some(marked) = unmark(&working.text) else {
            return Err(Error::invalid(
                "its conflict markers do not pair up. Complete them, or mend it in an editor.",
            ));
        };
        let versions = match self.stages {
            Some(stages) => Some(self.staged_versions(stages)),
            None => self.committed_versions(),
        };
        if let Some(versions) = &versions
            && let Some(merged) = self.merge_and_replay(versions, &marked.sides)
        {
            return Ok(merged);
        }

        let mut sides = marked.sides.as_ref().map(String::as_bytes);
        if let Some(versions) = &versions {
            sides.base = &versions.base;
        } else if !marked.has_base {
            sides.base = &[];
        }
        self.merge(sides)
    }

    /// Merges `versions` by entry, and then applies the edits that led to `current`.
    fn merge_and_replay(
        &self,
        versions: &Sides<Vec<u8>>,
        current: &Sides<String>,
    ) -> Option<Merged> {
        let versions = versions.as_ref().map(Vec::as_slice);
        let Sides { base, ours, theirs } = versions;
        let by_line = self.git.merged_by_line([base, ours, theirs])?;
        let left_by_git = unmark(&Source::decode(&by_line).ok()?.text)?;
        let by_entry = self.merge(versions).ok()?;
        replay(self.file, by_entry, &left_by_git.sides, current)
    }

    /// Returns the versions in the index. A base with markers, as one that git made up may have, is
    /// made again from the common ancestors.
    fn staged_versions(&self, stages: StagedSides) -> Sides<Vec<u8>> {
        let mut versions = stages.map(|stage| stage.unwrap_or_default().to_vec());
        if self.has_markers(&versions.base)
            && let Some(base) = self.merge_base_version("HEAD", "MERGE_HEAD")
        {
            versions.base = base;
        }
        versions
    }

    /// Returns the versions that went into the merge which committed the markers.
    fn committed_versions(&self) -> Option<Sides<Vec<u8>>> {
        let path = &self.git_path;
        let has_markers = |bytes: &[u8]| self.has_markers(bytes);
        let [ours, theirs] = self.git.parents_of_marked_merge(path, has_markers)?;
        let versions = Sides {
            base: self.merge_base_version(&ours, &theirs),
            ours: self.git.file_at(&ours, path),
            theirs: self.git.file_at(&theirs, path),
        };
        Some(versions.map(Option::unwrap_or_default))
    }

    fn merge_base_version(&self, ours: &str, theirs: &str) -> Option<Vec<u8>> {
        merge_base_version(&self.git, self.file, &self.git_path, &[ours], theirs)
    }

    fn merge(&self, versions: Sides<&[u8]>) -> Result<Merged> {
        Ok(merge(self.file, versions, self.marker_size)?)
    }

    fn has_markers(&self, bytes: &[u8]) -> bool {
        has_markers(bytes, || self.marker_size)
    }

    fn holds_one_entry(&self) -> bool {
        matches!(Layout::of(&self.file.path), Layout::Single(_))
    }

    /// Returns the entry in a version of the file, if its id is written there.
    fn entry_with_written_id(&self, bytes: &[u8]) -> Option<Arc<Entry>> {
        let document = Document::parse(self.file.clone(), bytes).ok()?;
        let entry = document.entries().first()?;
        entry.location.has_written_id.then(|| entry.clone())
    }
}
