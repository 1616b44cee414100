//! Picking a subagent for a task, by the words that they share.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Definition, all_runnable, runnable};
use crate::model::{Result, excerpt};
use crate::search::terms;
use crate::workspace::Call;

/// The name that asks for a choice.
pub const AUTO: &str = "auto";
const FALLBACK: &str = "general-purpose";
const SKILL: f64 = 3.0;
const NAME: f64 = 2.0;
/// More than one word of a description, which may be chance.
const ENOUGH: f64 = 1.2;

struct Fit {
    score: f64,
    definition: Arc<Definition>,
    grounds: Vec<String>,
}

/// The best fit among those that may run, and why it is.
pub fn choose(call: &Call, task: &str) -> Result<(Arc<Definition>, String)> {
    let mut seen = HashSet::new();
    let words = task
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let words = words
        .take(2_000)
        .filter_map(|word| Some((word, terms(word).into_iter().next()?)));
    let words: Vec<(&str, String)> = words
        .filter(|(_, term)| seen.insert(term.clone()))
        .collect();
    let fits = all_runnable(call)
        .into_iter()
        .map(|definition| fit(definition, &words));
    let best = fits
        .filter(|fit| fit.score >= ENOUGH)
        .min_by(|one, other| other.score.total_cmp(&one.score));
    Ok(match best {
        Some(Fit {
            definition,
            grounds,
            ..
        }) => {
            let why = format!(
                "`{}` fits the task best: {}.",
                definition.name,
                grounds.join("; ")
            );
            (definition, why)
        }
        None => (
            runnable(call, FALLBACK)?,
            format!(
                "No subagent's skills or description match the task, so `{FALLBACK}` takes it."
            ),
        ),
    })
}

fn fit(definition: Arc<Definition>, words: &[(&str, String)]) -> Fit {
    let (mut score, mut grounds) = (0.0, Vec::new());
    let described: HashSet<_> = terms(&definition.description).into_iter().collect();
    // A long description would otherwise match every task.
    let by_description = (20.0 / described.len().max(20) as f64).sqrt();
    for (part, own, weight) in [
        (
            "skills",
            terms(&definition.skills.join(" ")).into_iter().collect(),
            SKILL,
        ),
        (
            "name",
            terms(&definition.name.replace(['-', '_'], " "))
                .into_iter()
                .collect(),
            NAME,
        ),
        ("description", described, by_description),
    ] {
        let own: HashSet<String> = own;
        let shared: Vec<_> = words
            .iter()
            .filter(|(_, term)| own.contains(term))
            .collect();
        // A task's first word is mostly what is to be done: "find the tests" is no test run.
        let leads =
            part == "skills" && !shared.is_empty() && shared.first().copied() == words.first();
        score += weight * (shared.len() + usize::from(leads)) as f64;
        if !shared.is_empty() {
            let shared: Vec<_> = shared.iter().map(|(word, _)| word.to_lowercase()).collect();
            grounds.push(format!(
                "{} in its {part}",
                excerpt(&shared.join(", "), 200)
            ));
        }
    }
    Fit {
        score,
        definition,
        grounds,
    }
}
