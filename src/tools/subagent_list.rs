//! `list_subagents`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::ToolContext;
use super::paging::Pages;
use super::reply::{Reply, without_nulls};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::model::{Result, excerpt};
use crate::runs::subagents::{self, Subagent};
use crate::workspace::Call;

/// A longer prompt is given only when its subagent is asked for by name.
const SHORT_PROMPT: usize = 500;
const MAX_NOTICES: usize = 5;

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
        let listed = match self.name.filter(|name| !name.trim().is_empty()) {
            Some(name) => vec![described(call, &subagents::find(call, &name)?, true)],
            None => subagents::all(call)
                .iter()
                .map(|it| described(call, it, false))
                .collect(),
        };
        let total = listed.len();
        Ok(Reply::Paged(Pages::new(
            listed,
            |subagent| subagent["name"].as_str().unwrap_or_default().into(),
            move |page| json!({"subagents": page, "count": page.len(), "total": total}),
        )))
    }
}

fn described(call: &Call, subagent: &Subagent, is_whole: bool) -> Value {
    let (defined, problem) = (&subagent.defined, subagent.runnable(call).err());
    let notices: Vec<_> = defined
        .notices
        .iter()
        .take(MAX_NOTICES)
        .map(ToString::to_string)
        .collect();
    let mut fields = without_nulls(json!({
        "name": defined.name,
        "origin": defined.origin,
        "file": Some(&defined.file).filter(|file| !file.is_empty()),
        "replaces": subagent.replaced.as_ref().map(|it| it.origin),
        "runnable": problem.is_none(),
        "problem": problem.map(|problem| problem.message),
        "notices": unless_empty(&notices),
    }));
    if let Ok(it) = &defined.definition {
        let hooks = it.hooks.iter().map(|hook| {
            without_nulls(json!({
                "event": hook.occasion,
                "matcher": hook.matcher.as_ref().map(regex::Regex::as_str),
                "command": excerpt(&hook.command, 300),
                "timeoutSeconds": hook.time_limit.as_secs_f64(),
            }))
        });
        fields.extend(without_nulls(json!({
            "description": excerpt(&it.description, if is_whole { 4_000 } else { 300 }),
            "model": it.model,
            "permissionMode": it.permission_mode,
            "tools": it.tools,
            "disallowedTools": unless_empty(&it.disallowed_tools),
            "skills": unless_empty(&it.skills),
            "hooks": unless_empty(&hooks.collect::<Vec<_>>()),
            "color": it.color,
            "systemPrompt": Some(&it.prompt).filter(|it| is_whole || it.len() <= SHORT_PROMPT),
        })));
    }
    fields.into()
}

fn unless_empty<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}
