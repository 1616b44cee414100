//! Files that are small on disk and would be huge in memory.

use std::sync::Arc;

use crate::format::Document;
use crate::format::json_parse::has_more_values_than;
use crate::model::limits::{JSON_VALUES, MARKUP_LINES, TYPED_ITEMS};
use crate::model::{Code, Diagnostic, Entry, FileRef, Kind};

fn parse(path: &str, text: &str) -> Result<Document, Diagnostic> {
    let file = FileRef {
        path: path.into(),
        ..FileRef::default()
    };
    Document::parse(Arc::new(file), text.as_bytes())
}

#[test]
fn a_file_of_too_many_parts_is_refused() {
    let list = |key: &str, count| format!(r#"{{"{key}": [{}0]}}"#, "0,".repeat(count));
    for (path, text) in [
        ("project-memory.json", list("a", JSON_VALUES)),
        ("project-memory.json", list("notes", TYPED_ITEMS)),
        ("notepad.md", "## a\n".repeat(MARKUP_LINES + 1)),
        ("journal/a.md", "```\n".repeat(MARKUP_LINES + 1)),
    ] {
        assert_eq!(parse(path, &text).unwrap_err().code, Code::LimitExceeded);
    }
}

#[test]
fn keys_comments_and_commas_in_strings_are_no_values() {
    let text = r#"{"a": [1, "b,c,d"], /* e, f */ "g": {"h": null}}"#;
    assert!(has_more_values_than(text, 5));
    assert!(!has_more_values_than(text, 6));
}

#[test]
fn no_write_takes_a_notepad_past_the_limit() {
    let headings = "#a\n".repeat(MARKUP_LINES - 1);
    let text = format!("## MANUAL\n### 2026-01-01\n{headings}<!-- id: 1 -->\n");
    let mut notepad = parse("notepad.md", &text).unwrap();
    let refusal = notepad.add(&[Entry::new(Kind::Manual, "#b")]).unwrap_err();
    assert_eq!(refusal.code, Code::LimitExceeded);
}

#[test]
fn long_runs_of_plain_and_blank_lines_keep_their_text_and_line_numbers() {
    let run = "a\n\n\nb\n".repeat(100);
    let text = format!("### 2026-01-01\n{run}- goalId: 7\n{run}### 2026-01-02\nEnd\n");
    let journal = parse("journal/a.md", &text).unwrap();
    let [first, second] = journal.entries() else {
        panic!("two entries were expected");
    };
    assert_eq!(first.text, format!("{run}- goalId: 7\n{run}").trim());
    assert_eq!(journal.notices()[0].line, 402);
    assert_eq!(second.location.line, 803);
}
