//! What a client tells its model about this server. It carries the Priority Context, so that a
//! client without hooks still loads it.

use super::ServerOptions;
use super::table::RegisteredTool;
use crate::memory::notepad::{PriorityText, priority_text};

/// Claude Code cuts instructions at 2 KB.
const MAX_BYTES: usize = 2_000;
const TEXT: &str = include_str!("../../templates/instructions.md");
const HEADING: &str = "\nPriority Context of this project:\n";
const MAYBE_MORE: &str =
    "(.agi-mcp/notepad.md is very long, and may have more of it further down.)";

pub fn instructions(options: &ServerOptions) -> String {
    let is_offered =
        |word: &str| RegisteredTool::named(word).is_none_or(|spec| options.includes(spec));
    let lines = TEXT.lines().filter(|line| line.split('`').all(is_offered));
    let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let priority = match options.open_call().map(|call| priority_text(&call)) {
        Ok(Ok(PriorityText {
            text,
            is_whole: true,
        })) => text,
        Ok(Ok(PriorityText { text, .. })) => format!("{text}\n{MAYBE_MORE}").trim_start().into(),
        Ok(Err(problem)) => format!("(It cannot be read. {problem})"),
        // No project yet: calls will name one.
        Err(_) => String::new(),
    };
    if !priority.is_empty() {
        text.push_str(HEADING);
        let rest = "… (cut: the rest is in .agi-mcp/notepad.md)";
        let room = MAX_BYTES.saturating_sub(text.len());
        if priority.len() <= room {
            text.push_str(&priority);
        } else {
            text.push_str(
                &priority[..priority.floor_char_boundary(room.saturating_sub(rest.len()))],
            );
            text.push_str(rest);
        }
    }
    text
}
