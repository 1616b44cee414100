//! YAML front matter: finding it, reading it, and changing one key at a time.

use std::ops::Range;

use gray_matter::engine::Engine;
use gray_matter::{Matter, Pod};
use serde_json::{Map, Value};

use super::plain_yaml;
use super::source::{Line, Splice, lines};
use crate::model::Diagnostic;

pub struct FrontMatter {
    /// The lines between the two fences.
    pub yaml: Range<usize>,
    pub body_start: usize,
}

/// Has gray_matter find the block and leaves its reading to serde_yaml, which keeps key order.
struct Unparsed;

impl Engine for Unparsed {
    fn parse(_: &str) -> gray_matter::Result<Pod> {
        Ok(Pod::Null)
    }
}

pub fn is_fence(line: &Line) -> bool {
    line.text.trim_end() == "---"
}

/// The front matter at the start of `text`, blank lines aside.
pub fn find(text: &str) -> Result<Option<FrontMatter>, Diagnostic> {
    let mut all = lines(text).skip_while(Line::is_blank);
    let Some(opening) = all.next().filter(is_fence) else {
        return Ok(None);
    };
    let starts_with_key = lines(&text[opening.end..])
        .find(|line| !line.is_blank() && !line.text.starts_with('#'))
        .is_some_and(|line| key_of(line.text).is_some());
    let Some(closing) = all.find(is_fence) else {
        let unclosed = Diagnostic::new(
            1,
            "the front matter never ends",
            "Close it with a `---` line",
        );
        return if starts_with_key {
            Err(unclosed)
        } else {
            Ok(None)
        };
    };
    // gray_matter reports no offsets and rewrites the body, so it sees the block alone.
    let block = || Matter::<Unparsed>::new().parse::<Pod>(&text[opening.start..closing.end]);
    let is_empty = || block().is_ok_and(|block| block.matter.is_empty());
    // Prose between two rules is not front matter.
    let matter = FrontMatter {
        yaml: opening.end..closing.start,
        body_start: closing.end,
    };
    Ok((starts_with_key || is_empty()).then_some(matter))
}

impl FrontMatter {
    pub fn read(&self, text: &str) -> Result<Map<String, Value>, Diagnostic> {
        let yaml = &text[self.yaml.clone()];
        if let Some(keys) = plain_yaml::read(yaml) {
            return Ok(keys);
        }
        let first_line = super::source::line_at(text, self.yaml.start);
        let invalid = |cause: serde_yaml::Error| {
            let line = first_line + cause.location().map_or(1, |at| at.line()) - 1;
            let cause = cause.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let fix =
                "Write `key: value`, each key once, with quotes around a value that holds `: `";
            Diagnostic::new(
                line,
                format!("the front matter is not valid YAML ({cause})"),
                fix,
            )
        };
        // serde_yaml's own value type is the one that notices a repeated key.
        let value: Option<serde_yaml::Mapping> = serde_yaml::from_str(yaml).map_err(invalid)?;
        let pairs = value
            .unwrap_or_default()
            .into_iter()
            .filter_map(|(key, value)| {
                Some((key.as_str()?.to_owned(), serde_json::to_value(value).ok()?))
            });
        Ok(pairs.collect())
    }

    /// `value` with its numbers as text, if reading changed one's spelling: `1.10` is not `1.1`.
    pub fn numbers_as_typed(&self, text: &str, key: &str, value: &Value) -> Option<Value> {
        let read = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        read.iter().find(|it| it.is_number())?;
        let (_, range) = self.keys(text).into_iter().find(|(name, _)| *name == key)?;
        let (_, spelled) = text[range].split_once(':')?;
        let typed: Vec<String> = match value.is_array() {
            true => serde_yaml::from_str(spelled).ok()?,
            false => vec![serde_yaml::from_str(spelled).ok()?],
        };
        let is_respelled = |(read, typed): (&Value, &String)| {
            read.as_number()
                .is_some_and(|number| number.to_string() != *typed)
        };
        let is_changed = read.iter().zip(&typed).any(is_respelled);
        is_changed.then(|| {
            if value.is_array() {
                typed.into()
            } else {
                typed.concat().into()
            }
        })
    }

