//! Adds JSON that is not an entry: values of project memory, and states. Nothing is overwritten.

use serde_json::Value;

use super::batch::{ImportedState, ImportedValue};
use super::report::ImportReport;
use super::writer::{ImportWriter, is_refusal};
use crate::config;
use crate::config::SettingKey;
use crate::format::json::is_empty_value;
use crate::memory::state::StateKey;
use crate::model::{JsonObject, Result};
use crate::store::{PROJECT_MEMORY, Txn};

const CONFLICT_REASON: &str = "this project has its own, which stays";

#[derive(Clone, Copy, PartialEq)]
enum InsertedValue {
    Added,
    AlreadyThere,
    /// The store has a different value.
    Conflict,
}

pub fn add_to_project_memory(
    writer: &ImportWriter,
    values: &[ImportedValue],
    report: &mut ImportReport,
) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    let values: Vec<&ImportedValue> = values.iter().collect();
    let accepted = writer.write_accepted(&values, stage_values, |value, refusal| {
        writer.skip(&value.origin.under_keys(&value.keys), refusal, report);
    })?;
    for (value, insertion) in accepted.items.into_iter().zip(accepted.staged) {
        match insertion {
            InsertedValue::Added => report.values += 1,
            InsertedValue::AlreadyThere => report.already_there += 1,
            InsertedValue::Conflict => report.leave_out(&value.origin, CONFLICT_REASON),
        }
    }
    Ok(())
}

fn stage_values(txn: &mut Txn, values: &[&ImportedValue]) -> Result<Vec<InsertedValue>> {
    let mut memory = txn.json(PROJECT_MEMORY)?.unwrap_or_default();
    let mut staged = Vec::new();
    for imported in values {
        staged.push(insert_if_blank(
            &mut memory,
            &imported.keys,
            &imported.value,
        ));
    }
    if staged.contains(&InsertedValue::Added) {
        txn.set_json(PROJECT_MEMORY, &memory)?;
    }
    Ok(staged)
}

/// Sets the value at `keys` if there is none, or only the empty placeholder of a new store.
fn insert_if_blank(object: &mut JsonObject, keys: &[String], value: &Value) -> InsertedValue {
    let Some((key, deeper_keys)) = keys.split_first() else {
        return InsertedValue::Conflict;
    };
    let stored = object.entry(key).or_insert(Value::Null);
    if deeper_keys.is_empty() {
        if is_empty_value(stored) {
            *stored = value.clone();
            return InsertedValue::Added;
        }
        return compare(stored, value);
    }
    if is_empty_value(stored) {
        *stored = JsonObject::new().into();
    }
    match stored {
        Value::Object(inner) => insert_if_blank(inner, deeper_keys, value),
        _ => InsertedValue::Conflict,
    }
}

fn compare<T: PartialEq>(stored: &T, imported: &T) -> InsertedValue {
    if stored == imported {
        InsertedValue::AlreadyThere
    } else {
        InsertedValue::Conflict
    }
}

/// Adds each state in a write of its own, and lists its mode in config.json if that is new.
pub fn add_states(
    writer: &ImportWriter,
    states: &[ImportedState],
    report: &mut ImportReport,
) -> Result<()> {
    for state in states {
        let configured_modes = &writer.call.policy().config_for(SettingKey::Modes)?.modes;
        let known_spelling = configured_modes
            .iter()
            .chain(&report.modes)
            .find(|mode| mode.eq_ignore_ascii_case(&state.key.mode));
        let is_new_mode = known_spelling.is_none();
        let key = StateKey {
            mode: known_spelling.unwrap_or(&state.key.mode).clone(),
            ..state.key.clone()
        };
        let written = writer.write(|txn| {
            if is_new_mode {
                register_mode(txn, &key.mode)?;
            }
            stage_state(txn, &key, &state.values)
        });
        match written {
            Ok(InsertedValue::Added) => report.states += 1,
            Ok(InsertedValue::AlreadyThere) => report.already_there += 1,
            Ok(InsertedValue::Conflict) => report.leave_out(&state.origin, CONFLICT_REASON),
            Err(error) if is_refusal(&error) => {
                writer.skip(&state.origin, error, report);
                continue;
            }
            Err(error) => return Err(error),
        }
        if is_new_mode {
            report.modes.push(key.mode);
        }
    }
    Ok(())
}

fn stage_state(txn: &mut Txn, key: &StateKey, values: &JsonObject) -> Result<InsertedValue> {
    if let Some(stored) = txn.json(&key.path())? {
        return Ok(compare(&stored, values));
    }
    txn.set_json(&key.path(), values)?;
    Ok(InsertedValue::Added)
}

fn register_mode(txn: &mut Txn, mode: &str) -> Result<()> {
    let mut settings = txn.json(config::FILE)?.unwrap_or_default();
    let listed = settings.get("modes").cloned().unwrap_or_default();
    let mut modes = match SettingKey::Modes.normalised(listed) {
        Value::Array(modes) => modes,
        _ => Vec::new(),
    };
    modes.push(mode.into());
    settings.insert("modes".into(), modes.into());
    txn.set_json(config::FILE, &settings)
}
