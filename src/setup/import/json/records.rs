//! Finds the records of an input without parsing them: one a line, the items of a list, or the
//! indented objects that `jq` prints.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::format::Layout;
use crate::format::source::count_line_ends;
use crate::format::text::Decoded;
use crate::model::Result;
use crate::setup::import::limits::{self, RECORD_BYTES, RECORDS};
use crate::setup::import::position::SourcePosition;

/// The keys under which programs put the list of records that they print.
const LIST_KEYS: [&str; 7] = [
    "memories", "records", "results", "entries", "items", "notes", "data",
];
/// An object with one of these keys is a record itself, whatever lists it has.
const KEYS_OF_A_RECORD: [&str; 4] = ["text", "content", "memory", "recorded_at"];
/// Starts the line that mulch puts at the top of each file of its archive.
const ARCHIVE_BANNER: &str = "# ARCHIVED";

pub struct InputRecord<'a> {
    pub origin: SourcePosition,
    text: &'a str,
    /// Whether U+FFFD in it stands for bytes that are no text.
    may_be_damaged: bool,
}

impl InputRecord<'_> {
    /// Returns the value, or why there is none.
    pub fn parse(&self) -> Result<Value, String> {
        if self.text.len() > RECORD_BYTES {
            return Err(format!("a record may have {} MiB", RECORD_BYTES >> 20));
        }
        let value = serde_json::from_str(self.text).map_err(|cause| describe(&cause))?;
        if self.may_be_damaged
            && let Some(offset) = self.text.find(char::REPLACEMENT_CHARACTER)
        {
            return Err(invalid_json(offset + 1, "invalid unicode code point"));
        }
        Ok(value)
    }
}

/// Returns the line and the description of the first slip in a text of JSON values.
pub fn first_syntax_error(text: &str) -> Option<(usize, String)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let cause = values.find_map(Result::err)?;
    Some((cause.line(), describe(&cause)))
}

/// Leaves out the line, which the parser counts from the start of what it was given.
fn describe(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    invalid_json(cause.column(), reason)
}

fn invalid_json(column: usize, reason: &str) -> String {
    format!("invalid JSON at column {column}: {reason}")
}

/// Returns the records of the input called `name`. Fails only if there are too many.
pub fn split<'a>(name: &str, input: &'a Decoded) -> Result<Vec<InputRecord<'a>>> {
    let file = SourcePosition::in_file(name);
    let text: &str = &input.text;
    // Bytes that are no text cost only their own line.
    if !input.had_errors
        && let Some(ranges) = item_ranges(text)
    {
        limits::check_record_count(name, ranges.len())?;
        return Ok(items_at(&file, text, ranges));
    }
    limits::check_record_count(name, numbered_lines(text).take(RECORDS + 1).count())?;
    let records = numbered_lines(text).map(|(line, number)| InputRecord {
        origin: file.clone().at_line(number),
        text: line,
        may_be_damaged: input.had_errors,
    });
    Ok(records.collect())
}

/// Returns the lines that are meant as records.
fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    text.split(line_end)
        // Files that were joined with `cat` have a byte order mark each.
        .map(|line| line.trim_start_matches('\u{FEFF}').trim_ascii_end())
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with(ARCHIVE_BANNER))
}

fn items_at<'a>(
    file: &SourcePosition,
    text: &'a str,
    ranges: Vec<Range<usize>>,
) -> Vec<InputRecord<'a>> {
    let file = file
        .clone()
        .spanning(Arc::from(text), 0..text.len(), Layout::Json);
    let mut records = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for (range, number) in ranges.into_iter().zip(1..) {
        line += count_line_ends(&text[counted_to..range.start]);
        counted_to = range.start;
        records.push(InputRecord {
            origin: file
                .narrowed(line, range.clone())
                .at_part(format!("item {number}")),
            text: &text[range],
            may_be_damaged: false,
        });
    }
    records
}

/// Returns where the records stand, or `None` if the text is to be read by its lines.
fn item_ranges(text: &str) -> Option<Vec<Range<usize>>> {
    let first = value_at(text, 0)?;
    let is_alone = text[first.end..].trim_ascii().is_empty();
    if text[first.clone()].starts_with('[') {
        return is_alone.then(|| children(text, &first));
    }
    if !text[first.clone()].starts_with('{') {
        return None;
    }
    if is_alone && let Some(list) = wrapped_list(text, &first) {
        return Some(children(text, &list));
    }
    let (first_line, _) = numbered_lines(text).next()?;
    if first_line.trim_ascii() == &text[first.clone()] {
        return None;
    }
    let values = iter::successors(Some(first), |previous| value_at(text, previous.end));
    let values: Vec<_> = values.take(RECORDS + 1).collect();
    let is_whole = text[values.last()?.end..].trim_ascii().is_empty();
    (is_whole || values.len() > RECORDS).then_some(values)
}

/// Returns the list of records in an object such as `{"memories": […]}`.
fn wrapped_list(text: &str, object: &Range<usize>) -> Option<Range<usize>> {
    let mut list = None;
    for pair in children(text, object).chunks(2) {
        let [key, value] = pair else { return None };
        let key = text[key.clone()].trim_matches('"').to_lowercase();
        if KEYS_OF_A_RECORD.contains(&key.as_str()) {
            return None;
        }
        let items = text[value.clone()].strip_prefix('[');
        if LIST_KEYS.contains(&key.as_str())
            && items.is_some_and(|items| items.trim_ascii_start().starts_with('{'))
        {
            // Taking one of two lists would drop the other without a word.
            if list.replace(value.clone()).is_some() {
                return None;
            }
        }
    }
    list
}

/// Returns the items of a valid list, or the keys and values of an object in turn. It stops just
/// past the limit.
fn children(text: &str, parent: &Range<usize>) -> Vec<Range<usize>> {
    let next = |previous: &Range<usize>| {
        let rest = text[previous.end..]
            .trim_ascii_start()
            .strip_prefix([',', ':'])?;
        value_at(text, text.len() - rest.len())
    };
    iter::successors(value_at(text, parent.start + 1), next)
        .take(RECORDS + 1)
        .collect()
}

/// Returns the valid value that follows `offset`.
fn value_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let start = text.len() - text[offset..].trim_ascii_start().len();
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(start..start + values.byte_offset())
}
