//! The hash of any run of a file's lines.
//!
//! Hashes are committed, so the numbers and byte rules here are part of the file format.

use std::ops::RangeInclusive;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const HASH_BITS: u32 = 48;
const UTF8_BOM: &[u8] = "\u{FEFF}".as_bytes();

/// A rolling polynomial hash over a file's lines. Two prefixes give the hash of the lines between
/// them, so looking for moved lines costs one multiplication a line.
pub struct LineHashes {
    /// At index `n`, the hash of the first `n` lines.
    prefixes: Vec<u64>,
}

impl LineHashes {
    /// Hashes each line. Line ends and a UTF-8 byte order mark do not count.
    pub fn of_text(bytes: &[u8]) -> Self {
        let text = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
        let lines = text.split_inclusive(|byte| *byte == b'\n');
        Self::of_lines(lines.map(without_line_end))
    }

    /// Hashes all the bytes as one line.
    pub fn of_binary(bytes: &[u8]) -> Self {
        Self::of_lines([bytes])
    }

    fn of_lines<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut prefix = 0_u64;
        let mut prefixes = vec![prefix];
        for line in lines {
            prefix = prefix.wrapping_add(hash_line(line)).wrapping_mul(BASE);
            prefixes.push(prefix);
        }
        Self { prefixes }
    }

    pub fn line_count(&self) -> usize {
        self.prefixes.len() - 1
    }

    /// Returns the hash of `lines`, or of the whole file for `None`. Lines past the end have none.
    pub fn hash(&self, lines: Option<&RangeInclusive<usize>>) -> Option<u64> {
        let Some(lines) = lines else {
            return self.window_hashes(self.line_count()).next();
        };
        let lines_before = lines.start() - 1;
        self.window_hashes(lines.end() - lines_before)
            .nth(lines_before)
    }

    /// Returns each run of as many lines as `lines` that has this hash.
    pub fn find(
        &self,
        lines: &RangeInclusive<usize>,
        hash: u64,
    ) -> impl Iterator<Item = RangeInclusive<usize>> + use<'_> {
        let length = lines.end() - lines.start() + 1;
        self.window_hashes(length)
            .enumerate()
            .filter(move |(_, window_hash)| *window_hash == hash)
            .map(move |(lines_before, _)| lines_before + 1..=lines_before + length)
    }

    /// Returns the hash of every run of `length` lines, from the top of the file down.
    fn window_hashes(&self, length: usize) -> impl Iterator<Item = u64> {
        let shift = BASE.wrapping_pow(length as u32);
        let ends = self.prefixes.get(length..).unwrap_or_default();
        self.prefixes.iter().zip(ends).map(move |(start, end)| {
            let hash = end.wrapping_sub(start.wrapping_mul(shift));
            hash >> (u64::BITS - HASH_BITS)
        })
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
