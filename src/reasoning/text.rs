//! Compares texts without regard to case, spacing and the punctuation that ends a word.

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
