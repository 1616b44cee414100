//! The entry-level merge for conflicts that git has already left, open or committed.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::format::merge::{Conflict, Merged, Sides, merge, unmark};
use crate::format::{Document, Layout, Source};
use crate::git::Git;
use crate::memory::Project;
use crate::model::{Error, FileRef, Result};
use crate::store::{FOLDER, Txn};

pub struct Resolution {
    pub file: String,
    pub verdict: Result<Verdict>,
}

pub enum Verdict {
    /// `is_staged` if git had it open, and now counts it as resolved.
    Merged { is_staged: bool },
    /// Markers remain, around these alone.
    Conflicts(Vec<Conflict>),
    /// It takes a person. This says what to do.
    Left(&'static str),
}

/// The base, ours and theirs of a file that git has open.
type Stages = [Option<Vec<u8>>; 3];

pub fn resolve(project: &Project) -> Result<Vec<Resolution>> {
    let (git, store) = (Git::at(&project.root), &project.store);
    let unmerged = git.unmerged(FOLDER);
    let within = |shown: &String| Some(shown.strip_prefix(FOLDER)?.strip_prefix('/')?.to_owned());
    let mut paths: BTreeSet<String> = unmerged.keys().filter_map(within).collect();
    let is_marked = |path: &String| {
        store.read_bytes(path).is_ok_and(|it| it.is_some_and(|it| has_markers(&it)))
    };
    // A README may show markers on purpose, so it counts only while git has it open.
    let is_read = |path: &String| Layout::of(path) != Layout::Plain;
    paths.extend(store.paths("")?.into_iter().filter(is_read).filter(is_marked));

    let resolutions = paths.into_iter().map(|path| {
        let file = store.file_ref(&path);
        let case = Case { git: &git, stages: unmerged.get(&file.shown), file: &file };
        let verdict = project.write(|txn| case.mend(txn)).map(|verdict| match verdict {
            Verdict::Merged { .. } => {
                Verdict::Merged { is_staged: case.stages.is_some() && git.stage(&file.shown) }
            }
            other => other,
        });
        Resolution { file: file.shown.clone(), verdict }
    });
    Ok(resolutions.collect())
}

fn has_markers(bytes: &[u8]) -> bool {
    Source::decode(bytes)
        .is_ok_and(|source| source.text.lines().any(|line| line.starts_with("<<<<<<<")))
}

struct Case<'a> {
    git: &'a Git<'a>,
    file: &'a Arc<FileRef>,
    stages: Option<&'a Stages>,
}

impl Case<'_> {
    fn mend(&self, txn: &mut Txn) -> Result<Verdict> {
        let merged_already = Verdict::Merged { is_staged: false };
        let Some(bytes) = txn.bytes(&self.file.path)? else {
            return Ok(match self.stages {
                Some([_, None, None]) => merged_already,
                _ => Verdict::Left("it is gone from the folder: restore it, or `git rm` it"),
            });
        };
        let working =
            Source::decode(&bytes).map_err(|problem| problem.in_file(&self.file.shown))?;
        let is_working = |other: &Option<Vec<u8>>| {
            let other = other.as_deref().and_then(|other| Source::decode(other).ok());
            other.is_some_and(|other| other.text.lines().eq(working.text.lines()))
        };
        let merged = match self.stages {
            Some([Some(base), ours, theirs])
                if matches!(Layout::of(&self.file.path), Layout::Single(_))
                    && (ours.is_none() || theirs.is_none()) =>
            {
                // Git may have taken a deletion and a similar new file for a rename.
                let id = |bytes| {
                    Some(Document::parse(self.file.clone(), bytes).ok()?.entries().first()?.clone())
                };
                let written = [id(base), id(&bytes)]
                    .map(|it| it.filter(|it| it.location.has_written_id).map(|it| it.id));
                return Ok(match written {
                    [Some(old), Some(new)] if old != new => merged_already,
                    _ => Verdict::Left(
                        "one side changed it and the other deleted it: `git add` keeps it, `git rm` drops it",
                    ),
                });
            }
            // The index is exact, but knows nothing of what was typed since git stopped.
            Some(stages @ [_, ours, theirs])
                if is_working(ours)
                    || (ours.is_none() && is_working(theirs))
                    || is_working(&self.git.file_at("AUTO_MERGE", &self.file.shown)) =>
            {
                let [base, ours, theirs] =
                    stages.each_ref().map(|stage| stage.as_deref().unwrap_or_default());
                merge(self.file, Sides { base, ours, theirs })?
            }
            Some(_) if !has_markers(&bytes) => {
                return Ok(Verdict::Left(
                    "it was edited and has no markers: `git add` it when it is right",
                ));
            }
            _ => self.merge_marked(&working)?,
        };
        let result = working.with_text(working.with_line_ends(&merged.source.text));
        if merged.conflicts.is_empty() {
            Document::from_source(self.file.clone(), result.clone())?;
        }
        txn.overwrite(&self.file.path, result.encode().into_owned())?;
        Ok(if merged.conflicts.is_empty() {
            merged_already
        } else {
            Verdict::Conflicts(merged.conflicts)
        })
    }

    fn merge_marked(&self, working: &Source) -> Result<Merged> {
        let marked = unmark(&working.text).ok_or_else(|| {
            Error::invalid(
                "its conflict markers do not pair up. Complete them, or mend it in an editor.",
            )
        })?;
        let known = match self.stages {
            Some([base, ..]) => base.clone(),
            None if marked.has_base => Some(marked.sides.base.clone().into_bytes()),
            None => self.git.base_of_marked_merge(&self.file.shown, has_markers),
        };
        let Sides { ours, theirs, .. } = marked.sides.as_ref().map(String::as_bytes);
        Ok(merge(self.file, Sides { base: known.as_deref().unwrap_or_default(), ours, theirs })?)
    }
}
