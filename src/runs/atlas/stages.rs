//! The five stages of ATLAS.

use serde_json::{Value, json};

use super::answers::{Action, Analysis, Breakdown, Learning, Synthesis};
use crate::model::{Result, word_enum};
use crate::runs::step::{misses_schema, read_answer, schema_of};

word_enum!(Stage {
    Analyze = "Analyze",
    Breakdown = "Task Breakdown",
    Learn = "Learn",
    Act = "Act",
    Synthesize = "Synthesize",
});

impl Stage {
    /// Returns the stage's key in a reply's `result`, and in an answer to several steps at once.
    pub fn key(self) -> &'static str {
        match self {
            Self::Analyze => "analyze",
            Self::Breakdown => "breakdown",
            Self::Learn => "learn",
            Self::Act => "act",
            Self::Synthesize => "synthesize",
        }
    }

    /// Returns the key of the list that stands for the whole answer in a reply, if there is one.
    pub fn list_key(self) -> Option<&'static str> {
        match self {
            Self::Breakdown => Some("subtasks"),
            Self::Act => Some("outcomes"),
            Self::Analyze | Self::Learn | Self::Synthesize => None,
        }
    }

    /// Returns the keys of the answer's lists of sentences, which people type with no thought of
    /// YAML's syntax.
    pub fn sentence_list_keys(self) -> &'static [&'static str] {
        match self {
            Self::Analyze => &["requirements"],
            Self::Breakdown => &["subtasks"],
            Self::Learn => &["requiredKnowledge", "resources"],
            Self::Act | Self::Synthesize => &[],
        }
    }

    /// Returns the fixed text that opens the stage's instructions.
    pub fn template(self) -> &'static str {
        match self {
            Self::Analyze => include_str!("../../../templates/steps/analyze.md"),
            Self::Breakdown => include_str!("../../../templates/steps/breakdown.md"),
            Self::Learn => include_str!("../../../templates/steps/learn.md"),
            Self::Act => include_str!("../../../templates/steps/act.md"),
            Self::Synthesize => include_str!("../../../templates/steps/synthesize.md"),
        }
    }

    pub fn schema(self, subtasks: &[String]) -> Value {
        match self {
            Self::Analyze => schema_of::<Analysis>(),
            Self::Breakdown => schema_of::<Breakdown>(),
            Self::Learn => schema_of::<Learning>(),
            Self::Act => {
                let mut schema = schema_of::<Action>();
                if !subtasks.is_empty() {
                    let outcomes = &mut schema["properties"]["outcomes"];
                    outcomes["minItems"] = subtasks.len().into();
                    outcomes["maxItems"] = subtasks.len().into();
                }
                schema
            }
            Self::Synthesize => schema_of::<Synthesis>(),
        }
    }

    /// Checks an answer against the stage's schema, and returns it in the form that is recorded.
    pub fn validate(self, answer: Value, subtasks: &[String]) -> Result<Value> {
        let answer = match self.list_key() {
            Some(key) if answer.is_array() => json!({key: answer}),
            _ => answer,
        };
        let name = self.name();
        let refusal = |why: String| misses_schema(name, &why);
        match self {
            Self::Analyze => Ok(json!(read_answer::<Analysis>(name, answer)?)),
            Self::Breakdown => {
                let breakdown: Breakdown = read_answer(name, answer)?;
                breakdown.check().map_err(refusal)?;
                Ok(json!(breakdown))
            }
            Self::Learn => Ok(json!(read_answer::<Learning>(name, answer)?)),
            Self::Act => {
                let mut action: Action = read_answer(name, answer)?;
                action.check(subtasks).map_err(refusal)?;
                action.match_outcomes_to(subtasks);
                Ok(json!(action))
            }
            Self::Synthesize => {
                let synthesis: Synthesis = read_answer(name, answer)?;
                synthesis.check().map_err(refusal)?;
                Ok(json!(synthesis))
            }
        }
    }
}
