//! Splits a question into parts, and tells which part a text is about.

use std::cmp::Reverse;

use super::keywords::{Bearing, Keywords, Passages, Relevance};

const MAX_PARTS: usize = 12;
const CONJUNCTIONS: [&str; 5] = ["and", "or", "but", "vs", "versus"];
/// A clause with fewer is no question of its own, as in "tabs or spaces".
const MIN_KEYWORDS: usize = 2;

pub struct DecomposedQuestion {
    /// The session's latest question.
    pub text: String,
    /// Those of the current question come first.
    pub parts: Vec<QuestionPart>,
}

/// One clause of a question.
pub struct QuestionPart {
    pub text: String,
    pub keywords: Keywords,
    /// Whether it is of the question that is being answered, and not of an earlier one.
    pub is_current: bool,
}

/// The part that a text is most about. The greater is the better match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartMatch {
    /// Whether the text bears directly on the current question.
    pub answers_current: bool,
    pub relevance: Relevance,
    index: Reverse<usize>,
}

impl PartMatch {
    pub fn index(self) -> usize {
        self.index.0
    }

    pub fn is_direct(self) -> bool {
        self.relevance.bearing == Bearing::Direct
    }

    pub fn loosen(&mut self) {
        self.answers_current = false;
        self.relevance.bearing = Bearing::Loose;
    }
}

/// Returns the latest question that has a subject. One such as "And now?" continues it.
pub fn current_question(oldest_first: &[String]) -> Option<&String> {
    let has_subject = |question: &&String| Keywords::of(question).count() > 0;
    oldest_first.iter().rfind(has_subject)
}

impl DecomposedQuestion {
    /// Splits all of a session's questions, given oldest first, so that earlier ones stay in the
    /// graph.
    pub fn new(questions: &[String]) -> Self {
        let current = current_question(questions);
        let mut parts: Vec<QuestionPart> = Vec::new();
        for question in questions.iter().rev() {
            for text in clauses(question) {
                let keywords = Keywords::of(&text);
                let is_repeat = parts
                    .iter()
                    .any(|part| part.keywords.has_same_terms(&keywords));
                if keywords.count() > 0 && !is_repeat && parts.len() < MAX_PARTS {
                    let is_current = Some(question) == current;
                    parts.push(QuestionPart {
                        text,
                        keywords,
                        is_current,
                    });
                }
            }
        }
        Self {
            text: questions.last().cloned().unwrap_or_default(),
            parts,
        }
    }

    pub fn has_earlier_parts(&self) -> bool {
        self.parts.iter().any(|part| !part.is_current)
    }

    pub fn best_match(&self, text: &Passages) -> Option<PartMatch> {
        let match_of = |(index, part): (usize, &QuestionPart)| {
            let relevance = part.keywords.relevance(text)?;
            Some(PartMatch {
                answers_current: part.is_current && relevance.bearing == Bearing::Direct,
                relevance,
                index: Reverse(index),
            })
        };
        self.parts.iter().enumerate().filter_map(match_of).max()
    }

    /// Returns the distinctive words of the current question that the text does not have.
    pub fn words_missing_from(&self, text: &Passages) -> Vec<String> {
        let mut missing = Vec::new();
        for part in self.parts.iter().filter(|part| part.is_current) {
            for word in part.keywords.missing_from(text) {
                if !missing.iter().any(|known| known == word) {
                    missing.push(word.to_owned());
                }
            }
        }
        missing
    }
}

/// Returns the pieces of a question that can stand alone. Those that cannot, such as the last of
/// "Why is checkout slow? The pool or the gateway?", are joined. If that is still too little, the
/// whole question stands for them.
fn clauses(question: &str) -> Vec<String> {
    let stands_alone = |text: &String| Keywords::of(text).count() >= MIN_KEYWORDS;
    let (mut clauses, fragments): (Vec<_>, Vec<_>) =
        pieces(question).into_iter().partition(stands_alone);
    let whole = question.trim_end_matches(['?', '.']).to_owned();
    let joined = fragments.join(", ");
    if !clauses.is_empty() && stands_alone(&joined) {
        clauses.push(joined);
    } else if clauses.is_empty() || Keywords::of(&joined).count() > 0 {
        clauses.push(whole);
    }
    clauses
}

/// Splits a question at the ends of its sentences and at conjunctions.
fn pieces(question: &str) -> Vec<String> {
    let sentences = question
        .split(['?', '？', ';', '\n'])
        .flat_map(|text| text.split(". "));
    let mut pieces = Vec::new();
    for sentence in sentences {
        let words: Vec<&str> = sentence.split_whitespace().collect();
        for clause in words.split(|word| is_conjunction(word)) {
            if !clause.is_empty() {
                pieces.push(clause.join(" ").trim_matches([',', '.']).to_owned());
            }
        }
    }
    pieces
}

fn is_conjunction(word: &str) -> bool {
    CONJUNCTIONS
        .iter()
        .any(|conjunction| word.eq_ignore_ascii_case(conjunction))
}
