//! What an anchor held when it was stored, as an entry's `hashes` spell it.

use std::fmt;
use std::ops::RangeInclusive;

use super::code_hash::CodeHash;
use super::content::FileVersion;
use crate::model::field::HASHES;
use crate::model::{Anchor, Entry};

/// Written `src/pool.rs:10-24 3f2a9c01b7de;rest=…;code=57:…`, and then `x3` if the file had those
/// lines three times.
///
/// Each names its anchor, so that `files` may be edited or merged without a hash going astray.
#[derive(Clone)]
pub struct Fingerprint {
    anchor: Anchor,
    /// Where the content stood. `None` for a whole file, and for a symbol that goes by all of it.
    lines: Option<RangeInclusive<usize>>,
    /// The hash of that text.
    text: u64,
    /// The hash of the rest of the file. If both still hold, nothing needs to be parsed.
    rest: Option<u64>,
    code: Option<CodeHash>,
    /// How often the file had these lines. If fewer copies remain, the anchored one may be the
    /// one that changed, and another must not pass for it.
    copies: usize,
}

impl Fingerprint {
    /// Hashes the anchor's part of `file`. Returns `None` for lines past the end.
    pub fn of(anchor: &Anchor, file: &FileVersion) -> Option<Self> {
        Self::on(anchor, file, None)
    }

    /// Like [`Self::of`]. Of several symbols that the anchor may mean, it takes that on `lines`.
    pub fn on(
        anchor: &Anchor,
        file: &FileVersion,
        lines: Option<RangeInclusive<usize>>,
    ) -> Option<Self> {
        let parsed = file.code();
        let mut copies = 1;
        let (lines, code) = if let Some(name) = &anchor.symbol {
            let symbols = parsed.map(|parsed| parsed.outline.symbols_like(name));
            let symbols = symbols.unwrap_or_default();
            let there = symbols.iter().find(|symbol| Some(symbol.lines()) == lines);
            match parsed.zip(there.or(symbols.first())) {
                Some((parsed, symbol)) => (Some(symbol.lines()), parsed.hash_of_symbol(symbol)),
                None => (None, None),
            }
        } else if let Some(lines) = &anchor.lines {
            let code = parsed.and_then(|parsed| parsed.hash_of_lines(lines));
            let text = file.lines.hash(Some(lines))?;
            copies = match parsed.zip(code) {
                Some((parsed, code)) => parsed.find(code).len(),
                None => file.lines.find(lines, text).count(),
            };
            (Some(lines.clone()), code)
        } else {
            (None, parsed.and_then(|parsed| parsed.hash_of_file()))
        };
        Some(Self {
            anchor: anchor.clone(),
            text: file.lines.hash(lines.as_ref())?,
            rest: lines
                .as_ref()
                .and_then(|lines| file.lines.hash_around(lines)),
            lines,
            code,
            copies,
        })
    }

    /// Returns the entry's fingerprints for `anchor`. There are several after two branches
    /// verified it.
    pub fn stored(entry: &Entry, anchor: &Anchor) -> Vec<Self> {
        let items = entry.get(HASHES).unwrap_or_default();
        let parsed = items.iter().filter_map(|item| Self::parse(item));
        let all: Vec<Self> = parsed.filter(|one| one.anchor == *anchor).collect();
        let is_covered = |plain: &Self| {
            plain.is_plain()
                && all
                    .iter()
                    .any(|one| !one.is_plain() && one.text == plain.text)
        };
        all.iter().filter(|one| !is_covered(one)).cloned().collect()
    }

    /// Returns the items for `hashes`. The first release skips those with more than a hash of
    /// text, so it gets one of its own.
    pub fn to_items(&self) -> Vec<String> {
        let mut items = Vec::new();
        if !self.is_plain() && self.anchor.symbol.is_none() {
            let plain = Self {
                lines: self.anchor.lines.clone(),
                rest: None,
                code: None,
                ..self.clone()
            };
            items.push(plain.to_string());
        }
        items.push(self.to_string());
        items
    }

    pub fn parse(mut item: &str) -> Option<Self> {
        let mut copies = 1;
        if let Some((rest, suffix)) = item.rsplit_once(" x")
            && let Ok(count) = suffix.parse()
        {
            (item, copies) = (rest, count);
        }
        let hex = |digits: &str| u64::from_str_radix(digits, 16).ok();
        let (anchor, hashes) = item.rsplit_once(' ')?;
        let anchor = Anchor::parse(anchor);
        let mut parts = hashes.split(';');
        let mut fingerprint = Self {
            lines: anchor.lines.clone(),
            anchor,
            text: hex(parts.next()?)?,
            rest: None,
            code: None,
            copies,
        };
        for part in parts {
            match part.split_once('=')? {
                ("rest", digits) => fingerprint.rest = hex(digits),
                ("lines", range) => {
                    let (first, last) = range.split_once('-')?;
                    fingerprint.lines = Some(first.parse().ok()?..=last.parse().ok()?);
                }
                ("code", value) => {
                    let (length, digits) = value.split_once(':')?;
                    let length = length.parse().ok().filter(|length| *length > 0)?;
                    let hash = hex(digits)?;
                    fingerprint.code = Some(CodeHash { hash, length });
                }
                // A later release may add more.
                _ => {}
            }
        }
        let lines = fingerprint.lines.as_ref();
        let is_range = lines.is_none_or(|lines| *lines.start() > 0 && !lines.is_empty());
        is_range.then_some(fingerprint)
    }

