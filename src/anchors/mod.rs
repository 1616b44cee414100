//! The files, or lines of files, that an entry is about.

mod checker;
mod content;
mod hash;

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Component, Path};

pub use checker::{AnchorChecker, Staleness};
use content::Content;
use hash::AnchorHash;

use crate::model::field::{FILES, HASHES};
use crate::model::{Entry, Error, Result, Scope, excerpt};
use crate::workspace::Call;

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
        Self {
            path: path.trim_start_matches("./").trim_end_matches('/').into(),
            lines,
        }
    }

    /// An argument as it is stored: relative to the project, and within it.
    pub fn checked(call: &Call, text: &str) -> Result<Self> {
        Self::within(call.root(), text)
    }

    fn within(root: &Path, text: &str) -> Result<Self> {
        let Self { path, lines } = Self::parse(text);
        let relative = Path::new(&path)
            .strip_prefix(root)
            .unwrap_or(Path::new(&path));
        let names: Option<Vec<_>> = (relative.components())
            .map(|step| {
                matches!(step, Component::Normal(_)).then(|| step.as_os_str().to_string_lossy())
            })
            .collect();
        let wrong = |why: &str| wrong_file(text, why);
        let names = names.filter(|names| !names.is_empty());
        let path = names
            .ok_or_else(|| wrong("must be a path within the project"))?
            .join("/");
        if lines
            .as_ref()
            .is_some_and(|lines| *lines.start() == 0 || lines.is_empty())
        {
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

/// Ties an entry to `files` as they are now, in place of those that it had.
pub fn anchored(call: &Call, entry: Entry, files: &[String]) -> Result<Entry> {
    let anchors = files.iter().map(|file| Anchor::checked(call, file));
    sealed(
        call,
        &AnchorChecker::new(call),
        entry,
        anchors.collect::<Result<_>>()?,
    )
}

/// Ties an entry anew to the files that it has. Lines that moved get their new numbers.
pub fn verified(call: &Call, entry: Entry) -> Result<Entry> {
    let checker = AnchorChecker::new(call);
    let anchors = entry.get(FILES).into_iter().flatten().map(|file| {
        let anchor = Anchor::checked(call, &file)?;
        Ok(checker.follow(&entry, &anchor).unwrap_or(anchor))
    });
    let anchors: Vec<_> = anchors.collect::<Result<_>>()?;
    if anchors.is_empty() {
        call.warn(format!(
            "{} has no files, so there was nothing to verify.",
            entry.id
        ));
    }
    sealed(call, &checker, entry, anchors)
}

fn sealed(
    call: &Call,
    checker: &AnchorChecker,
    entry: Entry,
    mut anchors: Vec<Anchor>,
) -> Result<Entry> {
    if entry.location.file.scope == Scope::User && !anchors.is_empty() {
        return Err(no_files_for_the_user());
    }
    let mut seen = HashSet::new();
    anchors.retain(|anchor| seen.insert(anchor.to_string()));
    let mut seals = Vec::new();
    for anchor in &anchors {
        let (path, has_lines) = (&anchor.path, anchor.lines.is_some());
        let wrong = |why: &str| wrong_file(&anchor.to_string(), why);
        match &*checker.content(anchor) {
            Content::Outside => return Err(wrong("is a link that leads out of the project")),
            Content::Folder | Content::Binary(_) if has_lines => {
                return Err(wrong(
                    "is not a text file, so it has no lines. Give the path alone",
                ));
            }
            Content::Text(file) | Content::Binary(file) => {
                let last = file.count();
                let why = format!(
                    "goes past the file's last line, {last}. Give files again, with the lines as they are now"
                );
                seals.push(AnchorHash::of(anchor, file).ok_or_else(|| wrong(&why))?);
            }
            // Its files differ from clone to clone, and some change with every commit.
            Content::Folder => {}
            Content::Unread => call.warn(format!(
                "{path} cannot be read or is over {} MiB, so only its removal will be noticed.",
                content::MAX_BYTES >> 20
            )),
            // An agent may be about to create it.
            Content::Absent => {
                call.warn(format!(
                    "{path} does not exist, so this entry shows as stale. Correct files with \
                     update_memory, or pass it verified: true once the file is there."
                ));
                seals.extend(AnchorHash::stored(&entry, anchor));
            }
        }
    }
    let files = Vec::from_iter(anchors.iter().map(Anchor::to_string));
    Ok(entry.with(FILES, files).with(
        HASHES,
        Vec::from_iter(seals.iter().map(AnchorHash::to_string)),
    ))
}

pub fn no_files_for_the_user() -> Error {
    Error::invalid("A user memory serves every project, so it takes no files.")
}

fn wrong_file(text: &str, why: &str) -> Error {
    Error::invalid(format!("`{}` in files {why}.", excerpt(text, 80)))
}
