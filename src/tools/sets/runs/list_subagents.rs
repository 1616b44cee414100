//! `list_subagents`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{JsonObject, Result, excerpt};
use crate::runs::subagents::{self, Definition, Subagent};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::paging::Pages;
use crate::tools::reply::{Reply, without_nulls};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;
use crate::workspace::Call;

/// A longer prompt is given only when its subagent is asked for by name.
const MAX_LISTED_PROMPT_BYTES: usize = 500;
const MAX_NOTICES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum SubagentDetail {
    Summary,
    Full,
}

#[derive(Deserialize, JsonSchema)]
pub struct ListSubagents {
    /// Only this one, with its whole prompt
    name: Option<String>,
}

impl Tool for ListSubagents {
    const INFO: ToolInfo = ToolInfo::new(
        "list_subagents",
        &[Toolset::Subagents],
        Effect::Reads,
        "The subagents for execute_subagent: purpose, tools, origin, any problem.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let rows = match self.name.filter(|name| !name.trim().is_empty()) {
            Some(name) => {
                let subagent = subagents::find(call, &name)?;
                vec![describe(call, &subagent, SubagentDetail::Full)]
            }
            None => subagents::all(call)
                .iter()
                .map(|subagent| describe(call, subagent, SubagentDetail::Summary))
                .collect(),
        };
        let total = rows.len();
        let key = |row: &Value| row["name"].as_str().unwrap_or_default().to_owned();
        let render =
            move |page: &[Value]| json!({"subagents": page, "count": page.len(), "total": total});
        Ok(Reply::Paged(Pages::new(rows, key, render)))
    }
}

fn describe(call: &Call, subagent: &Subagent, detail: SubagentDetail) -> Value {
    let defined = &subagent.defined;
    let problem = subagent.runnable(call).err();
    let notices: Vec<String> = defined
        .notices
        .iter()
        .take(MAX_NOTICES)
        .map(ToString::to_string)
        .collect();
    let mut fields = without_nulls(json!({
        "name": defined.name,
        "origin": defined.origin,
        "file": (!defined.file.is_empty()).then_some(&defined.file),
        "replaces": subagent.replaced.as_ref().map(|replaced| replaced.origin),
        "runnable": problem.is_none(),
        "problem": problem.map(|problem| problem.message),
        "notices": unless_empty(&notices),
    }));
    if let Ok(definition) = &defined.definition {
        fields.extend(describe_definition(definition, detail));
    }
    fields.into()
}

fn describe_definition(definition: &Definition, detail: SubagentDetail) -> JsonObject {
    let mut hooks = Vec::new();
    for hook in &definition.hooks {
        hooks.push(without_nulls(json!({
            "event": hook.occasion,
            "matcher": hook.matcher.as_ref().map(regex::Regex::as_str),
            "command": excerpt(&hook.command, 300),
            "timeoutSeconds": hook.time_limit.as_secs_f64(),
        })));
    }
    let max_description_chars = match detail {
        SubagentDetail::Summary => 300,
        SubagentDetail::Full => 4_000,
    };
    let includes_prompt =
        detail == SubagentDetail::Full || definition.prompt.len() <= MAX_LISTED_PROMPT_BYTES;
    without_nulls(json!({
        "description": excerpt(&definition.description, max_description_chars),
        "model": definition.model,
        "permissionMode": definition.permission_mode,
        "tools": definition.tools,
        "disallowedTools": unless_empty(&definition.disallowed_tools),
        "skills": unless_empty(&definition.skills),
        "hooks": unless_empty(&hooks),
        "color": definition.color,
        "systemPrompt": includes_prompt.then_some(&definition.prompt),
    }))
}

fn unless_empty<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}
