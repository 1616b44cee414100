//! The hash of any run of a file's lines.
//!
//! Hashes are committed, so the numbers and byte rules here are part of the file format.

use std::ops::RangeInclusive;

use super::rolling_hash::{RollingHash, combined};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;
const UTF8_BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Lines are counted from 1.
pub struct LineHashes(RollingHash);

impl LineHashes {
    /// Hashes each line. Line ends and a UTF-8 byte order mark do not count.
    pub fn of_text(bytes: &[u8]) -> Self {
        let text = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
        let lines = text.split_inclusive(|byte| *byte == b'\n');
        Self(RollingHash::of(lines.map(without_line_end).map(hash_line)))
    }

    /// Hashes all the bytes as one line.
    pub fn of_binary(bytes: &[u8]) -> Self {
        Self(RollingHash::of([hash_line(bytes)]))
    }

    pub fn line_count(&self) -> usize {
        self.0.count()
    }

    /// Returns the hash of `lines`, or of the whole file for `None`. Lines past the end have none.
    pub fn hash(&self, lines: Option<&RangeInclusive<usize>>) -> Option<u64> {
        match lines {
            Some(lines) => self.0.hash(lines.start().checked_sub(1)?..*lines.end()),
            None => self.0.hash(0..self.line_count()),
        }
    }

    /// Returns one hash for all that is above and below `lines`.
    pub fn hash_around(&self, lines: &RangeInclusive<usize>) -> Option<u64> {
        let above = self.0.hash(0..lines.start().checked_sub(1)?)?;
        let below = self.0.hash(*lines.end()..self.line_count())?;
        Some(combined([above, below]))
    }

    /// Returns each run of as many lines as `lines` that has this hash.
    pub fn find(
        &self,
        lines: &RangeInclusive<usize>,
        hash: u64,
    ) -> impl Iterator<Item = RangeInclusive<usize>> + use<'_> {
        let runs = self.0.runs(lines.end() - lines.start() + 1);
        runs.filter(move |(_, run_hash)| *run_hash == hash)
            .map(|(run, _)| run.start + 1..=run.end)
    }
}

/// Returns FNV-1a, with its high half folded into the low half.
fn hash_line(line: &[u8]) -> u64 {
    let mut hash = FNV_OFFSET;
    for byte in line {
        hash = (hash ^ u64::from(*byte)).wrapping_mul(FNV_PRIME);
    }
    hash ^ (hash >> 32)
}

fn without_line_end(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = line {
        line = rest;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hashed(lines: &[&str], line_end: &str) -> LineHashes {
        LineHashes::of_text((lines.join(line_end) + line_end).as_bytes())
    }

    #[test]
    fn two_runs_have_one_hash_only_if_they_have_the_same_lines() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let lines: Vec<_> = (0..40)
                .map(|_| ["a", "b", "ab", ""][random.usize(..4)])
                .collect();
            let file = hashed(&lines, "\r\n");
            let lines_before = random.usize(..35);
            let length = random.usize(1..6);
            let run = &lines[lines_before..lines_before + length];
            let hash = hashed(run, "\n").hash(None).unwrap();

            let expected_starts: Vec<_> = (1..)
                .zip(lines.windows(length))
                .filter(|(_, window)| *window == run)
                .map(|(start, _)| start)
                .collect();
            let found = file.find(&(1..=length), hash);
            let found_starts: Vec<_> = found.map(|run| *run.start()).collect();
            assert_eq!(found_starts, expected_starts);
        }
    }
}
