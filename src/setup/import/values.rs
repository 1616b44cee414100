//! Adding JSON that is no entry: sections of project memory, and states. What is here stays.

use serde_json::{Map, Value};

use super::haul::{Leaf, State};
use super::writer::is_refusal;
use super::{ImportReport, Writer};
use crate::config;
use crate::memory::state::StateKey;
use crate::model::Result;
use crate::store::{PROJECT_MEMORY, Txn};

type Object = Map<String, Value>;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Added,
    Same,
    Taken,
}

impl Outcome {
    fn beside(stored: &Value, new: &Value) -> Self {
        if stored == new {
            Self::Same
        } else {
            Self::Taken
        }
    }

    /// Gives the number of things added.
    fn tell(self, place: &str, report: &mut ImportReport) -> usize {
        match self {
            Self::Added => return 1,
            Self::Same => report.already_there += 1,
            Self::Taken => report.leave_out(place, "this project has its own, which stays"),
        }
        0
    }
}

pub fn add_sections(writer: &Writer, leaves: Vec<Leaf>, report: &mut ImportReport) -> Result<()> {
    if leaves.is_empty() {
        return Ok(());
    }
    let stage = |txn: &mut Txn, leaves: &[&Leaf]| {
        let mut memory = txn.json(PROJECT_MEMORY)?.unwrap_or_default();
        let outcomes: Vec<_> = (leaves.iter())
            .map(|leaf| {
                (
                    leaf.place.clone(),
                    fill(&mut memory, &leaf.keys, &leaf.value),
                )
            })
            .collect();
        if outcomes
            .iter()
            .any(|(_, outcome)| *outcome == Outcome::Added)
        {
            txn.set_json(PROJECT_MEMORY, &memory)?;
        }
        Ok(outcomes)
    };
    let outcomes = writer.write_each(&leaves, stage, |leaf, why| report.skip(&leaf.place, why))?;
    for (place, outcome) in outcomes {
        report.values += outcome.tell(&place, report);
    }
    Ok(())
}

/// Sets a value only where there is none, or just the empty placeholder of a new store.
fn fill(target: &mut Object, keys: &[String], value: &Value) -> Outcome {
    let Some((key, deeper)) = keys.split_first() else {
        return Outcome::Taken;
    };
    let stored = target.entry(key).or_insert(Value::Null);
    let is_blank = stored.is_null()
        || stored.as_object().is_some_and(Map::is_empty)
        || stored.as_array().is_some_and(Vec::is_empty);
    if is_blank && deeper.is_empty() {
        *stored = value.clone();
        return Outcome::Added;
    }
    if is_blank {
        *stored = Object::new().into();
    }
    match stored {
        stored if deeper.is_empty() => Outcome::beside(stored, value),
        Value::Object(inner) => fill(inner, deeper, value),
        _ => Outcome::Taken,
    }
}

pub fn add_states(writer: &Writer, states: Vec<State>, report: &mut ImportReport) -> Result<()> {
    for State {
        place,
        slot,
        values,
    } in states
    {
        let mut modes = writer
            .call
            .policy()
            .config()?
            .modes
            .iter()
            .chain(&report.modes);
        let known = modes
            .find(|mode| mode.eq_ignore_ascii_case(&slot.mode))
            .cloned();
        let is_known = known.is_some();
        let slot = StateKey {
            mode: known.unwrap_or(slot.mode),
            ..slot
        };
        let written = writer.write(|txn| {
            if !is_known {
                register(txn, &slot.mode)?;
            }
            match txn.json(&slot.path())? {
                Some(stored) => Ok(Outcome::beside(&stored.into(), &values.clone().into())),
                None => txn.set_json(&slot.path(), &values).map(|()| Outcome::Added),
            }
        });
        match written {
            Ok(outcome) => {
                report.states += outcome.tell(&place, report);
                report.modes.extend((!is_known).then_some(slot.mode));
            }
            Err(error) if is_refusal(&error) => report.skip(place, error),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn register(txn: &mut Txn, mode: &str) -> Result<()> {
    let mut settings = txn.json(config::FILE)?.unwrap_or_default();
    let mut modes = settings
        .get("modes")
        .and_then(Value::as_array)
        .cloned()
        .unwrap_or_default();
    modes.push(mode.into());
    settings.insert("modes".into(), modes.into());
    txn.set_json(config::FILE, &settings)
}
