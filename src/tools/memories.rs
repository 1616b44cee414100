//! The `core` tools that write.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::ToolContext;
use super::reply::{Reply, without_nulls};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::memories::{self, NewMemory};
use crate::memory::revise::{self, Priority, Revision};
use crate::memory::{Liveness, forgetting, journal};
use crate::model::field::{REASON, REPLACES};
use crate::model::{Error, Id, Kind, Result, Scope, Status, cut_short, word_enum};
use crate::search;

const SET: &[Toolset] = &[Toolset::Core];
/// Of the text of a similar memory, and of its reason.
const SIMILAR_CHARS: usize = 2_000;

word_enum!(Audience { Project = "project", User = "user" });
word_enum!(NewStatus {
    Active = "active",
    Completed = "completed",
    Abandoned = "abandoned",
    Retracted = "retracted",
});

#[derive(Deserialize, JsonSchema)]
pub struct Remember {
    text: String,
    /// The question that it answers; replaces the memory with this topic
    topic: Option<String>,
    #[serde(default)]
    replaces: Vec<Id>,
    #[serde(default)]
    tags: Vec<String>,
    /// path or path:10-24; marks it stale when they change
    #[serde(default)]
    files: Vec<String>,
    /// user: yours, in every project
    scope: Option<Audience>,
}

impl Tool for Remember {
    const INFO: ToolInfo = ToolInfo::new(
        "remember",
        SET,
        Effect::Adds,
        "Save one durable fact or decision, with its reason, for later conversations and the team.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (
            call,
            Self {
                text,
                topic,
                replaces,
                tags,
                files,
                scope,
            },
        ) = (context.call()?, self);
        let scope = if scope == Some(Audience::User) {
            Scope::User
        } else {
            Scope::Project
        };
        let memory = memories::remember(
            call,
            NewMemory {
                text,
                topic,
                replaces,
                tags,
                files,
                scope,
            },
        )?;
        let liveness = Liveness::of(call);
        let cut = |text: &str| cut_short(text, SIMILAR_CHARS, "…");
        let similar = search::similar(call, &memory).into_iter().map(|other| {
            without_nulls(json!({
                "id": other.id,
                "text": cut(&other.text),
                "status": liveness.status(&other),
                "reason": other.get(REASON).as_deref().map(cut),
            }))
        });
        let replaced = memory.get(REPLACES).unwrap_or_default();
        let fields =
            json!({"id": memory.id, "replaced": replaced, "similar": Vec::from_iter(similar)});
        Ok(Reply::written(call, memory.file(), fields))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Update {
    id: Id,
    text: Option<String>,
    status: Option<NewStatus>,
    /// 1-10; for a directive, over 5 is high
    #[schemars(with = "Option<i64>")]
    priority: Option<Value>,
    topic: Option<String>,
    tags: Option<Vec<String>>,
    files: Option<Vec<String>>,
    /// It still holds for its files as they are now
    verified: Option<bool>,
}

impl Tool for Update {
    const INFO: ToolInfo = ToolInfo::new(
        "update_memory",
        SET,
        Effect::Replaces,
        "Correct any entry in place, or complete a goal. If the fact itself changed, use remember with replaces.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let Self {
            id,
            text,
            status,
            priority,
            topic,
            tags,
            files,
            verified,
        } = self;
        let is_given = [
            text.is_some(),
            status.is_some(),
            priority.is_some(),
            topic.is_some(),
            tags.is_some(),
            files.is_some(),
            verified.is_some(),
        ];
        if !is_given.contains(&true) {
            return Err(Error::invalid(
                "Give at least one of: text, status, priority, topic, tags, files, verified.",
            ));
        }
        let priority =
            priority.map(
                |given| match given.as_str().and_then(|word| word.parse().ok()) {
                    Some(urgency) => Ok(Priority::Urgency(urgency)),
                    None => journal::rank(given.as_f64().unwrap_or(0.0)).map(Priority::Rank),
                },
            );
        let status = status.map(|status| match status {
            NewStatus::Active => Status::Active,
            NewStatus::Completed => Status::Completed,
            NewStatus::Abandoned => Status::Abandoned,
            NewStatus::Retracted => Status::Retracted,
        });
        let (priority, is_verified) = (priority.transpose()?, verified == Some(true));
        let call = context.call()?;
        let entry = revise::update(
            call,
            id,
            &Revision {
                text,
                status,
                priority,
                topic,
                tags,
                files,
                is_verified,
            },
        )?;
        Ok(Reply::written(call, entry.file(), json!({"id": entry.id})))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    id: Id,
    reason: Option<String>,
    /// Erase it for good, from history too
    purge: Option<bool>,
}

impl Tool for Forget {
    const INFO: ToolInfo = ToolInfo::new(
        "forget_memory",
        SET,
        Effect::Replaces,
        "Retract a memory that was wrong, or remove any other entry.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let (file, message) = if self.purge == Some(true) {
            let purge = || forgetting::purge(call, self.id);
            #[cfg(feature = "semantic")]
            let purge = || search::semantic::purging(call, self.id, purge);
            (purge()?, "Purged")
        } else {
            let entry = forgetting::forget(call, self.id, self.reason.as_deref())?;
            (
                entry.file().into(),
                if entry.kind == Kind::Memory {
                    "Retracted"
                } else {
                    "Moved to history"
                },
            )
        };
        Ok(Reply::written(
            call,
            &file,
            json!({"id": self.id, "message": message}),
        ))
    }
}
