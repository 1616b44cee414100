//! One three-way merge for every kind of store file, entry by entry and key by key.
//!
//! Additions from both sides stay, a deletion stays deleted, and an edit beats a prune. Only two
//! different changes to one entry or key are a conflict, and its markers enclose nothing else.

mod comments;
mod lines;
mod markers;
mod replay;
mod sections;
mod sequence;
mod structured;
mod values;

use std::fmt;
use std::sync::Arc;

pub use markers::unmark;
pub use replay::replay;

use super::sections::Sections;
use super::{Document, Layout, Source};
use crate::model::{Diagnostic, FileRef, excerpt};

/// A missing base is an empty one.
#[derive(Clone, Copy, Debug)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut each: impl FnMut(T) -> U) -> Sides<U> {
        Sides {
            base: each(self.base),
            ours: each(self.ours),
            theirs: each(self.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    fn try_map<U, E>(self, mut each: impl FnMut(T) -> Result<U, E>) -> Result<Sides<U>, E> {
        Ok(Sides {
            base: each(self.base)?,
            ours: each(self.ours)?,
            theirs: each(self.theirs)?,
        })
    }

    /// The side that changed, or `None` if both did and not alike.
    fn changed(self) -> Option<T>
    where
        T: PartialEq,
    {
        match self {
            Self { base, ours, theirs } if ours == theirs || base == theirs => Some(ours),
            Self { base, ours, theirs } if base == ours => Some(theirs),
            _ => None,
        }
    }
}

pub struct Merged {
    /// With markers, if there are conflicts.
    pub source: Source,
    pub conflicts: Vec<Conflict>,
}

/// What each side did to one thing.
#[derive(Debug, PartialEq, Eq)]
pub struct Conflict {
    subject: String,
    ours: String,
    theirs: String,
}

impl Conflict {
    fn new(subject: String, versions: Sides<Option<&str>>) -> Self {
        let deed = |version: Option<&str>| match (versions.base, version.map(|it| excerpt(it, 70)))
        {
            (_, None) => "deleted it".into(),
            (None, Some(now)) => format!("added it as `{now}`"),
            (Some(_), Some(now)) => format!("changed it to `{now}`"),
        };
        Self {
            subject,
            ours: deed(versions.ours),
            theirs: deed(versions.theirs),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: ours {}, and theirs {}",
            self.subject, self.ours, self.theirs
        )
    }
}

/// A merge's text, with `\n` line ends.
struct Draft {
    text: String,
    conflicts: Vec<Conflict>,
}

/// What becomes of an entry or key that the sides changed differently.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contested {
    Marked,
    AsInBase,
}

/// Fails only on a side that is not text.
pub fn merge(file: &Arc<FileRef>, bytes: Sides<&[u8]>) -> Result<Merged, Diagnostic> {
    merge_with(Contested::Marked, file, bytes)
}

/// One base from two common ancestors. What they contest stays as it was before either, so that
/// any two different answers to that, a deletion among them, are a conflict again.
pub fn merge_ancestors(file: &Arc<FileRef>, bytes: Sides<&[u8]>) -> Vec<u8> {
    match merge_with(Contested::AsInBase, file, bytes) {
        Ok(merged) if merged.conflicts.is_empty() => merged.source.encode().into_owned(),
        _ => bytes.base.to_vec(),
    }
}

fn merge_with(
    contested: Contested,
    file: &Arc<FileRef>,
    bytes: Sides<&[u8]>,
) -> Result<Merged, Diagnostic> {
    let sources = bytes
        .try_map(Source::decode)
        .map_err(|problem| problem.in_file(&file.display_path))?;
    if let Some(changed) = bytes.changed() {
        return Ok(Merged {
            source: Source::decode(changed)?,
            conflicts: Vec::new(),
        });
    }
    let mut texts = sources
        .as_ref()
        .map(|source| source.text.replace("\r\n", "\n"));
    // A base may hold markers that were committed, or that git made up without our driver. What
    // they enclose is left out, so that two different answers to it are a conflict again.
    if let Some(marked) =
        unmark(&texts.base).filter(|_| unmark(&texts.ours).or(unmark(&texts.theirs)).is_none())
    {
        texts.base = marked.sides.base;
    }
    let documents = texts
        .as_ref()
        .try_map(|text| Document::from_source(file.clone(), Source::new(text)));
    let by_entry = documents
        .ok()
        .and_then(|documents| match documents.ours.layout {
            Layout::Notepad => sections::merge(Sections::Notepad, documents.as_ref(), contested),
            Layout::Journal => sections::merge(Sections::Journal, documents.as_ref(), contested),
            Layout::Single(_) => structured::merge_entry(documents.as_ref(), contested),
            Layout::ProjectMemory | Layout::Json => {
                structured::merge_json(documents.as_ref(), contested)
            }
            Layout::Plain => None,
        });
    // What cannot be read as entries gets git's ordinary merge.
    let Draft {
        mut text,
        mut conflicts,
    } = by_entry.unwrap_or_else(|| lines::merge(texts.as_ref().map(|it| &**it)));
    // Two sound files never become a broken one without a word.
    let is_sound = |text: &String| Document::parse(file.clone(), text.as_bytes()).is_ok();
    if conflicts.is_empty() && !is_sound(&text) && is_sound(&texts.ours) && is_sound(&texts.theirs)
    {
        conflicts.push(Conflict::new(
            "the whole file".into(),
            texts.as_ref().map(|it| Some(&**it)),
        ));
        text = markers::enclose(&texts.ours, &texts.theirs, conflicts.first());
    }
    let style = if sources.ours.text.is_empty() {
        &sources.theirs
    } else {
        &sources.ours
    };
    Ok(Merged {
        source: style.with_text(style.with_line_ends(&text)),
        conflicts,
    })
}

#[cfg(test)]
mod tests;
