//! The part of a long text that is worth showing.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::terms::terms;
use crate::model::cut_short;

/// Returns `text` if it fits, or else its run of sentences that has the most of `words`. With none
/// of them, that is its first paragraph. `…` stands for what is left out.
pub fn best_passage(text: &str, words: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.into();
    }
    let room = max_chars.saturating_sub("… ".chars().count() * 2);
    let range = best_sentences(text, words, room).unwrap_or_else(|| first_paragraph(text));
    let whole = text[range.clone()].trim();
    let passage = cut_short(whole, room, "");
    let before = if range.start > 0 { "… " } else { "" };
    let is_cut = passage.len() < whole.len() || range.end < text.len();
    let after = if is_cut { " …" } else { "" };
    format!("{before}{passage}{after}")
}

/// A heading or a short lead goes together with the paragraph below it.
fn first_paragraph(text: &str) -> Range<usize> {
    let mut end = 0;
    for paragraph in text.split_inclusive("\n\n") {
        end += paragraph.len();
        let paragraph = paragraph.trim();
        if !(paragraph.is_empty() || paragraph.starts_with('#') || paragraph.ends_with(':')) {
            break;
        }
    }
    0..end
}

struct Sentence {
    range: Range<usize>,
    chars: usize,
    /// Those of the wanted terms that it holds.
    terms: HashSet<String>,
}

/// A term counts for less the more sentences have it. Returns `None` if none has any.
fn best_sentences(text: &str, words: &str, room: usize) -> Option<Range<usize>> {
    let wanted: HashSet<String> = terms(words).into_iter().collect();
    if wanted.is_empty() {
        return None;
    }
    let sentences = sentences(text, &wanted, room);
    let mut holders: HashMap<&str, usize> = HashMap::new();
    for term in sentences.iter().flat_map(|sentence| &sentence.terms) {
        *holders.entry(term).or_default() += 1;
    }
    let mut best: Option<(usize, Range<usize>)> = None;
    for (first, sentence) in sentences.iter().enumerate() {
        if sentence.terms.is_empty() {
            continue;
        }
        let mut range = sentence.range.clone();
        let mut chars = 0;
        let mut held = HashSet::new();
        for next in &sentences[first..] {
            chars += next.chars;
            if chars > room && !held.is_empty() {
                break;
            }
            range.end = next.range.end;
            held.extend(next.terms.iter().map(String::as_str));
        }
        let score = held.iter().map(|term| 1_000 + 1_000 / holders[term]).sum();
        if best
            .as_ref()
            .is_none_or(|(best_score, _)| score > *best_score)
        {
            best = Some((score, range));
        }
    }
    best.map(|(_, range)| range)
}

/// Cuts after each line and sentence, and between the words of one that is longer than half of `room`.
fn sentences(text: &str, wanted: &HashSet<String>, room: usize) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let (mut start, mut chars, mut previous) = (0, 0, ' ');
    for (offset, letter) in text.char_indices() {
        chars += 1;
        let end = offset + letter.len_utf8();
        let is_break = letter == ' ' && (".!?".contains(previous) || chars >= room / 2);
        if is_break || "\n。".contains(letter) || chars >= room || end == text.len() {
            let held = terms(&text[start..end])
                .into_iter()
                .filter(|term| wanted.contains(term));
            sentences.push(Sentence {
                range: start..end,
                chars,
                terms: held.collect(),
            });
            (start, chars) = (end, 0);
        }
        previous = letter;
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::best_passage;

    #[test]
    fn it_finds_the_words_or_else_the_first_paragraph() {
        let filler = "Nothing else of note happened today. ".repeat(50);
        let text = format!("# Progress\n\nWe began.\n\n{filler}The invoice exporter drops rows.");
        assert_eq!(
            best_passage(&text, "fix the invoice exporter", 100),
            "… The invoice exporter drops rows."
        );
        assert_eq!(
            best_passage(&text, "herons", 100),
            "# Progress\n\nWe began. …"
        );
        assert_eq!(best_passage("Short", "herons", 100), "Short");
    }

    #[test]
    fn it_never_passes_its_limit() {
        for text in ["é".repeat(500), "日本語。".repeat(200), "é é ".repeat(200)] {
            for words in ["", "é", "日本"] {
                assert!(best_passage(&text, words, 40).chars().count() <= 40);
            }
        }
    }
}
