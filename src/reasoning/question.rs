//! A question as parts, and whether a text bears on one.

use std::collections::BTreeSet;

use crate::search::terms;

const MAX_PARTS: usize = 12;
const CONJUNCTIONS: [&str; 5] = ["and", "or", "but", "vs", "versus"];
/// Words that frame a question and are not its subject.
const FRAMING: &str = "what why how when where which who whether not believe know think cause reason explain happen really still";

pub struct Question {
    /// The latest.
    pub text: String,
    /// Of the latest question first.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub text: String,
    terms: BTreeSet<String>,
}

impl Question {
    /// A session's earlier questions stay in the graph.
    pub fn of(questions: &[String]) -> Self {
        let framing = terms(FRAMING);
        let mut parts: Vec<Part> = Vec::new();
        for sentence in questions
            .iter()
            .rev()
            .flat_map(|it| it.split(['?', '？', ';', '\n']))
            .flat_map(|it| it.split(". "))
        {
            let words: Vec<&str> = sentence.split_whitespace().collect();
            for clause in
                words.split(|word| CONJUNCTIONS.iter().any(|it| word.eq_ignore_ascii_case(it)))
            {
                let text = clause.join(" ").trim_matches([',', '.']).to_owned();
                let terms: BTreeSet<_> = terms(&text)
                    .into_iter()
                    .filter(|it| !framing.contains(it))
                    .collect();
                if !terms.is_empty()
                    && parts.len() < MAX_PARTS
                    && parts.iter().all(|it| it.terms != terms)
                {
                    parts.push(Part { text, terms });
                }
            }
        }
        Self {
            text: questions.last().cloned().unwrap_or_default(),
            parts,
        }
    }

    /// The first part of which `text` holds two words, or a third of them all.
    pub fn part_for(&self, text: &str) -> Option<usize> {
        let held: BTreeSet<String> = terms(text).into_iter().collect();
        self.parts.iter().position(|part| {
            let shared = part.terms.intersection(&held).count();
            shared >= 2 || shared * 3 >= part.terms.len()
        })
    }
}

/// Equal for texts that differ only in case, spacing and closing punctuation.
pub fn sameness(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', '!', ';']).to_lowercase());
    words.collect::<Vec<_>>().join(" ")
}
