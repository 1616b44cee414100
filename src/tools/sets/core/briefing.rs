//! `get_briefing`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::briefing::{BriefingRequest, briefing};
use crate::model::{Error, Result};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

/// Leaves room in a reply for JSON's escapes and for warnings.
const MAX_CHARS: usize = 30_000;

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
    const INFO: ToolInfo = ToolInfo::new(
        "get_briefing",
        &[Toolset::Core],
        Effect::Reads,
        "Call first, and after compaction: priorities, directives, work in progress and the \
         memories that fit a task.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let max_chars = match self.max_chars {
            Some(0) => return Err(Error::invalid("max_chars must be at least 1.")),
            Some(max_chars) => max_chars,
            None => call.policy().config_or_defaults().briefing_chars,
        };
        if max_chars > MAX_CHARS {
            context.warn(format!("A briefing has at most {MAX_CHARS} characters."));
        }
        let request = BriefingRequest {
            task: self.task,
            files: self.files,
            except: Vec::new(),
            max_chars: max_chars.min(MAX_CHARS),
        };
        let briefing = briefing(call, &request)?;
        Ok(json!({"briefing": briefing.text, "omitted": briefing.omitted}).into())
    }
}
