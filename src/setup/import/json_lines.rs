//! Reads JSON Lines: one entry a line, as `export` writes them.

use serde_json::Value;

use super::batch::{ImportBatch, ImportedEntry};
use super::report::ImportReport;
use super::{graph, json_entry};
use crate::format::text::{self, Decoded};
use crate::model::{Error, Result};

/// A line of the input, or an item of what `jq` prints.
struct InputRecord {
    origin: String,
    /// The value, or why there is none.
    value: Result<Value, String>,
}

/// Reads the input called `name`. Fails only if no line of it is JSON.
pub fn read(name: &str, bytes: &[u8]) -> Result<ImportBatch> {
    let records = parse_records(name, &text::decode(bytes));
    if records.iter().all(|record| record.value.is_err())
        && let Some(first) = records.first()
        && let Err(reason) = &first.value
    {
        return Err(Error::invalid(format!(
            "{}: {reason}. `import` reads JSON Lines (one object a line), a memory.jsonl, \
             Markdown notes or an .omc folder.",
            first.origin
        )));
    }
    let mut batch = ImportBatch::default();
    for record in records {
        match to_entries(&record.origin, record.value, &mut batch.report) {
            Ok(items) => batch.items.extend(items),
            Err(reason) => batch.report.skip(record.origin, reason),
        }
    }
    Ok(batch)
}

fn to_entries(
    origin: &str,
    value: Result<Value, String>,
    report: &mut ImportReport,
) -> Result<Vec<ImportedEntry>, String> {
    let Value::Object(line) = value? else {
        return Err("this is not a JSON object".into());
    };
    if graph::is_graph_line(&line) {
        graph::to_memories(origin, line)
    } else {
        Ok(vec![json_entry::to_entry(origin, line, report)?])
    }
}

/// Parses one value a line, or else what `jq` prints: one array, or indented objects.
fn parse_records(name: &str, input: &Decoded) -> Vec<InputRecord> {
    let lines = parse_lines(name, input);
    let starts_as_json_lines = lines
        .first()
        .is_none_or(|first| matches!(first.value, Ok(Value::Object(_))));
    if starts_as_json_lines || input.had_errors {
        return lines;
    }
    let Some(values) = parse_jq_output(&input.text) else {
        return lines;
    };
    let to_record = |(value, number)| InputRecord {
        origin: format!("{name}, item {number}"),
        value: Ok(value),
    };
    values.into_iter().zip(1..).map(to_record).collect()
}

fn parse_lines(name: &str, input: &Decoded) -> Vec<InputRecord> {
    let line_end = if input.text.contains('\n') {
        '\n'
    } else {
        '\r'
    };
    let mut records = Vec::new();
    for (line, number) in input.text.split(line_end).zip(1..) {
        // Files that were joined with `cat` have a byte order mark each.
        let line = line.strip_prefix('\u{FEFF}').unwrap_or(line);
        let line = line.trim_ascii_end();
        if !line.is_empty() {
            records.push(InputRecord {
                origin: format!("{name}:{number}"),
                value: parse_line(line, input.had_errors),
            });
        }
    }
    records
}

fn parse_line(line: &str, input_had_errors: bool) -> Result<Value, String> {
    let invalid =
        |column: usize, reason: &str| format!("invalid JSON at column {column}: {reason}");
    let value = serde_json::from_str(line).map_err(|cause| {
        // The parser's line number is always 1, so it is cut off.
        let message = cause.to_string();
        let reason = message.split(" at line ").next().unwrap_or_default();
        invalid(cause.column(), reason)
    })?;
    // Bytes that are not text cost only their own line.
    if input_had_errors && let Some(offset) = line.find(char::REPLACEMENT_CHARACTER) {
        return Err(invalid(offset + 1, "invalid unicode code point"));
    }
    Ok(value)
}

/// Returns the items of a single array, or a run of values that starts with an object.
fn parse_jq_output(text: &str) -> Option<Vec<Value>> {
    let stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut values: Vec<Value> = stream.collect::<Result<_, _>>().ok()?;
    match &mut values[..] {
        [Value::Array(items)] => Some(std::mem::take(items)),
        [Value::Object(_), ..] => Some(values),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    fn imported_texts(bytes: &[u8]) -> Vec<String> {
        let items = read("input", bytes).unwrap().items;
        items.into_iter().map(|item| item.entry.text).collect()
    }

    #[test]
    fn any_line_end_and_utf_16_are_read() {
        for line_end in ["\n", "\r\n", "\r"] {
            let input = format!("\u{FEFF}{{\"text\": \"é\"}}{line_end}{{\"text\": \"b\"}}");
            let utf_16: Vec<u8> = input.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(imported_texts(input.as_bytes()), ["é", "b"]);
            assert_eq!(imported_texts(&utf_16), ["é", "b"]);
        }
    }

    #[test]
    fn a_replacement_character_is_imported_only_if_the_input_has_it() {
        let written = "{\"text\": \"\u{FFFD}\"}";
        assert_eq!(imported_texts(written.as_bytes()), ["\u{FFFD}"]);
        let damaged = b"{\"text\": \"\xE9\"}\n{\"text\": \"b\"}";
        assert_eq!(imported_texts(damaged), ["b"]);
        assert!(read("input", b"[\n{\"text\": \"\xE9\"}\n]").is_err());
    }
}
