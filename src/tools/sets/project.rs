//! The `project` toolset.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::format::is_same_key;
use crate::memory::project_memory::{self, Addition};
use crate::model::{Entry, JsonObject, Result, Urgency, word_enum};
use crate::store::PROJECT_MEMORY;
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::json_pages::json_pages;
use crate::tools::reply::{Reply, cap_removed_keys};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;
use crate::workspace::Call;

const TOOLSETS: &[Toolset] = &[Toolset::Project];

word_enum!(ProjectSelection {
    All = "all",
    TechStack = "techStack",
    Build = "build",
    Conventions = "conventions",
    Structure = "structure",
    Notes = "notes",
    Directives = "directives",
});

#[derive(Deserialize, JsonSchema)]
pub struct ProjectMemoryRead {
    section: Option<ProjectSelection>,
}

impl Tool for ProjectMemoryRead {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_read",
        TOOLSETS,
        Effect::Reads,
        "Read the project's stack, build commands, conventions, structure, notes and directives.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let selection = self.section.unwrap_or(ProjectSelection::All);
        let mut sections = project_memory::read(context.call()?)?;
        let selected = match selection {
            ProjectSelection::All => sections.into(),
            ProjectSelection::Notes | ProjectSelection::Directives => {
                sections.remove(selection.name()).unwrap_or(json!([]))
            }
            _ => take_section(sections, selection.name()).unwrap_or(Value::Null),
        };
        let wrap = move |part| json!({"section": selection, "memory": part});
        Ok(Reply::Paged(json_pages(selected, wrap)))
    }
}

/// Returns the section with this very name, or else with another spelling of it.
fn take_section(mut sections: JsonObject, name: &str) -> Option<Value> {
    if let Some(section) = sections.remove(name) {
        return Some(section);
    }
    let (_, section) = sections
        .into_iter()
        .find(|(key, _)| is_same_key(key, name))?;
    Some(section)
}

#[derive(Deserialize, JsonSchema)]
pub struct ProjectMemoryWrite {
    /// Sections such as techStack, build, conventions, structure
    memory: JsonObject,
    /// Merge into what is there. Default: replace
    merge: Option<bool>,
}

impl Tool for ProjectMemoryWrite {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_write",
        TOOLSETS,
        Effect::Replaces,
        "Replace or merge sections of the project memory. Notes and directives stay unless named.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let is_merge = self.merge.unwrap_or(false);
        let written = project_memory::write(call, &self.memory, is_merge)?;

        let verb = if is_merge { "merged" } else { "replaced" };
        let mut message = format!("Project memory {verb}.");
        if !written.kept_lists.is_empty() {
            let lists = written.kept_lists.join(", ");
            message += &format!(" Kept, as they were not named: {lists}.");
        }
        if written.removed_entries > 0 {
            let count = written.removed_entries;
            message += &format!(" Notes and directives moved to history: {count}.");
        }
        let removed_keys = cap_removed_keys(call, written.removed_keys);
        let fields = json!({"message": message, "removedKeys": removed_keys});
        let file = call.store().display_path(PROJECT_MEMORY);
        Ok(Reply::written(call, &file, fields))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ProjectMemoryAddNote {
    /// Such as build, test, deploy, env, architecture
    category: String,
    content: String,
}

impl Tool for ProjectMemoryAddNote {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_add_note",
        TOOLSETS,
        Effect::AddsOnce,
        "Add a short categorised note about the project. It never expires.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let (note, addition) = project_memory::add_note(call, &self.category, &self.content)?;
        Ok(addition_reply(call, &note, addition))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ProjectMemoryAddDirective {
    directive: String,
    /// When or why it applies
    context: Option<String>,
    priority: Option<Urgency>,
}

impl Tool for ProjectMemoryAddDirective {
    const INFO: ToolInfo = ToolInfo::new(
        "project_memory_add_directive",
        TOOLSETS,
        Effect::AddsOnce,
        "Add a standing instruction from the user, to be followed in every conversation.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let (directive, addition) =
            project_memory::add_directive(call, &self.directive, self.context, self.priority)?;
        Ok(addition_reply(call, &directive, addition))
    }
}

fn addition_reply(call: &Call, entry: &Entry, addition: Addition) -> Reply {
    let kind = entry.kind;
    let message = match addition {
        Addition::New => format!("Added the {kind}"),
        Addition::Repeat => format!("This {kind} is already there, so nothing was added"),
        Addition::Reprioritised => {
            format!("This {kind} is already there; its priority was changed")
        }
    };
    let fields = json!({"message": message, "id": entry.id});
    Reply::written(call, entry.file(), fields)
}
