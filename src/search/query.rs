//! What a query's text asks for. Any text is a query: nothing in it can be a syntax error.

use super::dates::{Period, periods};
use super::passages::passages;
use super::terms::{is_negation, is_stop_word, term_of};
use super::words::{WordRole, each_word};
use crate::model::Entry;

/// What a pasted log has beyond these would cost time and change little.
const MAX_TERMS: usize = 256;
const MAX_PERIODS: usize = 8;
/// An identifier counts as a whole too, so its parts count for less.
const PART_WEIGHT: f32 = 0.5;
const NEGATION_WEIGHT: f32 = 0.5;
const CHARACTER_WEIGHT: f32 = 0.3;
pub const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// Returns whether a query has no words to match, and so asks for the newest entries.
pub fn asks_for_newest(text: &str) -> bool {
    matches!(text.trim(), "" | "*")
}

pub struct ParsedQuery {
    pub terms: Vec<Term>,
    pub periods: Vec<Period>,
    /// Each as a [`term_sequence`].
    phrases: Vec<String>,
}

pub struct Term {
    pub text: String,
    /// The word as it was typed, but folded.
    pub word: String,
    pub weight: f32,
    /// Whether holding it makes an entry a hit. Other terms only rank the hits.
    pub finds: bool,
    pub is_in_phrase: bool,
}

impl Term {
    fn new(word: &str, role: WordRole, is_quoted: bool) -> Self {
        let weight = match role {
            _ if is_negation(word) => NEGATION_WEIGHT,
            WordRole::Part | WordRole::Series => PART_WEIGHT,
            WordRole::Character => CHARACTER_WEIGHT,
            WordRole::Word | WordRole::Compound | WordRole::Pair => 1.0,
        };
        Self {
            text: term_of(word).into_owned(),
            word: word.into(),
            weight,
            finds: !is_quoted && role != WordRole::Character,
            is_in_phrase: is_quoted && role.is_in_sequence(),
        }
    }

    /// A stop word stays apart from another word with its stem, as it may be dropped later.
    fn is_same_as(&self, other: &Self) -> bool {
        self.text == other.text && is_stop_word(&self.word) == is_stop_word(&other.word)
    }
}

impl ParsedQuery {
    pub fn parse(text: &str) -> Self {
        let mut query = Self {
            terms: Vec::new(),
            periods: periods(text),
            phrases: Vec::new(),
        };
        query.periods.truncate(MAX_PERIODS);
        let pieces: Vec<&str> = text.split(QUOTES).collect();
        for (index, piece) in pieces.iter().enumerate() {
            // A quote that is never closed is only punctuation.
            let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
            each_word(piece, |word, role| {
                query.add_term(Term::new(word, role, is_quoted));
            });
            if is_quoted {
                query.add_phrase(piece);
            }
        }
        // Stop words and negations find entries only where the query has nothing else.
        if query.terms.iter().any(|term| !is_stop_word(&term.word)) {
            query.terms.retain(|term| !is_stop_word(&term.word));
        }
        if query.terms.iter().any(|term| !is_negation(&term.word)) {
            for term in &mut query.terms {
                term.finds &= !is_negation(&term.word);
            }
        }
        query
    }

    fn add_term(&mut self, term: Term) {
        if let Some(known) = self.terms.iter_mut().find(|known| known.is_same_as(&term)) {
            known.weight = known.weight.max(term.weight);
            known.finds |= term.finds;
            known.is_in_phrase |= term.is_in_phrase;
        } else if self.terms.len() < MAX_TERMS {
            self.terms.push(term);
        }
    }

    fn add_phrase(&mut self, text: &str) {
        let phrase = term_sequence(text);
        if !phrase.trim().is_empty() {
            self.phrases.push(phrase);
        }
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// Word order is not indexed. It is checked here, for the few entries that could be shown.
    pub fn has_its_phrases_in(&self, entry: &Entry) -> bool {
        let text: String = passages(entry)
            .iter()
            .map(|passage| term_sequence(passage))
            .collect();
        self.phrases.iter().all(|phrase| text.contains(phrase))
    }
}

/// Returns the terms of `text` in order, with a space on both sides of each.
fn term_sequence(text: &str) -> String {
    let mut sequence = String::from(" ");
    each_word(text, |word, role| {
        if role.is_in_sequence() {
            sequence.push_str(&term_of(word));
            sequence.push(' ');
        }
    });
    sequence
}
