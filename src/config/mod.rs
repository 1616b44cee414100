//! Settings: the user's config.json, then the project's, checked once into a [`Config`].

pub mod approvals;
mod worker;

use serde::Deserialize;
use serde_json::Value;

pub use worker::Agent;
use worker::WorkerSetting;

use crate::format::Document;
use crate::model::{Diagnostic, Scope, word_enum};

pub const FILE: &str = "config.json";
/// The version of the store's format that this release reads and writes.
pub const FORMAT: u64 = 1;

const BUILT_IN_MODES: [&str; 9] = [
    "autopilot",
    "ultrapilot",
    "swarm",
    "pipeline",
    "ralph",
    "ultrawork",
    "ultraqa",
    "ecomode",
    "ralplan",
];

word_enum!(
    /// Where new Working Memory goes.
    Sharing { Shared = "shared", Local = "local" }
);

/// What one config.json says.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    working_memory_days: Option<f64>,
    working_memory: Option<Sharing>,
    briefing_chars: Option<usize>,
    modes: Vec<String>,
    pub allowed_secrets: Vec<String>,
    worker: Option<WorkerSetting>,
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

const KEYS: [&str; 8] = [
    "$schema",
    "format",
    "workingMemoryDays",
    "workingMemory",
    "briefingChars",
    "modes",
    "allowedSecrets",
    "worker",
];

impl Settings {
    pub fn read(document: &Document) -> Result<Self, Diagnostic> {
        let mut keys = document.json()?;
        keys.retain(|_, value| !value.is_null());
        for key in ["workingMemoryDays", "briefingChars"] {
            let quoted = keys
                .get(key)
                .and_then(|it| it.as_str()?.trim().parse().ok());
            keys.extend(quoted.map(|number| (key.into(), Value::Number(number))));
        }
        let unknown = keys
            .keys()
            .filter(|key| !KEYS.contains(&key.as_str()))
            .map(|key| {
                let fix = format!("Use one of: {}", KEYS[1..].join(", "));
                at_key(
                    document,
                    key,
                    format!("`{key}` is not a setting, and is ignored"),
                    &fix,
                )
            });
        let mut notices: Vec<_> = unknown.collect();
        // A cloned repo may not choose a program to run.
        if document.file.scope != Scope::User && keys.shift_remove("worker").is_some() {
            let message = "`worker` is ignored in a project's config".into();
            notices.push(at_key(
                document,
                "worker",
                message,
                "Move it to ~/.agi-mcp/config.json",
            ));
        }
        let wrong = |key: &str, why: &str| {
            at_key(
                document,
                key,
                format!("`{key}` is wrong: {why}"),
                "Correct it, or remove it",
            )
        };
        let settings: Self =
            serde_path_to_error::deserialize(Value::Object(keys)).map_err(|cause| {
                let key = cause.path().iter().next().map(ToString::to_string);
                wrong(&key.unwrap_or_default(), &cause.inner().to_string())
            })?;
        if settings.working_memory_days.is_some_and(|days| days < 1.0) {
            return Err(wrong("workingMemoryDays", "it must be at least 1"));
        }
        if !settings.modes.iter().all(|mode| is_plain_name(mode, 64)) {
            return Err(wrong(
                "modes",
                "a name has up to 64 letters, digits, `-` and `_`",
            ));
        }
        if let Some(flaw) = settings.worker.as_ref().and_then(WorkerSetting::flaw) {
            return Err(wrong("worker", flaw));
        }
        Ok(Self {
            notices,
            ..settings
        })
    }
}

/// Refuses a store that a later release wrote, whatever else its config says.
pub fn check_format(document: &Document) -> Result<(), Diagnostic> {
    let Some(format) = document
        .json()?
        .shift_remove("format")
        .filter(|it| !it.is_null())
    else {
        return Ok(());
    };
    let number = format
        .as_f64()
        .or_else(|| format.as_str()?.trim().parse().ok());
    if number.is_some_and(|number| number <= FORMAT as f64) {
        return Ok(());
    }
    let message = format!("the store has format {format}, and this agi-mcp reads format {FORMAT}");
    Err(at_key(
        document,
        "format",
        message,
        "Install a newer agi-mcp; nothing was changed",
    ))
}

fn at_key(document: &Document, key: &str, message: String, fix: &str) -> Diagnostic {
    let line = document
        .text()
        .lines()
        .position(|line| line.contains(&format!("\"{key}\"")));
    Diagnostic::new(line.unwrap_or(0) + 1, message, fix).in_file(&document.file.display_path)
}

/// Whether a name is safe as part of a path on every platform.
pub fn is_plain_name(name: &str, max_len: usize) -> bool {
    name.len() <= max_len
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

#[derive(Clone, Debug)]
pub struct Config {
    pub working_memory_days: f64,
    pub working_memory: Sharing,
    pub briefing_chars: usize,
    pub modes: Vec<String>,
    pub allowed_secrets: Vec<String>,
    /// `None` leaves the work to the host.
    pub agent: Option<Agent>,
}

impl Config {
    /// The project's values win, and lists are joined. The caller has taken from the project's
    /// settings whatever the user has not approved.
    pub fn new(user: Settings, project: Settings) -> Self {
        let mut modes: Vec<String> = BUILT_IN_MODES.map(String::from).into();
        for mode in user.modes.into_iter().chain(project.modes) {
            if !modes.iter().any(|known| known.eq_ignore_ascii_case(&mode)) {
                modes.push(mode);
            }
        }
        Self {
            working_memory_days: (project.working_memory_days.or(user.working_memory_days))
                .unwrap_or(7.0),
            working_memory: (project.working_memory.or(user.working_memory))
                .unwrap_or(Sharing::Shared),
            briefing_chars: project
                .briefing_chars
                .or(user.briefing_chars)
                .unwrap_or(6_000),
            modes,
            agent: user.worker.and_then(WorkerSetting::into_agent),
            allowed_secrets: [user.allowed_secrets, project.allowed_secrets].concat(),
        }
    }
}
