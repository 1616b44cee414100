//! Credentials that were typed into the files, and so never met the filter on writes.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use crate::format::secrets::{self, Secret};
use crate::format::source::{count_line_ends, line_at, line_start};
use crate::format::{Layout, Source};
use crate::model::Entry;

/// All that a file holds, comments too, whether or not it can be understood. One for each line.
pub fn in_file(layout: Layout, bytes: &[u8], allowed: &[String]) -> Vec<Secret> {
    let text = Source::decode(bytes).map_or_else(
        |_| String::from_utf8_lossy(bytes).replace('\0', ""),
        |it| it.text,
    );
    let mut found = match layout {
        Layout::Json | Layout::ProjectMemory => in_json_text(&text, allowed),
        _ => in_raw_text(&text, allowed),
    };
    found.sort_by_key(|secret| secret.line);
    found.dedup_by_key(|secret| secret.line);
    found
}

/// Quoted values spell a line end `\n`, which would run two words together. A CR keeps them
/// apart and adds no line.
fn in_raw_text(text: &str, allowed: &[String]) -> Vec<Secret> {
    secrets::find(&text.replace("\\n", "\r").replace("\\\"", "\""), allowed).collect()
}

/// Goes by tokens, which a file with broken syntax still has.
fn in_json_text(text: &str, allowed: &[String]) -> Vec<Secret> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut found, mut scanned) = (Vec::new(), 0);
    // The last string, the key in force, and the keys of the lists and objects around it.
    let (mut last, mut key, mut outer) = (String::new(), String::new(), Vec::new());
    let mut awaits_key = false;
    loop {
        let mut keep = |secret: Secret, start: usize| {
            found.push(Secret {
                line: line_at(text, start) + secret.line - 1,
                ..secret
            });
        };
        match scanner.scan() {
            Ok(Some(Token::String(string))) => {
                let key = if awaits_key { "" } else { &key };
                if let Some(secret) = secrets::under_key(key, &string, allowed) {
                    keep(Secret { line: 1, ..secret }, scanner.token_start());
                }
                last = string.into_owned();
            }
            Ok(Some(Token::CommentLine(comment) | Token::CommentBlock(comment))) => {
                secrets::find(comment, allowed).for_each(|it| keep(it, scanner.token_start()));
            }
            Ok(Some(Token::Colon)) => (key, awaits_key) = (std::mem::take(&mut last), false),
            Ok(Some(opening @ (Token::OpenBrace | Token::OpenBracket))) => {
                awaits_key = opening == Token::OpenBrace;
                outer.push((key.clone(), awaits_key));
            }
            Ok(Some(Token::CloseBrace | Token::CloseBracket)) => {
                key = outer.pop().unwrap_or_default().0;
            }
            Ok(Some(Token::Comma)) => awaits_key = outer.last().is_some_and(|(_, it)| *it),
            Ok(None) => return found,
            // What is no JSON at all is searched as text, from the start of its line.
            Ok(Some(Token::Word(_))) | Err(_) => {
                let start = line_start(text, scanned);
                in_raw_text(&text[start..], allowed)
                    .into_iter()
                    .for_each(|it| keep(it, start));
                return found;
            }
            Ok(Some(_)) => {}
        }
        scanned = scanner.token_end();
    }
}

/// The kind of the first credential in a value, or in the keys within it.
pub fn in_value(key: &str, value: &Value, allowed: &[String]) -> Option<&'static str> {
    match value {
        Value::String(text) => secrets::under_key(key, text, allowed).map(|it| it.kind),
        Value::Array(items) => items.iter().find_map(|item| in_value(key, item, allowed)),
        Value::Object(map) => map
            .iter()
            .find_map(|(key, it)| in_text(key, allowed).or_else(|| in_value(key, it, allowed))),
        _ => None,
    }
}

pub fn in_text(text: &str, allowed: &[String]) -> Option<&'static str> {
    secrets::find(text, allowed)
        .next()
        .map(|secret| secret.kind)
}

/// A credential that shows only once an entry is decoded, and is not among those `known`.
pub fn in_entry(
    entry: &Entry,
    file_text: &str,
    known: &[Secret],
    allowed: &[String],
) -> Option<Secret> {
    let (line, stored) = (
        entry.location.line,
        file_text.get(entry.location.range.clone())?,
    );
    let lines = line..=line + count_line_ends(stored.trim_end());
    if known.iter().any(|secret| lines.contains(&secret.line)) {
        return None;
    }
    let in_field = |(key, value)| {
        let below = stored
            .lines()
            .position(|it| it.trim_start_matches("- ").starts_with(key));
        Some(Secret {
            kind: in_value(key, value, allowed)?,
            line: line + below.unwrap_or(0),
        })
    };
    // Text without a backslash reads the same in the file, which has been searched.
    let own = Some(&entry.text)
        .filter(|it| it.contains('\\'))
        .and_then(|it| in_text(it, allowed));
    own.map(|kind| Secret { kind, line })
        .or_else(|| entry.fields.iter().find_map(in_field))
}
