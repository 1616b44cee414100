//! Writes the files of a new store. A file that is there already keeps all that it says.

use serde_json::Value;

use super::context::InitContext;
use super::detect::{DetectedSection, detect};
use crate::config;
use crate::format::json;
use crate::model::Result;
use crate::store::{NOTEPAD, PROJECT_MEMORY, Txn};

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../templates/", $path))
    };
}

const TEMPLATES: [(&str, &str); 4] = [
    ("README.md", template!("store/README.md")),
    (NOTEPAD, template!("store/notepad.md")),
    (
        "schemas/config.schema.json",
        template!("schemas/config.schema.json"),
    ),
    (
        "schemas/project-memory.schema.json",
        template!("schemas/project-memory.schema.json"),
    ),
];
const SCHEMA_KEY: &str = "$schema";

pub fn write_templates(init: &mut InitContext) {
    for (path, text) in TEMPLATES {
        init.edit_store_file(path, |txn| {
            if txn.read(path)?.is_none() {
                txn.put(path, text)?;
            }
            Ok(Vec::new())
        });
    }
}

pub fn write_config(init: &mut InitContext) {
    let template = template!("store/config.json");
    init.edit_store_file(config::FILE, |txn| {
        fill_blanks(txn, config::FILE, template, &[])
    });
}

pub fn write_project_memory(init: &mut InitContext) {
    let template = template!("store/project-memory.json");
    let stack = detect(init.root());
    let sections = stack.sections();
    init.report.warnings.extend(stack.warnings);
    init.edit_store_file(PROJECT_MEMORY, |txn| {
        fill_blanks(txn, PROJECT_MEMORY, template, &sections)
    });
}

/// Creates a JSON file from `template` if it is missing, then fills in its `$schema` and its blank
/// sections. Returns the keys that it filled.
///
/// A section with any value in it is a person's or an agent's account of the project. Keys added
/// to it could contradict theirs, or bring back what they removed.
fn fill_blanks(
    txn: &mut Txn,
    path: &str,
    template: &str,
    sections: &[DetectedSection],
) -> Result<Vec<&'static str>> {
    let template = json::parse_object(template)?;
    let mut document = match txn.read(path)? {
        Some(stored) => stored.json()?,
        None => template.clone(),
    };
    let mut filled = Vec::new();
    if !document.contains_key(SCHEMA_KEY)
        && let Some(schema) = template.get(SCHEMA_KEY)
    {
        document.insert(SCHEMA_KEY.into(), schema.clone());
        filled.push(SCHEMA_KEY);
    }
    for detected in sections {
        if detected.values.is_empty() {
            continue;
        }
        let stored = document.entry(detected.key).or_insert(Value::Null);
        if !is_blank(stored) {
            continue;
        }
        if let Value::Object(blanks) = stored {
            blanks.extend(detected.values.clone());
        } else {
            *stored = detected.values.clone().into();
        }
        filled.push(detected.key);
    }
    txn.set_json(path, &document)?;
    Ok(filled)
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.values().all(is_blank),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
