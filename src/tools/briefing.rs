//! `get_briefing`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::reply::Reply;
use super::table::{Effect, Row, Tool, Toolset};
use crate::model::{Error, Result};
use crate::recall::{Wish, briefing};

/// Leaves room in a reply for JSON's escapes and for warnings.
const MOST_CHARS: usize = 30_000;

#[derive(Deserialize, JsonSchema)]
pub struct GetBriefing {
    /// What you are about to do
    task: Option<String>,
    /// Paths that you will change
    #[serde(default)]
    files: Vec<String>,
    /// Default 6000
    #[schemars(range(min = 1))]
    max_chars: Option<usize>,
}

impl Tool for GetBriefing {
    const ROW: Row = Row::new(
        "get_briefing",
        &[Toolset::Core],
        Effect::Reads,
        "Call first, and after compaction: priorities, directives, work in progress and the memories that fit a task.",
    );

    fn run(self, call: &Call) -> Result<Reply> {
        let project = call.project()?;
        let max_chars = self
            .max_chars
            .unwrap_or(project.config_or_defaults().briefing_chars);
        if self.max_chars == Some(0) {
            return Err(Error::invalid("max_chars must be at least 1."));
        }
        if max_chars > MOST_CHARS {
            call.warn(format!("A briefing has at most {MOST_CHARS} characters."));
        }
        let wish = Wish {
            task: self.task,
            files: self.files,
            max_chars: max_chars.min(MOST_CHARS),
        };
        let briefing = briefing(project, &wish)?;
        Ok(Reply::from(
            json!({"briefing": briefing.text, "omitted": briefing.omitted}),
        ))
    }
}
