//! The `state` toolset.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::context::ToolContext;
use super::json_pages::json_pages;
use super::paging::Pages;
use super::reply::{Reply, removed_keys, without_nulls};
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::memory::state::{self, ModeState, StateKey};
use crate::model::Result;
use crate::workspace::Call;

const SET: &[Toolset] = &[Toolset::State];
/// A longer state is left out of a status, which would otherwise not fit a reply.
const SHOWN_STATE_BYTES: usize = 30_000;

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    mode: String,
    session_id: Option<String>,
}

impl Tool for Read {
    const INFO: ToolInfo = ToolInfo::new(
        "state_read",
        SET,
        Effect::Reads,
        "Read a mode's saved state, or null if it has none.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let slot = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
        let values = slot
            .read(call)?
            .map_or(Value::Null, |state| state.values.into());
        let file = call.store().display_path(&slot.path());
        let wrap = move |part| json!({"mode": slot.mode, "file": file, "state": part});
        Ok(Reply::Paged(json_pages(values, wrap)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Write {
    /// autopilot, ultrapilot, swarm, pipeline, ralph, ultrawork, ultraqa, ecomode, ralplan, or one from config.json
    mode: String,
    active: Option<bool>,
    iteration: Option<u64>,
    max_iterations: Option<u64>,
    current_phase: Option<String>,
    task_description: Option<String>,
    plan_path: Option<String>,
    started_at: Option<String>,
    completed_at: Option<String>,
    error: Option<String>,
    /// Any further fields
    #[serde(default)]
    state: Map<String, Value>,
    /// Keeps parallel sessions apart
    session_id: Option<String>,
    merge: Option<bool>,
}

impl Tool for Write {
    const INFO: ToolInfo = ToolInfo::new(
        "state_write",
        SET,
        Effect::Replaces,
        "Save a mode's state, which git ignores. It replaces the old state unless merge is true.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let slot = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
        let mut values = without_nulls(json!({
            "active": self.active,
            "iteration": self.iteration,
            "max_iterations": self.max_iterations,
            "current_phase": self.current_phase,
            "task_description": self.task_description,
            "plan_path": self.plan_path,
            "started_at": self.started_at,
            "completed_at": self.completed_at,
            "error": self.error,
        }));
        for (key, value) in self.state {
            values.entry(key).or_insert(value);
        }
        let dropped = slot.write(call, &values, self.merge.unwrap_or(false))?;
        let message = format!("State of {} saved", slot.mode);
        let removed = removed_keys(call, dropped);
        let fields = json!({"message": message, "mode": slot.mode, "removedKeys": removed});
        Ok(Reply::written(
            call,
            &call.store().display_path(&slot.path()),
            fields,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Clear {
    mode: String,
    session_id: Option<String>,
}

impl Tool for Clear {
    const INFO: ToolInfo = ToolInfo::new(
        "state_clear",
        SET,
        Effect::Replaces,
        "Delete a mode's state when the mode has ended.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let slot = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
        let fields = json!({"mode": slot.mode, "removed": slot.clear(call)?});
        Ok(Reply::written(
            call,
            &call.store().display_path(&slot.path()),
            fields,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListActive {
    session_id: Option<String>,
}

impl Tool for ListActive {
    const INFO: ToolInfo = ToolInfo::new(
        "state_list_active",
        SET,
        Effect::Reads,
        "List the modes that are active now.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let stored = state::stored(call, self.session_id.as_deref())?;
        let active = stored.into_iter().filter(|(_, state)| state.is_active());
        Ok(listed(
            active
                .map(|(slot, state)| Status::new(call, slot, Some(&state)))
                .collect(),
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetStatus {
    mode: Option<String>,
    session_id: Option<String>,
}

impl Tool for GetStatus {
    const INFO: ToolInfo = ToolInfo::new(
        "state_get_status",
        SET,
        Effect::Reads,
        "One mode or all of them, active or not, each with its file, age and state.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (call, session) = (context.call()?, self.session_id.as_deref());
        let asked = self.mode.filter(|mode| !mode.is_empty());
        let modes = match &asked {
            Some(mode) => std::slice::from_ref(mode),
            None => &call.policy().config_or_defaults().modes,
        };
        let mut stored = state::stored(call, session)?;
        let mut statuses = Vec::new();
        for mode in modes {
            let slot = StateKey::new(call, mode, session)?;
            // A broken file fails a call about its mode. In the whole list, it is a warning.
            let is_readable = match slot.read(call) {
                Err(problem) if asked.is_some() => return Err(problem),
                read => read.is_ok(),
            };
            let own: Vec<_> = stored
                .extract_if(.., |(it, _)| it.mode == slot.mode)
                .collect();
            if own.is_empty() && is_readable {
                statuses.push(Status::new(call, slot, None));
            }
            for (slot, state) in own {
                let status = Status::new(call, slot, Some(&state));
                let values = Value::from(state.values);
                let fits = values.to_string().len() <= SHOWN_STATE_BYTES;
                if !fits {
                    context.warn(format!(
                        "The state in {} is too long to show: use state_read.",
                        status.file
                    ));
                }
                statuses.push(Status {
                    state: fits.then_some(values),
                    ..status
                });
            }
        }
        Ok(listed(statuses))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    mode: String,
    session_id: Option<String>,
    active: bool,
    exists: bool,
    file: String,
    updated_at: Option<String>,
    age_seconds: Option<i64>,
    stale: bool,
    state: Option<Value>,
}

impl Status {
    fn new(call: &Call, slot: StateKey, state: Option<&ModeState>) -> Self {
        Self {
            file: call.store().display_path(&slot.path()),
            mode: slot.mode,
            session_id: slot.session,
            active: state.is_some_and(ModeState::is_active),
            exists: state.is_some(),
            updated_at: state.map(|state| state.updated.to_string()),
            age_seconds: state.map(ModeState::age_seconds),
            stale: state.is_some_and(ModeState::is_stale),
            state: None,
        }
    }
}

fn listed(statuses: Vec<Status>) -> Reply {
    let shown = |page: &[Status]| Vec::from_iter(page.iter().map(|it| without_nulls(json!(it))));
    Reply::Paged(Pages::new(
        statuses,
        |it| it.file.clone(),
        move |page| json!({"modes": shown(page)}),
    ))
}
