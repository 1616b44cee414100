//! Whether a text bears on a question: how much of the question one passage of it holds.

use std::collections::{BTreeMap, HashSet};

use super::vocabulary::{is_common, is_framing, is_symptom, subject_terms, synonyms_of};

/// What a pasted log has beyond these would cost time and change little.
const MAX_KEYWORDS: usize = 64;
/// A long text holds any few words somewhere, so they count only within this many terms.
const PASSAGE_TERMS: usize = 40;
const COMMON_WEIGHT: usize = 1;
const DISTINCTIVE_WEIGHT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// It touches the subject. It is listed, and counts for nothing.
    Loose,
    Direct,
}

/// The greater is the more relevant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Relevance {
    pub bearing: Bearing,
    /// Of the keywords' weight.
    percent: usize,
}

/// A text, prepared for comparing with questions.
pub struct Passages {
    terms: Vec<String>,
    /// The terms of what the text stands under, such as a title. They count in every passage.
    context: HashSet<String>,
}

impl Passages {
    pub fn new(text: &str, context: &str) -> Self {
        Self {
            terms: subject_terms(text),
            context: subject_terms(context).into_iter().collect(),
        }
    }

    /// Returns stretches that overlap by half. An empty text has one, for its context.
    fn each(&self) -> impl Iterator<Item = &[String]> {
        let length = self.terms.len();
        (0..length.max(1))
            .step_by(PASSAGE_TERMS / 2)
            .map(move |start| &self.terms[start..length.min(start + PASSAGE_TERMS)])
    }
}

/// The words of a question that name its subject.
pub struct Keywords {
    /// Each word as it was typed, by its term.
    words: BTreeMap<String, String>,
}

impl Keywords {
    pub fn of(question: &str) -> Self {
        let mut words = BTreeMap::new();
        for word in question.split_whitespace() {
            let word = word.trim_end_matches(['?', '!', '.', ',', ':', ';']);
            for term in subject_terms(word) {
                if !is_framing(&term) && words.len() < MAX_KEYWORDS {
                    words.entry(term).or_insert_with(|| word.to_owned());
                }
            }
        }
        Self { words }
    }

    pub fn count(&self) -> usize {
        self.words.len()
    }

    pub fn has_same_terms(&self, other: &Self) -> bool {
        self.words.keys().eq(other.words.keys())
    }

    /// Returns the words to search for.
    pub fn query(&self) -> String {
        let mut words = Vec::new();
        for (term, word) in &self.words {
            words.push(synonyms_of(term).unwrap_or(word));
        }
        words.join(" ")
    }

    /// Returns the distinctive words that the text does not have at all.
    pub fn missing_from(&self, text: &Passages) -> impl Iterator<Item = &str> {
        let is_missing = |term: &String| !text.context.contains(term) && !text.terms.contains(term);
        self.words
            .iter()
            .filter(move |(term, _)| !is_common(term) && is_missing(term))
            .map(|(_, word)| word.as_str())
    }

    /// Returns the relevance of the text's best passage, or `None` if none has any.
    pub fn relevance(&self, text: &Passages) -> Option<Relevance> {
        let mut best = text
            .each()
            .filter_map(|passage| {
                let is_held =
                    |term: &&String| text.context.contains(*term) || passage.contains(term);
                let shared: Vec<&String> = self.words.keys().filter(is_held).collect();
                self.judge(&shared)
            })
            .max()?;
        if self.is_on_another_symptom(text) {
            best.bearing = Bearing::Loose;
        }
        Some(best)
    }

    /// Returns whether both name a symptom, and not the same, as with a slow and a failing build.
    fn is_on_another_symptom(&self, text: &Passages) -> bool {
        let all_terms = text.context.iter().chain(&text.terms);
        let described: HashSet<&String> = all_terms.filter(|term| is_symptom(term)).collect();
        let asked: HashSet<&String> = self.words.keys().filter(|term| is_symptom(term)).collect();
        !described.is_empty() && !asked.is_empty() && asked.is_disjoint(&described)
    }

    /// The more weight is shared, the smaller a part of the whole it need be: a long question
    /// has many words that no answer repeats.
    fn judge(&self, shared: &[&String]) -> Option<Relevance> {
        let total: usize = self.words.keys().map(|term| weight(term)).sum();
        let held: usize = shared.iter().map(|term| weight(term)).sum();
        let percent = (100 * held).checked_div(total)?;
        let needed_percent = match held / DISTINCTIVE_WEIGHT {
            0..=2 => 61,
            3..=4 => 55,
            _ => 40,
        };
        let is_more_than_a_word = shared.len() >= self.count().min(2);
        let bearing = if is_more_than_a_word && percent >= needed_percent {
            Bearing::Direct
        } else if percent >= 50 && shared.iter().any(|term| !is_common(term)) {
            Bearing::Loose
        } else {
            return None;
        };
        Some(Relevance { bearing, percent })
    }
}

fn weight(term: &str) -> usize {
    if is_common(term) {
        COMMON_WEIGHT
    } else {
        DISTINCTIVE_WEIGHT
    }
}
