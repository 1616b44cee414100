//! The files of a new store. One that is there already keeps all that it says.

use serde_json::{Map, Value};

use super::detect::detect;
use super::{Init, SetupChange};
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

type Section = (&'static str, Map<String, Value>);

pub fn write_templates(init: &mut Init) {
    for (path, text) in TEMPLATES {
        write(init, path, |txn| match txn.read(path)? {
            Some(_) => Ok(Vec::new()),
            None => txn.put(path, text).map(|()| Vec::new()),
        });
    }
}

pub fn write_config(init: &mut Init) {
    write(init, config::FILE, |txn| {
        fill(txn, config::FILE, template!("store/config.json"), &[])
    });
}

pub fn write_project_memory(init: &mut Init) {
    let stack = detect(init.root());
    let (template, sections) = (template!("store/project-memory.json"), stack.sections());
    init.report.warnings.extend(stack.warnings);
    write(init, PROJECT_MEMORY, |txn| {
        fill(txn, PROJECT_MEMORY, template, &sections)
    });
}

/// A write to each file, so that a broken one holds up no other. `edit` names the keys that it set.
pub fn write(init: &mut Init, path: &str, edit: impl Fn(&mut Txn) -> Result<Vec<&'static str>>) {
    let call = init.call;
    let change = |txn: &mut Txn| {
        let is_new = txn.read(path)?.is_none();
        let what = edit(txn)?.join(", ");
        let path = call.store().display_path(path);
        Ok((is_new || !what.is_empty()).then_some(SetupChange { path, is_new, what }))
    };
    init.record(match call.store().dry_run(&[], change) {
        Ok((Some(_), _)) if !init.options.dry_run => call.write(change),
        rehearsed => rehearsed.map(|(change, _)| change),
    });
}

/// A section with any value in it is a person's or an agent's account of the project. Keys added
/// to it could contradict theirs, or bring back what they removed, so only blank ones are filled.
fn fill(
    txn: &mut Txn,
    path: &str,
    template: &str,
    sections: &[Section],
) -> Result<Vec<&'static str>> {
    let mut template = json::parse_object(template)?;
    let mut filled = Vec::new();
    let mut document = txn
        .read(path)?
        .map_or_else(|| Ok(template.clone()), |it| it.json())?;
    if !document.contains_key(SCHEMA_KEY) {
        document.extend(template.remove_entry(SCHEMA_KEY));
        filled.push(SCHEMA_KEY);
    }
    for (key, found) in sections.iter().filter(|(_, found)| !found.is_empty()) {
        match document.entry(*key).or_insert(Value::Null) {
            section if !is_blank(section) => continue,
            Value::Object(section) => section.extend(found.clone()),
            section => *section = found.clone().into(),
        }
        filled.push(key);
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
