//! Quotes texts, and compares them without regard to case, spacing and final punctuation.

use crate::model::{excerpt, without_hidden};

/// Returns the start of `text` on one line, without hidden characters.
pub fn quote(text: &str, max_chars: usize) -> String {
    without_hidden(&excerpt(text, max_chars)).to_string()
}

/// Returns a form that is equal for texts that differ only in those ways.
pub fn normalize(text: &str) -> String {
    let words: Vec<String> = text
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', '!', ';']).to_lowercase())
        .collect();
    words.join(" ")
}

pub fn is_same_text(one: &str, other: &str) -> bool {
    normalize(one) == normalize(other)
}
