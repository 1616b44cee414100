//! Hashes of code that are blind to its comments and layout, and finding code by them.

use std::ops::{Range, RangeInclusive};

use super::rolling_hash::{RollingHash, combined};
use crate::syntax::{CodeOutline, Language, Symbol, Token, TokenRole};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CodeHash {
    pub hash: u64,
    /// In tokens.
    pub length: usize,
}

pub struct ParsedCode {
    pub outline: CodeOutline,
    hashes: RollingHash,
}

impl ParsedCode {
    pub fn parse(language: Language, source: &str) -> Option<Self> {
        let outline = CodeOutline::parse(language, source)?;
        let hashes = RollingHash::of(outline.tokens.iter().map(|token| token.hash));
        Some(Self { outline, hashes })
    }

    /// Returns `None` for a file that does not parse, or has nothing but comments.
    pub fn hash_of_file(&self) -> Option<CodeHash> {
        let length = self.hashes.count();
        let hash = self.hashes.hash(0..length)?;
        (length > 0 && !self.outline.has_errors()).then_some(CodeHash { hash, length })
    }

    /// Returns `None` for a symbol that does not parse.
    pub fn hash_of_symbol(&self, symbol: &Symbol) -> Option<CodeHash> {
        let hash = combined(symbol.token_runs().filter_map(|run| self.hashes.hash(run)));
        let length = symbol.token_runs().map(|run| run.len()).sum();
        (!self.outline.has_errors_in(&symbol.lines())).then_some(CodeHash { hash, length })
    }

    /// Returns `None` for lines that do not parse, or that hold no whole tokens.
    pub fn hash_of_lines(&self, lines: &RangeInclusive<usize>) -> Option<CodeHash> {
        let run = self.outline.tokens_on(lines)?;
        let hash = self.at_depth(&run, self.hashes.hash(run.clone())?);
        let length = run.len();
        (!self.outline.has_errors_in(lines)).then_some(CodeHash { hash, length })
    }

    /// Returns the lines of each run of tokens that has a hash from [`Self::hash_of_lines`].
    pub fn find(&self, wanted: CodeHash) -> Vec<RangeInclusive<usize>> {
        let mut found = Vec::new();
        for (run, hash) in self.hashes.runs(wanted.length) {
            if self.at_depth(&run, hash) == wanted.hash && self.stands_apart(&run) {
                found.push(self.outline.lines_of(&run));
            }
        }
        found.retain(|lines| !self.outline.has_errors_in(lines));
        found
    }

    /// Lines of Python that have left their block, or entered one, are not the same.
    fn at_depth(&self, run: &Range<usize>, hash: u64) -> u64 {
        combined([self.outline.tokens[run.start].depth as u64, hash])
    }

    /// Returns whether a run is bounded by line ends or punctuation, as whole lines were. So
    /// `limit: 3` is not found in `limit: 3 * n`.
    fn stands_apart(&self, run: &Range<usize>) -> bool {
        let tokens = &self.outline.tokens;
        let (first, last) = (&tokens[run.start], &tokens[run.end - 1]);
        let before = run.start.checked_sub(1).map(|index| &tokens[index]);
        let is_parted = |left: &Token, right: &Token| {
            left.last_line < right.first_line
                || matches!(
                    left.role,
                    TokenRole::Opener | TokenRole::Separator | TokenRole::End(_)
                )
                || matches!(
                    right.role,
                    TokenRole::Closer | TokenRole::Separator | TokenRole::End(_)
                )
        };
        before.is_none_or(|before| is_parted(before, first))
            && tokens
                .get(run.end)
                .is_none_or(|after| is_parted(last, after))
    }
}
