//! The `state` toolset.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::memory::state::{self, ModeState, StateKey};
use crate::model::{JsonObject, Result};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::json_pages::json_pages;
use crate::tools::paging::Pages;
use crate::tools::reply::{Reply, cap_removed_keys, without_nulls};
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;
use crate::workspace::Call;

const TOOLSETS: &[Toolset] = &[Toolset::State];
/// A longer state is left out of a status, which would otherwise not fit a reply.
const MAX_STATUS_STATE_BYTES: usize = 30_000;

#[derive(Deserialize, JsonSchema)]
pub struct StateRead {
    mode: String,
    session_id: Option<String>,
}

impl Tool for StateRead {
    const INFO: ToolInfo = ToolInfo::new(
        "state_read",
        TOOLSETS,
        Effect::Reads,
        "Read a mode's saved state, or null if it has none.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let key = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
        let values = match key.read(call)? {
            Some(state) => state.values.into(),
            None => Value::Null,
        };
        let file = display_path(call, &key);
        let wrap = move |part| json!({"mode": key.mode, "file": file, "state": part});
        Ok(Reply::Paged(json_pages(values, wrap)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StateWrite {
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
    state: JsonObject,
    /// Keeps parallel sessions apart
    session_id: Option<String>,
    merge: Option<bool>,
}

impl Tool for StateWrite {
    const INFO: ToolInfo = ToolInfo::new(
        "state_write",
        TOOLSETS,
        Effect::Replaces,
        "Save a mode's state, which git ignores. It replaces the old state unless merge is true.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let key = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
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
        // A named argument wins over a field of the same name in `state`.
        for (name, value) in self.state {
            values.entry(name).or_insert(value);
        }
        let removed_keys = key.write(call, &values, self.merge.unwrap_or(false))?;
        let fields = json!({
            "message": format!("State of {} saved", key.mode),
            "mode": key.mode,
            "removedKeys": cap_removed_keys(call, removed_keys),
        });
        Ok(Reply::written(call, &display_path(call, &key), fields))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StateClear {
    mode: String,
    session_id: Option<String>,
}

impl Tool for StateClear {
    const INFO: ToolInfo = ToolInfo::new(
        "state_clear",
        TOOLSETS,
        Effect::Replaces,
        "Delete a mode's state when the mode has ended.",
    );

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let key = StateKey::new(call, &self.mode, self.session_id.as_deref())?;
        let was_removed = key.clear(call)?;
        match key.active_elsewhere(call) {
            Ok(others) => warn_still_active(call, &key, was_removed, &others),
            Err(problem) => call.warn(problem),
        }
        let fields = json!({"mode": key.mode, "removed": was_removed});
        Ok(Reply::written(call, &display_path(call, &key), fields))
    }
}

/// A session that has cleared its own state is not told of parallel ones, which are not its to end.
fn warn_still_active(call: &Call, cleared: &StateKey, was_removed: bool, others: &[StateKey]) {
    let has_ended_own_session = was_removed && cleared.session.is_some();
    for StateKey { mode, session } in others {
        match session {
            None => call.warn(format!(
                "{mode} is still active with no session. Leave session_id out to clear that state."
            )),
            Some(_) if has_ended_own_session => {}
            Some(session) => call.warn(format!(
                "{mode} is still active in session {session}. Give that session_id to clear it."
            )),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StateListActive {
    session_id: Option<String>,
}

impl Tool for StateListActive {
    const INFO: ToolInfo = ToolInfo::new(
        "state_list_active",
        TOOLSETS,
        Effect::Reads,
        "List the modes that are active now.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let statuses = state::stored(call, self.session_id.as_deref())?
            .into_iter()
            .filter(|(_, state)| state.is_active())
            .map(|(key, state)| ModeStatus::new(call, key, Some(&state)))
            .collect();
        Ok(statuses_reply(statuses))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StateGetStatus {
    mode: Option<String>,
    session_id: Option<String>,
}

impl Tool for StateGetStatus {
    const INFO: ToolInfo = ToolInfo::new(
        "state_get_status",
        TOOLSETS,
        Effect::Reads,
        "One mode or all of them, active or not, each with its file, age and state.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let call = context.call()?;
        let session = self.session_id.as_deref();
        let named_mode = self.mode.filter(|mode| !mode.is_empty());
        let modes = match &named_mode {
            Some(mode) => std::slice::from_ref(mode),
            None => &call.policy().config_or_defaults().modes,
        };
        let mut stored = state::stored(call, session)?;
        let mut statuses = Vec::new();
        for mode in modes {
            let mode_key = StateKey::new(call, mode, session)?;
            // A broken file fails a call about its mode. In the whole list, it is a warning.
            let is_readable = match mode_key.read(call) {
                Ok(_) => true,
                Err(problem) if named_mode.is_some() => return Err(problem),
                Err(_) => false,
            };
            let states_of_mode: Vec<_> = stored
                .extract_if(.., |(key, _)| key.mode == mode_key.mode)
                .collect();
            if states_of_mode.is_empty() && is_readable {
                statuses.push(ModeStatus::new(call, mode_key, None));
            }
            for (key, state) in states_of_mode {
                let mut status = ModeStatus::new(call, key, Some(&state));
                status.attach_state(context, state);
                statuses.push(status);
            }
        }
        Ok(statuses_reply(statuses))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModeStatus {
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

impl ModeStatus {
    /// Describes a mode's state, or its lack of one, without the state's values.
    fn new(call: &Call, key: StateKey, state: Option<&ModeState>) -> Self {
        Self {
            file: display_path(call, &key),
            mode: key.mode,
            session_id: key.session,
            active: state.is_some_and(ModeState::is_active),
            exists: state.is_some(),
            updated_at: state.map(|state| state.updated.to_string()),
            age_seconds: state.map(ModeState::age_seconds),
            stale: state.is_some_and(ModeState::is_stale),
            state: None,
        }
    }

    /// Adds the state's values, or warns if they are too long.
    fn attach_state(&mut self, context: &ToolContext, state: ModeState) {
        let values = Value::from(state.values);
        if values.to_string().len() <= MAX_STATUS_STATE_BYTES {
            self.state = Some(values);
        } else {
            context.warn(format!(
                "The state in {} is too long to show: use state_read.",
                self.file
            ));
        }
    }
}

fn statuses_reply(statuses: Vec<ModeStatus>) -> Reply {
    let key = |status: &ModeStatus| status.file.clone();
    let render = |page: &[ModeStatus]| {
        let modes: Vec<JsonObject> = page
            .iter()
            .map(|status| without_nulls(json!(status)))
            .collect();
        json!({"modes": modes})
    };
    Reply::Paged(Pages::new(statuses, key, render))
}

fn display_path(call: &Call, key: &StateKey) -> String {
    call.store().display_path(&key.path())
}
