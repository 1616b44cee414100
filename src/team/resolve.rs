//! The entry-level merge for conflicts that git has already left, open or committed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ancestor::common_version;
use crate::format::merge::{Conflict, Merged, Sides, merge, replay, unmark};
use crate::format::{Document, Layout, Source};
use crate::git::{Git, Stages};
use crate::model::{Entry, Error, FileRef, Result};
use crate::store::{FOLDER, Txn, within_store};
use crate::workspace::Call;

pub struct Resolution {
    pub file: String,
    pub verdict: Result<MergeVerdict>,
}

pub enum MergeVerdict {
    /// `is_staged` if git had it open, and now counts it as resolved.
    Merged { is_staged: bool },
    /// Markers remain, around these alone.
    Conflicts(Vec<Conflict>),
    /// It takes a person. This says what to do.
    Left(String),
}

fn left(advice: impl Into<String>) -> Result<MergeVerdict> {
    Ok(MergeVerdict::Left(advice.into()))
}

pub fn resolve(call: &Call) -> Result<Vec<Resolution>> {
    let (git, store) = (Git::at(call.root()), call.store());
    let unmerged = git.unmerged(FOLDER);
    let open = unmerged.keys().filter_map(|shown| within_store(shown));
    let mut paths = BTreeSet::from_iter(open.map(String::from));
    let is_marked = |path: &String| {
        store
            .read_bytes(path)
            .is_ok_and(|it| it.is_some_and(|it| has_markers(&it)))
    };
    // A README may show markers on purpose, so it counts only while git has it open.
    let is_read = |path: &String| Layout::of(path) != Layout::Plain;
    paths.extend(
        store
            .paths("")?
            .into_iter()
            .filter(is_read)
            .filter(is_marked),
    );

    let resolutions = paths.into_iter().map(|path| {
        let file = store.file_ref(&path);
        let case = Case {
            git: &git,
            stages: unmerged.get(&file.display_path),
            file: &file,
        };
        let verdict = call
            .write(|txn| case.mend(txn))
            .map(|verdict| match verdict {
                MergeVerdict::Merged { .. } => MergeVerdict::Merged {
                    is_staged: case.stages.is_some() && git.stage(&file.display_path),
                },
                other => other,
            });
        Resolution {
            file: file.display_path.clone(),
            verdict,
        }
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
    fn mend(&self, txn: &mut Txn) -> Result<MergeVerdict> {
        let merged_already = MergeVerdict::Merged { is_staged: false };
        let Some(bytes) = txn.bytes(&self.file.path)? else {
            return match self.stages {
                Some([_, None, None]) => Ok(merged_already),
                _ => left("it is gone from the folder: restore it, or `git rm` it"),
            };
        };
        let working =
            Source::decode(&bytes).map_err(|problem| problem.in_file(&self.file.display_path))?;
        let is_working = |other: &Option<Vec<u8>>| {
            let other = other
                .as_deref()
                .and_then(|other| Source::decode(other).ok());
            other.is_some_and(|other| other.text.lines().eq(working.text.lines()))
        };
        // The index is exact, but knows nothing of what was typed since git stopped.
        let is_untouched = self.stages.is_some_and(|[_, ours, theirs]| {
            let left_by_git = self.git.file_at("AUTO_MERGE", &self.file.display_path);
            is_working(&left_by_git.or(ours.clone()).or(theirs.clone()))
        });
        if is_untouched && let Some((changed, new)) = self.mistaken_rename() {
            txn.overwrite(&self.file.path, new.to_vec())?;
            return left(format!(
                "git took it for an entry that one side changed and the other deleted, which is \
                 now in {} on its own. Keep or delete that, then `git add` both",
                txn.add_again(&changed)?.file()
            ));
        }
        let merged = match self.stages {
            // Both sides deleted one file and added a similar one. Git took that for two renames,
            // and put a blend of the new files in the place of each.
            Some([None, ours, theirs]) if is_untouched && ours.is_some() != theirs.is_some() => {
                let committed = match ours {
                    Some(_) => self.git.file_at("HEAD", &self.file.display_path),
                    None => self.git.incoming_file(&self.file.display_path),
                };
                let marked = unmark(&working.text).map(|it| {
                    if ours.is_some() {
                        it.sides.ours
                    } else {
                        it.sides.theirs
                    }
                });
                let own = committed
                    .or(marked.map(String::into_bytes))
                    .unwrap_or(bytes);
                if has_markers(&own) {
                    return left("git blended it with a similar file: take it from its own branch");
                }
                Merged {
                    source: Source::decode(&own)?,
                    conflicts: Vec::new(),
                }
            }
            Some([Some(base), ours, theirs])
                if self.holds_one_entry() && (ours.is_none() || theirs.is_none()) =>
            {
                // Git may have taken a deletion and a similar new file for a rename.
                return match [self.entry_with_id(base), self.entry_with_id(&bytes)] {
                    [Some(old), Some(new)] if old.id != new.id => Ok(merged_already),
                    _ => left(
                        "one side changed it and the other deleted it: `git add` keeps it, `git rm` drops it",
                    ),
                };
            }
            Some([base, ours, theirs]) if is_untouched => {
                let base = self.base_from(base);
                let [base, ours, theirs] =
                    [&base, ours, theirs].map(|stage| stage.as_deref().unwrap_or_default());
                merge(self.file, Sides { base, ours, theirs })?
            }
            Some(_) if !has_markers(&bytes) => {
                return left("it was edited and has no markers: `git add` it when it is right");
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
            MergeVerdict::Conflicts(merged.conflicts)
        })
    }

    fn holds_one_entry(&self) -> bool {
        matches!(Layout::of(&self.file.path), Layout::Single(_))
    }

    fn entry_with_id(&self, bytes: &[u8]) -> Option<Arc<Entry>> {
        let document = Document::parse(self.file.clone(), bytes).ok()?;
        document
            .entries()
            .first()
            .filter(|entry| entry.location.has_written_id)
            .cloned()
    }

    /// The base's entry as one side changed it, and the other side's file, if that is another entry.
    fn mistaken_rename(&self) -> Option<(Arc<Entry>, &[u8])> {
        let [base, ours, theirs] = self
            .stages
            .filter(|_| self.holds_one_entry())?
            .each_ref()
            .map(Option::as_deref);
        let id = self.entry_with_id(base?)?.id;
        [(ours?, theirs?), (theirs?, ours?)]
            .into_iter()
            .find_map(|(changed, new)| {
                let changed = self.entry_with_id(changed)?;
                (changed.id == id && self.entry_with_id(new)?.id != id).then_some((changed, new))
            })
    }

    /// The base in the index, unless it has markers, as one that git made up may have.
    fn base_from(&self, staged: &Option<Vec<u8>>) -> Option<Vec<u8>> {
        let marked = staged.as_deref().filter(|base| has_markers(base));
        let remade =
            marked.and_then(|_| common_version(self.git, self.file, &["HEAD"], "MERGE_HEAD"));
        remade.or_else(|| staged.clone())
    }

    fn merge_marked(&self, working: &Source) -> Result<Merged> {
        let marked = unmark(&working.text).ok_or_else(|| {
            Error::invalid(
                "its conflict markers do not pair up. Complete them, or mend it in an editor.",
            )
        })?;
        let versions = self.versions();
        let replayed = versions.as_ref().and_then(|versions| {
            let versions = versions.as_ref().map(Vec::as_slice);
            let as_left = Source::decode(&self.git.merged_by_line([
                versions.base,
                versions.ours,
                versions.theirs,
            ])?)
            .ok()?
            .text;
            replay(
                self.file,
                merge(self.file, versions).ok()?,
                &unmark(&as_left)?.sides,
                &marked.sides,
            )
        });
        if let Some(merged) = replayed {
            return Ok(merged);
        }
        let Sides { base, ours, theirs } = marked.sides.as_ref().map(String::as_bytes);
        let base = versions
            .as_ref()
            .map(|it| &it.base[..])
            .or(marked.has_base.then_some(base));
        Ok(merge(
            self.file,
            Sides {
                base: base.unwrap_or_default(),
                ours,
                theirs,
            },
        )?)
    }

    /// What git merged: from the index, or from the merge that committed the markers.
    fn versions(&self) -> Option<Sides<Vec<u8>>> {
        let (git, path) = (self.git, &self.file.display_path);
        let [base, ours, theirs] = match self.stages {
            Some([base, ours, theirs]) => [self.base_from(base), ours.clone(), theirs.clone()],
            None => {
                let [ours, theirs] = git.parents_of_marked_merge(path, has_markers)?;
                let base = common_version(git, self.file, &[&ours], &theirs);
                [base, git.file_at(&ours, path), git.file_at(&theirs, path)]
            }
        };
        Some(Sides { base, ours, theirs }.map(Option::unwrap_or_default))
    }
}