    /// Each top-level key, with the lines that it and its value take.
    pub fn keys<'a>(&self, text: &'a str) -> Vec<(&'a str, Range<usize>)> {
        let mut keys: Vec<(&str, Range<usize>)> = Vec::new();
        for line in lines(&text[self.yaml.clone()]) {
            let range = self.yaml.start + line.start..self.yaml.start + line.end;
            match (key_of(line.text), keys.last_mut()) {
                (Some(key), _) => keys.push((key, range)),
                (None, Some((_, last))) if !line.is_blank() && !line.text.starts_with('#') => {
                    last.end = range.end;
                }
                _ => {}
            }
        }
        keys
    }

    /// Sets or removes a key. Its comments stay: beside their line if that does, else above it.
    pub fn set(&self, text: &str, key: &str, value: Option<&Value>) -> Splice {
        let keys = self.keys(text);
        let lines_of = |wanted: &str| {
            keys.iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(wanted))
                .map(|(_, at)| at.clone())
        };
        let new = value.map(|value| key_line(key, value)).unwrap_or_default();
        let Some(range) = lines_of(key) else {
            // Git follows a renamed file by likeness. Next to the id, a changed status cannot be
            // carried over to another entry's file without a conflict.
            let at = match key {
                "id" => self.yaml.start,
                "status" => lines_of("id").map_or(self.yaml.start, |id| id.end),
                _ => self.yaml.end,
            };
            return Splice::insert(at, new);
        };
        Splice::new(range.clone(), with_comments_of(&text[range], &new))
    }
}

/// `new` with the comments of `old`. Each is the lines of one key.
fn with_comments_of(old: &str, new: &str) -> String {
    let mut new: Vec<(&str, &str)> = lines(new).map(|line| (line.text, "")).collect();
    let mut above = String::new();
    for line in lines(old) {
        let Some(at) = comment_start(old, &line) else {
            continue;
        };
        let before = line.text[..at].trim_end();
        let place = match line.start {
            0 => Some(0),
            _ => new
                .iter()
                .position(|(code, _)| code.trim() == before.trim()),
        };
        match place
            .and_then(|at| new.get_mut(at))
            .filter(|(_, comment)| comment.is_empty())
        {
            Some((_, comment)) => *comment = line.text[before.len()..].trim_end(),
            None => above.extend([line.text[at..].trim_end(), "\n"]),
        }
    }
    above
        + &String::from_iter(
            new.into_iter()
                .flat_map(|(code, comment)| [code, comment, "\n"]),
        )
}

/// A `#` within quotes or a block of text starts no comment: without it, the value would differ.
fn comment_start(yaml: &str, line: &Line) -> Option<usize> {
    const MAX_TRIED: usize = 64;
    let read = |yaml: &str| serde_yaml::from_str::<serde_yaml::Value>(yaml).ok();
    let rest = &yaml[line.start + line.text.len()..];
    (line.text.match_indices('#').map(|(at, _)| at))
        .filter(|at| *at == 0 || line.text[..*at].ends_with([' ', '\t']))
        .take(MAX_TRIED)
        .find(|at| read(&format!("{}{rest}", &yaml[..line.start + at])) == read(yaml))
}

/// The key of a line that starts a top-level `key: value`.
pub fn key_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '$')
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.$".contains(c));
    (is_name && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(key)
}

/// `key: value` and its line end. Lists of text go one item a line, where git can merge them.
pub fn key_line(key: &str, value: &Value) -> String {
    let key = if key_of(&format!("{key}:")) == Some(key) {
        key.into()
    } else {
        flow(&key.into())
    };
    match value {
        Value::Array(items) if key == "files" => {
            items.iter().fold(format!("{key}:\n"), |all, item| {
                format!("{all}  - {}\n", flow(item))
            })
        }
        _ => format!("{key}: {}\n", flow(value)),
    }
}

/// A value on one line. JSON is YAML, so all but plain words are written as JSON.
fn flow(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Array(items) => {
            format!(
                "[{}]",
                items.iter().map(flow).collect::<Vec<_>>().join(", ")
            )
        }
        other => {
            let json = other.to_string();
            // YAML forbids these characters raw, or takes them for line ends.
            let is_unsafe = |c: char| {
                c.is_control()
                    || matches!(
                        c,
                        '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
                    )
            };
            let spell = |c: char| {
                if is_unsafe(c) {
                    format!("\\u{:04x}", c as u32)
                } else {
                    c.to_string()
                }
            };
            json.chars().map(spell).collect()
        }
    }
}

fn is_plain(text: &str) -> bool {
    let is_simple = text.starts_with(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " _-./:@".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ");
    is_simple && serde_yaml::from_str::<serde_yaml::Value>(text).is_ok_and(|read| read == *text)
}