    pub fn anchor(&self) -> &Anchor {
        &self.anchor
    }

    /// Returns whether it is a hash of text and no more, as the first release wrote them.
    pub fn is_plain(&self) -> bool {
        self.rest.is_none() && self.code.is_none()
    }

    /// Returns whether there is enough of it that the same in another file is no chance.
    pub fn is_distinctive(&self) -> bool {
        const MIN_TOKENS: usize = 12;
        const MIN_LINES: usize = 3;
        match (self.code, &self.lines) {
            (Some(code), _) => code.length >= MIN_TOKENS,
            (None, Some(lines)) => lines.end() - lines.start() + 1 >= MIN_LINES,
            (None, None) => false,
        }
    }

    /// Returns it with all that can be known of its content, which `old` has at `lines`.
    pub fn completed_from(&self, old: &FileVersion, lines: RangeInclusive<usize>) -> Option<Self> {
        let there = Anchor {
            lines: self.anchor.lines.as_ref().map(|_| lines),
            ..self.anchor.clone()
        };
        let complete = Self::of(&there, old)?;
        Some(Self {
            anchor: self.anchor.clone(),
            copies: complete.copies.max(self.copies),
            ..complete
        })
    }

    /// Returns the lines of the content if `file` is the very text that was hashed.
    pub fn find_untouched(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        if file.lines.hash(self.lines.as_ref())? != self.text {
            return None;
        }
        let Some(lines) = &self.lines else {
            return Some(1..=file.lines.line_count());
        };
        let is_same_around = self.is_plain() || file.lines.hash_around(lines) == self.rest;
        is_same_around.then(|| lines.clone())
    }

    /// Returns the lines at which `file` has the content. Code goes by its tokens, unless the file
    /// does not parse.
    pub fn find(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        if let Some(lines) = self.find_untouched(file) {
            return Some(lines);
        }
        let (Some(code), Some(parsed)) = (self.code, self.code.and_then(|_| file.code())) else {
            return self.find_text(file);
        };
        let found = if let Some(name) = &self.anchor.symbol {
            let mut symbols = parsed.outline.symbols_like(name).into_iter();
            let same = symbols.find(|symbol| parsed.hash_of_symbol(symbol) == Some(code));
            same.map(|symbol| symbol.lines())
        } else if self.lines.is_some() {
            let tokens = self.nearest(parsed.find(code));
            tokens.map(|tokens| self.with_comments(tokens, file))
        } else {
            (parsed.hash_of_file() == Some(code)).then(|| 1..=file.lines.line_count())
        };
        if found.is_none() && parsed.outline.has_errors() {
            return self.find_text(file);
        }
        found
    }

    /// Returns the lines at which `file` has the same text.
    pub fn find_text(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        match &self.lines {
            Some(lines) => self.nearest(file.lines.find(lines, self.text).collect()),
            None => self.find_untouched(file),
        }
    }

    /// Returns what stands in place of the lines, if nothing else in the file has changed.
    pub fn find_rewritten(&self, file: &FileVersion) -> Option<RangeInclusive<usize>> {
        let (first, rest) = (*self.lines.as_ref()?.start(), self.rest?);
        let mut ranges = (first..=file.lines.line_count()).map(|last| first..=last);
        ranges.find(|lines| file.lines.hash_around(lines) == Some(rest))
    }

    /// Of several copies, it picks the nearest to the old lines.
    fn nearest(&self, matches: Vec<RangeInclusive<usize>>) -> Option<RangeInclusive<usize>> {
        let old = self.lines.as_ref()?;
        let count = matches.len();
        let distance = |lines: &RangeInclusive<usize>| lines.start().abs_diff(*old.start());
        let nearest = matches.into_iter().min_by_key(distance)?;
        (count >= self.copies || holds(old, &nearest)).then_some(nearest)
    }

    /// Widens the lines of the tokens to the comments and blank lines that were anchored with them.
    fn with_comments(
        &self,
        tokens: RangeInclusive<usize>,
        file: &FileVersion,
    ) -> RangeInclusive<usize> {
        let Some(old) = &self.lines else {
            return tokens;
        };
        let mut same_text = file.lines.find(old, self.text);
        match same_text.find(|lines| holds(lines, &tokens)) {
            Some(lines) => lines,
            None => tokens,
        }
    }
}

fn holds(outer: &RangeInclusive<usize>, inner: &RangeInclusive<usize>) -> bool {
    outer.contains(inner.start()) && outer.contains(inner.end())
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:012x}", self.anchor, self.text)?;
        if let Some(lines) = &self.lines
            && self.lines != self.anchor.lines
        {
            write!(f, ";lines={}-{}", lines.start(), lines.end())?;
        }
        if let Some(rest) = self.rest {
            write!(f, ";rest={rest:012x}")?;
        }
        if let Some(CodeHash { hash, length }) = self.code {
            write!(f, ";code={length}:{hash:012x}")?;
        }
        if self.copies > 1 {
            write!(f, " x{}", self.copies)?;
        }
        Ok(())
    }
}
