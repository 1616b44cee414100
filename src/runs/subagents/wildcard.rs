//! Patterns in which `*` stands for any text, and every other character for itself.

use globset::{GlobBuilder, GlobMatcher};

/// A longer glob is taken literally. No name of a file or a tool could match it, and `globset`
/// panics on one that is too large to compile.
const MAX_GLOB_BYTES: usize = 8_192;

pub enum Wildcard {
    Literal(String),
    Glob(GlobMatcher),
}

impl Wildcard {
    pub fn new(pattern: &str) -> Self {
        if pattern.contains('*')
            && let Some(matcher) = compile(pattern)
        {
            return Self::Glob(matcher);
        }
        Self::Literal(pattern.into())
    }

    /// Whether the pattern matches the whole of `text`.
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Glob(matcher) => matcher.is_match(text),
        }
    }
}

fn compile(pattern: &str) -> Option<GlobMatcher> {
    let literals: Vec<String> = pattern.split('*').map(globset::escape).collect();
    let mut glob = literals.join("*");
    // To `globset`, `**/` also matches no folder at all.
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    if glob.len() > MAX_GLOB_BYTES {
        return None;
    }
    let glob = GlobBuilder::new(&glob)
        .backslash_escape(false)
        .build()
        .ok()?;
    Some(glob.compile_matcher())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};
    use regex::Regex;

    use super::*;

    proptest! {
        #![proptest_config(crate::format::tests::seeded(300))]

        #[test]
        fn only_a_star_is_special(
            pattern in r"[*]{0,2}([a/.?{},!é\[\]\n-][*]{0,2}){0,4}",
            filler in r"[a/.é\n]{0,2}",
        ) {
            let literals: Vec<String> = pattern.split('*').map(regex::escape).collect();
            let expected = Regex::new(&format!("(?s)^{}$", literals.join(".*"))).unwrap();
            let wildcard = Wildcard::new(&pattern);
            for text in [
                pattern.replace('*', &filler),
                pattern.replace(['*', '?', '/'], &filler),
                filler,
            ] {
                prop_assert_eq!(wildcard.matches(&text), expected.is_match(&text), "{:?}", text);
            }
        }
    }

    #[test]
    fn a_huge_pattern_does_not_panic() {
        assert!(!Wildcard::new(&"a*".repeat(500_000)).matches("aaa"));
        assert!(Wildcard::new(&"*".repeat(500_000)).matches("aaa"));
    }
}
