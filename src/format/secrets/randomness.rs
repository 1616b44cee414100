//! Tells text that a program generated from text that is made of words.
//!
//! Entropy cannot: 20 characters of a long identifier have as much as 20 of a key. But few
//! neighbours in a key could stand together in a word.

/// For each letter from a to z, those that often follow it. These are the 290 most common pairs in
/// the words of a sample of technical English, and make up 97% of all its pairs.
const COMMON_FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aeilorsuy",
    "acehikloprstuy",
    "adegilorsuy",
    "abcdefgiklmnopqrstuvwxy",
    "aefilorstuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefgklmnoprstvxz",
    "e",
    "eis",
    "acdeilopstuvy",
    "abeimopsu",
    "acdefgiklnorstuvy",
    "abcdfgiklmnoprstuvwx",
    "aehiloprstu",
    "u",
    "acdefgiklmnoprstuvy",
    "acehiklmopstuwy",
    "acdehiloprstuy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "ceipt",
    "eimnpst",
    "aeio",
];

/// Identifiers have about 10% of odd pairs, and random text 50 to 75%.
const MIN_ODD_PERCENT: usize = 36;
const MIN_ODD_PAIRS: usize = 4;

/// A key has this many letters and digits in a row. A slug such as `linux-x64-v2` has not.
pub const MIN_KEY_RUN: usize = 10;

/// A run of letters and digits this long is judged alone, whatever prefix it has.
const LONG_RUN: usize = 16;

/// Returns whether `text`, or a long part of it, reads as random.
pub fn looks_random(text: &str) -> bool {
    has_many_odd_pairs(text)
        || runs(text).any(|run| run.len() >= LONG_RUN && (is_hex(run) || has_many_odd_pairs(run)))
}

/// Returns the runs of letters and digits.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|run| !run.is_empty())
}

/// Matches a hash or a UUID, but not a decimal number.
pub fn is_hex(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
        && text.contains(|c: char| c.is_ascii_digit())
        && text.contains(|c: char| c.is_ascii_alphabetic())
}

/// Matches the symbols that password generators use, and names and paths do not.
pub fn is_symbol(character: char) -> bool {
    "!@#$%^&*+=~?".contains(character)
}

fn has_many_odd_pairs(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut pairs = 0;
    let mut odd_pairs = 0;
    for start in 0..bytes.len() {
        if let Some(is_odd) = starts_with_odd_pair(&bytes[start..]) {
            pairs += 1;
            odd_pairs += usize::from(is_odd);
        }
    }
    odd_pairs >= MIN_ODD_PAIRS && odd_pairs * 100 >= pairs * MIN_ODD_PERCENT
}

/// Returns `None` for a pair that tells nothing, such as one with a separator in it.
fn starts_with_odd_pair(bytes: &[u8]) -> Option<bool> {
    let [first, second, ..] = *bytes else {
        return None;
    };
    if first.is_ascii_lowercase() && second.is_ascii_uppercase() {
        return Some(!starts_with_capitalised_word(&bytes[1..]));
    }
    match (
        first.is_ascii_alphanumeric(),
        second.is_ascii_alphanumeric(),
    ) {
        (true, true) if first.is_ascii_digit() || second.is_ascii_digit() => {
            Some(first.is_ascii_digit() != second.is_ascii_digit())
        }
        (true, true) => Some(!is_common_pair(first, second)),
        (true, false) => is_symbol(second.into()).then_some(true),
        (false, true) => is_symbol(first.into()).then_some(true),
        (false, false) => None,
    }
}

fn starts_with_capitalised_word(bytes: &[u8]) -> bool {
    matches!(*bytes, [first, second @ b'a'..=b'z', third @ b'a'..=b'z', ..]
        if is_common_pair(first, second) && is_common_pair(second, third))
}

/// Both bytes are ASCII letters.
fn is_common_pair(first: u8, second: u8) -> bool {
    let followers = COMMON_FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
    followers.as_bytes().contains(&second.to_ascii_lowercase())
}
