//! Writes an entry as Markdown: a heading, a body and an id comment.

use super::body::render_body;
use super::dialect::Sections;
use super::line::{LineRole, role_of};
use crate::model::Entry;
use crate::model::field::TITLE;

/// Returns a whole entry, with its last line end.
pub fn render_entry(dialect: Sections, entry: &Entry) -> String {
    render_heading(dialect, entry) + &render_body_and_id(dialect, entry)
}

/// Returns the heading with its line end, or nothing if it would have nothing to say.
pub fn render_heading(dialect: Sections, entry: &Entry) -> String {
    let title = entry.get(TITLE);
    // A heading with an unclear date is kept whole as the title, and is written back as it was.
    let title_is_whole_heading = entry.time.is_none()
        && title
            .as_deref()
            .is_some_and(|title| reads_as_heading(dialect, title));

    let mut parts = Vec::new();
    if let Some(time) = entry.time {
        parts.push(time.to_heading());
    }
    if dialect == Sections::Journal && !title_is_whole_heading {
        parts.push(entry.kind.to_string());
    }
    if let Some(title) = title {
        parts.push(title);
    }
    if parts.is_empty() {
        String::new()
    } else {
        format!("### {}\n", parts.join(" - "))
    }
}

pub fn render_body_and_id(dialect: Sections, entry: &Entry) -> String {
    format!(
        "{}\n<!-- id: {} -->\n",
        render_body(dialect, entry),
        entry.id
    )
}

fn reads_as_heading(dialect: Sections, title: &str) -> bool {
    role_of(dialect, &format!("### {title}"), "") != LineRole::Text
}
