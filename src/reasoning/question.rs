//! Splits a question into parts, and tells which part a text is about.

use std::collections::BTreeSet;

use crate::search::terms;

const MAX_PARTS: usize = 12;
const CONJUNCTIONS: [&str; 5] = ["and", "or", "but", "vs", "versus"];
/// Words that frame a question and are not its subject.
const FRAMING_WORDS: &str = "what why how when where which who whether not believe know think \
                             cause reason explain happen really still";

pub struct DecomposedQuestion {
    /// The session's latest question.
    pub text: String,
    /// Those of the latest question come first.
    pub parts: Vec<QuestionPart>,
}

/// One clause of a question.
pub struct QuestionPart {
    pub text: String,
    /// Its search terms, without the framing words.
    terms: BTreeSet<String>,
}

impl DecomposedQuestion {
    /// Splits all of a session's questions, given oldest first, so that earlier ones stay in the
    /// graph.
    pub fn new(questions: &[String]) -> Self {
        let framing_terms = terms(FRAMING_WORDS);
        let mut parts: Vec<QuestionPart> = Vec::new();
        for text in questions
            .iter()
            .rev()
            .flat_map(|question| clauses(question))
        {
            let terms: BTreeSet<String> = terms(&text)
                .into_iter()
                .filter(|term| !framing_terms.contains(term))
                .collect();
            let is_repeat = parts.iter().any(|part| part.terms == terms);
            if !terms.is_empty() && !is_repeat && parts.len() < MAX_PARTS {
                parts.push(QuestionPart { text, terms });
            }
        }
        Self {
            text: questions.last().cloned().unwrap_or_default(),
            parts,
        }
    }

    /// Returns the index of the first part that shares two terms, or a third of its terms, with
    /// `text`.
    pub fn part_for(&self, text: &str) -> Option<usize> {
        let text_terms: BTreeSet<String> = terms(text).into_iter().collect();
        self.parts.iter().position(|part| {
            let shared = part.terms.intersection(&text_terms).count();
            shared >= 2 || shared * 3 >= part.terms.len()
        })
    }
}

/// Splits a question at the ends of its sentences and at conjunctions.
fn clauses(question: &str) -> Vec<String> {
    let sentences = question
        .split(['?', '？', ';', '\n'])
        .flat_map(|text| text.split(". "));
    let mut clauses = Vec::new();
    for sentence in sentences {
        let words: Vec<&str> = sentence.split_whitespace().collect();
        for clause in words.split(|word| is_conjunction(word)) {
            clauses.push(clause.join(" ").trim_matches([',', '.']).to_owned());
        }
    }
    clauses
}

fn is_conjunction(word: &str) -> bool {
    CONJUNCTIONS
        .iter()
        .any(|conjunction| word.eq_ignore_ascii_case(conjunction))
}
