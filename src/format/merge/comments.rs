//! Comments in JSON are no part of its value, so a merge by value would drop those of one side.

use std::collections::HashSet;
use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::sides::Sides;
use crate::format::json_edit::indent_at;
use crate::format::source::{Source, Splice, line_start, lines};

/// Returns `merged` with each comment that a side added, above the line that it belonged to.
pub fn carry_over(merged: &str, texts: Sides<&str>) -> String {
    let mut known: HashSet<&str> = comments(texts.base).chain(comments(merged)).collect();
    let merged_lines = code_lines(merged);
    let mut splices = Vec::new();
    for text in [texts.ours, texts.theirs] {
        let side_lines = code_lines(text);
        for range in comment_ranges(text) {
            let comment = &text[range.clone()];
            let is_new = known.insert(comment);
            if !is_new {
                continue;
            }
            let comment_line_start = line_start(text, range.start);
            let comment_line = side_lines.partition_point(|line| line.start < comment_line_start);
            let offset = insertion_offset(&side_lines[comment_line..], &merged_lines);
            let indent = indent_at(merged, skip_indent(merged, offset));
            splices.push(Splice::insert(offset, format!("{indent}{comment}\n")));
        }
    }
    Source::new(merged).spliced(splices).text
}

/// Returns whether `text` holds each comment of `json`.
pub fn contains_all(text: &str, json: &str) -> bool {
    comments(json).all(|comment| text.contains(comment))
}

/// A line of JSON, in a form that another version's layout does not change.
struct CodeLine {
    start: usize,
    /// The line up to any comment, without white space and a trailing comma.
    code: String,
}

/// Returns the offset in the merged text of the first of `following` that it has too.
fn insertion_offset(following: &[CodeLine], merged_lines: &[CodeLine]) -> usize {
    // A lone bracket could be any of several.
    for line in following.iter().filter(|line| line.code.len() > 1) {
        if let Some(same) = merged_lines.iter().find(|other| other.code == line.code) {
            return same.start;
        }
    }
    // With no line to go by, the comment goes above the closing brace.
    let last = merged_lines.iter().rfind(|line| !line.code.is_empty());
    last.map_or(0, |line| line.start)
}

fn skip_indent(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches([' ', '\t']).len()
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    comment_ranges(text).into_iter().map(|range| &text[range])
}

fn comment_ranges(text: &str) -> Vec<Range<usize>> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut ranges = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            ranges.push(scanner.token_start()..scanner.token_end());
        }
    }
    ranges
}

fn code_lines(text: &str) -> Vec<CodeLine> {
    let comments = comment_ranges(text);
    lines(text)
        .map(|line| code_line_at(text, line.start, &comments))
        .collect()
}

fn code_line_at(text: &str, start: usize, comments: &[Range<usize>]) -> CodeLine {
    let line_end = text[start..]
        .find('\n')
        .map_or(text.len(), |length| start + length);
    let next_comment = comments.partition_point(|comment| comment.end <= start);
    let code_end = match comments.get(next_comment) {
        Some(comment) => comment.start.clamp(start, line_end),
        None => line_end,
    };
    let code: String = text[start..code_end].split_whitespace().collect();
    CodeLine {
        start,
        code: code.trim_end_matches(',').into(),
    }
}
