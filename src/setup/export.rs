//! Every entry of a project as JSON Lines, in the form that `import` reads.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::memory::{Contents, in_order};
use crate::model::{Code, Entry, Error, Kind, Result};
use crate::workspace::Call;

/// Holds the fields whose own names a line needs for something else.
pub const NESTED_FIELDS: &str = "fields";
const RESERVED: [&str; 5] = ["kind", "text", "time", "id", NESTED_FIELDS];

/// Oldest first. Fails on a broken file, since a backup with a hole in it looks like a whole one.
pub fn entries(call: &Call) -> Result<Vec<Arc<Entry>>> {
    let contents = Contents::of(call.store(), Kind::ALL);
    refuse_broken_files(&contents, "exported")?;
    Ok(in_order(contents.entries()))
}

pub(super) fn refuse_broken_files(contents: &Contents, undone: &str) -> Result<()> {
    let problems: String = contents
        .problems()
        .map(|problem| format!("\n{problem}"))
        .collect();
    if problems.is_empty() {
        return Ok(());
    }
    let message = format!("Nothing was {undone}, as part of the store cannot be read:{problems}");
    Err(Error::new(Code::FileInvalid, message))
}

pub fn line(entry: &Entry) -> Value {
    let mut line = Map::new();
    line.insert("kind".into(), entry.kind.name().into());
    line.insert("text".into(), entry.text.as_str().into());
    line.insert(
        "time".into(),
        entry.time.map(|time| time.to_string()).into(),
    );
    line.insert("id".into(), entry.id.into());
    let fields = entry
        .fields
        .iter()
        .map(|(key, value)| (key.to_owned(), value.clone()));
    let (nested, flat): (Map<_, _>, Map<_, _>) =
        fields.partition(|(key, _)| RESERVED.iter().any(|it| it.eq_ignore_ascii_case(key)));
    line.extend(flat);
    line.extend((!nested.is_empty()).then(|| (NESTED_FIELDS.into(), nested.into())));
    line.into()
}
