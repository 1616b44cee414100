//! The state of execution modes: one flat JSON object for each mode, or each mode and session.

use serde_json::{Map, Value};

use crate::config::is_plain_name;
use crate::model::{Error, Result, Time, excerpt};
use crate::store::HistoryEvent;
use crate::workspace::Call;

type Object = Map<String, Value>;

const STALE_AFTER_SECONDS: i64 = 24 * 60 * 60;
const SUFFIX: &str = "-state.json";

/// Names one state file.
#[derive(Clone, Debug)]
pub struct StateKey {
    pub mode: String,
    pub session: Option<String>,
}

pub struct ModeState {
    pub values: Object,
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
    pub fn new(call: &Call, mode: &str, session: Option<&str>) -> Result<Self> {
        let modes = &call.policy().config_or_defaults().modes;
        let Some(known) = modes
            .iter()
            .find(|known| known.eq_ignore_ascii_case(mode.trim()))
        else {
            // A broken config.json may be what hides the mode.
            call.policy().config()?;
            return Err(Error::invalid(format!(
                "`{}` is not a mode. Use one of: {}. Or add it to \"modes\" in .agi-mcp/config.json.",
                excerpt(mode, 40),
                modes.join(", ")
            )));
        };
        Ok(Self {
            mode: known.clone(),
            session: checked_session(session)?,
        })
    }

    pub fn path(&self) -> String {
        match &self.session {
            Some(session) => format!("state/sessions/{session}/{}{SUFFIX}", self.mode),
            None => format!("state/{}{SUFFIX}", self.mode),
        }
    }

    pub fn of_path(path: &str) -> Option<Self> {
        let name = path.strip_prefix("state/")?.strip_suffix(SUFFIX)?;
        let (session, mode) = match name.strip_prefix("sessions/") {
            Some(rest) => rest
                .split_once('/')
                .map(|(session, mode)| (Some(session), mode))?,
            None => (None, name),
        };
        let session = checked_session(session).ok()?;
        is_plain_name(mode, 64).then(|| Self {
            mode: mode.into(),
            session,
        })
    }

    pub fn read(&self, call: &Call) -> Result<Option<ModeState>> {
        let Some(document) = call.read(&self.path())? else {
            return Ok(None);
        };
        let values = document.json()?;
        let modified = call
            .store()
            .metadata(&self.path())
            .and_then(|it| it.modified().ok());
        // A file that was copied here is new to the disk, and may say how old it really is.
        let stated = values
            .get("_meta")
            .and_then(|meta| Time::from_json(meta.get("updatedAt")?));
        let updated = modified
            .and_then(Time::from_system)
            .into_iter()
            .chain(stated)
            .min();
        Ok(Some(ModeState {
            values,
            updated: updated.unwrap_or_else(Time::now),
        }))
    }

    /// Gives the keys that a replacement dropped, which history keeps.
    pub fn write(&self, call: &Call, new: &Object, is_merge: bool) -> Result<Vec<String>> {
        let path = self.path();
        call.write(|txn| {
            let old = txn.json(&path)?.unwrap_or_default();
            let mut target = if is_merge { old.clone() } else { Object::new() };
            overlay(&mut target, new);
            if let Some(stated) = target
                .get_mut("_meta")
                .and_then(|it| it.get_mut("updatedAt"))
            {
                *stated = Time::now().to_string().into();
            }
            let dropped: Vec<_> = old
                .keys()
                .filter(|key| !target.contains_key(*key))
                .cloned()
                .collect();
            if !dropped.is_empty() {
                txn.keep_keys(HistoryEvent::Replaced, &path, old);
            }
            txn.set_json(&path, &target)?;
            // Its age tells whether the mode is still running, so a repeat counts too.
            txn.touch(&path)?;
            Ok(dropped)
        })
    }

    /// Says whether there was anything to clear.
    pub fn clear(&self, call: &Call) -> Result<bool> {
        let path = self.path();
        call.write(|txn| {
            let old = txn.json(&path)?;
            old.into_iter()
                .for_each(|old| txn.keep_keys(HistoryEvent::Cleared, &path, old));
            txn.delete(&path)
        })
    }
}

/// Recurses into objects. A list in a state is a value, such as a queue, and is replaced.
fn overlay(target: &mut Object, new: &Object) {
    for (key, value) in new {
        match (target.get_mut(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => overlay(old, new),
            _ => drop(target.insert(key.clone(), value.clone())),
        }
    }
}

fn checked_session(session: Option<&str>) -> Result<Option<String>> {
    match session.filter(|session| !session.is_empty()) {
        Some(session) if !is_plain_name(session, 255) => Err(Error::invalid(
            "session_id must have 1 to 255 letters, digits, `-` and `_`, and start with a letter or digit.",
        )),
        session => Ok(session.map(String::from)),
    }
}

/// The state files of one session, or all of them. One that cannot be read becomes a warning.
pub fn stored(call: &Call, session: Option<&str>) -> Result<Vec<(StateKey, ModeState)>> {
    let session = checked_session(session)?;
    let slots = call
        .store()
        .paths("state")?
        .into_iter()
        .filter_map(|it| StateKey::of_path(&it));
    let mut states = Vec::new();
    for slot in slots.filter(|slot| session.is_none() || slot.session == session) {
        if !call
            .policy()
            .config_or_defaults()
            .modes
            .contains(&slot.mode)
        {
            let file = call.store().display_path(&slot.path());
            call.warn(format!(
                "{file} is left out. Add `{}` to \"modes\" in config.json.",
                slot.mode
            ));
            continue;
        }
        match slot.read(call) {
            Ok(state) => states.extend(state.map(|state| (slot, state))),
            Err(problem) => call.warn(problem),
        }
    }
    Ok(states)
}
