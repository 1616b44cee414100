//! The shape of each stage's answer. Workers read the doc comments of these structs and of their
//! fields, as descriptions in the schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{JsonObject, word_enum};

const MAX_SUBTASKS: usize = 20;

word_enum!(Complexity { Simple = "simple", Medium = "medium", Complex = "complex" });
word_enum!(SubtaskStatus { Completed = "completed", Failed = "failed", Skipped = "skipped" });

// In each answer, `extra` keeps whatever else the worker chose to say.

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Analysis {
    complexity: Complexity,
    /// What must be true when the task is done
    requirements: Vec<String>,
    #[serde(flatten)]
    extra: JsonObject,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Breakdown {
    /// In the order in which to do them
    #[schemars(length(min = 1, max = MAX_SUBTASKS), inner(length(min = 1)))]
    pub subtasks: Vec<String>,
    #[serde(flatten)]
    extra: JsonObject,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Learning {
    /// What you now know that the subtasks need
    required_knowledge: Vec<String>,
    /// Where it came from: files, pages, ids of memories
    #[serde(default)]
    resources: Vec<String>,
    #[serde(flatten)]
    extra: JsonObject,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// One for each subtask, in their order
    pub outcomes: Vec<SubtaskOutcome>,
    #[serde(flatten)]
    extra: JsonObject,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "struct Outcome")]
pub struct SubtaskOutcome {
    #[serde(default)]
    subtask: String,
    pub status: SubtaskStatus,
    /// What really happened
    #[schemars(length(min = 1))]
    result: String,
    #[serde(flatten)]
    extra: JsonObject,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Synthesis {
    /// What was achieved, and what was not
    #[schemars(length(min = 1))]
    pub results: String,
    /// What the next such task should know
    pub insights: String,
    /// Leave it out if you cannot judge
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1))]
    pub performance_score: Option<f64>,
    #[serde(flatten)]
    extra: JsonObject,
}

impl Breakdown {
    pub fn check(&self) -> Result<(), String> {
        let has_blank = self.subtasks.iter().any(|subtask| is_blank(subtask));
        if has_blank || !(1..=MAX_SUBTASKS).contains(&self.subtasks.len()) {
            return Err(format!(
                "subtasks must have 1 to {MAX_SUBTASKS} items, none blank"
            ));
        }
        Ok(())
    }
}

impl Action {
    pub fn check(&self, subtasks: &[String]) -> Result<(), String> {
        if !subtasks.is_empty() && self.outcomes.len() != subtasks.len() {
            return Err(format!(
                "outcomes must have one item for each of the {} subtasks",
                subtasks.len()
            ));
        }
        if self
            .outcomes
            .iter()
            .any(|outcome| is_blank(&outcome.result))
        {
            return Err("each outcome needs its result".into());
        }
        Ok(())
    }

    /// Gives each outcome a subtask, and sorts them in the order of `subtasks`. An outcome that
    /// names a subtask keeps it. The others get the remaining subtasks in order.
    pub fn match_outcomes_to(&mut self, subtasks: &[String]) {
        let mut remaining: Vec<&String> = subtasks.iter().collect();
        let mut unmatched = Vec::new();
        for outcome in &mut self.outcomes {
            if let Some(index) = remaining.iter().position(|name| **name == outcome.subtask) {
                remaining.remove(index);
            } else {
                unmatched.push(outcome);
            }
        }
        for (outcome, subtask) in unmatched.into_iter().zip(remaining) {
            outcome.subtask.clone_from(subtask);
        }
        self.outcomes
            .sort_by_key(|outcome| subtasks.iter().position(|name| *name == outcome.subtask));
    }
}

impl Synthesis {
    pub fn check(&self) -> Result<(), String> {
        if is_blank(&self.results) {
            return Err("results is blank".into());
        }
        if let Some(score) = self.performance_score
            && !(0.0..=1.0).contains(&score)
        {
            return Err("performanceScore must be between 0 and 1".into());
        }
        Ok(())
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
