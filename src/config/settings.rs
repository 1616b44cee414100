//! Reading and checking one config.json.

use serde::Deserialize;
use serde_json::Value;

use super::worker::WorkerSetting;
use crate::format::Document;
use crate::model::{Diagnostic, Glob, JsonObject, Scope, word_enum};

pub const FILE: &str = "config.json";
/// The version of the store's format that this release reads and writes.
const FORMAT: u64 = 1;

/// Allowed for the sake of editors, but no setting.
const SCHEMA_KEY: &str = "$schema";
const KEYS: [&str; 9] = [
    "format",
    "workingMemoryDays",
    "workingMemory",
    "briefingChars",
    "nudges",
    "docs",
    "modes",
    "allowedSecrets",
    "worker",
];
const NUMBER_KEYS: [&str; 2] = ["workingMemoryDays", "briefingChars"];

word_enum!(
    /// Where new Working Memory goes.
    Sharing { Shared = "shared", Local = "local" }
);

/// What one config.json says.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub(super) working_memory_days: Option<f64>,
    pub(super) working_memory: Option<Sharing>,
    pub(super) briefing_chars: Option<usize>,
    pub(super) nudges: Option<bool>,
    pub(super) docs: Option<Vec<String>>,
    pub(super) modes: Vec<String>,
    pub allowed_secrets: Vec<String>,
    pub(super) worker: Option<WorkerSetting>,
    /// One for each key that was ignored.
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

impl Settings {
    /// Fails on the first wrong value. An unknown key only adds a notice.
    pub fn read(document: &Document) -> Result<Self, Diagnostic> {
        let mut object = document.json()?;
        object.retain(|_, value| !value.is_null());
        unquote_numbers(&mut object);

        let mut notices = unknown_key_notices(document, &object);
        // A cloned repo may not choose a program to run.
        if document.file.scope != Scope::User && object.contains_key("worker") {
            object.shift_remove("worker");
            let message = "`worker` is ignored in a project's config";
            let fix = "Move it to ~/.agi-mcp/config.json";
            notices.push(diagnostic_at_key(document, "worker", message, fix));
        }

        let settings = Self::from_object(document, object)?;
        settings.validate(document)?;
        Ok(Self {
            notices,
            ..settings
        })
    }

    fn from_object(document: &Document, object: JsonObject) -> Result<Self, Diagnostic> {
        serde_path_to_error::deserialize(Value::Object(object)).map_err(|error| {
            let top_key = error.path().iter().next().map(ToString::to_string);
            wrong_value(
                document,
                &top_key.unwrap_or_default(),
                &error.inner().to_string(),
            )
        })
    }

    /// Checks what the types alone do not.
    fn validate(&self, document: &Document) -> Result<(), Diagnostic> {
        if self.working_memory_days.is_some_and(|days| days < 1.0) {
            return Err(wrong_value(
                document,
                "workingMemoryDays",
                "it must be at least 1",
            ));
        }
        if !self.modes.iter().all(|mode| is_plain_name(mode, 64)) {
            let why = "a name has up to 64 letters, digits, `-` and `_`";
            return Err(wrong_value(document, "modes", why));
        }
        for pattern in self.docs.iter().flatten() {
            if let Err(why) = check_docs_pattern(pattern) {
                return Err(wrong_value(document, "docs", &why));
            }
        }
        if let Some(worker) = &self.worker
            && let Err(why) = worker.validate()
        {
            return Err(wrong_value(document, "worker", why));
        }
        Ok(())
    }
}

fn check_docs_pattern(pattern: &str) -> Result<(), String> {
    let path = pattern.trim().trim_start_matches('!');
    if path.is_empty() || path.split('/').any(|step| step == "..") {
        return Err("each item is a path or a glob within the project".into());
    }
    match Glob::new(path).as_ref().and_then(Glob::problem) {
        Some(problem) => Err(format!("an item is no valid glob: {problem}")),
        None => Ok(()),
    }
}

/// Refuses a store that a later release wrote, whatever else its config says.
pub fn check_format(document: &Document) -> Result<(), Diagnostic> {
    let object = document.json()?;
    let format = object.get("format").unwrap_or(&Value::Null);
    let version = match format {
        Value::Null => return Ok(()),
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    if version.is_some_and(|version| version <= FORMAT as f64) {
        return Ok(());
    }
    let message = format!("the store has format {format}, and this agi-mcp reads format {FORMAT}");
    let fix = "Install a newer agi-mcp; nothing was changed";
    Err(diagnostic_at_key(document, "format", &message, fix))
}

/// Returns whether a name is safe as part of a path on every platform.
pub fn is_plain_name(name: &str, max_len: usize) -> bool {
    name.len() <= max_len
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Turns `"7"` into `7` where a setting takes a number.
fn unquote_numbers(object: &mut JsonObject) {
    for key in NUMBER_KEYS {
        if let Some(value) = object.get_mut(key)
            && let Some(text) = value.as_str()
            && let Ok(number) = text.trim().parse()
        {
            *value = Value::Number(number);
        }
    }
}

fn unknown_key_notices(document: &Document, object: &JsonObject) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    for key in object.keys() {
        if key != SCHEMA_KEY && !KEYS.contains(&key.as_str()) {
            let message = format!("`{key}` is not a setting, and is ignored");
            let fix = format!("Use one of: {}", KEYS.join(", "));
            notices.push(diagnostic_at_key(document, key, &message, &fix));
        }
    }
    notices
}

fn wrong_value(document: &Document, key: &str, why: &str) -> Diagnostic {
    let message = format!("`{key}` is wrong: {why}");
    diagnostic_at_key(document, key, &message, "Correct it, or remove it")
}

/// Returns a diagnostic at the first line that has `key` in quotes, or else at line 1.
fn diagnostic_at_key(document: &Document, key: &str, message: &str, fix: &str) -> Diagnostic {
    let quoted_key = format!("\"{key}\"");
    let index = document
        .text()
        .lines()
        .position(|line| line.contains(&quoted_key));
    Diagnostic::new(index.unwrap_or(0) + 1, message, fix).in_file(&document.file.display_path)
}
