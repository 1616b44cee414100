//! The keys of config.json: what each must hold, and the spellings that people also use.

use serde_json::Value;

use crate::model::word_enum;

word_enum!(SettingKey {
    Format = "format",
    WorkingMemoryDays = "workingMemoryDays",
    WorkingMemory = "workingMemory",
    BriefingChars = "briefingChars",
    Nudges = "nudges",
    Docs = "docs",
    Modes = "modes",
    AllowedSecrets = "allowedSecrets",
    Worker = "worker",
});

impl SettingKey {
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == name)
    }

    /// Returns what the value must be, in words that follow "it must be".
    pub(super) fn expected(self) -> &'static str {
        match self {
            Self::Format => "a whole number",
            Self::WorkingMemoryDays => "a number of days that is at least 1, such as 7",
            Self::WorkingMemory => r#""shared" or "local""#,
            Self::BriefingChars => "a whole number of characters, such as 6000",
            Self::Nudges => "true or false",
            Self::Docs => r#"a list of paths or globs, such as ["docs/**/*.md"]"#,
            Self::Modes => {
                r#"a list of names such as ["review"], each of up to 64 letters, digits, `-` and `_`"#
            }
            Self::AllowedSecrets => "a list of texts, each in quotes",
            Self::Worker => {
                r#"{"type": "host"}, or {"type": "acp", "command": ["program", "argument"]}, which may also have a number as timeoutSeconds and a text as permissionMode"#
            }
        }
    }

    /// Returns a value in its plain form: `"7"` as `7`, and a lone name as a list of one.
    pub fn normalised(self, value: Value) -> Value {
        match (self, value) {
            (Self::WorkingMemoryDays | Self::BriefingChars, value) => as_number(value),
            (Self::Nudges, Value::String(text)) => match text.to_lowercase().parse() {
                Ok(flag) => Value::Bool(flag),
                Err(_) => text.into(),
            },
            (Self::Modes, Value::String(names)) => {
                let names = names.split(',').map(str::trim);
                names.filter(|name| !name.is_empty()).collect()
            }
            (Self::AllowedSecrets | Self::Docs, Value::String(text)) => vec![text].into(),
            (_, value) => value,
        }
    }
}

/// Reads `"7"` and `7.0` as `7`. What is no number stays as it is.
fn as_number(value: Value) -> Value {
    let number = match &value {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    match number {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => (number as u64).into(),
        Some(number) if number.is_finite() => number.into(),
        _ => value,
    }
}
