//! What an anchor held when it was stored: one item of an entry's `hashes`.

use std::fmt;

use super::line_hashes::LineHashes;
use crate::model::Anchor;
use crate::model::Entry;
use crate::model::field::HASHES;

/// Written `src/pool.rs:10-24 3f2a9c01b7de`, and then `x3` if the file had those lines three times.
///
/// Each names its anchor, so that `files` may be edited or merged without a hash going astray.
pub struct AnchorHash {
    anchor: Anchor,
    hash: u64,
    /// How often the file had these lines. If fewer copies remain, the anchored one may be the
    /// one that changed, and another must not pass for it.
    copies: usize,
}

impl AnchorHash {
    /// Hashes the anchor's part of `file`. Returns `None` for lines past the end.
    pub fn of(anchor: &Anchor, file: &LineHashes) -> Option<Self> {
        let hash = file.hash(anchor.lines.as_ref())?;
        let copies = match &anchor.lines {
            Some(lines) => file.find(lines, hash).count(),
            None => 1,
        };
        Some(Self {
            anchor: anchor.clone(),
            hash,
            copies,
        })
    }

    /// Returns the entry's hashes for `anchor`. There are several after two branches verified it.
    pub fn stored(entry: &Entry, anchor: &Anchor) -> Vec<Self> {
        let texts = entry.get(HASHES).unwrap_or_default();
        texts
            .iter()
            .filter_map(|text| Self::parse(text))
            .filter(|stored| stored.anchor == *anchor)
            .collect()
    }

    fn parse(mut text: &str) -> Option<Self> {
        let mut copies = 1;
        if let Some((rest, suffix)) = text.rsplit_once(" x")
            && let Ok(count) = suffix.parse()
        {
            text = rest;
            copies = count;
        }
        let (anchor, hash) = text.rsplit_once(' ')?;
        Some(Self {
            anchor: Anchor::parse(anchor),
            hash: u64::from_str_radix(hash, 16).ok()?,
            copies,
        })
    }

    /// Returns where the hashed content is now, if it is still in the file. Of several copies, it
    /// picks the nearest to the old lines.
    pub fn locate_in(&self, file: &LineHashes) -> Option<Anchor> {
        if file.hash(self.anchor.lines.as_ref()) == Some(self.hash) {
            return Some(self.anchor.clone());
        }
        let old_lines = self.anchor.lines.as_ref()?;
        let matches: Vec<_> = file.find(old_lines, self.hash).collect();
        if matches.len() < self.copies {
            return None;
        }
        let nearest = matches
            .into_iter()
            .min_by_key(|lines| lines.start().abs_diff(*old_lines.start()))?;
        Some(Anchor {
            path: self.anchor.path.clone(),
            lines: Some(nearest),
            symbol: None,
        })
    }
}

impl fmt::Display for AnchorHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:012x}", self.anchor, self.hash)?;
        if self.copies > 1 {
            write!(f, " x{}", self.copies)?;
        }
        Ok(())
    }
}
