//! `remember`, `update_memory` and `forget_memory`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::anchors::suggested_anchors;
use crate::catalog::{self, Catalog, EntryView};
use crate::memory::memories::{self, NewMemory};
use crate::memory::revise::{self, Priority, Revision};
use crate::memory::{TriggerFields, forgetting, journal, purging};
use crate::model::field::{REASON, REPLACES};
use crate::model::{
    Error, Examples, GuardMode, Id, JsonObject, Kind, Result, Scope, Status, cut_short, word_enum,
};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::reply::{Reply, without_nulls};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const TOOLSETS: &[Toolset] = &[Toolset::Core];
/// Limits the text of a similar memory in a reply, and its reason.
const MAX_SIMILAR_CHARS: usize = 2_000;

word_enum!(ScopeArgument { Project = "project", Private = "private", User = "user" });
word_enum!(StatusArgument {
    Active = "active",
    Completed = "completed",
    Abandoned = "abandoned",
    Retracted = "retracted",
});

impl From<StatusArgument> for Status {
    fn from(status: StatusArgument) -> Self {
        match status {
            StatusArgument::Active => Self::Active,
            StatusArgument::Completed => Self::Completed,
            StatusArgument::Abandoned => Self::Abandoned,
            StatusArgument::Retracted => Self::Retracted,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Remember {
    text: String,
    /// The question that it answers; replaces the memory with this topic
    topic: Option<String>,
    #[serde(default)]
    replaces: Vec<Id>,
    tags: Option<Vec<String>>,
    /// Path, folder, glob, path#symbol or path:10-24; marks it stale when they change
    files: Option<Vec<String>>,
    /// Such as "npm install"
    commands: Option<Vec<String>>,
    /// A telling part of the error's text
    errors: Option<Vec<String>>,
    /// Refuses the commands, or else changes to the files. once: the first try only
    guard: Option<GuardMode>,
    /// Regexes; the guard refuses an edit that adds a matching line
    adds: Option<Vec<String>>,
    /// Tests of the guard
    examples: Option<Examples>,
    /// Never committed: private (this clone), user (every project)
    scope: Option<ScopeArgument>,
}

impl Tool for Remember {
    const INFO: ToolInfo = ToolInfo::new(
        "remember",
        TOOLSETS,
        Effect::Adds,
        "Save one durable fact or decision, with its reason, for later conversations and the team. \
         Give the files, commands or errors that it is about: it is then shown to any agent that \
         touches, runs or meets them.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let scope = match self.scope {
            Some(ScopeArgument::Private) => Scope::Private,
            Some(ScopeArgument::User) => Scope::User,
            Some(ScopeArgument::Project) | None => Scope::Project,
        };
        let new_memory = NewMemory {
            text: self.text,
            topic: self.topic,
            replaces: self.replaces,
            tags: self.tags,
            files: self.files,
            triggers: TriggerFields {
                commands: self.commands,
                errors: self.errors,
                guard: self.guard,
                adds: self.adds,
                examples: self.examples,
            },
            scope,
        };
        let memory = memories::remember(call, new_memory)?;

        // The memory is stored by now, so a failure here must not fail the call.
        let similar = catalog::similar(&Catalog::of(call), &memory).unwrap_or_else(|problem| {
            call.warn(problem);
            Vec::new()
        });
        let similar: Vec<JsonObject> = similar.iter().map(describe_similar).collect();
        let replaced = memory.get(REPLACES).unwrap_or_default();
        let mut fields = json!({"id": memory.id, "replaced": replaced, "similar": similar});
        let suggested = suggested_anchors(call, &memory);
        if !suggested.is_empty() {
            fields["suggestedAnchors"] = suggested.into();
        }
        Ok(Reply::written(call, memory.file(), fields))
    }
}

fn describe_similar(memory: &EntryView) -> JsonObject {
    let shorten = |text: &str| cut_short(text, MAX_SIMILAR_CHARS, "…");
    without_nulls(json!({
        "id": memory.id,
        "text": shorten(&memory.text),
        "status": memory.status,
        "scope": memory.personal_scope(),
        "reason": memory.get(REASON).as_deref().map(shorten),
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateMemory {
    id: Id,
    text: Option<String>,
    status: Option<StatusArgument>,
    /// 1-10; for a directive, over 5 is high
    #[schemars(with = "Option<i64>")]
    priority: Option<Value>,
    topic: Option<String>,
    tags: Option<Vec<String>>,
    files: Option<Vec<String>>,
    commands: Option<Vec<String>>,
    errors: Option<Vec<String>>,
    guard: Option<GuardMode>,
    adds: Option<Vec<String>>,
    /// Tests of the guard
    examples: Option<Examples>,
    /// It still holds for its files as they are now
    verified: Option<bool>,
}

impl Tool for UpdateMemory {
    const INFO: ToolInfo = ToolInfo::new(
        "update_memory",
        TOOLSETS,
        Effect::Replaces,
        "Correct any entry in place, or complete a goal. If the fact itself changed, use \
         remember with replaces.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        if !self.has_changes() {
            return Err(Error::invalid(
                "Give at least one of: text, status, priority, topic, tags, files, commands, \
                 errors, guard, adds, examples, verified.",
            ));
        }
        let revision = Revision {
            text: self.text,
            status: self.status.map(Status::from),
            priority: self.priority.as_ref().map(parse_priority).transpose()?,
            topic: self.topic,
            tags: self.tags,
            files: self.files,
            triggers: TriggerFields {
                commands: self.commands,
                errors: self.errors,
                guard: self.guard,
                adds: self.adds,
                examples: self.examples,
            },
            is_verified: self.verified == Some(true),
            base_version: None,
        };
        let call = context.call()?;
        let entry = revise::update(call, self.id, &revision)?;
        Ok(Reply::written(call, entry.file(), json!({"id": entry.id})))
    }
}

impl UpdateMemory {
    fn has_changes(&self) -> bool {
        self.text.is_some()
            || self.status.is_some()
            || self.priority.is_some()
            || self.topic.is_some()
            || self.tags.is_some()
            || self.files.is_some()
            || self.commands.is_some()
            || self.errors.is_some()
            || self.guard.is_some()
            || self.adds.is_some()
            || self.examples.is_some()
            || self.verified.is_some()
    }
}

/// Reads a directive's word, such as "high", or a goal's number.
fn parse_priority(given: &Value) -> Result<Priority> {
    if let Some(word) = given.as_str()
        && let Ok(urgency) = word.parse()
    {
        return Ok(Priority::Urgency(urgency));
    }
    // Anything but a number is refused as out of range.
    let number = given.as_f64().unwrap_or(0.0);
    journal::rank(number).map(Priority::Rank)
}

#[derive(Deserialize, JsonSchema)]
pub struct ForgetMemory {
    id: Id,
    reason: Option<String>,
    /// Erase it for good, from history too
    purge: Option<bool>,
}

impl Tool for ForgetMemory {
    const INFO: ToolInfo = ToolInfo::new(
        "forget_memory",
        TOOLSETS,
        Effect::Replaces,
        "Retract a memory that was wrong, or remove any other entry.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        if self.purge == Some(true) {
            let file = purging::purge(call, self.id)?;
            let fields = json!({"id": self.id, "message": "Purged"});
            return Ok(Reply::written(call, &file, fields));
        }
        let entry = forgetting::forget(call, self.id, self.reason.as_deref())?;
        let message = match entry.kind {
            Kind::Memory => "Retracted",
            _ => "Moved to history",
        };
        let fields = json!({"id": self.id, "message": message});
        Ok(Reply::written(call, entry.file(), fields))
    }
}
