//! What an anchor's path holds now, and the hash of any run of its lines.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

/// Searches and briefings read anchored files, so a larger one is only checked for being there.
pub const MAX_BYTES: u64 = 4 << 20;

// Hashes are committed, so these numbers are part of the file format.
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const HASH_BITS: u32 = 48;

pub enum Content {
    Absent,
    /// A symbolic link leads out of the project.
    Outside,
    Folder,
    /// Too large, forbidden, or no regular file.
    Unread,
    /// Its bytes count as one line.
    Binary(Lines),
    Text(Lines),
}

impl Content {
    /// `path` has only plain steps.
    pub fn read(root: &Path, path: &str) -> Self {
        let (Ok(root), Ok(place)) = (root.canonicalize(), root.join(path).canonicalize()) else {
            return Self::Absent;
        };
        if !place.starts_with(root) {
            return Self::Outside;
        }
        match place.metadata() {
            Ok(found) if found.is_dir() => Self::Folder,
            Ok(found) if found.is_file() && found.len() <= MAX_BYTES => {
                let mut bytes = Vec::with_capacity(found.len() as usize + 1);
                let read =
                    File::open(place).and_then(|it| it.take(MAX_BYTES).read_to_end(&mut bytes));
                read.map_or(Self::Unread, |_| Self::of(&bytes))
            }
            _ => Self::Unread,
        }
    }

    fn of(bytes: &[u8]) -> Self {
        if bytes.contains(&0) {
            return Self::Binary(Lines::of([bytes].into_iter()));
        }
        let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let lines = text.split_inclusive(|byte| *byte == b'\n').map(|mut line| {
            while let [rest @ .., b'\r' | b'\n'] = line {
                line = rest;
            }
            line
        });
        Self::Text(Lines::of(lines))
    }
}

/// A polynomial hash of each start of a file. Two of them give the hash of the lines between, so
/// looking for moved lines costs one multiplication a line.
pub struct Lines {
    starts: Vec<u64>,
}

impl Lines {
    fn of<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Self {
        let fnv = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(FNV_PRIME);
        let starts = lines.scan(0_u64, |start, line| {
            let line = line.iter().fold(FNV_OFFSET, fnv);
            *start = start.wrapping_add(line ^ (line >> 32)).wrapping_mul(BASE);
            Some(*start)
        });
        Self {
            starts: [0].into_iter().chain(starts).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Of the whole file for `None`. There is none for lines past the end.
    pub fn hash(&self, lines: Option<&RangeInclusive<usize>>) -> Option<u64> {
        let (before, last) = lines.map_or((0, self.count()), |it| (it.start() - 1, *it.end()));
        self.runs(last - before).nth(before)
    }

    /// Each run of as many lines as `lines` that has this hash.
    pub fn find(
        &self,
        lines: &RangeInclusive<usize>,
        hash: u64,
    ) -> impl Iterator<Item = RangeInclusive<usize>> + use<'_> {
        let length = lines.end() - lines.start() + 1;
        let found = self
            .runs(length)
            .enumerate()
            .filter(move |(_, run)| *run == hash);
        found.map(move |(before, _)| before + 1..=before + length)
    }

    fn runs(&self, length: usize) -> impl Iterator<Item = u64> {
        let shift = BASE.wrapping_pow(length as u32);
        let ends = self.starts.get(length..).unwrap_or_default();
        let hash = move |(start, end): (&u64, &u64)| end.wrapping_sub(start.wrapping_mul(shift));
        self.starts
            .iter()
            .zip(ends)
            .map(move |run| hash(run) >> (u64::BITS - HASH_BITS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Lines {
        let Content::Text(lines) = Content::of(text.as_bytes()) else {
            panic!("binary")
        };
        lines
    }

    #[test]
    fn two_runs_have_one_hash_only_if_they_have_the_same_lines() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let words: Vec<_> = (0..40)
                .map(|_| ["a", "b", "ab", ""][random.usize(..4)])
                .collect();
            let file = lines(&(words.join("\r\n") + "\r\n"));
            let (before, length) = (random.usize(..35), random.usize(1..6));
            let run = &words[before..before + length];
            let hash = lines(&(run.join("\n") + "\n")).hash(None).unwrap();
            let same = words
                .windows(length)
                .zip(1..)
                .filter(|(other, _)| *other == run);
            let found = file.find(&(1..=length), hash).map(|run| *run.start());
            assert_eq!(
                Vec::from_iter(found),
                Vec::from_iter(same.map(|(_, first)| first))
            );
        }
    }
}
