//! The hash of any run of a sequence, be it of lines or of tokens.
//!
//! Hashes are committed, so the numbers here are part of the file format.

use std::ops::Range;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const HASH_BITS: u32 = 48;

/// A rolling polynomial hash. Two prefixes give the hash of the items between them, so looking
/// for a run that moved costs one multiplication an item.
pub struct RollingHash {
    /// At index `n`, the hash of the first `n` items.
    prefixes: Vec<u64>,
}

impl RollingHash {
    /// Takes the hash of each item.
    pub fn of(items: impl IntoIterator<Item = u64>) -> Self {
        let mut prefix = 0_u64;
        let mut prefixes = vec![prefix];
        for item in items {
            prefix = prefix.wrapping_add(item).wrapping_mul(BASE);
            prefixes.push(prefix);
        }
        Self { prefixes }
    }

    pub fn count(&self) -> usize {
        self.prefixes.len() - 1
    }

    /// A run that goes past the end has no hash.
    pub fn hash(&self, run: Range<usize>) -> Option<u64> {
        let (start, end) = (self.prefixes.get(run.start)?, self.prefixes.get(run.end)?);
        Some(between(*start, *end, shift_for(run.len())))
    }

    /// Returns every run of `length` items with its hash, from the start on.
    pub fn runs(&self, length: usize) -> impl Iterator<Item = (Range<usize>, u64)> {
        let shift = shift_for(length);
        let ends = self.prefixes.get(length..).unwrap_or_default();
        let pairs = self.prefixes.iter().zip(ends).enumerate();
        pairs
            .map(move |(first, (start, end))| (first..first + length, between(*start, *end, shift)))
    }
}

/// Returns one hash for several, in their order. A single one stays as it is.
pub fn combined(hashes: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |all: u64, next: u64| (all.wrapping_mul(BASE) >> (u64::BITS - HASH_BITS)) ^ next;
    hashes.into_iter().fold(0, mix)
}

fn shift_for(length: usize) -> u64 {
    BASE.wrapping_pow(length as u32)
}

fn between(start: u64, end: u64, shift: u64) -> u64 {
    end.wrapping_sub(start.wrapping_mul(shift)) >> (u64::BITS - HASH_BITS)
}
