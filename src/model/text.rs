//! Normalising, shortening and splitting text.

use std::borrow::Cow;
use std::iter;

use super::hidden::replace_hidden;

/// Returns text as it is stored and compared: trimmed, and with `\n` line ends.
pub fn clean_text(text: &str) -> String {
    let text = text.trim();
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    }
}

/// Replaces each control, bidirectional override and invisible character with `�`. It keeps `\n`,
/// `\t`, and what emoji and right-to-left scripts are spelled with.
pub fn without_hidden(text: &str) -> Cow<'_, str> {
    replace_hidden(text, |_| char::REPLACEMENT_CHARACTER.into())
}

/// Like [`without_hidden`], but also spells out line ends. It is for a name, a label or a message.
pub fn on_one_line(text: &str) -> String {
    without_hidden(text).replace('\n', "\\n")
}

/// Returns `text` whole if it fits, or else its first `max_chars` characters and then `mark`.
pub fn cut_short(text: &str, max_chars: usize, mark: &str) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}{mark}", &text[..end]),
        None => text.into(),
    }
}

/// Returns `text` on one line of at most `max_chars` characters, ending in `…` if it was cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let single_spaced = text
        .split_whitespace()
        .flat_map(|word| iter::once(' ').chain(word.chars()))
        .skip(1);
    let mut kept: Vec<char> = single_spaced.take(max_chars + 1).collect();
    if kept.len() > max_chars {
        kept.truncate(max_chars.saturating_sub(1));
        kept.push('…');
    }
    kept.into_iter().collect()
}

/// Returns the runs of letters and digits, unstemmed.
pub fn lowercase_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}
