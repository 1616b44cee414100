//! What a call that is made within an instance may do.

use std::sync::Arc;

use serde_json::Value;

use super::hooks::{self, Event};
use super::{Definition, Instance, runnable};
use crate::model::{Error, Id, Result};
use crate::workspace::Call;

/// An instance is bound by its own definition and by those of the instances around it, so it
/// cannot gain a tool or shed a hook by starting another.
pub struct Confinement {
    id: Id,
    definitions: Vec<Arc<Definition>>,
}

impl Confinement {
    pub fn of(call: &Call, id: Id) -> Result<Self> {
        Ok(Self {
            id,
            definitions: Instance::find(call, id)?.definitions(call)?,
        })
    }

    pub fn allows(&self, tool: &str) -> bool {
        self.definitions
            .iter()
            .all(|definition| definition.allows(tool))
    }

    /// Fails unless the lists and the PreToolUse hooks all let the call through.
    pub fn admit(&self, call: &Call, tool: &str, input: &Value) -> Result<()> {
        if let Some(definition) = self
            .definitions
            .iter()
            .find(|definition| !definition.allows(tool))
        {
            return Err(Error::denied(format!(
                "The subagent `{}` may not use {tool}. list_subagents shows its tools.",
                definition.name
            )));
        }
        let event = Event::PreToolUse { tool, input };
        self.definitions
            .iter()
            .try_for_each(|definition| hooks::fire(call, definition, self.id, &event))
    }

    /// The call has been made, so a PostToolUse hook that objects can only warn.
    pub fn review(&self, call: &Call, tool: &str, input: &Value, response: &Value) -> Vec<String> {
        let event = Event::PostToolUse {
            tool,
            input,
            response,
        };
        // A script may have changed while the call ran, so its approval is checked anew.
        let fire = |name| hooks::fire(call, &*runnable(call, name)?, self.id, &event);
        let hooked = self.definitions.iter().filter(|it| !it.hooks.is_empty());
        let objections = hooked.filter_map(|it| fire(&it.name).err());
        objections.map(|objection| objection.message).collect()
    }
}
