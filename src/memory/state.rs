//! The state of execution modes: one flat JSON object for each mode, or each mode and session.

use serde_json::Value;

use super::removed_keys::removed_keys;
use crate::config::{SettingKey, is_plain_name};
use crate::model::{Error, JsonObject, Result, Time, excerpt};
use crate::store::{HistoryEvent, Store};
use crate::workspace::Call;

const STALE_AFTER_SECONDS: i64 = 24 * 60 * 60;
const FILE_SUFFIX: &str = "-state.json";
const MAX_MODE_CHARS: usize = 64;
const MAX_SESSION_CHARS: usize = 255;

/// Names one state file.
#[derive(Clone, Debug)]
pub struct StateKey {
    pub mode: String,
    pub session: Option<String>,
}

pub struct ModeState {
    pub values: JsonObject,
    pub updated: Time,
}

impl ModeState {
    pub fn is_active(&self) -> bool {
        self.values.get("active") == Some(&Value::Bool(true))
    }

    pub fn age_seconds(&self) -> i64 {
        Time::now().seconds_since(self.updated).max(0)
    }

    pub fn is_stale(&self) -> bool {
        self.age_seconds() > STALE_AFTER_SECONDS
    }
}

impl StateKey {
    /// Fails on a mode that the config does not list, or a session id that cannot name a folder.
    pub fn new(call: &Call, mode: &str, session: Option<&str>) -> Result<Self> {
        let modes = &call.policy().config_or_defaults().modes;
        let known_mode = modes
            .iter()
            .find(|known| known.eq_ignore_ascii_case(mode.trim()));
        let Some(known_mode) = known_mode else {
            // A broken config.json may be what hides the mode.
            call.policy().config_for(SettingKey::Modes)?;
            return Err(Error::invalid(format!(
                "`{}` is not a mode. Use one of: {}. \
                 Or add it to \"modes\" in .agi-mcp/config.json.",
                excerpt(mode, 40),
                modes.join(", ")
            )));
        };
        Ok(Self {
            mode: known_mode.clone(),
            session: checked_session(session)?,
        })
    }

    /// Returns the file's path in the store.
    pub fn path(&self) -> String {
        let mode = &self.mode;
        match &self.session {
            Some(session) => format!("state/sessions/{session}/{mode}{FILE_SUFFIX}"),
            None => format!("state/{mode}{FILE_SUFFIX}"),
        }
    }

    /// The inverse of [`Self::path`]. Returns `None` for any other file.
    pub fn of_path(path: &str) -> Option<Self> {
        let name = path.strip_prefix("state/")?.strip_suffix(FILE_SUFFIX)?;
        let key = match name.strip_prefix("sessions/") {
            Some(session_and_mode) => {
                let (session, mode) = session_and_mode.split_once('/')?;
                Self {
                    mode: mode.into(),
                    session: checked_session(Some(session)).ok()?,
                }
            }
            None => Self {
                mode: name.into(),
                session: None,
            },
        };
        is_plain_name(&key.mode, MAX_MODE_CHARS).then_some(key)
    }

    pub fn read(&self, call: &Call) -> Result<Option<ModeState>> {
        let path = self.path();
        let Some(document) = call.read(&path)? else {
            return Ok(None);
        };
        let values = document.json()?;
        // The older time counts: a file that was copied here is new to the disk, and may say how
        // old it really is.
        let times = [modified_time(call.store(), &path), stated_time(&values)];
        let updated = times.into_iter().flatten().min().unwrap_or_else(Time::now);
        Ok(Some(ModeState { values, updated }))
    }

