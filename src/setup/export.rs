//! Every entry of a project as JSON Lines, in the form that `import` reads.

use std::sync::Arc;

use serde_json::Value;

use crate::catalog::in_order;
use crate::memory::Contents;
use crate::model::{Code, Entry, Error, JsonObject, Kind, Result, Scope};
use crate::workspace::Call;

/// The key under which a line nests those fields whose names it uses for something else.
pub const NESTED_FIELDS: &str = "fields";
const RESERVED_KEYS: [&str; 5] = ["kind", "text", "time", "id", NESTED_FIELDS];

/// Returns the project's entries, or else the memories of the `personal` scope, oldest first.
///
/// Fails on a broken file, since a backup with a hole in it looks like a whole one.
pub fn entries(call: &Call, personal: Option<Scope>) -> Result<Vec<Arc<Entry>>> {
    let contents = match personal {
        Some(scope) => Contents::of(call.stores().get(scope)?, &[Kind::Memory]),
        None => Contents::of_project(call, Kind::ALL),
    };
    refuse_broken_files(&contents, "exported")?;
    Ok(in_order(contents.entries().cloned()))
}

/// Fails with a list of the files that cannot be read, if any. `verb` completes "Nothing was …".
pub(super) fn refuse_broken_files(contents: &Contents, verb: &str) -> Result<()> {
    let problems: String = contents
        .problems
        .iter()
        .map(|problem| format!("\n{problem}"))
        .collect();
    if problems.is_empty() {
        return Ok(());
    }
    let message = format!("Nothing was {verb}, as part of the store cannot be read:{problems}");
    Err(Error::new(Code::FileInvalid, message))
}

/// Returns the JSON object that stands for `entry` in an export.
pub fn line(entry: &Entry) -> Value {
    let time = entry.time.map(|time| time.to_string());
    let mut line = JsonObject::new();
    line.insert("kind".into(), entry.kind.name().into());
    line.insert("text".into(), entry.text.as_str().into());
    line.insert("time".into(), time.into());
    line.insert("id".into(), entry.id.into());

    let mut nested = JsonObject::new();
    for (key, value) in entry.fields.iter() {
        if is_reserved(key) {
            nested.insert(key.into(), value.clone());
        } else {
            line.insert(key.into(), value.clone());
        }
    }
    if !nested.is_empty() {
        line.insert(NESTED_FIELDS.into(), nested.into());
    }
    line.into()
}

fn is_reserved(key: &str) -> bool {
    RESERVED_KEYS
        .iter()
        .any(|reserved| reserved.eq_ignore_ascii_case(key))
}
