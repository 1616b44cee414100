//! What an anchor held when it was stored: one item of an entry's `hashes`.

use std::fmt;
use std::ops::RangeInclusive;

use super::Anchor;
use super::content::Lines;
use crate::model::Entry;
use crate::model::field::HASHES;

/// `src/pool.rs:10-24 3f2a9c01b7de`, and then `x3` if the file had those lines three times.
///
/// Each names its anchor, so that `files` may be edited or merged without a hash going astray.
pub struct AnchorHash {
    pub anchor: Anchor,
    hash: u64,
    /// With fewer, another copy would pass for the lines that changed.
    copies: usize,
}

impl AnchorHash {
    /// `None` for lines past the end.
    pub fn of(anchor: &Anchor, file: &Lines) -> Option<Self> {
        let hash = file.hash(anchor.lines.as_ref())?;
        let copies = anchor
            .lines
            .as_ref()
            .map_or(1, |lines| file.find(lines, hash).count());
        Some(Self {
            anchor: anchor.clone(),
            hash,
            copies,
        })
    }

    /// An anchor has several after two branches each verified it.
    pub fn stored(entry: &Entry, anchor: &Anchor) -> Vec<Self> {
        let all = entry
            .get(HASHES)
            .into_iter()
            .flatten()
            .filter_map(|text| Self::parse(&text));
        all.filter(|seal| seal.anchor == *anchor).collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let counted = text
            .rsplit_once(" x")
            .and_then(|(rest, n)| Some((rest, n.parse().ok()?)));
        let (text, copies) = counted.unwrap_or((text, 1));
        let (anchor, hash) = text.rsplit_once(' ')?;
        let hash = u64::from_str_radix(hash, 16).ok()?;
        Some(Self {
            anchor: Anchor::parse(anchor),
            hash,
            copies,
        })
    }

    /// Where the same content is now, if it is still in the file.
    pub fn follow(&self, file: &Lines) -> Option<Anchor> {
        if file.hash(self.anchor.lines.as_ref()) == Some(self.hash) {
            return Some(self.anchor.clone());
        }
        let old = self.anchor.lines.as_ref()?;
        let found: Vec<RangeInclusive<usize>> = file.find(old, self.hash).collect();
        let nearest = found
            .iter()
            .min_by_key(|lines| lines.start().abs_diff(*old.start()));
        let lines = nearest.filter(|_| found.len() >= self.copies)?.clone();
        Some(Anchor {
            path: self.anchor.path.clone(),
            lines: Some(lines),
        })
    }
}

impl fmt::Display for AnchorHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:012x}", self.anchor, self.hash)?;
        if self.copies > 1 {
            write!(f, " x{}", self.copies)
        } else {
            Ok(())
        }
    }
}
