//! Finds credentials that were typed into the files, and so never met the filter on writes.

use std::mem;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use crate::format::secrets::{self, Secret};
use crate::format::source::{count_line_ends, line_at, line_start};
use crate::format::{Layout, text};
use crate::model::Entry;

/// Returns the first credential on each line of a file, in comments too, even if it does not parse.
pub fn in_file(layout: Layout, bytes: &[u8], allowed: &[String]) -> Vec<Secret> {
    let text = searchable_text(bytes);
    let mut found = match layout {
        Layout::Json | Layout::ProjectMemory => in_json_text(&text, allowed),
        _ => in_raw_text(&text, allowed),
    };
    found.sort_by_key(|secret| secret.line);
    found.dedup_by_key(|secret| secret.line);
    found
}

fn searchable_text(bytes: &[u8]) -> String {
    // NULs would split a credential up, as in UTF-16 without a byte order mark.
    let text = text::decode(bytes).text.replace('\0', "");
    if text.contains('\n') {
        text
    } else {
        // The parsers count a bare CR as a line end in such a file.
        text.replace('\r', "\n")
    }
}

fn in_raw_text(text: &str, allowed: &[String]) -> Vec<Secret> {
    // Quoted values spell a line end `\n`, which would run two words together. A CR keeps them
    // apart and adds no line.
    let unescaped = text.replace("\\n", "\r").replace("\\\"", "\"");
    secrets::find(&unescaped, allowed).collect()
}

/// Searches JSON token by token, which works on a file with broken syntax too.
fn in_json_text(text: &str, allowed: &[String]) -> Vec<Secret> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut keys = JsonKeyTracker::default();
    let mut found = Vec::new();
    let mut scanned_to = 0;
    loop {
        let token = match scanner.scan() {
            Ok(None) => return found,
            Ok(Some(Token::Word(_))) | Err(_) => break,
            Ok(Some(token)) => token,
        };
        match &token {
            Token::String(string) => {
                if let Some(secret) = secrets::find_under_key(keys.current_key(), string, allowed) {
                    let line = line_at(text, scanner.token_start());
                    found.push(Secret { line, ..secret });
                }
            }
            Token::CommentLine(comment) | Token::CommentBlock(comment) => {
                for secret in secrets::find(comment, allowed) {
                    found.push(with_file_line(secret, text, scanner.token_start()));
                }
            }
            _ => {}
        }
        keys.advance(token);
        scanned_to = scanner.token_end();
    }

    // The rest is no JSON at all. It is searched as text, from the start of its line.
    let rest_start = line_start(text, scanned_to);
    for secret in in_raw_text(&text[rest_start..], allowed) {
        found.push(with_file_line(secret, text, rest_start));
    }
    found
}

/// Renumbers the line of a secret that was found in the part of `text` that starts at `offset`.
fn with_file_line(secret: Secret, text: &str, offset: usize) -> Secret {
    let line = line_at(text, offset) + secret.line - 1;
    Secret { line, ..secret }
}

/// Follows a stream of JSON tokens, to know which key a string is the value of.
#[derive(Default)]
struct JsonKeyTracker {
    /// Becomes the key if a colon follows.
    last_string: String,
    key: String,
    expects_key: bool,
    /// The lists and objects that are open, outermost first.
    containers: Vec<OpenContainer>,
}

struct OpenContainer {
    key: String,
    is_object: bool,
}

impl JsonKeyTracker {
    /// Returns the key of the next string, which is empty if that is itself a key.
    fn current_key(&self) -> &str {
        if self.expects_key { "" } else { &self.key }
    }

    fn advance(&mut self, token: Token) {
        match token {
            Token::String(string) => self.last_string = string.into_owned(),
            Token::Colon => {
                self.key = mem::take(&mut self.last_string);
                self.expects_key = false;
            }
            Token::OpenBrace | Token::OpenBracket => {
                let is_object = token == Token::OpenBrace;
                let key = self.key.clone();
                self.containers.push(OpenContainer { key, is_object });
                self.expects_key = is_object;
            }
            Token::CloseBrace | Token::CloseBracket => {
                let closed = self.containers.pop();
                self.key = closed.map(|container| container.key).unwrap_or_default();
            }
            Token::Comma => {
                let innermost = self.containers.last();
                self.expects_key = innermost.is_some_and(|container| container.is_object);
            }
            _ => {}
        }
    }
}

/// Returns the kind of the first credential in a value, or in the keys within it.
pub fn in_value(key: &str, value: &Value, allowed: &[String]) -> Option<&'static str> {
    match value {
        Value::String(text) => {
            secrets::find_under_key(key, text, allowed).map(|secret| secret.kind)
        }
        Value::Array(items) => items.iter().find_map(|item| in_value(key, item, allowed)),
        Value::Object(object) => object.iter().find_map(|(key, value)| {
            in_text(key, allowed).or_else(|| in_value(key, value, allowed))
        }),
        _ => None,
    }
}

/// Returns the kind of the first credential in a text.
pub fn in_text(text: &str, allowed: &[String]) -> Option<&'static str> {
    let secret = secrets::find(text, allowed).next()?;
    Some(secret.kind)
}

/// Returns a credential that shows only once an entry is parsed, unless one is already `known` on
/// the entry's lines.
pub fn in_entry(
    entry: &Entry,
    file_text: &str,
    known: &[Secret],
    allowed: &[String],
) -> Option<Secret> {
    let raw_text = file_text.get(entry.location.range.clone())?;
    let first_line = entry.location.line;
    let lines = first_line..=first_line + count_line_ends(raw_text.trim_end());
    if known.iter().any(|secret| lines.contains(&secret.line)) {
        return None;
    }

    // Text without a backslash reads the same in the file, which has been searched.
    if entry.text.contains('\\')
        && let Some(kind) = in_text(&entry.text, allowed)
    {
        let line = first_line;
        return Some(Secret { kind, line });
    }
    for (key, value) in entry.fields.iter() {
        if let Some(kind) = in_value(key, value, allowed) {
            let field_index = raw_text
                .lines()
                .position(|line| line.trim_start_matches("- ").starts_with(key));
            let line = first_line + field_index.unwrap_or(0);
            return Some(Secret { kind, line });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::in_file;
    use crate::format::Layout;

    #[test]
    fn a_credential_is_found_on_its_line_in_any_encoding() {
        let text = format!("first\nghp_{}\n", "aB3dE5gH7".repeat(4));
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files = [
            text.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            [b"\xE9", text.as_bytes()].concat(),
            [b"\xFF\xFE", utf16.as_slice()].concat(),
            utf16,
        ];
        for bytes in files {
            let found = in_file(Layout::Plain, &bytes, &[]);
            let lines: Vec<usize> = found.iter().map(|secret| secret.line).collect();
            assert_eq!(lines, [2], "{bytes:?}");
        }
    }
}
