//! What a call that is made within an instance may do.

use std::sync::Arc;

use serde_json::Value;

use super::definition::Definition;
use super::hooks::{self, SubagentEvent};
use super::instance::Instance;
use super::lookup::runnable;
use crate::model::{Error, Id, Result};
use crate::workspace::Call;

/// An instance is bound by its own definition and by those of its ancestors, so it cannot gain a
/// tool or shed a hook by starting another.
pub struct Confinement {
    instance_id: Id,
    definitions: Vec<Arc<Definition>>,
}

impl Confinement {
    pub fn of(call: &Call, instance_id: Id) -> Result<Self> {
        let definitions = Instance::find(call, instance_id)?.definitions(call)?;
        Ok(Self {
            instance_id,
            definitions,
        })
    }

    pub fn allows(&self, tool: &str) -> bool {
        self.definitions
            .iter()
            .all(|definition| definition.allows(tool))
    }

    /// Fails unless the tool lists and the PreToolUse hooks all let the call through.
    pub fn admit(&self, call: &Call, tool: &str, input: &Value) -> Result<()> {
        for definition in &self.definitions {
            if !definition.allows(tool) {
                return Err(Error::denied(format!(
                    "The subagent `{}` may not use {tool}. list_subagents shows its tools.",
                    definition.name
                )));
            }
        }
        let event = SubagentEvent::PreToolUse { tool, input };
        for definition in &self.definitions {
            hooks::fire(call, definition, self.instance_id, &event)?;
        }
        Ok(())
    }

    /// Runs the PostToolUse hooks, and returns their objections. The call has been made, so these
    /// can only be warnings.
    pub fn review(&self, call: &Call, tool: &str, input: &Value, response: &Value) -> Vec<String> {
        let event = SubagentEvent::PostToolUse {
            tool,
            input,
            response,
        };
        let mut objections = Vec::new();
        for definition in &self.definitions {
            if definition.hooks.is_empty() {
                continue;
            }
            if let Err(objection) = self.fire_if_still_approved(call, &definition.name, &event) {
                objections.push(objection.message);
            }
        }
        objections
    }

    /// A script may have changed while the call ran, so its approval is checked anew.
    fn fire_if_still_approved(&self, call: &Call, name: &str, event: &SubagentEvent) -> Result<()> {
        let definition = runnable(call, name)?;
        hooks::fire(call, &definition, self.instance_id, event)
    }
}
