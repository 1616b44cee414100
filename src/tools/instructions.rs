//! What a client tells its model about this server. It carries the Priority Context, so that a
//! client without hooks still loads it.

use super::options::ServerOptions;
use super::registry::RegisteredTool;
use crate::memory::notepad;
use crate::rendering;

/// Claude Code cuts instructions at 2 KB.
const MAX_BYTES: usize = 2_000;
const TEMPLATE: &str = include_str!("../../templates/instructions.md");
/// For a client that repeats the instructions for each tool.
pub const SHORT_INSTRUCTIONS: &str = include_str!("../../templates/instructions-short.md");
const PRIORITY_HEADING: &str = "\nPriority Context of this project:\n";
const MAYBE_MORE_NOTE: &str =
    "(.agi-mcp/notepad.md is very long, and may have more of it further down.)";
const CUT_NOTE: &str = "… (cut: the rest is in .agi-mcp/notepad.md)";

/// Returns the advice on the tools that are switched on.
pub fn advice(options: &ServerOptions) -> String {
    let mut text = String::new();
    for line in TEMPLATE.lines() {
        if !names_switched_off_tool(line, options) {
            text.push_str(line);
            text.push('\n');
        }
    }
    text
}

/// Returns the advice, followed by the Priority Context.
pub fn instructions(options: &ServerOptions) -> String {
    let mut text = advice(options);
    let priority = priority_context(options);
    if priority.is_empty() {
        return text;
    }
    text.push_str(PRIORITY_HEADING);
    let room = MAX_BYTES.saturating_sub(text.len());
    if priority.len() <= room {
        text.push_str(&priority);
    } else {
        let end = priority.floor_char_boundary(room.saturating_sub(CUT_NOTE.len()));
        text.push_str(&priority[..end]);
        text.push_str(CUT_NOTE);
    }
    text
}

fn names_switched_off_tool(line: &str, options: &ServerOptions) -> bool {
    line.split('`')
        .filter_map(RegisteredTool::named)
        .any(|tool| !options.includes(tool))
}

/// Returns the default project's Priority Context, or a note on why it cannot be read.
fn priority_context(options: &ServerOptions) -> String {
    let Ok(call) = options.open_call() else {
        // There is no project yet: calls will name one.
        return String::new();
    };
    match notepad::priority_text(&call) {
        Ok(priority) if priority.is_whole => set_off(&priority.text),
        Ok(priority) => {
            let with_note = format!("{}\n{MAYBE_MORE_NOTE}", set_off(&priority.text));
            with_note.trim_start().into()
        }
        Err(problem) => set_off(&format!("(It cannot be read. {problem})")),
    }
}

/// Renders what comes from the notepad, so that it cannot pass for the server's own words.
fn set_off(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    rendering::block(text, &[]).trim_end().into()
}
