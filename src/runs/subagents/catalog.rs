//! The definitions that a project can run.

use std::sync::Arc;

use super::definition::{Definition, PermissionMode};
use crate::format::front_matter;
use crate::memory::Project;
use crate::model::field::FieldType;
use crate::model::{Error, Result, excerpt};

const BUILT_IN: [&str; 4] = [
    include_str!("../../../templates/subagents/explore.md"),
    include_str!("../../../templates/subagents/general-purpose.md"),
    include_str!("../../../templates/subagents/task-executor.md"),
    include_str!("../../../templates/subagents/code-reviewer.md"),
];

fn built_in(text: &str) -> Option<Definition> {
    let matter = front_matter::find(text).ok()??;
    let keys = matter.read(text).ok()?;
    let (word, list) = (|key| String::read(keys.get(key)?), |key| Vec::read(keys.get(key)?));
    Some(Definition {
        name: word("name")?,
        description: word("description")?,
        prompt: text[matter.body_start..].trim().into(),
        model: word("model")?,
        permission_mode: PermissionMode::Default,
        tools: list("tools"),
        disallowed_tools: list("disallowedTools").unwrap_or_default(),
        hooks: Vec::new(),
    })
}

/// The definition of that name as it is now, if it may run.
pub fn runnable(_project: &Project, name: &str) -> Result<Arc<Definition>> {
    let found =
        BUILT_IN.into_iter().filter_map(built_in).find(|definition| definition.name == name);
    found
        .map(Arc::new)
        .ok_or_else(|| Error::not_found(format!("There is no subagent `{}`.", excerpt(name, 60))))
}
