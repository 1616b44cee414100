//! The five steps of ATLAS, and the shape of each one's answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::model::{Result, word_enum};
use crate::runs::step::{misses_schema, read_answer, schema_of};

const MAX_SUBTASKS: usize = 20;

word_enum!(Stage {
    Analyze = "Analyze",
    Breakdown = "Task Breakdown",
    Learn = "Learn",
    Act = "Act",
    Synthesize = "Synthesize",
});
word_enum!(Complexity { Simple = "simple", Medium = "medium", Complex = "complex" });
word_enum!(Ending { Completed = "completed", Failed = "failed", Skipped = "skipped" });

/// Whatever else a worker chose to say is kept.
type More = Map<String, Value>;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Analysis {
    complexity: Complexity,
    /// What must be true when the task is done
    requirements: Vec<String>,
    #[serde(flatten)]
    more: More,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Breakdown {
    /// In the order in which to do them
    #[schemars(length(min = 1, max = MAX_SUBTASKS), inner(length(min = 1)))]
    pub subtasks: Vec<String>,
    #[serde(flatten)]
    more: More,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Learning {
    /// What you now know that the subtasks need
    required_knowledge: Vec<String>,
    /// Where it came from: files, pages, ids of memories
    #[serde(default)]
    resources: Vec<String>,
    #[serde(flatten)]
    more: More,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// One for each subtask, in their order
    pub outcomes: Vec<Outcome>,
    #[serde(flatten)]
    more: More,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    #[serde(default)]
    subtask: String,
    pub status: Ending,
    /// What really happened
    #[schemars(length(min = 1))]
    result: String,
    #[serde(flatten)]
    more: More,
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
    more: More,
}

impl Stage {
    /// In a reply's `result`, and in an answer to several steps at once.
    pub fn key(self) -> &'static str {
        match self {
            Self::Analyze => "analyze",
            Self::Breakdown => "breakdown",
            Self::Learn => "learn",
            Self::Act => "act",
            Self::Synthesize => "synthesize",
        }
    }

    /// The key of the list that stands for the whole answer in a reply, if there is one.
    pub fn list_key(self) -> Option<&'static str> {
        match self {
            Self::Breakdown => Some("subtasks"),
            Self::Act => Some("outcomes"),
            _ => None,
        }
    }

    /// The keys of its answer's lists of sentences, which people type with no thought of YAML.
    pub fn lists_of_text(self) -> &'static [&'static str] {
        match self {
            Self::Analyze => &["requirements"],
            Self::Breakdown => &["subtasks"],
            Self::Learn => &["requiredKnowledge", "resources"],
            Self::Act | Self::Synthesize => &[],
        }
    }

    pub fn brief(self) -> &'static str {
        match self {
            Self::Analyze => include_str!("../../../templates/steps/analyze.md"),
            Self::Breakdown => include_str!("../../../templates/steps/breakdown.md"),
            Self::Learn => include_str!("../../../templates/steps/learn.md"),
            Self::Act => include_str!("../../../templates/steps/act.md"),
            Self::Synthesize => include_str!("../../../templates/steps/synthesize.md"),
        }
    }

    pub fn schema(self, subtasks: &[String]) -> Value {
        let mut schema = match self {
            Self::Analyze => schema_of::<Analysis>(),
            Self::Breakdown => schema_of::<Breakdown>(),
            Self::Learn => schema_of::<Learning>(),
            Self::Act => schema_of::<Action>(),
            Self::Synthesize => schema_of::<Synthesis>(),
        };
        if self == Self::Act && !subtasks.is_empty() {
            for bound in ["minItems", "maxItems"] {
                schema["properties"]["outcomes"][bound] = subtasks.len().into();
            }
        }
        schema
    }

    /// The answer as it is recorded, if it meets the schema.
    pub fn checked(self, answer: Value, subtasks: &[String]) -> Result<Value> {
        let answer = match self.list_key() {
            Some(key) if answer.is_array() => json!({key: answer}),
            _ => answer,
        };
        let name = self.name();
        let require = |holds: bool, why: &str| {
            if holds {
                Ok(())
            } else {
                Err(misses_schema(name, why))
            }
        };
        let is_said = |text: &String| !text.trim().is_empty();
        Ok(match self {
            Self::Analyze => json!(read_answer::<Analysis>(name, answer)?),
            Self::Learn => json!(read_answer::<Learning>(name, answer)?),
            Self::Breakdown => {
                let breakdown: Breakdown = read_answer(name, answer)?;
                let is_sound = (1..=MAX_SUBTASKS).contains(&breakdown.subtasks.len())
                    && breakdown.subtasks.iter().all(is_said);
                require(
                    is_sound,
                    &format!("subtasks must have 1 to {MAX_SUBTASKS} items, none blank"),
                )?;
                json!(breakdown)
            }
            Self::Act => {
                let mut action: Action = read_answer(name, answer)?;
                let is_whole = subtasks.is_empty() || action.outcomes.len() == subtasks.len();
                require(
                    is_whole,
                    &format!(
                        "outcomes must have one item for each of the {} subtasks",
                        subtasks.len()
                    ),
                )?;
                require(
                    action.outcomes.iter().all(|it| is_said(&it.result)),
                    "each outcome needs its result",
                )?;
                name_outcomes(&mut action.outcomes, subtasks);
                json!(action)
            }
            Self::Synthesize => {
                let synthesis: Synthesis = read_answer(name, answer)?;
                require(is_said(&synthesis.results), "results is blank")?;
                let is_fraction = synthesis
                    .performance_score
                    .is_none_or(|it| (0.0..=1.0).contains(&it));
                require(is_fraction, "performanceScore must be between 0 and 1")?;
                json!(synthesis)
            }
        })
    }
}

/// An outcome that names a subtask is that one's. The others go to the remaining subtasks in order.
fn name_outcomes(outcomes: &mut [Outcome], subtasks: &[String]) {
    let mut open: Vec<&String> = subtasks.iter().collect();
    let mut unnamed = Vec::new();
    for outcome in &mut *outcomes {
        match open.iter().position(|subtask| **subtask == outcome.subtask) {
            Some(place) => drop(open.remove(place)),
            None => unnamed.push(outcome),
        }
    }
    unnamed
        .into_iter()
        .zip(open)
        .for_each(|(outcome, subtask)| outcome.subtask.clone_from(subtask));
    outcomes.sort_by_key(|outcome| {
        subtasks
            .iter()
            .position(|subtask| *subtask == outcome.subtask)
    });
}
