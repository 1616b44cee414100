//! A definition's front matter as people really write it. Each key is read alone, so that a
//! description which is no valid YAML does not cost the tool list beside it.

use serde_json::Value;

use crate::format::front_matter::key_of;
use crate::format::source::lines;
use crate::model::{Diagnostic, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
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

const SPELLINGS: [(&str, Key); 13] = [
    ("name", Key::Name),
    ("description", Key::Description),
    ("systemprompt", Key::Prompt),
    ("model", Key::Model),
    ("skills", Key::Skills),
    ("color", Key::Color),
    ("tools", Key::Tools),
    ("allowedtools", Key::Tools),
    ("disallowedtools", Key::DisallowedTools),
    ("deniedtools", Key::DisallowedTools),
    ("excludetools", Key::DisallowedTools),
    ("permissionmode", Key::PermissionMode),
    ("hooks", Key::Hooks),
];

fn folded(written: &str) -> String {
    written
        .to_lowercase()
        .replace(['-', '_', ' ', '"', '\''], "")
}

impl Key {
    fn of(written: &str) -> Option<Self> {
        let folded = folded(written);
        SPELLINGS
            .iter()
            .find(|(spelling, _)| *spelling == folded)
            .map(|(_, key)| *key)
    }

    fn starting(line: &str) -> Option<Self> {
        Self::of(line.split_once(':')?.0).filter(|_| !line.trim_start().starts_with('-'))
    }

    /// Whether passing over it could let the subagent do more.
    fn is_limit(self) -> bool {
        matches!(
            self,
            Self::Tools | Self::DisallowedTools | Self::PermissionMode | Self::Hooks
        )
    }
}

pub struct Field {
    pub key: Option<Key>,
    pub written: String,
    pub line: usize,
    /// All after the colon, with the lines that continue it.
    raw: String,
}

impl Field {
    /// `None` where it is no valid YAML.
    pub fn value(&self) -> Option<Value> {
        let yaml = format!("key: {}\n", self.raw);
        let mut read: serde_yaml::Mapping = serde_yaml::from_str(&yaml).ok()?;
        serde_json::to_value(read.remove("key").filter(|_| read.is_empty())?).ok()
    }

    /// Its YAML string, or else the text as it was typed.
    pub fn text(&self) -> String {
        match self.value() {
            Some(Value::String(text)) => text.trim().into(),
            Some(Value::Null) if !self.raw.trim().starts_with('#') => String::new(),
            _ => self.raw.trim().trim_matches('"').into(),
        }
    }

    pub fn problem(&self, what: &str, fix: &str) -> Diagnostic {
        Diagnostic::new(
            self.line,
            format!("`{}` {what}", excerpt(&self.written, 40)),
            fix,
        )
    }

    /// Fails on what is probably a limit, but would not be read as one.
    fn check(&self) -> Result<(), Diagnostic> {
        let is_slip = |(spelling, key): &&(&str, Key)| {
            let distance = strsim::damerau_levenshtein(spelling, &folded(&self.written));
            self.key.is_none() && key.is_limit() && distance <= 1 + spelling.len() / 10
        };
        if SPELLINGS.iter().any(|it| is_slip(&it)) {
            let fix = "Write `tools`, `disallowedTools`, `permissionMode` or `hooks`";
            return Err(self.problem("looks like a misspelt limit", fix));
        }
        let is_limit = |line: &str| Key::starting(line).is_some_and(Key::is_limit);
        match self.raw.lines().skip(1).position(is_limit) {
            Some(place) if self.value().is_none() => Err(Diagnostic::new(
                self.line + place + 1,
                "this limit is indented under another key",
                "Start it at the left margin",
            )),
            _ => Ok(()),
        }
    }
}

pub struct Header {
    pub fields: Vec<Field>,
    /// All before and after the front matter.
    pub body: String,
}

fn is_fence(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().bytes().all(|byte| byte == b'-')
}

/// The lines outside code blocks, by index. A block that opens the file wraps it, and is no example.
fn prose<'a>(all: &[&'a str]) -> Vec<(usize, &'a str)> {
    let (mut is_code, mut is_wrapped) = (false, false);
    let outside = all.iter().copied().enumerate().filter(|(place, line)| {
        if line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~") {
            is_wrapped |= *place == 0;
            is_code ^= !is_wrapped;
        }
        !is_code
    });
    outside.collect()
}

