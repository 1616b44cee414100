//! From words to the terms that are indexed: stems, and what counts as a stop word.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};

use super::words::{WordRole, each_word};

/// Words that say nothing of a subject, and the ends of contractions. "not" is none of them: it
/// is half of what a bug report or a rule says.
const STOP_WORDS: &str = "a about also am an and any are as at be because been being both but by \
    can could d did do does doing each for from had has have having he her here hers herself him \
    himself his how i if in into is it its itself just ll m me my myself of on or our ours re s \
    she should so some such than that the their theirs them themselves then there these they this \
    those to too us ve very was we were what when where which while who whom whose why will with \
    would you your yours yourself \
    а бы в во вы где да для же за и из или к как когда ли мы на но о об он она они от по с со \
    то у что это я";
/// Most words are longer than any stop word, and need no look-up.
const LONGEST_STOP_WORD_BYTES: usize = 10;

pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    word.len() <= LONGEST_STOP_WORD_BYTES && WORDS.contains(word)
}

/// A negation tells hits apart, but on its own it would find half of all entries.
pub fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "no" | "не")
}

/// Returns the stemmer for a folded word, going by its alphabet.
fn algorithm_for(word: &str) -> Option<Algorithm> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Some(Algorithm::English)
    } else if word.chars().all(|letter| ('а'..='я').contains(&letter)) {
        Some(Algorithm::Russian)
    } else {
        None
    }
}

/// Returns whether a folded word is English or Russian by its letters.
pub fn is_stemmed(word: &str) -> bool {
    algorithm_for(word).is_some()
}

/// Returns the term that a folded word is indexed under.
pub fn term_of(word: &str) -> Cow<'_, str> {
    match algorithm_for(word) {
        Some(algorithm) => Stemmer::new(algorithm).stem(word),
        None => Cow::Borrowed(word),
    }
}

/// Returns the folded, stemmed words of `text` in order, without stop words.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, |word, role| {
        if !matches!(role, WordRole::Compound | WordRole::Character) && !is_stop_word(word) {
            terms.push(term_of(word).into_owned());
        }
    });
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_stop_word_is_one() {
        assert!(STOP_WORDS.split(' ').all(is_stop_word));
    }

    #[test]
    fn english_and_russian_words_are_stemmed_and_others_kept() {
        assert_eq!(
            terms("the running ошибками utf8s"),
            ["run", "ошибк", "utf8s"]
        );
    }
}
