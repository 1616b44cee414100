//! Picking a subagent for a task, by the words that they share.

use std::collections::HashSet;
use std::sync::Arc;

use super::definition::Definition;
use super::lookup::{all_runnable, runnable};
use crate::model::{Result, excerpt};
use crate::search::terms;
use crate::workspace::Call;

const FALLBACK: &str = "general-purpose";
const MAX_TASK_WORDS: usize = 2_000;
const SKILL_WEIGHT: f64 = 3.0;
const NAME_WEIGHT: f64 = 2.0;
/// More than one word of a description scores, since that one may be chance.
const MIN_SCORE: f64 = 1.2;

struct TaskWord<'a> {
    written: &'a str,
    /// The word as search stems it.
    term: String,
}

/// How well a definition suits a task.
#[derive(Default)]
struct Suitability {
    score: f64,
    reasons: Vec<String>,
}

/// Returns the runnable definition that suits the task best, and a sentence that says why.
pub fn choose(call: &Call, task: &str) -> Result<(Arc<Definition>, String)> {
    let words = distinct_words(task);
    let mut best = Suitability::default();
    let mut chosen = None;
    for definition in all_runnable(call) {
        let suitability = Suitability::of(&definition, &words);
        if suitability.score >= MIN_SCORE && suitability.score > best.score {
            best = suitability;
            chosen = Some(definition);
        }
    }
    let Some(definition) = chosen else {
        let why = format!(
            "No subagent's skills or description match the task, so `{FALLBACK}` takes it."
        );
        return Ok((runnable(call, FALLBACK)?, why));
    };
    let reasons = best.reasons.join("; ");
    let why = format!("`{}` fits the task best: {reasons}.", definition.name);
    Ok((definition, why))
}

/// Returns the first word of the task for each search term, in order.
fn distinct_words(task: &str) -> Vec<TaskWord<'_>> {
    let written_words = task
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_TASK_WORDS);
    let mut seen_terms = HashSet::new();
    let mut words = Vec::new();
    for written in written_words {
        let Some(term) = terms(written).into_iter().next() else {
            continue;
        };
        if seen_terms.insert(term.clone()) {
            words.push(TaskWord { written, term });
        }
    }
    words
}

impl Suitability {
    fn of(definition: &Definition, words: &[TaskWord]) -> Self {
        let skills = term_set(&definition.skills.join(" "));
        let name = term_set(&definition.name.replace(['-', '_'], " "));
        let description = term_set(&definition.description);

        let mut suitability = Self::default();
        // A task's first word mostly says what is to be done, so as a skill it counts twice:
        // "find the tests" is no test run.
        if words
            .first()
            .is_some_and(|word| skills.contains(&word.term))
        {
            suitability.score += SKILL_WEIGHT;
        }
        suitability.add_matches("skills", &skills, SKILL_WEIGHT, words);
        suitability.add_matches("name", &name, NAME_WEIGHT, words);
        let weight = description_weight(description.len());
        suitability.add_matches("description", &description, weight, words);
        suitability
    }

    /// Adds `weight` for each of the task's words that one field of the definition has.
    fn add_matches(
        &mut self,
        field: &str,
        terms: &HashSet<String>,
        weight: f64,
        words: &[TaskWord],
    ) {
        let matches: Vec<String> = words
            .iter()
            .filter(|word| terms.contains(&word.term))
            .map(|word| word.written.to_lowercase())
            .collect();
        if matches.is_empty() {
            return;
        }
        self.score += weight * matches.len() as f64;
        let listed = excerpt(&matches.join(", "), 200);
        self.reasons.push(format!("{listed} in its {field}"));
    }
}

/// Returns 1 for up to 20 terms and less for more, as a long description would match every task.
fn description_weight(term_count: usize) -> f64 {
    (20.0 / term_count.max(20) as f64).sqrt()
}

fn term_set(text: &str) -> HashSet<String> {
    terms(text).into_iter().collect()
}
