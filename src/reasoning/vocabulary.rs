//! What each word of a question says about its subject.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::search::{COMMON_WORDS, terms};

/// Words that frame a question, and are no part of its subject.
const FRAMING_WORDS: &str = "whether not no believe know think cause reason explain happen really \
    still now today yesterday currently lately recently again ever always often usually exactly \
    actually probably likely maybe possibly might may must shall much many more most other else \
    same anything something anyone someone tell say please mean make made get got keep go goes \
    going use used using need want try seem look like take way kind thing best right up out off \
    all only here after before since during instead next evidence hypothesis hypotheses theory \
    conclude conclusion answer question blame behind due because \
    почему зачем какой какая какие сколько 为什么 多少 怎么 如何";

/// What can be wrong with a thing. A text on one of these does not answer a question on another.
const SYMPTOMS: &str = "slow fail flaky crash hang leak";

/// Each group is read as its first word. A symptom is seldom asked about in the words of its note.
const SYNONYMS: [&str; 9] = [
    "slow slower slowly slowdown sluggish latency",
    "fail failure broken break broke",
    "flaky flake flakiness intermittent intermittently randomly sometimes",
    "database db",
    "config configuration",
    "auth authentication",
    "production prod",
    "repository repo",
    "app application",
];

/// Returns the search terms of `text`, with one term for each group of synonyms.
pub fn subject_terms(text: &str) -> Vec<String> {
    static FIRST_OF_GROUP: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let mut first_of_group = HashMap::new();
        for group in SYNONYMS.map(terms) {
            for term in &group {
                first_of_group.insert(term.clone(), group[0].clone());
            }
        }
        first_of_group
    });
    terms(text)
        .into_iter()
        .map(|term| FIRST_OF_GROUP.get(&term).cloned().unwrap_or(term))
        .collect()
}

/// Returns the words, as they are typed, that count as `term`.
pub fn synonyms_of(term: &str) -> Option<&'static str> {
    let is_its_group = |group: &&str| terms(group).first().is_some_and(|first| first == term);
    SYNONYMS.into_iter().find(is_its_group)
}

pub fn is_framing(term: &str) -> bool {
    static TERMS: LazyLock<HashSet<String>> = LazyLock::new(|| term_set(FRAMING_WORDS));
    TERMS.contains(term)
}

pub fn is_common(term: &str) -> bool {
    static TERMS: LazyLock<HashSet<String>> = LazyLock::new(|| term_set(COMMON_WORDS));
    TERMS.contains(term)
}

pub fn is_symptom(term: &str) -> bool {
    static TERMS: LazyLock<HashSet<String>> = LazyLock::new(|| term_set(SYMPTOMS));
    TERMS.contains(term)
}

fn term_set(words: &str) -> HashSet<String> {
    subject_terms(words).into_iter().collect()
}
