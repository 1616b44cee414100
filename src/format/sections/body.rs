//! An entry's body: its text, then in a journal its fields as a list.
//!
//! ```text
//! Caching will cut the response time
//!
//! - prediction: under 500 ms
//! - confidence: 0.85
//! ```

use serde_json::Value;

use super::Sections;
use super::line::{Role, opens_comment};
use crate::format::escape::{escape, unescape};
use crate::format::source::{Line, lines};
use crate::model::field::{FieldSpec, TITLE};
use crate::model::{Entry, Fields, Kind};

impl Sections {
    pub(super) fn read_body(self, kind: Kind, body: &str) -> (String, Fields) {
        let is_structure = |line: &str, next: &str| self.is_structure(kind, line, next);
        let mut fields = Fields::default();
        if self == Self::Notepad {
            return (unescape(body, &is_structure), fields);
        }
        let lines: Vec<Line> = lines(body).collect();
        let first = first_field_line(kind, &lines);
        let mut rest = lines[first..].iter().peekable();
        while let Some((spec, value)) = rest.next().and_then(|line| field_line(kind, line.text)) {
            let mut value = value.to_owned();
            while let Some(more) = rest.next_if(|line| field_line(kind, line.text).is_none()) {
                value.push('\n');
                value.push_str(more.text.strip_prefix("  ").unwrap_or(more.text));
            }
            fields.set_raw(
                spec.key,
                read_value(spec, &value, |it| unescape(it, &is_structure)),
            );
        }
        let text = &body[..lines.get(first).map_or(body.len(), |line| line.start)];
        (unescape(text, &is_structure), fields)
    }

    pub(super) fn write_body(self, entry: &Entry) -> String {
        let is_structure = |line: &str, next: &str| self.is_structure(entry.kind, line, next);
        let mut body = escape(&entry.text, &is_structure);
        let mut gap = "\n\n";
        for (key, value) in entry.fields.iter().filter(|(key, _)| *key != TITLE.key) {
            let spelled = match value {
                Value::String(text) if entry.kind.spec(key).is_some_and(|spec| spec.is_prose) => {
                    indent(&escape(text, &is_structure))
                }
                Value::Object(_) => format!("`{value}`"),
                other => other.to_string(),
            };
            body.push_str(&format!("{gap}- {key}: {spelled}"));
            gap = "\n";
        }
        body
    }

    fn is_structure(self, kind: Kind, line: &str, next: &str) -> bool {
        self.role(line, next) != Role::Text
            || opens_comment(line)
            || field_line(kind, line).is_some()
    }
}

/// The list of fields is the body's tail: known keys, their indented continuations and blank lines.
/// The first line is always text, and a key that comes twice shows the list to be text too.
fn first_field_line(kind: Kind, lines: &[Line]) -> usize {
    let mut first = lines.len();
    let mut seen = Vec::new();
    for (place, line) in lines.iter().enumerate().skip(1).rev() {
        match field_line(kind, line.text) {
            Some((spec, _)) if !seen.contains(&spec.key) => {
                seen.push(spec.key);
                first = place;
            }
            None if line.is_blank() || line.text.starts_with("  ") => {}
            _ => break,
        }
    }
    first
}

fn field_line(kind: Kind, line: &str) -> Option<(FieldSpec, &str)> {
    // A Markdown formatter may change the bullet.
    let (key, value) = line
        .strip_prefix(['-', '*'])?
        .strip_prefix(' ')?
        .split_once(':')?;
    let spec = kind
        .spec(&key.trim().replace("\\_", "_"))
        .filter(|spec| spec.key != TITLE.key)?;
    Some((spec, value.trim_start()))
}

fn read_value(spec: FieldSpec, spelled: &str, unescape: impl Fn(&str) -> String) -> Value {
    if spec.is_prose {
        return unescape(spelled).into();
    }
    let spelled = spelled.trim().trim_matches('`');
    serde_json::from_str(spelled).unwrap_or_else(|_| spelled.into())
}

fn indent(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |all, line| {
        all + if line.is_empty() { "\n" } else { "\n  " } + line
    })
}
