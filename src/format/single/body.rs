//! What follows the front matter: the entry's text, and in a task's file its plan.

use super::header::starts_with_block;
use crate::format::escape::{escape, unescape};
use crate::format::source::lines;
use crate::model::field::PLAN;
use crate::model::{Entry, Fields, Kind};

/// In a task's file, this heading separates the description from the plan.
const PLAN_HEADING: &str = "## Plan";

/// Returns the entry's text. If a plan follows it, sets that in `fields`.
pub fn read_body(kind: Kind, body: &str, fields: &mut Fields) -> String {
    let body = match body.trim_start().strip_prefix('\\') {
        Some(unescaped) if is_like_front_matter(kind, unescaped) => unescaped,
        _ => body,
    };
    let mut text = body;
    if let Some(heading) = lines(body).find(|line| is_plan_heading(kind, line.text)) {
        let plan = unescape(&body[heading.end..], &no_structure);
        fields.set(PLAN, Some(plan));
        text = &body[..heading.start];
    }
    unescape(text, &|line, _| is_plan_heading(kind, line))
}

pub fn render_body(kind: Kind, entry: &Entry) -> String {
    let mut text = escape(&entry.text, &|line, _| is_plan_heading(kind, line));
    if is_like_front_matter(kind, &text) {
        text.insert(0, '\\');
    }
    if kind == Kind::Task
        && let Some(plan) = entry.get(PLAN)
    {
        let plan = escape(&plan, &no_structure);
        return format!("{text}\n\n{PLAN_HEADING}\n\n{plan}\n");
    }
    format!("{text}\n")
}

/// Such a text is stored with one more backslash in front than it has.
fn is_like_front_matter(kind: Kind, text: &str) -> bool {
    starts_with_block(kind, text.trim_start_matches('\\'))
}

fn is_plan_heading(kind: Kind, line: &str) -> bool {
    kind == Kind::Task && line.trim_end() == PLAN_HEADING
}

/// A plan runs to the end of the file, so none of its lines is structure.
fn no_structure(_line: &str, _next: &str) -> bool {
    false
}
