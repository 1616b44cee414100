mod corpus;
mod made_up;

use fastrand::Rng;

use super::table::patterns;
use super::{REGEXES, find, find_by_pattern, find_under_key};
use made_up::filled;

/// Each example is filled in this many ways.
const ROUNDS: usize = 100;
/// Random characters now and then read as words or as a placeholder.
const MAX_MISSES: usize = 3;

fn lines_found(text: &str, allowed: &[String]) -> Vec<usize> {
    let mut lines: Vec<usize> = find(text, allowed).map(|secret| secret.line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

#[test]
fn each_pattern_finds_its_examples() {
    let mut failures = Vec::new();
    for (pattern, regex) in patterns().zip(&REGEXES) {
        assert!(!pattern.refuses.is_empty(), "{}", pattern.kind);
        for example in pattern.refuses {
            let mut rng = Rng::with_seed(1);
            let missed: Vec<String> = (0..ROUNDS)
                .map(|_| filled(example, &mut rng))
                .filter(|text| {
                    !pattern.may_match(&text.to_ascii_lowercase())
                        || find_by_pattern(pattern, regex, text, &[]).is_empty()
                })
                .collect();
            if missed.len() > MAX_MISSES {
                failures.push(format!("{} misses, such as {}", missed.len(), missed[0]));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn no_pattern_finds_a_text_that_must_pass() {
    let mut failures = Vec::new();
    for pattern in patterns() {
        assert!(!pattern.passes.is_empty(), "{}", pattern.kind);
        for example in pattern.passes {
            let mut rng = Rng::with_seed(1);
            failures.extend((0..ROUNDS).find_map(|_| {
                let text = filled(example, &mut rng);
                let secret = find(&text, &[]).next()?;
                Some(format!("{}: {text}", secret.kind))
            }));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn hashes_and_ids_pass_and_compile_no_regex() {
    let text = filled(
        "Fixed in {hex:40}, see request {uuid:1}",
        &mut Rng::with_seed(1),
    );
    let lowercase = text.to_ascii_lowercase();
    assert!(!patterns().any(|pattern| pattern.may_match(&lowercase)));
}

#[test]
fn a_token_is_named_by_its_shape_before_its_variable() {
    let text = filled("GITHUB_TOKEN=ghp_{alnum:36}", &mut Rng::with_seed(1));
    assert_eq!(find(&text, &[]).next().unwrap().kind, "a GitHub token");
}

#[test]
fn each_finding_has_the_line_of_its_value() {
    let example = "é\r\nA_KEY={alnum:24}\n\nB_KEY={alnum:24}\nname: DB_PASSWORD\nvalue: {word:1}42";
    let text = filled(example, &mut Rng::with_seed(1));
    assert_eq!(lines_found(&text, &[]), [2, 4, 6]);
}

#[test]
fn the_allow_list_takes_exact_values() {
    for text in [
        "mysql://dev:devpass12@localhost",
        "Use DB_PASSWORD=devpass12.",
        r#"{"password": "devpass12"}"#,
    ] {
        assert!(
            lines_found(text, &["devpass12".into()]).is_empty(),
            "{text}"
        );
        assert_eq!(lines_found(text, &["dev".into(), "devpass123".into()]), [1]);
    }
}

#[test]
fn a_json_string_is_read_as_assigned_to_its_key() {
    let key = filled("{alnum:24}", &mut Rng::with_seed(1));
    assert!(find_under_key("mailerKey", &key, &[]).is_some());
    assert!(find_under_key("cacheKey", &key, &[]).is_none());
}