    /// Merges `new` into the state, or replaces the state by it. Returns the keys that this
    /// dropped, which history keeps.
    pub fn write(&self, call: &Call, new: &JsonObject, is_merge: bool) -> Result<Vec<String>> {
        if let Some(session) = &self.session {
            call.refuse_secret(session)?;
        }
        let path = self.path();
        call.write(|txn| {
            let old = txn.json(&path)?.unwrap_or_default();
            let mut values = if is_merge {
                old.clone()
            } else {
                JsonObject::new()
            };
            overlay(&mut values, new);
            if let Some(meta) = values.get_mut("_meta")
                && let Some(updated_at) = meta.get_mut("updatedAt")
            {
                *updated_at = Time::now().to_string().into();
            }
            let dropped_keys = removed_keys(&old, &values);
            if !dropped_keys.is_empty() {
                txn.keep_keys(HistoryEvent::Replaced, &path, old);
            }
            txn.set_json(&path, &values)?;
            // The file's age tells whether the mode is still running, so a repeat counts too.
            txn.touch(&path)?;
            Ok(dropped_keys)
        })
    }

    /// Moves the state to history. Returns whether there was one.
    pub fn clear(&self, call: &Call) -> Result<bool> {
        let path = self.path();
        call.write(|txn| {
            if let Some(old) = txn.json(&path)? {
                txn.keep_keys(HistoryEvent::Cleared, &path, old);
            }
            txn.delete(&path)
        })
    }

    /// Returns the states of the same mode, with another session or none, that are active.
    pub fn active_elsewhere(&self, call: &Call) -> Result<Vec<Self>> {
        let mut active = Vec::new();
        for path in call.store().paths("state")? {
            let is_other = |key: &Self| key.mode == self.mode && key.session != self.session;
            let Some(key) = Self::of_path(&path).filter(is_other) else {
                continue;
            };
            match key.read(call) {
                Ok(Some(state)) if state.is_active() => active.push(key),
                Ok(_) => {}
                Err(problem) => call.warn(problem),
            }
        }
        Ok(active)
    }
}

fn modified_time(store: &Store, path: &str) -> Option<Time> {
    Time::from_system(store.metadata(path)?.modified().ok()?)
}

/// Returns the time in `_meta.updatedAt`.
fn stated_time(values: &JsonObject) -> Option<Time> {
    Time::from_json(values.get("_meta")?.get("updatedAt")?)
}

/// Merges `new` in, recursing into objects. A list in a state is one value, such as a queue, and
/// is replaced.
fn overlay(target: &mut JsonObject, new: &JsonObject) {
    for (key, value) in new {
        if let Value::Object(new_object) = value
            && let Some(Value::Object(old_object)) = target.get_mut(key)
        {
            overlay(old_object, new_object);
        } else {
            target.insert(key.clone(), value.clone());
        }
    }
}

/// Fails on a session id that cannot name a folder. An empty one counts as none.
fn checked_session(session: Option<&str>) -> Result<Option<String>> {
    match session {
        None | Some("") => Ok(None),
        Some(session) if is_plain_name(session, MAX_SESSION_CHARS) => Ok(Some(session.into())),
        Some(_) => Err(Error::invalid(format!(
            "session_id must have 1 to {MAX_SESSION_CHARS} letters, digits, `-` and `_`, \
             and start with a letter or digit."
        ))),
    }
}

/// Returns the states of one session, or all states. One that cannot be read becomes a warning.
pub fn stored(call: &Call, session: Option<&str>) -> Result<Vec<(StateKey, ModeState)>> {
    let session = checked_session(session)?;
    let modes = &call.policy().config_or_defaults().modes;
    let mut states = Vec::new();
    for path in call.store().paths("state")? {
        let Some(key) = StateKey::of_path(&path) else {
            continue;
        };
        if session.is_some() && key.session != session {
            continue;
        }
        if !modes.contains(&key.mode) {
            let file = call.store().display_path(&key.path());
            let mode = &key.mode;
            call.warn(format!(
                "{file} is left out. Add `{mode}` to \"modes\" in config.json."
            ));
            continue;
        }
        match key.read(call) {
            Ok(Some(state)) => states.push((key, state)),
            Ok(None) => {}
            Err(problem) => call.warn(problem),
        }
    }
    Ok(states)
}
