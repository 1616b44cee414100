//! An entry's body: its text, then in a journal its fields as a list.
//!
//! ```text
//! Caching will cut the response time
//!
//! - prediction: under 500 ms
//! - confidence: 0.85
//! ```

use serde_json::Value;

use super::dialect::Sections;
use super::line::{LineRole, opens_comment, role_of};
use crate::format::escape::{IsStructure, escape, unescape};
use crate::format::source::lines;
use crate::model::field::{FieldSpec, TITLE};
use crate::model::{Entry, Fields, Kind};

/// Starts each line of a field's value after the first.
const CONTINUATION_INDENT: &str = "  ";

pub struct EntryBody {
    pub text: String,
    pub fields: Fields,
}

pub fn read_body(dialect: Sections, kind: Kind, body: &str) -> EntryBody {
    let is_structure = |line: &str, next: &str| is_structure(dialect, kind, line, next);
    let mut text = body;
    let mut fields = Fields::default();
    if dialect == Sections::Journal
        && let Some(start) = start_of_fields(kind, body)
    {
        text = &body[..start];
        fields = read_fields(kind, &body[start..], &is_structure);
    }
    EntryBody {
        text: unescape(text, &is_structure),
        fields,
    }
}

/// Returns the body of `entry`, without a last line end.
pub fn render_body(dialect: Sections, entry: &Entry) -> String {
    let is_structure = |line: &str, next: &str| is_structure(dialect, entry.kind, line, next);
    let mut body = escape(&entry.text, &is_structure);
    let mut gap = "\n\n";
    for (key, value) in entry.fields.iter() {
        // The title is in the heading.
        if key == TITLE.key {
            continue;
        }
        let is_prose = entry
            .kind
            .field_spec(key)
            .is_some_and(|field| field.is_prose);
        let rendered = match value {
            Value::String(text) if is_prose => indent_continuations(&escape(text, &is_structure)),
            Value::Object(_) => format!("`{value}`"),
            other => other.to_string(),
        };
        body.push_str(&format!("{gap}- {key}: {rendered}"));
        gap = "\n";
    }
    body
}

/// Returns whether a line of an entry's text would be read as something else, unless escaped.
fn is_structure(dialect: Sections, kind: Kind, line: &str, next: &str) -> bool {
    role_of(dialect, line, next) != LineRole::Text
        || opens_comment(line)
        || FieldLine::parse(kind, line).is_some()
}

/// A line `- key: value`, whose key is one of the kind's fields.
struct FieldLine<'a> {
    field: FieldSpec,
    value: &'a str,
}

impl<'a> FieldLine<'a> {
    fn parse(kind: Kind, line: &'a str) -> Option<Self> {
        // A Markdown formatter may change the bullet, and escape an underscore.
        let list_item = line.strip_prefix(['-', '*'])?.strip_prefix(' ')?;
        let (key, value) = list_item.split_once(':')?;
        let field = kind.field_spec(&key.trim().replace("\\_", "_"))?;
        if field.key == TITLE.key {
            return None;
        }
        Some(Self {
            field,
            value: value.trim_start(),
        })
    }
}

/// Returns the offset of the line that starts the list of fields.
///
/// That list is the body's tail: known keys, their indented continuations and blank lines. The
/// first line is always text, and a key that comes twice shows its earlier line to be text too.
fn start_of_fields(kind: Kind, body: &str) -> Option<usize> {
    let mut first = None;
    let mut seen_keys = Vec::new();
    let mut start = body.len();
    let (_, below_first_line) = body.split_once('\n')?;
    for line in below_first_line.split_inclusive('\n').rev() {
        start -= line.len();
        match FieldLine::parse(kind, line) {
            Some(FieldLine { field, .. }) if !seen_keys.contains(&field.key) => {
                seen_keys.push(field.key);
                first = Some(start);
            }
            None if line.trim().is_empty() || line.starts_with(CONTINUATION_INDENT) => {}
            _ => break,
        }
    }
    first
}

fn read_fields(kind: Kind, list: &str, is_structure: IsStructure) -> Fields {
    let mut fields = Fields::default();
    let mut lines = lines(list).map(|line| line.text).peekable();
    while let Some(line) = lines.next()
        && let Some(FieldLine { field, value }) = FieldLine::parse(kind, line)
    {
        let mut spelled = value.to_owned();
        while let Some(more) = lines.next_if(|line| FieldLine::parse(kind, line).is_none()) {
            spelled.push('\n');
            spelled.push_str(more.strip_prefix(CONTINUATION_INDENT).unwrap_or(more));
        }
        let value = if field.is_prose {
            unescape(&spelled, is_structure).into()
        } else {
            read_json_or_string(&spelled)
        };
        fields.set_raw(field.key, value);
    }
    fields
}

fn read_json_or_string(spelled: &str) -> Value {
    let spelled = spelled.trim().trim_matches('`');
    serde_json::from_str(spelled).unwrap_or_else(|_| spelled.into())
}

/// Indents each line after the first, but for empty ones.
fn indent_continuations(text: &str) -> String {
    let mut lines = text.split('\n');
    let mut indented = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        indented.push('\n');
        if !line.is_empty() {
            indented.push_str(CONTINUATION_INDENT);
            indented.push_str(line);
        }
    }
    indented
}
