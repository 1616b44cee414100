//! The review as a task for an agent.

use super::item::{ReviewItem, ReviewedEntry};
use crate::rendering::{block, bullet};

const OPENING: &str = include_str!("../../templates/review.md");
/// The list ends at the first item past this.
const MAX_CHARS: usize = 40_000;
const MAX_ENTRIES_SHOWN: usize = 20;

/// Returns Markdown in which all stored text and code is set off as data.
pub fn instructions(items: &[ReviewItem]) -> String {
    if items.is_empty() {
        return "Nothing in this project's memory needs a review. Tell the user so.".into();
    }
    let mut text = OPENING.to_owned();
    for (index, item) in items.iter().enumerate() {
        if text.len() > MAX_CHARS {
            let left = items.len() - index;
            text += &format!(
                "\n{left} more follow once these are cleared. `agi-mcp review` lists all.\n"
            );
            break;
        }
        let for_whom = if item.needs_person {
            " (for the user)"
        } else {
            ""
        };
        text += &format!("\n## {}. {}{for_whom}\n", index + 1, item.problem.title());
        text.extend(item.entries.iter().take(MAX_ENTRIES_SHOWN).map(entry_line));
        if let Some(more) = item
            .entries
            .len()
            .checked_sub(MAX_ENTRIES_SHOWN)
            .filter(|more| *more > 0)
        {
            text += &format!("- and {more} more\n");
        }
        for (line, excerpt) in item.problem.details() {
            text += &bullet(&line, &[]);
            if let Some(excerpt) = excerpt {
                text += &block(&format!("```\n{}\n```", excerpt.code), &[]);
            }
        }
        text += &bullet(&format!("To clear it: {}", item.fix), &[]);
    }
    text
}

fn entry_line(entry: &ReviewedEntry) -> String {
    let mut labels = vec![entry.kind.to_string()];
    labels.extend(entry.scope.map(|scope| scope.to_string()));
    labels.push(format!("id {}", entry.id));
    bullet(&entry.text, &labels)
}
