//! The `project` toolset.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::ToolContext;
use super::json_pages::json_pages;
use super::reply::{Reply, removed_keys};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::project_memory::{self, Addition};
use crate::model::{Entry, Result, Urgency, word_enum};
use crate::store::PROJECT_MEMORY;
use crate::workspace::Call;

const SET: &[Toolset] = &[Toolset::Project];

word_enum!(Section {
    All = "all",
    TechStack = "techStack",
    Build = "build",
    Conventions = "conventions",
    Structure = "structure",
    Notes = "notes",
    Directives = "directives",
});

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    section: Option<Section>,
}

impl Tool for Read {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_read",
        SET,
        Effect::Reads,
        "Read the project's stack, build commands, conventions, structure, notes and directives.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let section = self.section.unwrap_or(Section::All);
        let mut whole = project_memory::read(context.call()?)?;
        let memory = match section {
            Section::All => whole.into(),
            Section::Notes | Section::Directives => {
                whole.remove(section.name()).unwrap_or(json!([]))
            }
            _ => whole.remove(section.name()).unwrap_or_default(),
        };
        Ok(Reply::Paged(json_pages(
            memory,
            move |part| json!({"section": section, "memory": part}),
        )))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Write {
    /// Sections such as techStack, build, conventions, structure
    memory: Map<String, Value>,
    /// Merge into what is there. Default: replace
    merge: Option<bool>,
}

impl Tool for Write {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_write",
        SET,
        Effect::Replaces,
        "Replace or merge sections of the project memory. Notes and directives stay unless named.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, is_merge) = (context.call()?, self.merge.unwrap_or(false));
        let written = project_memory::write(call, &self.memory, is_merge)?;
        let mut message = format!(
            "Project memory {}.",
            if is_merge { "merged" } else { "replaced" }
        );
        if !written.kept_lists.is_empty() {
            message += &format!(
                " Kept, as they were not named: {}.",
                written.kept_lists.join(", ")
            );
        }
        if written.removed_entries > 0 {
            message += &format!(
                " Notes and directives moved to history: {}.",
                written.removed_entries
            );
        }
        let removed = removed_keys(call, written.removed_keys);
        let fields = json!({"message": message, "removedKeys": removed});
        Ok(Reply::written(
            call,
            &call.store().display_path(PROJECT_MEMORY),
            fields,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddNote {
    /// Such as build, test, deploy, env, architecture
    category: String,
    content: String,
}

impl Tool for AddNote {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_add_note",
        SET,
        Effect::AddsOnce,
        "Add a short categorised note about the project. It never expires.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        Ok(added(
            call,
            project_memory::add_note(call, &self.category, &self.content)?,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddDirective {
    directive: String,
    /// When or why it applies
    context: Option<String>,
    priority: Option<Urgency>,
}

impl Tool for AddDirective {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_add_directive",
        SET,
        Effect::AddsOnce,
        "Add a standing instruction from the user, to be followed in every conversation.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (
            call,
            Self {
                directive,
                context: given_context,
                priority,
            },
        ) = (context.call()?, self);
        Ok(added(
            call,
            project_memory::add_directive(call, &directive, given_context, priority)?,
        ))
    }
}

fn added(call: &Call, (entry, addition): (Arc<Entry>, Addition)) -> Reply {
    let kind = entry.kind;
    let message = match addition {
        Addition::New => format!("Added the {kind}"),
        Addition::Repeat => format!("This {kind} is already there, so nothing was added"),
        Addition::Reprioritised => {
            format!("This {kind} is already there; its priority was changed")
        }
    };
    Reply::written(
        call,
        entry.file(),
        json!({"message": message, "id": entry.id}),
    )
}
