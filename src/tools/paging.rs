//! Cuts a long reply into pages, between whole items.

use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

use crate::model::{Error, Result};

/// A reply that can be rendered from any range of its items.
pub struct Pages {
    count: usize,
    key_at: Box<dyn Fn(usize) -> String>,
    render: Box<dyn Fn(Range<usize>) -> Value>,
}

impl Pages {
    /// `items` come most important first, which usually means newest first. `key` identifies an
    /// item, so that a cursor finds it again after others have been added or removed.
    pub fn new<T: 'static>(
        items: Vec<T>,
        key: impl Fn(&T) -> String + 'static,
        render: impl Fn(&[T]) -> Value + 'static,
    ) -> Self {
        let items = Rc::new(items);
        let items_for_keys = Rc::clone(&items);
        Self {
            count: items.len(),
            key_at: Box::new(move |index| key(&items_for_keys[index])),
            render: Box::new(move |range| render(&items[range])),
        }
    }

    /// Renders as many items from `cursor` on as fit in `max_chars`, and at least one.
    pub fn page(&self, cursor: Option<&str>, max_chars: usize) -> Result<Value> {
        let start = match cursor {
            Some(cursor) => self.index_of(cursor)?,
            None => 0,
        };
        // Grow the page until it is too long, then bisect. A long list is never rendered whole.
        let mut fitting_end = self.count.min(start + 1);
        let mut fitting_page = None;
        let mut overflowing_end = None;
        while fitting_end < self.count && overflowing_end != Some(fitting_end + 1) {
            let end = match overflowing_end {
                Some(overflowing_end) => (fitting_end + overflowing_end) / 2,
                None => self.count.min(start + next_page_size(fitting_end - start)),
            };
            let page = self.render_page(start, end);
            if json_chars(&page) <= max_chars {
                fitting_end = end;
                fitting_page = Some(page);
            } else {
                overflowing_end = Some(end);
            }
        }
        Ok(fitting_page.unwrap_or_else(|| self.render_page(start, fitting_end)))
    }

    fn render_page(&self, start: usize, end: usize) -> Value {
        let mut page = (self.render)(start..end);
        if end < self.count {
            page["truncated"] = true.into();
            page["nextCursor"] = self.cursor_at(end).into();
        }
        page
    }

    /// A cursor is `remaining:key`. The count stands in for the key if that item has gone.
    fn cursor_at(&self, index: usize) -> String {
        format!("{}:{}", self.count - index, (self.key_at)(index))
    }

    /// Returns the index of the item that a cursor points at.
    fn index_of(&self, cursor: &str) -> Result<usize> {
        let invalid = || {
            Error::invalid(
                "cursor must be the nextCursor of an earlier reply. Leave it out to start over.",
            )
        };
        let (remaining, key) = cursor.split_once(':').ok_or_else(invalid)?;
        let remaining: usize = remaining.parse().map_err(|_| invalid())?;
        let expected_index = self.count.saturating_sub(remaining);
        let nearest_with_key = (0..self.count)
            .filter(|index| (self.key_at)(*index) == key)
            .min_by_key(|index| index.abs_diff(expected_index));
        Ok(nearest_with_key.unwrap_or(expected_index))
    }
}

/// Returns how many items to try once a page of `size` items has fitted.
fn next_page_size(size: usize) -> usize {
    size * 4 + 60
}

/// Returns how many characters a value takes in a reply.
pub fn json_chars(value: &Value) -> usize {
    value.to_string().chars().count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Pages;

    fn pages(items: impl Iterator<Item = u32>) -> Pages {
        let render = |items: &[u32]| json!({"items": items});
        Pages::new(items.collect(), u32::to_string, render)
    }

    #[test]
    fn pages_hold_each_item_once_while_new_ones_arrive() {
        let mut seen = Vec::new();
        let mut cursor: Option<String> = None;
        for newest in 1_000.. {
            let newest_first = pages((0..newest).rev());
            let page = newest_first.page(cursor.as_deref(), 300).unwrap();
            assert!(page.to_string().len() <= 300);
            for item in page["items"].as_array().unwrap() {
                seen.push(item.as_u64().unwrap());
            }
            cursor = page["nextCursor"].as_str().map(String::from);
            if cursor.is_none() {
                break;
            }
        }
        let expected: Vec<u64> = (0..1_000).rev().collect();
        assert_eq!(seen, expected);
    }

    #[test]
    fn a_page_has_at_least_one_item() {
        assert_eq!(pages(7..9).page(None, 1).unwrap()["items"], json!([7]));
        assert_eq!(pages(0..0).page(None, 1).unwrap(), json!({"items": []}));
    }
}
