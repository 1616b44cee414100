//! Reads JSON: what `export` prints, a knowledge graph, and other programs' records.

mod entry;
mod foreign;
mod graph;
mod keys;
pub mod mulch;
mod records;

use std::fs::File;
use std::io;
use std::path::Path;

use serde_json::Value;

use super::batch::ImportBatch;
use super::limits;
use super::notes::{STDIN, address_of};
use super::position::SourcePosition;
use super::report::cannot_read;
use super::source_file::SourceFile;
use crate::format::text::decode;
use crate::model::{Error, Result};
use foreign::RecordFile;
use records::InputRecord;

pub fn read_file(file: &SourceFile, root: &Path, batch: &mut ImportBatch) -> Result<()> {
    let name = file.path.display().to_string();
    let unreadable = |cause| cannot_read(&name, &cause);
    let opened = File::open(&file.path).map_err(unreadable)?;
    let metadata = opened.metadata().map_err(unreadable)?;
    limits::check_size(&name, metadata.len())?;
    let bytes = limits::read_input(&name, opened)?;
    // A pipe is like stdin: its name says nothing about what comes through it.
    let real_path = file.real_path();
    let record_file = metadata.is_file().then(|| RecordFile {
        address: address_of(&real_path, root),
        name: &file.name,
        real_path: &real_path,
    });
    read(&name, &bytes, record_file.as_ref(), batch)
}

pub fn read_stdin(batch: &mut ImportBatch) -> Result<()> {
    let bytes = limits::read_input(STDIN, io::stdin().lock())?;
    read(STDIN, &bytes, None, batch)
}

/// Reads an input that is no file.
#[cfg(any(test, fuzzing))]
pub fn read_bytes(bytes: &[u8]) -> Result<ImportBatch> {
    let mut batch = ImportBatch::default();
    read(STDIN, bytes, None, &mut batch)?;
    Ok(batch)
}

/// Reads the input called `name`. Fails only past a limit, or if it is no JSON and no line of it
/// is a record.
fn read(
    name: &str,
    bytes: &[u8],
    file: Option<&RecordFile>,
    batch: &mut ImportBatch,
) -> Result<()> {
    let input = decode(bytes);
    let records = records::split(name, &input)?;
    let is_object = |record: &InputRecord| record.parse().is_ok_and(|value| value.is_object());
    if let Some(first) = records.first()
        && let Err(reason) = first.parse()
        && !records.iter().any(is_object)
    {
        // In an indented document every line is wrong alone, and only one is the slip.
        let problem = match records::first_syntax_error(&input.text) {
            Some((line, reason)) => format!("{name}:{line}: {reason}"),
            None => format!("{}: {reason}", first.origin),
        };
        return Err(Error::invalid(format!(
            "{problem}. `import` reads JSON Lines (one object a line), a JSON array, \
             Markdown notes or another program's folder."
        )));
    }
    for record in records {
        let added = record
            .parse()
            .and_then(|value| add_record(&record.origin, value, file, batch));
        if let Err(reason) = added {
            batch.report.skip(record.origin, reason);
        }
    }
    Ok(())
}

/// Adds what one record holds to the batch, or returns the reason to skip it.
fn add_record(
    origin: &SourcePosition,
    value: Value,
    file: Option<&RecordFile>,
    batch: &mut ImportBatch,
) -> Result<(), String> {
    let Value::Object(mut record) = value else {
        return Err("this is not a JSON object".into());
    };
    keys::check_count(&record)?;
    if graph::is_graph_line(&record) {
        batch.items.extend(graph::to_memories(origin, record)?);
        return Ok(());
    }
    if !keys::has_own_text(&record)
        && let Some(text) = foreign::take_text(&mut record)
    {
        keys::take(&mut record, "text");
        if !entry::names_a_kind(&record) {
            let note = foreign::to_note(origin, &text, record, file, &mut batch.report);
            batch.notes.push(note);
            return Ok(());
        }
        record.insert("text".into(), text.into());
    }
    batch
        .items
        .push(entry::to_entry(origin, record, &mut batch.report)?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::read_bytes;

    fn imported_texts(bytes: &[u8]) -> Vec<String> {
        let items = read_bytes(bytes).unwrap().items;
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
        assert!(read_bytes(b"[\n{\"text\": \"\xE9\"}\n]").is_err());
    }

    #[test]
    fn a_slip_in_an_indented_document_is_named_by_its_own_line() {
        let input = "[\n {\n  \"tags\": [\n   \"db\"\n  ]\n  \"text\": \"a\"\n }\n]";
        let message = read_bytes(input.as_bytes()).err().unwrap().message;
        assert!(
            message.starts_with("stdin:6: invalid JSON at column 3: expected `,`"),
            "{message}"
        );
    }

    #[test]
    fn records_are_found_in_a_list_in_a_run_and_under_a_key() {
        for input in [
            r#"[{"text": "a"}, 5,{"text": "b]"}]"#,
            "{\n \"text\": \"a\"\n}\n{\n \"text\": \"b]\"\n}\n",
            r#"{"count": 2, "tags": [{}], "memories": [{"text": "a"}, {"text": "b]"}]}"#,
        ] {
            assert_eq!(imported_texts(input.as_bytes()), ["a", "b]"], "{input}");
        }
        assert_eq!(
            imported_texts(br#"{"text": "a", "items": [{"text": "b"}]}"#),
            ["a"]
        );
        assert!(imported_texts(b"[ ]").is_empty());
    }
}
