//! Notices for fields whose values are not of the type that their kind expects.

use super::source::lines;
use crate::model::{Diagnostic, Entry};

/// Adds a notice for each invalid field of `entry`, which was read from `file_text`.
pub fn report_invalid_fields(entry: &Entry, file_text: &str, notices: &mut Vec<Diagnostic>) {
    for (key, value) in entry.fields.iter() {
        if let Some(field) = entry.kind.field_spec(key)
            && !(field.accepts)(value)
        {
            let message = format!("the value of `{key}` is not understood, and is ignored");
            let mut notice = entry.diagnostic(message, format!("Make it {}", field.expected));
            notice.line = line_of_field(entry, key, file_text);
            notices.push(notice);
        }
    }
}

/// Returns the line that sets `key`, or failing that the entry's first line.
fn line_of_field(entry: &Entry, key: &str, file_text: &str) -> usize {
    let entry_text = file_text
        .get(entry.location.range.clone())
        .unwrap_or_default();
    let index = lines(entry_text).position(|line| sets_key(line.text, key));
    entry.location.line + index.unwrap_or(0)
}

/// Returns whether `line` sets `key`, in YAML, in JSON or in a Markdown list.
fn sets_key(line: &str, key: &str) -> bool {
    let name = line.split_once(':').map_or("", |(name, _)| name);
    name.trim_matches([' ', '\t', '-', '*', '"'])
        .eq_ignore_ascii_case(key)
}
