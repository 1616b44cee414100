//! Markdown code blocks and code spans that no text can break out of.

use std::mem;

/// Hosts do not wrap a code block, so its lines are wrapped at this width.
pub const WIDTH: usize = 100;

/// A code block in the `diff` language, in which each line has a sign.
#[derive(Default)]
pub struct DiffBlock {
    body: String,
}

impl DiffBlock {
    /// Returns the lines that differ, among a few that do not.
    pub fn comparing(old: &str, new: &str) -> Self {
        let mut block = Self::default();
        let patch = diffy::create_patch(old, new);
        if patch.hunks().is_empty() {
            // The change is in something that is not shown, such as a credential.
            block.push_text('!', new);
        }
        for (index, hunk) in patch.hunks().iter().enumerate() {
            if index > 0 {
                block.push_line(' ', "…");
            }
            for line in hunk.lines() {
                match line {
                    diffy::Line::Context(line) => block.push_text(' ', line),
                    diffy::Line::Delete(line) => block.push_text('-', line),
                    diffy::Line::Insert(line) => block.push_text('+', line),
                }
            }
        }
        block
    }

    /// Adds each line of `text`, with `sign` in front.
    pub fn push_text(&mut self, sign: char, text: &str) {
        for line in text.lines() {
            self.push_line(sign, line);
        }
    }

    pub fn push_line(&mut self, sign: char, line: &str) {
        for row in wrap(line) {
            self.body += format!("{sign} {row}").trim_end();
            self.body.push('\n');
        }
    }

    pub fn to_markdown(&self) -> String {
        let fence = "`".repeat(longest_backtick_run(&self.body).max(2) + 1);
        format!("{fence}diff\n{}{fence}", self.body)
    }
}

pub fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    if ticks.len() > 1 || text.is_empty() {
        format!("{ticks} {text} {ticks}")
    } else {
        format!("{ticks}{text}{ticks}")
    }
}

/// Breaks a line into rows of about `WIDTH` characters, at spaces only.
fn wrap(line: &str) -> Vec<String> {
    let mut rows = Vec::new();
    let mut row = String::new();
    let mut row_width = 0;
    for word in line.split_inclusive(' ') {
        if row_width > 0 && row_width + word.trim_end().chars().count() > WIDTH {
            rows.push(mem::take(&mut row));
            row_width = 0;
        }
        row += word;
        row_width += word.chars().count();
    }
    rows.push(row);
    rows
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}
