//! What a query's text asks for. Any text is a query: nothing in it can be a syntax error.

use super::dates::{Day, periods};
use super::prose::passages;
use super::vocabulary::{Vocabulary, is_negation, is_stop_word};
use super::words::{Role, each_word};
use crate::model::Entry;

/// What a pasted log has beyond these would cost time and change little.
const MAX_TERMS: usize = 256;
const MAX_PERIODS: usize = 8;
/// An identifier counts as a whole too, so its parts count for less.
const PART_WEIGHT: f32 = 0.5;
const NEGATION_WEIGHT: f32 = 0.5;
const CHARACTER_WEIGHT: f32 = 0.3;
pub const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

pub struct ParsedQuery {
    pub terms: Vec<Term>,
    pub periods: Vec<Day>,
    /// Each as a [`sequence`].
    phrases: Vec<String>,
    vocabulary: Vocabulary,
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

impl ParsedQuery {
    pub fn parse(text: &str) -> Self {
        let mut periods = periods(text);
        periods.truncate(MAX_PERIODS);
        let (terms, phrases, vocabulary) = Default::default();
        let mut wanted = Self {
            terms,
            periods,
            phrases,
            vocabulary,
        };
        let pieces: Vec<_> = text.split(QUOTES).collect();
        for (place, piece) in pieces.iter().enumerate() {
            // A quote that is never closed is only punctuation.
            wanted.add(piece, place % 2 == 1 && place + 1 < pieces.len());
        }
        if wanted.terms.iter().any(|term| !is_stop_word(&term.word)) {
            wanted.terms.retain(|term| !is_stop_word(&term.word));
        }
        if wanted.terms.iter().any(|term| !is_negation(&term.word)) {
            wanted
                .terms
                .iter_mut()
                .for_each(|term| term.finds &= !is_negation(&term.word));
        }
        wanted
    }

    fn add(&mut self, piece: &str, is_phrase: bool) {
        each_word(piece, |word, role| {
            let text = self.vocabulary.term(word);
            let weight = match role {
                _ if is_negation(word) => NEGATION_WEIGHT,
                Role::Part | Role::Series => PART_WEIGHT,
                Role::Character => CHARACTER_WEIGHT,
                Role::Word | Role::Compound | Role::Pair => 1.0,
            };
            let finds = !is_phrase && role != Role::Character;
            let is_in_phrase = is_phrase && role.is_in_sequence();
            let has_room = self.terms.len() < MAX_TERMS;
            let is_same =
                |it: &Term| it.text == text && is_stop_word(&it.word) == is_stop_word(word);
            match self.terms.iter_mut().find(|it| is_same(it)) {
                Some(known) => {
                    known.weight = known.weight.max(weight);
                    known.finds |= finds;
                    known.is_in_phrase |= is_in_phrase;
                }
                None if has_room => {
                    self.terms.push(Term {
                        text,
                        word: word.into(),
                        weight,
                        finds,
                        is_in_phrase,
                    });
                }
                None => {}
            }
        });
        if is_phrase {
            let phrase = sequence(piece, &mut self.vocabulary);
            self.phrases.extend((phrase != " ").then_some(phrase));
        }
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// Word order is not indexed. It is checked here, for the few entries that could be shown.
    pub fn has_its_phrases_in(&mut self, entry: &Entry) -> bool {
        let passages = passages(entry);
        let text: String = passages
            .iter()
            .map(|it| sequence(it, &mut self.vocabulary))
            .collect();
        self.phrases.iter().all(|phrase| text.contains(phrase))
    }
}

/// The terms of `text` in order, with a space on both sides of each.
fn sequence(text: &str, vocabulary: &mut Vocabulary) -> String {
    let mut sequence = String::from(" ");
    each_word(text, |word, role| {
        if role.is_in_sequence() {
            vocabulary.push_term(word, &mut sequence);
            sequence.push(' ');
        }
    });
    sequence
}
