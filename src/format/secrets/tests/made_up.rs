//! Made-up credentials for the examples of the table.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use regex::{Captures, Regex};

static GAP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([a-z0-9]+):([0-9]+)\}").unwrap());

const DIGITS: &str = "0123456789";
const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const WORDS: [&str; 6] = ["summer", "walrus", "orange", "harbor", "violet", "copper"];

/// Fills each gap such as `{hex:32}` with that many random characters, or words.
pub fn filled(example: &str, rng: &mut Rng) -> String {
    let fill = |gap: &Captures| made_up(&gap[1], gap[2].parse().unwrap(), rng);
    GAP.replace_all(example, fill).into_owned()
}

fn made_up(kind: &str, count: usize, rng: &mut Rng) -> String {
    let alphabet = match kind {
        "digits" => DIGITS.into(),
        "hex" => [DIGITS, "abcdef"].concat(),
        "upper" => [DIGITS, UPPER].concat(),
        "letters" => [LOWER, UPPER].concat(),
        "alnum" => [DIGITS, LOWER, UPPER].concat(),
        "base64" => [DIGITS, LOWER, UPPER, "+/"].concat(),
        "symbols" => [DIGITS, LOWER, "!@#$%^&*(-_=+)"].concat(),
        "word" => return (0..count).map(|_| rng.choice(WORDS).unwrap()).collect(),
        "uuid" => return filled("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}", rng),
        "login" => return STANDARD.encode(format!("me:{}", made_up("alnum", count, rng))),
        _ => panic!("{kind} is no kind of gap"),
    };
    (0..count)
        .map(|_| char::from(*rng.choice(alphabet.as_bytes()).unwrap()))
        .collect()
}