pub fn read(text: &str) -> Result<Header, Diagnostic> {
    let all: Vec<&str> = lines(text).map(|line| line.text).collect();
    let first = all
        .iter()
        .position(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let opens = |(place, line): &(usize, &str)| {
        let mut block = all[place + 1..].iter().take_while(|line| !is_fence(line));
        let is_key = |line: &&str| match *place == first {
            true => Key::starting(line).is_some() || key_of(line).is_some(),
            // Further down, a rule is more often just a rule.
            false => Key::starting(line).is_some() && line.starts_with(char::is_lowercase),
        };
        is_fence(line) && block.any(is_key)
    };
    let (mut fields, mut block) = (Vec::new(), 0..0);
    if let Some((opening, fence)) = prose(&all).into_iter().find(opens) {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let closes = |line: &&str| is_fence(line) && indent(line) <= indent(fence);
        let length = all[opening + 1..].iter().position(closes).ok_or_else(|| {
            Diagnostic::new(
                opening + 1,
                "the front matter never ends",
                "Close it with a `---` line",
            )
        })?;
        block = opening..opening + length + 2;
        fields = split(&all[opening + 1..block.end - 1], opening + 2)?;
    }
    fields.iter().try_for_each(Field::check)?;
    let is_stray = |(place, line): &(usize, &str)| {
        let paragraph = || {
            all[*place..]
                .iter()
                .take_while(|line| !line.trim().is_empty())
        };
        let is_unread = |key: Key| key.is_limit() && fields.iter().all(|it| it.key != Some(key));
        !block.contains(place)
            && line
                .trim_start()
                .starts_with(|c: char| c.is_lowercase() || c == '"')
            && Key::starting(line).is_some_and(is_unread)
            && (block.is_empty() || paragraph().any(|line| is_fence(line)))
    };
    if let Some((place, _)) = prose(&all).into_iter().find(is_stray) {
        let fix = "Put all keys between one pair of `---` lines";
        return Err(Diagnostic::new(
            place + 1,
            "this limit is outside the front matter",
            fix,
        ));
    }
    let body = [&all[..block.start], &all[block.end..]].concat().join("\n");
    Ok(Header {
        fields,
        body: body.trim().into(),
    })
}

fn split(block: &[&str], first_line: usize) -> Result<Vec<Field>, Diagnostic> {
    let is_content = |line: &&&str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let margin = block
        .iter()
        .find(is_content)
        .map_or("", |it| &it[..it.len() - it.trim_start().len()]);
    let mut fields: Vec<Field> = Vec::new();
    for (line, text) in (first_line..).zip(block) {
        let text = text.strip_prefix(margin).unwrap_or(text);
        let key = Key::starting(text).filter(|_| !text.starts_with(char::is_whitespace));
        let in_description = fields
            .last()
            .is_some_and(|it| it.key == Some(Key::Description));
        // The lines of an example block look like keys.
        let is_dialogue = |word: &str| {
            in_description
                && !folded(word).contains("tool")
                && (word.starts_with(char::is_uppercase) || ["user", "assistant"].contains(&word))
        };
        let starts = key.is_some() || key_of(text).is_some_and(|word| !is_dialogue(word));
        match (text.split_once(':').filter(|_| starts), fields.last_mut()) {
            (Some((written, raw)), _) => {
                fields.push(Field {
                    key,
                    written: written.trim().into(),
                    line,
                    raw: raw.into(),
                });
            }
            (None, Some(field)) => field.raw.extend(["\n", text]),
            (None, None) if Key::starting(text).is_some_and(Key::is_limit) => {
                return Err(Diagnostic::new(
                    line,
                    "this is no key",
                    "Write `key: value`",
                ));
            }
            (None, None) => {}
        }
    }
    Ok(fields)
}

/// The name that a file which cannot be read probably means to have.
pub fn intended_name(text: &str) -> Option<&str> {
    let line = text
        .lines()
        .find(|line| Key::starting(line) == Some(Key::Name))?;
    line.split_once(':')?.1.split(" #").next()
}
