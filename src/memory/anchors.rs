//! The files, or lines of files, that an entry is about.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Component, Path};

use super::Project;
use crate::model::field::FILES;
use crate::model::{Entry, Error, Result, excerpt};

/// `path` or `path:10-24`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub path: String,
    /// Counted from 1.
    pub lines: Option<RangeInclusive<usize>>,
}

impl Anchor {
    pub fn parse(text: &str) -> Self {
        let text = text.trim().replace('\\', "/");
        let ranged = text.rsplit_once(':').and_then(|(path, range)| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some((path, first.parse().ok()?..=last.parse().ok()?))
        });
        let (path, lines) = ranged.map_or((&*text, None), |(path, lines)| (path, Some(lines)));
        Self { path: path.trim_start_matches("./").trim_end_matches('/').into(), lines }
    }

    /// An argument as it is stored: relative to the project, and within it.
    pub fn checked(project: &Project, text: &str) -> Result<Self> {
        let Self { path, lines } = Self::parse(text);
        let relative = Path::new(&path).strip_prefix(&project.root).unwrap_or(Path::new(&path));
        let names: Option<Vec<_>> = (relative.components())
            .map(|step| {
                matches!(step, Component::Normal(_)).then(|| step.as_os_str().to_string_lossy())
            })
            .collect();
        let wrong = |why: &str| Error::invalid(format!("`{}` in files {why}.", excerpt(text, 80)));
        let names = names.filter(|names| !names.is_empty());
        let path = names.ok_or_else(|| wrong("must be a path within the project"))?.join("/");
        if lines.as_ref().is_some_and(|lines| *lines.start() == 0 || lines.is_empty()) {
            return Err(wrong("must give its lines as first-last, counted from 1"));
        }
        Ok(Self { path, lines })
    }

    /// Whether one of the two paths is the other, or a folder that holds it.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (one, other) = (Path::new(&self.path), Path::new(&other.path));
        one.starts_with(other) || other.starts_with(one)
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lines {
            Some(lines) if lines.start() == lines.end() => {
                write!(f, "{}:{}", self.path, lines.start())
            }
            Some(lines) => write!(f, "{}:{}-{}", self.path, lines.start(), lines.end()),
            None => f.write_str(&self.path),
        }
    }
}

/// Ties an entry to `files`, in place of those that it had.
pub fn anchored(project: &Project, entry: Entry, files: &[String]) -> Result<Entry> {
    let anchors = files.iter().map(|file| Ok(Anchor::checked(project, file)?.to_string()));
    Ok(entry.with(FILES, anchors.collect::<Result<Vec<_>>>()?))
}
