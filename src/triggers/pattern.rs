//! One item of a guard's `adds`: a regular expression for a line.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::literal::{ExtractKind, Extractor, Seq};

const MAX_CHARS: usize = 1_000;
/// Enough for some forty `\w`, each of which stands for all the world's letters.
const MAX_COMPILED_BYTES: usize = 2 << 20;
const MAX_LITERALS: usize = 32;

/// Fails, with the reason, on a pattern that is invalid or too large.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    if pattern.chars().count() > MAX_CHARS {
        return Err(format!("is longer than {MAX_CHARS} characters"));
    }
    match RegexBuilder::new(pattern)
        .size_limit(MAX_COMPILED_BYTES)
        .build()
    {
        Ok(regex) => Ok(regex),
        Err(regex::Error::CompiledTooBig(_)) => Err(format!(
            "is too large: it would compile to over {} MiB",
            MAX_COMPILED_BYTES >> 20
        )),
        Err(cause) => {
            // The lines before the last draw the pattern.
            let message = cause.to_string();
            let why = message
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            Err(format!("is no valid regular expression ({why})"))
        }
    }
}

/// Returns texts, in ASCII lower case, of which each matching line holds one. They spare a hook
/// the compiling of most patterns. For a pattern that has none, it returns the empty text.
pub fn required_literals(pattern: &str) -> Vec<String> {
    let found = || {
        let tree =
            regex_syntax::parse(Some(pattern).filter(|text| text.len() <= 4 * MAX_CHARS)?).ok()?;
        let ends = [ExtractKind::Prefix, ExtractKind::Suffix].map(|end| {
            Extractor::new()
                .kind(end)
                .limit_total(MAX_LITERALS)
                .extract(&tree)
        });
        let longer = ends.into_iter().max_by_key(Seq::min_literal_len)?;
        let mut literals = Vec::new();
        for literal in longer.literals()? {
            literals.push(
                str::from_utf8(literal.as_bytes())
                    .ok()?
                    .to_ascii_lowercase(),
            );
        }
        Some(literals)
    };
    found().unwrap_or_else(|| vec![String::new()])
}

#[cfg(test)]
mod tests {
    use super::{compile, required_literals};

    #[test]
    fn a_line_that_matches_holds_a_required_literal() {
        let cases = [
            (r"\.unwrap\(\)", "x.unwrap()", true),
            (r"\w+\.expect\(", "a.expect(1)", true),
            (r"(?i)\btodo\b", "// ToDo: x", true),
            (r"console\.(log|debug)", "console.debug(1)", true),
            (r"Ärger|größe", "die größe", true),
            (r"a?", "b", false),
            (r"\w+ = \w+", "a = b", false),
        ];
        for (pattern, line, is_narrowed) in cases {
            assert!(compile(pattern).unwrap().is_match(line));
            let literals = required_literals(pattern);
            let line = line.to_ascii_lowercase();
            assert!(
                literals.iter().any(|literal| line.contains(literal)),
                "{pattern}"
            );
            assert_eq!(!literals.contains(&String::new()), is_narrowed, "{pattern}");
        }
    }
}
