//! Removes and inserts the items of one object or array, and mends the commas between them.

use std::ops::Range;

use serde_json::Value;

use super::scan::{
    SPACE_OR_TAB, comma_after, ends_line_comment, indent_at, skip_comments, starts_line,
};
use crate::format::json_print::{block, inline, member};
use crate::format::source::{Splice, line_start};

/// What becomes of an object's member or an array's element.
pub enum ItemEdit<'a> {
    Keep(Range<usize>),
    Remove(Range<usize>),
    /// An array's element has no key.
    Insert {
        key: Option<&'a str>,
        value: &'a Value,
    },
}

impl ItemEdit<'_> {
    fn existing_range(&self) -> Option<&Range<usize>> {
        match self {
            Self::Keep(range) | Self::Remove(range) => Some(range),
            Self::Insert { .. } => None,
        }
    }

    /// Returns whether this item, when put in an empty container, gets a line of its own.
    fn needs_own_line(&self) -> bool {
        matches!(self, Self::Insert { key, value } if key.is_some() || value.is_object())
    }
}

/// How a container lays out its items, which new ones follow.
struct ContainerStyle<'a> {
    is_multiline: bool,
    has_trailing_comma: bool,
    item_indent: String,
    indent_unit: &'a str,
}

impl<'a> ContainerStyle<'a> {
    fn detect(text: &str, indent_unit: &'a str, start: usize, items: &[ItemEdit]) -> Self {
        let first = items.iter().find_map(ItemEdit::existing_range);
        let last = items.iter().rev().find_map(ItemEdit::existing_range);
        let is_multiline = match first {
            Some(first) => text[start..first.start].contains('\n'),
            None => items.iter().any(ItemEdit::needs_own_line),
        };
        let item_indent = match last {
            Some(last) if starts_line(text, last.start) => indent_at(text, last.start).to_owned(),
            _ => format!("{}{indent_unit}", indent_at(text, start)),
        };
        Self {
            is_multiline,
            has_trailing_comma: last.is_some_and(|last| comma_after(text, last.end).is_some()),
            item_indent,
            indent_unit,
        }
    }

    /// Returns the white space before a new item that goes at `offset`.
    fn gap(&self, text: &str, offset: usize, is_first: bool) -> String {
        if self.is_multiline || ends_line_comment(text, offset) {
            format!("\n{}", self.item_indent)
        } else if is_first {
            String::new()
        } else {
            " ".into()
        }
    }

    fn render(&self, key: Option<&str>, value: &Value) -> String {
        match key {
            Some(key) if self.is_multiline => {
                member(key, &block(value, &self.item_indent, self.indent_unit))
            }
            Some(key) => member(key, &inline(value)),
            None => inline(value),
        }
    }
}

/// Returns the splices that carry out `items` in the object or array at the range `container`.
pub fn edit_items(
    text: &str,
    indent_unit: &str,
    container: Range<usize>,
    items: &[ItemEdit],
) -> Vec<Splice> {
    let mut splices = Vec::new();
    if items.iter().all(|item| matches!(item, ItemEdit::Keep(_))) {
        return splices;
    }
    let style = ContainerStyle::detect(text, indent_unit, container.start, items);
    let last_remaining = items
        .iter()
        .rposition(|item| !matches!(item, ItemEdit::Remove(_)));

    // A new item goes after the previous one's comma, and after the comments on that line.
    let mut insert_at = skip_comments(text, container.start + 1);
    let mut is_first = true;
    for (index, item) in items.iter().enumerate() {
        let needs_comma = Some(index) != last_remaining || style.has_trailing_comma;
        match item {
            ItemEdit::Remove(range) => remove_item(text, range, &mut splices),
            ItemEdit::Keep(range) => {
                let comma = comma_after(text, range.end);
                match comma {
                    None if needs_comma => splices.push(Splice::insert(range.end, ",")),
                    Some(comma) if !needs_comma => splices.push(Splice::delete(comma..comma + 1)),
                    _ => {}
                }
                insert_at = skip_comments(text, comma.map_or(range.end, |comma| comma + 1));
                is_first = false;
            }
            ItemEdit::Insert { key, value } => {
                let gap = style.gap(text, insert_at, is_first);
                let rendered = style.render(*key, value);
                let comma = if needs_comma { "," } else { "" };
                splices.push(Splice::insert(insert_at, format!("{gap}{rendered}{comma}")));
                is_first = false;
            }
        }
    }

    let was_empty = items.iter().all(|item| item.existing_range().is_none());
    if was_empty && style.is_multiline && !text[insert_at..container.end].contains('\n') {
        // The closing bracket gets a line of its own.
        let indent = indent_at(text, container.start);
        splices.push(Splice::insert(container.end - 1, format!("\n{indent}")));
    }
    splices
}

/// Removes an item and its comma. A comment between the two stays.
fn remove_item(text: &str, item: &Range<usize>, splices: &mut Vec<Splice>) {
    match comma_after(text, item.end) {
        Some(comma) if text[item.end..comma].trim().is_empty() => {
            splices.push(delete_with_spacing(text, item.start..comma + 1));
        }
        Some(comma) => {
            splices.push(delete_with_spacing(text, item.clone()));
            splices.push(Splice::delete(comma..comma + 1));
        }
        None => splices.push(delete_with_spacing(text, item.clone())),
    }
}

/// Deletes `range` with the spaces on one side, or with its line if nothing else stands there.
fn delete_with_spacing(text: &str, range: Range<usize>) -> Splice {
    if !starts_line(text, range.start) {
        let start = text[..range.start].trim_end_matches(' ').len();
        return Splice::delete(start..range.end);
    }
    let rest = text[range.end..].trim_start_matches(SPACE_OR_TAB);
    let end = text.len() - rest.len();
    let above = &text[..line_start(text, range.start)];
    if rest.starts_with(['\r', '\n'])
        && let Some(above) = above.strip_suffix('\n')
    {
        let previous_line_end = above.strip_suffix('\r').unwrap_or(above).len();
        return Splice::delete(previous_line_end..end);
    }
    Splice::delete(range.start..end)
}
