//! One key of a definition's front matter, with its value.

use serde_json::Value;

use crate::format::front_matter::YamlKey;
use crate::model::{Diagnostic, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderKey {
    Name,
    Description,
    Prompt,
    Model,
    Skills,
    Color,
    Tools,
    DisallowedTools,
    PermissionMode,
    Hooks,
}

/// In the form that `normalize_key` gives.
const SPELLINGS: [(&str, HeaderKey); 13] = [
    ("name", HeaderKey::Name),
    ("description", HeaderKey::Description),
    ("systemprompt", HeaderKey::Prompt),
    ("model", HeaderKey::Model),
    ("skills", HeaderKey::Skills),
    ("color", HeaderKey::Color),
    ("tools", HeaderKey::Tools),
    ("allowedtools", HeaderKey::Tools),
    ("disallowedtools", HeaderKey::DisallowedTools),
    ("deniedtools", HeaderKey::DisallowedTools),
    ("excludetools", HeaderKey::DisallowedTools),
    ("permissionmode", HeaderKey::PermissionMode),
    ("hooks", HeaderKey::Hooks),
];

/// Returns a key in lower case, without separators or quotes.
pub fn normalize_key(written: &str) -> String {
    written
        .to_lowercase()
        .replace(['-', '_', ' ', '"', '\''], "")
}

impl HeaderKey {
    /// Returns the key that a line sets, at any indent. A list item sets none.
    pub fn of_line(line: &str) -> Option<Self> {
        if line.trim_start().starts_with('-') {
            return None;
        }
        let (written, _) = line.split_once([':', '：'])?;
        Self::named(written)
    }

    pub fn named(written: &str) -> Option<Self> {
        let normalized = normalize_key(written);
        SPELLINGS
            .iter()
            .find(|(spelling, _)| *spelling == normalized)
            .map(|(_, key)| *key)
    }

    /// Whether ignoring the key could let the subagent do more.
    pub fn is_limit(self) -> bool {
        matches!(
            self,
            Self::Tools | Self::DisallowedTools | Self::PermissionMode | Self::Hooks
        )
    }
}

pub fn sets_limit(line: &str) -> bool {
    HeaderKey::of_line(line).is_some_and(HeaderKey::is_limit)
}

pub struct HeaderField {
    /// `None` for a key that this program does not know.
    pub key: Option<HeaderKey>,
    pub written_key: String,
    pub line: usize,
    /// All after the colon, with the lines that continue it.
    raw_value: String,
    yaml_value: Option<Value>,
}

impl HeaderField {
    /// Fails on a value that is past a limit of front matter.
    pub fn of(key: &YamlKey) -> Result<Self, Diagnostic> {
        let mut raw_value = key.typed.lines().next().unwrap_or_default().to_owned();
        for (_, line) in key.lines_below() {
            raw_value.push('\n');
            raw_value += line;
        }
        Ok(Self {
            key: HeaderKey::named(key.name),
            written_key: key.name.into(),
            line: key.line,
            raw_value,
            yaml_value: key.yaml_value()?,
        })
    }

    /// Returns the value, or `None` if it is not valid YAML.
    pub fn value(&self) -> Option<Value> {
        self.yaml_value.clone()
    }

    /// Returns the value if it is a YAML string, or else the text as it was typed.
    pub fn text(&self) -> String {
        let typed = self.raw_value.trim();
        match self.value() {
            Some(Value::String(text)) => text.trim().into(),
            // To YAML, a colour such as `#f80` is a comment.
            Some(Value::Null) if !typed.starts_with('#') => String::new(),
            _ => typed.trim_matches('"').into(),
        }
    }

    /// Returns a diagnostic at the field's line. `what` continues a sentence about the key.
    pub fn problem(&self, what: &str, fix: &str) -> Diagnostic {
        let message = format!("`{}` {what}", excerpt(&self.written_key, 40));
        Diagnostic::new(self.line, message, fix)
    }

    /// Fails on what is probably a limit, but would not be read as one.
    pub fn check_for_missed_limit(&self) -> Result<(), Diagnostic> {
        if self.key.is_none() && resembles_limit(&self.written_key) {
            let fix = "Write `tools`, `disallowedTools`, `permissionMode` or `hooks`";
            return Err(self.problem("looks like a misspelt limit", fix));
        }
        let mut continuation_lines = self.raw_value.lines().skip(1);
        if let Some(index) = continuation_lines.position(sets_limit)
            && self.value().is_none()
        {
            return Err(Diagnostic::new(
                self.line + 1 + index,
                "this limit is indented under another key",
                "Start it at the left margin",
            ));
        }
        Ok(())
    }
}

fn resembles_limit(written_key: &str) -> bool {
    let normalized = normalize_key(written_key);
    SPELLINGS.iter().any(|(spelling, key)| {
        let max_typos = 1 + spelling.len() / 10;
        key.is_limit() && strsim::damerau_levenshtein(spelling, &normalized) <= max_typos
    })
}
