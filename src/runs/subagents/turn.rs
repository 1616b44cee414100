//! One task that an instance was given, and how that ended.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::memory::required_text;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{JsonObject, Result, Time, clean_text, excerpt};
use crate::runs::step::{check_length, misses_schema, read_answer};

const MAX_RECAP_CHARS: usize = 12_000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(expecting = "struct Turn")]
pub struct InstanceTurn {
    pub started: Time,
    pub task: String,
    pub result: Option<Report>,
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The subagent's final report
    #[schemars(length(min = 1))]
    pub content: String,
    #[serde(flatten)]
    extra: JsonObject,
}

impl InstanceTurn {
    /// Fails if `task` is blank or too long. `argument` names it in the message.
    pub fn new(argument: &str, task: &str) -> Result<Self> {
        let task = required_text(argument, task)?;
        check_length(argument, &task)?;
        Ok(Self {
            started: Time::now(),
            task,
            result: None,
            error: None,
        })
    }

    pub fn is_answered(&self) -> bool {
        self.result.is_some() || self.error.is_some()
    }

    fn summary(&self) -> String {
        let outcome = if let Some(report) = &self.result {
            format!("You reported: {}", report.content)
        } else if let Some(why) = &self.error {
            format!("It failed: {why}")
        } else {
            String::new()
        };
        format!(
            "You were asked: {}\n{}\n",
            excerpt(&self.task, 2_000),
            excerpt(&outcome, 6_000)
        )
    }
}

impl Report {
    /// Returns all that it says as the text of an entry, under its task if there is room for that.
    pub fn entry_text(&self, task: &str) -> String {
        let mut text = clean_text(&self.content);
        if !self.extra.is_empty() {
            text += &format!("\n\n{}", json!(self.extra));
        }
        let with_task = format!("{}\n\n{text}", excerpt(task, 200));
        if with_task.chars().count() <= ENTRY_CHARS {
            with_task
        } else {
            text
        }
    }

    /// Parses and checks the answer to `step`: an object, or its `content` alone.
    pub fn from_answer(step: &str, answer: &Value) -> Result<Self> {
        let report = match answer {
            Value::String(content) => Self {
                content: content.clone(),
                extra: JsonObject::new(),
            },
            _ => read_answer(step, answer.clone())?,
        };
        if report.content.trim().is_empty() {
            return Err(misses_schema(step, "content is blank"));
        }
        check_length("The report", &json!(report).to_string())?;
        Ok(report)
    }
}

/// Summarizes as many of the newest turns as fit in `MAX_RECAP_CHARS`, oldest first.
pub fn recap(turns: &[InstanceTurn]) -> String {
    let mut summaries = Vec::new();
    let mut total_chars = 0;
    for turn in turns.iter().rev() {
        let summary = turn.summary();
        total_chars += summary.chars().count();
        if total_chars > MAX_RECAP_CHARS {
            break;
        }
        summaries.push(summary);
    }
    summaries.reverse();
    summaries.join("\n")
}
