//! Comments in JSON are no part of its value, so a merge by value would drop those of one side.

use std::collections::HashSet;
use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::Sides;
use crate::format::json_edit::indent_at;
use crate::format::source::{Source, Splice, line_start, lines};

/// `merged` with each comment that a side added, by the line that it had beside or below it.
pub fn carry_over(merged: &str, texts: Sides<&str>) -> String {
    let spelled = |text| comments(text).into_iter().map(move |range| &text[range]);
    let mut known: HashSet<&str> = spelled(texts.base).chain(spelled(merged)).collect();
    let merged_comments = comments(merged);
    let code: Vec<_> = lines(merged)
        .map(|line| (line, code_of(merged, line.start, &merged_comments)))
        .collect();
    let mut splices = Vec::new();
    for text in [texts.ours, texts.theirs] {
        let own = comments(text);
        for range in own
            .iter()
            .filter(|range| known.insert(&text[(*range).clone()]))
        {
            let starts = lines(text)
                .map(|line| line.start)
                .skip_while(|at| *at < line_start(text, range.start));
            let mut neighbours = starts
                .map(|at| code_of(text, at, &own))
                .filter(|code| code.len() > 1);
            let found = neighbours.find_map(|wanted| code.iter().find(|(_, code)| *code == wanted));
            // With no line to go by, it goes above the closing brace.
            let last = code.iter().rfind(|(_, code)| !code.is_empty());
            let at = found.or(last).map_or(0, |(line, _)| line.start);
            let indent = indent_at(
                merged,
                at + merged[at..].len() - merged[at..].trim_start_matches([' ', '\t']).len(),
            );
            splices.push(Splice::insert(
                at,
                format!("{indent}{}\n", &text[range.clone()]),
            ));
        }
    }
    Source::new(merged).spliced(splices).text
}

/// Whether `marked` holds each comment of `json`.
pub fn are_all_in(marked: &str, json: &str) -> bool {
    comments(json)
        .into_iter()
        .all(|range| marked.contains(&json[range]))
}

fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut scanner, mut found) = (Scanner::new(text, &ScannerOptions::default()), Vec::new());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            found.push(scanner.token_start()..scanner.token_end());
        }
    }
    found
}

/// The line that starts at `start`, up to any comment, without blank space and a last comma.
fn code_of(text: &str, start: usize, comments: &[Range<usize>]) -> String {
    let end = text[start..].find('\n').map_or(text.len(), |at| start + at);
    let next = comments.get(comments.partition_point(|comment| comment.end <= start));
    let code = &text[start..next.map_or(end, |comment| comment.start.clamp(start, end))];
    code.split_whitespace()
        .collect::<String>()
        .trim_end_matches(',')
        .into()
}
