//! Reading and checking one config.json.

use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::SettingKey;
use super::worker::WorkerSetting;
use crate::format::Document;
use crate::model::{Diagnostic, Glob, JsonObject, Scope, word_enum};

pub const FILE: &str = "config.json";
/// The version of the store's format that this release reads and writes.
const FORMAT: u64 = 1;

/// Allowed for the sake of editors, but no setting.
const SCHEMA_KEY: &str = "$schema";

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
    /// One for each setting that was left at its default because its value is wrong.
    #[serde(skip)]
    pub errors: Vec<(SettingKey, Diagnostic)>,
}

impl Settings {
    /// Fails only if the file is no JSON object. A wrong value costs no other setting.
    pub fn read(document: &Document) -> Result<Self, Diagnostic> {
        let mut valid = JsonObject::new();
        let mut notices = Vec::new();
        let mut errors = Vec::new();
        for (name, value) in document.json()? {
            if value.is_null() || name == SCHEMA_KEY {
                continue;
            }
            let Some(key) = SettingKey::named(&name) else {
                notices.push(unknown_key(document, &name));
                continue;
            };
            // A cloned repo may not choose a program to run.
            if key == SettingKey::Worker && document.file.scope != Scope::User {
                let message = "`worker` is ignored in a project's config";
                let fix = "Move it to ~/.agi-mcp/config.json";
                notices.push(diagnostic_at_key(document, &name, message, fix));
                continue;
            }
            let value = key.normalised(value);
            match Self::check_value(key, &value) {
                Ok(()) => {
                    valid.insert(name, value);
                }
                Err(why) => errors.push((key, wrong_value(document, &name, &why))),
            }
        }
        // Each value has just been read alone.
        let settings = Self::deserialize(Value::Object(valid)).unwrap_or_default();
        Ok(Self {
            notices,
            errors,
            ..settings
        })
    }

    /// Fails with what is wrong, in words that follow "`key` is wrong:".
    fn check_value(key: SettingKey, value: &Value) -> Result<(), String> {
        let unexpected = || format!("it must be {}", key.expected());
        let alone = Self::deserialize(json!({key.name(): value})).map_err(|_| unexpected())?;
        let is_too_short = alone.working_memory_days.is_some_and(|days| days < 1.0);
        if is_too_short || !alone.modes.iter().all(|mode| is_plain_name(mode, 64)) {
            return Err(unexpected());
        }
        for pattern in alone.docs.iter().flatten() {
            check_docs_pattern(pattern)?;
        }
        match alone.worker {
            Some(worker) => Ok(worker.validate()?),
            None => Ok(()),
        }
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

fn unknown_key(document: &Document, name: &str) -> Diagnostic {
    let keys: Vec<&str> = SettingKey::ALL.iter().map(|key| key.name()).collect();
    let message = format!("`{name}` is not a setting, and is ignored");
    let fix = format!("Use one of: {}", keys.join(", "));
    diagnostic_at_key(document, name, &message, &fix)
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
