//! Cutting a reply to size, at whole items.

use std::ops::Range;

use serde_json::Value;

use crate::model::{Error, Result};

/// A reply that can be made of any run of its items.
pub struct Pages {
    count: usize,
    key: Box<dyn Fn(usize) -> String>,
    render: Box<dyn Fn(Range<usize>) -> Value>,
}

impl Pages {
    /// `items` are in the order in which they deserve the room: as a rule, newest first. `key`
    /// finds an item again after others have come or gone.
    pub fn new<T: 'static>(
        items: Vec<T>,
        key: impl Fn(&T) -> String + 'static,
        render: impl Fn(&[T]) -> Value + 'static,
    ) -> Self {
        let items = std::rc::Rc::new(items);
        let keyed = items.clone();
        Self {
            count: items.len(),
            key: Box::new(move |place| key(&keyed[place])),
            render: Box::new(move |range| render(&items[range])),
        }
    }

    /// As many items from `cursor` on as fit in `max_chars`, and at least one.
    pub fn page(&self, cursor: Option<&str>, max_chars: usize) -> Result<Value> {
        let start = cursor.map_or(Ok(0), |cursor| self.place_of(cursor))?;
        let page_to = |end: usize| {
            let mut page = (self.render)(start..end);
            if end < self.count {
                page["truncated"] = true.into();
                page["nextCursor"] = format!("{}:{}", self.count - end, (self.key)(end)).into();
            }
            page
        };
        let fitting =
            |end| Some(page_to(end)).filter(|it| it.to_string().chars().count() <= max_chars);
        // Growing from a few, so that a long list is never rendered whole.
        let (mut fits, mut too_many) = (self.count.min(start + 1), None);
        let mut best = None;
        while fits < self.count && too_many != Some(fits + 1) {
            let end = match too_many {
                Some(too_many) => (fits + too_many) / 2,
                None => self.count.min(start + (fits - start) * 4 + 60),
            };
            match fitting(end) {
                Some(page) => (fits, best) = (end, Some(page)),
                None => too_many = Some(end),
            }
        }
        Ok(best.unwrap_or_else(|| page_to(fits)))
    }

    /// A cursor holds the next item's key, and how many were left in case that item has gone.
    fn place_of(&self, cursor: &str) -> Result<usize> {
        let parts = cursor
            .split_once(':')
            .and_then(|(left, key)| Some((left.parse().ok()?, key)));
        let (left, key): (usize, _) = parts.ok_or_else(|| {
            Error::invalid(
                "cursor must be the nextCursor of an earlier reply. Leave it out to start over.",
            )
        })?;
        let expected = self.count.saturating_sub(left);
        let with_key = (0..self.count).filter(|place| (self.key)(*place) == key);
        Ok(with_key
            .min_by_key(|place| place.abs_diff(expected))
            .unwrap_or(expected))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pages(items: impl Iterator<Item = u32>) -> Pages {
        Pages::new(
            items.collect(),
            u32::to_string,
            |items| json!({"items": items}),
        )
    }

    #[test]
    fn pages_hold_each_item_once_while_new_ones_arrive() {
        let (mut seen, mut cursor) = (Vec::new(), None::<String>);
        for newest in 1_000.. {
            let page = pages((0..newest).rev())
                .page(cursor.as_deref(), 300)
                .unwrap();
            assert!(page.to_string().len() <= 300);
            seen.extend(
                page["items"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it.as_u64().unwrap()),
            );
            cursor = page["nextCursor"].as_str().map(String::from);
            if cursor.is_none() {
                break;
            }
        }
        assert_eq!(seen, Vec::from_iter((0..1_000).rev()));
    }

    #[test]
    fn a_page_has_at_least_one_item() {
        assert_eq!(pages(7..9).page(None, 1).unwrap()["items"], json!([7]));
        assert_eq!(pages(0..0).page(None, 1).unwrap(), json!({"items": []}));
    }
}
