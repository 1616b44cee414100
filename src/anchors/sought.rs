//! An anchor with what is known of its content: how to tell it in a file, now or in the past.

use std::ops::RangeInclusive;

use super::content::{FileContent, FileVersion};
use super::fingerprint::Fingerprint;
use super::repository::{HEAD, Repository};
use crate::model::{Anchor, Entry, Time};
use crate::syntax::{Symbol, last_name};

/// How many old versions are parsed, where none has the very text.
const MAX_PARSED_VERSIONS: usize = 10;

#[derive(Clone)]
pub struct Sought {
    /// It is checked.
    pub anchor: Anchor,
    /// With none, the anchor only has to exist.
    pub fingerprints: Vec<Fingerprint>,
    /// When its entry was written.
    pub time: Option<Time>,
}

/// The last version of the anchor's file that had its content.
pub struct OldVersion {
    pub revision: String,
    pub file: FileVersion,
    pub lines: RangeInclusive<usize>,
}

impl Sought {
    pub fn new(entry: &Entry, anchor: Anchor) -> Self {
        Self {
            fingerprints: Fingerprint::stored(entry, &anchor),
            anchor,
            time: entry.time,
        }
    }

    pub fn is_whole(&self) -> bool {
        !self.anchor.is_part()
    }

    /// Without a hash, the file may have been gone already when the entry was written. Then the
    /// entry is about the old name, as in "never bring this back".
    pub fn renames_count_since(&self) -> Option<Time> {
        self.time.filter(|_| self.fingerprints.is_empty())
    }

    /// Returns the anchor as it would be at `path`, with its content on `lines` if those are known.
    pub fn placed(&self, path: &str, lines: Option<RangeInclusive<usize>>) -> Anchor {
        let own_lines = self.anchor.lines.clone();
        Anchor {
            path: path.into(),
            lines: own_lines.map(|own| lines.unwrap_or(own)),
            symbol: self.anchor.symbol.clone(),
        }
    }

    pub fn find_at(&self, path: &str, content: &FileContent) -> Option<Anchor> {
        match content.file() {
            Some(file) => Some(self.placed(path, Some(self.find_in(file)?))),
            None => {
                (content.exists() && self.fingerprints.is_empty()).then(|| self.placed(path, None))
            }
        }
    }

    pub fn find_in(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        if !self.fingerprints.is_empty() {
            return self.fingerprints.iter().find_map(|one| one.find(file));
        }
        match (&self.anchor.lines, &self.anchor.symbol) {
            (_, Some(name)) => lines_of_symbol(file, name),
            (Some(lines), _) => {
                let is_there = file.is_binary || file.lines.hash(Some(lines)).is_some();
                is_there.then(|| lines.clone())
            }
            (None, None) => Some(1..=file.lines.line_count()),
        }
    }

    /// Like [`Self::find_in`], but only for a file that is as it was. It parses nothing.
    pub fn find_untouched(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        let mut fingerprints = self.fingerprints.iter();
        fingerprints.find_map(|one| one.find_untouched(file))
    }

    /// Returns whether the old content would tell more than the hashes do, as it does for those
    /// of the first release.
    pub fn is_incomplete(&self) -> bool {
        self.fingerprints.iter().any(Fingerprint::is_plain)
    }

    pub fn old_version(&self, repository: &Repository) -> Option<OldVersion> {
        let path = &self.anchor.path;
        let by_text =
            |file: &FileVersion| self.fingerprints.iter().find_map(|one| one.find_text(file));
        let by_code = |file: &FileVersion| self.find_in(file);
        let version_at = |revision: &str, find: &dyn Fn(&FileVersion) -> Option<_>| {
            let file = repository.file_at(revision, path)?;
            Some(OldVersion {
                revision: if revision.is_empty() { HEAD } else { revision }.into(),
                lines: find(&file)?,
                file,
            })
        };
        if let Some(found) = version_at(HEAD, &by_code).or_else(|| version_at("", &by_code)) {
            return Some(found);
        }
        let earlier = repository.earlier_revisions(path);
        let mut with_same_text = earlier.iter().filter(|_| !self.fingerprints.is_empty());
        let mut latest = earlier.iter().take(MAX_PARSED_VERSIONS);
        let is_text_only =
            !self.fingerprints.is_empty() && self.fingerprints.iter().all(Fingerprint::is_plain);
        match with_same_text.find_map(|revision| version_at(revision, &by_text)) {
            None if !is_text_only => latest.find_map(|revision| version_at(revision, &by_code)),
            found => found,
        }
    }

    /// Returns the fingerprint that the old content gives, where the entry's own tell less.
    pub fn completion(&self, old: &OldVersion) -> Option<Fingerprint> {
        let mut plain = self.fingerprints.iter().filter(|one| one.is_plain());
        plain.find_map(|one| one.completed_from(&old.file, one.find_text(&old.file)?))
    }
}

impl OldVersion {
    /// Returns the name of the symbol that the lines are, with at most comments around it.
    pub fn symbol_name(&self) -> Option<String> {
        let outline = &self.file.code()?.outline;
        let lines = outline.lines_of(&outline.tokens_on(&self.lines)?);
        let symbols = outline.symbols();
        // Lines may leave out the attributes above a function.
        let is_it = |symbol: &&Symbol| {
            symbol.lines().end() == lines.end()
                && symbol.lines().start() <= lines.start()
                && symbol.name_line() >= *lines.start()
        };
        symbols.iter().find(is_it).map(Symbol::long_name)
    }
}

/// Returns the lines of a symbol. In a file that is not parsed, or not in full, any mention of its
/// name counts, and it stands for the whole file.
pub fn lines_of_symbol(file: &FileVersion, name: &str) -> Option<RangeInclusive<usize>> {
    if let Some(code) = file.code() {
        let defined = code.outline.symbols_named(name).first().map(Symbol::lines);
        if defined.is_some() || !code.outline.has_errors() {
            return defined;
        }
    }
    let name = last_name(name).to_lowercase();
    let text = file.text().to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
    let is_mentioned = words.any(|word| word == name.trim_start_matches('#'));
    is_mentioned.then(|| 1..=file.lines.line_count())
}

pub fn text_on(file: &FileVersion, lines: &RangeInclusive<usize>) -> String {
    let up_to_last = file.text().split_inclusive('\n').take(*lines.end());
    up_to_last.skip(lines.start().saturating_sub(1)).collect()
}
