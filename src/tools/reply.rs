//! What a tool hands back to dispatch.

use serde_json::{Map, Value};

use super::paging::Pages;
use crate::memory::Project;

pub enum Reply {
    Whole(Value),
    Paged(Pages),
}

impl From<Value> for Reply {
    fn from(fields: Value) -> Self {
        Self::Whole(fields)
    }
}

impl Reply {
    /// A write's reply names the `file` that it wrote, and the `root` which that is relative to.
    pub fn written(project: &Project, file: &str, mut fields: Value) -> Self {
        fields["file"] = file.into();
        fields["root"] = project.root.to_string_lossy().into();
        Self::Whole(fields)
    }
}

/// The fields of an object, for a reply that leaves out what does not apply.
pub fn without_nulls(fields: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = fields else { return Map::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

/// `done: text`, without repeating a long text whole.
pub fn echo(done: &str, text: &str) -> String {
    match text.char_indices().nth(1_000) {
        Some((end, _)) => format!("{done}: {}…", &text[..end]),
        None => format!("{done}: {text}"),
    }
}
