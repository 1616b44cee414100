//! Notices for fields whose values are not of the type that their kind expects.

use super::source::lines;
use crate::model::note::{DateField, date_fields, time_in_fields};
use crate::model::{Cause, Diagnostic, Entry, Storage, Time, excerpt};

/// Adds a notice for each invalid field of `entry`, which was read from `file_text`.
pub fn report_invalid_fields(entry: &Entry, file_text: &str, notices: &mut Vec<Diagnostic>) {
    let entry_text = file_text
        .get(entry.location.range.clone())
        .unwrap_or_default();
    let line_of = |key: &str| entry.location.line + line_of_key(entry_text, key);
    for (key, value) in entry.fields.iter() {
        if let Some(field) = entry.kind.field_spec(key)
            && !(field.accepts)(value)
        {
            let message = format!("the value of `{key}` is not understood, and is ignored");
            let mut notice = entry.diagnostic(message, format!("Make it {}", field.expected));
            notice.line = line_of(key);
            notices.push(notice);
        }
    }
    if let Some(key) = unclear_date_key(entry) {
        notices.push(unclear_time(key, entry.time, line_of(key)).in_file(entry.file()));
    }
}

/// Returns the key that would have dated the entry, if its value were clear.
fn unclear_date_key(entry: &Entry) -> Option<&str> {
    if !matches!(
        entry.kind.storage(),
        Storage::Folder(_) | Storage::List { .. }
    ) {
        return None;
    }
    let &DateField { key, time } = date_fields(&entry.fields).first()?;
    (time.is_none() && entry.time == time_in_fields(&entry.fields)).then_some(key)
}

/// `used` is the time that the entry has instead.
pub fn unclear_time(key: &str, used: Option<Time>, line: usize) -> Diagnostic {
    let outcome = match used {
        Some(time) => format!("is dated {}", time.date()),
        None => "counts as undated".into(),
    };
    let message = format!(
        "`{}` is not one certain date, so this entry {outcome}",
        excerpt(key, 40)
    );
    Diagnostic::new(line, message, "Write it as year-month-day").with_cause(Cause::UnclearTime)
}

/// Returns how many lines of `text` come before the one that sets `key`, or 0 if none does.
pub fn line_of_key(text: &str, key: &str) -> usize {
    lines(text)
        .position(|line| sets_key(line.text, key))
        .unwrap_or(0)
}

/// Returns whether `line` sets `key`, in YAML, in JSON or in a Markdown list.
fn sets_key(line: &str, key: &str) -> bool {
    let name = line.split_once(':').map_or("", |(name, _)| name);
    name.trim_matches([' ', '\t', '-', '*', '"'])
        .eq_ignore_ascii_case(key)
}
