//! Tells examples in code blocks from the rest of a text.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::format::source::lines;

/// Returns for each line whether it is in no fenced code block, and so is no example.
pub fn lines_outside_code(text: &str) -> Vec<bool> {
    // Prompts put fences at any indent and right below tags such as `<example>`, where Markdown
    // would not see them. So the parser gets the lines without indents or opening brackets.
    let mut markdown = String::new();
    let mut line_starts = Vec::new();
    for line in lines(text) {
        line_starts.push(markdown.len());
        markdown += line
            .text
            .trim_start_matches(|c: char| c.is_whitespace() || c == '<');
        markdown.push('\n');
    }

    let mut is_outside = vec![true; line_starts.len()];
    if !markdown.contains("```") && !markdown.contains("~~~") {
        return is_outside;
    }
    for (event, bytes) in Parser::new(&markdown).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event {
            if bytes.start == 0 {
                // A block that opens the file wraps all of it.
                break;
            }
            let first = line_starts.partition_point(|&start| start < bytes.start);
            let end = line_starts.partition_point(|&start| start < bytes.end);
            is_outside[first..end].fill(false);
        }
    }
    is_outside
}
