//! Changes a JSON text to hold a given value, touching only what differs. Comments, key order,
//! indentation and the spelling of unchanged values stay.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use jsonc_parser::ast::{self, Array, Object};
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::json::{parse_object, parse_tree, value_of};
use super::json_print::{block, inline, member, pretty};
use super::source::{Source, Splice, line_start};
use crate::model::Diagnostic;

/// `source` changed to hold `target`. Fails unless the result reads back as `target`.
pub fn rewrite(source: &Source, target: &Map<String, Value>) -> Result<Source, Diagnostic> {
    let edited = source.spliced(splices_to(&source.text, target)?);
    if parse_object(&edited.text).is_ok_and(|read| read == *target) {
        return Ok(edited);
    }
    Err(Diagnostic::new(
        1,
        "this change would not read back as given",
        "Make it in an editor",
    ))
}

pub fn splices_to(text: &str, target: &Map<String, Value>) -> Result<Vec<Splice>, Diagnostic> {
    let Some(root) = parse_tree(text)? else {
        let gap = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        let document = pretty(&Value::Object(target.clone()));
        return Ok(vec![Splice::insert(text.len(), format!("{gap}{document}"))]);
    };
    let first_key = root
        .properties
        .first()
        .filter(|key| starts_line(text, key.start()));
    let unit = first_key.map_or("  ", |key| indent_at(text, key.start()));
    let mut editor = Editor {
        text,
        unit,
        splices: Vec::new(),
    };
    editor.object(&root, target);
    Ok(editor.splices)
}

struct Editor<'a> {
    text: &'a str,
    /// One level of indentation, as this file has it.
    unit: &'a str,
    splices: Vec<Splice>,
}

/// What becomes of an object's member or an array's element.
enum Item<'a> {
    Kept(Range<usize>),
    Dropped(Range<usize>),
    New(Option<&'a str>, &'a Value),
}

impl Editor<'_> {
    fn value(&mut self, node: &ast::Value, target: &Value) {
        match (node, target) {
            (ast::Value::Object(object), Value::Object(map)) => self.object(object, map),
            (ast::Value::Array(array), Value::Array(items)) => self.array(array, items),
            _ if value_of(node) == *target => {}
            // A lone value that becomes the first item of a list keeps its bytes.
            (_, Value::Array(items)) if items.first() == Some(&value_of(node)) => {
                let indent = indent_at(self.text, node.start());
                let inner = format!("\n{indent}{}", self.unit);
                let rest: String = items[1..]
                    .iter()
                    .map(|it| format!(",{inner}{}", inline(it)))
                    .collect();
                self.splices
                    .push(Splice::insert(node.start(), format!("[{inner}")));
                self.splices
                    .push(Splice::insert(node.end(), format!("{rest}\n{indent}]")));
            }
            _ => {
                let spelled = block(target, indent_at(self.text, node.start()), self.unit);
                self.splices.push(Splice::new(span(node), spelled));
            }
        }
    }

    fn object(&mut self, object: &Object, target: &Map<String, Value>) {
        let mut missing: HashMap<&str, &Value> =
            target.iter().map(|(k, v)| (k.as_str(), v)).collect();
        let mut items = Vec::new();
        for property in &object.properties {
            items.push(match missing.remove(property.name.as_str()) {
                Some(value) => {
                    self.value(&property.value, value);
                    Item::Kept(span(property))
                }
                None => Item::Dropped(span(property)),
            });
        }
        let new = target
            .iter()
            .filter(|(key, _)| missing.contains_key(key.as_str()));
        items.extend(new.map(|(key, value)| Item::New(Some(key), value)));
        self.container(span(object), &items);
    }

    fn array(&mut self, array: &Array, target: &[Value]) {
        let old: Vec<Value> = array.elements.iter().map(value_of).collect();
        let mut items = Vec::new();
        let (mut from, mut to) = (0, 0);
        for (old_place, new_place) in matches(&old, target)
            .into_iter()
            .chain([(old.len(), target.len())])
        {
            let mut unmatched = target[to..new_place].iter().peekable();
            for (node, value) in array.elements[from..old_place].iter().zip(&old[from..]) {
                items.push(match unmatched.next_if(|new| is_revision(value, new)) {
                    Some(new) => {
                        self.element(node, new);
                        Item::Kept(span(node))
                    }
                    None => Item::Dropped(span(node)),
                });
            }
            items.extend(unmatched.map(|value| Item::New(None, value)));
            items.extend(
                array
                    .elements
                    .get(old_place)
                    .map(|node| Item::Kept(span(node))),
            );
            (from, to) = (old_place + 1, new_place + 1);
        }
        self.container(span(array), &items);
    }

    fn element(&mut self, node: &ast::Value, target: &Value) {
        match (node, target) {
            (ast::Value::Object(object), Value::Object(map)) => self.object(object, map),
            _ => self.splices.push(Splice::new(span(node), inline(target))),
        }
    }

    /// Drops and inserts items, and mends the commas between them.
    fn container(&mut self, whole: Range<usize>, items: &[Item]) {
        if items.iter().all(|item| matches!(item, Item::Kept(_))) {
            return;
        }
        let text = self.text;
        let mut old = items.iter().filter_map(|item| match item {
            Item::Kept(range) | Item::Dropped(range) => Some(range),
            Item::New(..) => None,
        });
        let last_old = old.next_back();
        let has_trailing_comma = last_old.is_some_and(|last| comma_after(text, last.end).is_some());
        let outer = indent_at(text, whole.start);
        let is_block = match old.next().or(last_old) {
            Some(first) => text[whole.start..first.start].contains('\n'),
            None => items
                .iter()
                .any(|it| matches!(it, Item::New(key, v) if key.is_some() || v.is_object())),
        };
        let indent = match last_old.filter(|last| starts_line(text, last.start)) {
            Some(last) => indent_at(text, last.start).to_owned(),
            None => format!("{outer}{}", self.unit),
        };
        let last = items
            .iter()
            .rposition(|item| !matches!(item, Item::Dropped(_)));
        // New items go behind the previous one's comma and the comment on its line.
        let mut at = behind_comments(text, whole.start + 1);
        let mut is_first = true;
        for (place, item) in items.iter().enumerate() {
            let wants_comma = Some(place) != last || has_trailing_comma;
            match item {
                Item::Dropped(range) => self.drop_item(range),
                Item::Kept(range) => {
                    let comma = comma_after(text, range.end);
                    match comma {
                        None if wants_comma => self.splices.push(Splice::insert(range.end, ",")),
                        Some(at) if !wants_comma => self.splices.push(Splice::new(at..at + 1, "")),
                        _ => {}
                    }
                    at = behind_comments(text, comma.map_or(range.end, |comma| comma + 1));
                    is_first = false;
                }
                Item::New(key, value) => {
                    let spelled = match key {
                        Some(key) if is_block => member(key, block(value, &indent, self.unit)),
                        Some(key) => member(key, inline(value)),
                        None => inline(value),
                    };
                    let follows_comment = text[line_start(text, at)..at].contains("//")
                        && text[at..].starts_with(['\r', '\n']);
                    let gap = match is_block || follows_comment {
                        true => format!("\n{indent}"),
                        false => " ".repeat(usize::from(!is_first)),
                    };
                    let comma = if wants_comma { "," } else { "" };
                    self.splices
                        .push(Splice::insert(at, format!("{gap}{spelled}{comma}")));
                    is_first = false;
                }
            }
        }
        if last_old.is_none() && is_block && !text[at..whole.end].contains('\n') {
            self.splices
                .push(Splice::insert(whole.end - 1, format!("\n{outer}")));
        }
    }

    /// Takes an item, its comma, and its line if nothing else stands there.
    fn drop_item(&mut self, range: &Range<usize>) {
        let text = self.text;
        let comma = comma_after(text, range.end);
        let near_comma = comma.filter(|at| text[range.end..*at].trim().is_empty());
        let mut end = near_comma.map_or(range.end, |at| at + 1);
        let mut start = range.start;
        let rest = text[end..].trim_start_matches([' ', '\t']);
        if starts_line(text, start) && rest.starts_with(['\r', '\n']) {
            let above = &text[..line_start(text, start)];
            start = above
                .strip_suffix('\n')
                .map_or(start, |it| it.strip_suffix('\r').unwrap_or(it).len());
            end = text.len() - rest.len();
        } else if starts_line(text, start) {
            end = text.len() - rest.len();
        } else {
            start = text[..start].trim_end_matches(' ').len();
        }
        self.splices.push(Splice::new(start..end, ""));
        self.splices.extend(
            comma
                .filter(|_| near_comma.is_none())
                .map(|at| Splice::new(at..at + 1, "")),
        );
    }
}

/// Places of equal items in the two lists, in rising order of both.
fn matches(old: &[Value], new: &[Value]) -> Vec<(usize, usize)> {
    let mut places: HashMap<&Value, VecDeque<usize>> = HashMap::new();
    for (place, value) in old.iter().enumerate() {
        places.entry(value).or_default().push_back(place);
    }
    let mut floor = 0;
    let pairs = new.iter().enumerate().filter_map(|(new_place, value)| {
        let places = places.get_mut(value)?;
        let old_place = std::iter::from_fn(|| places.pop_front()).find(|place| *place >= floor)?;
        floor = old_place + 1;
        Some((old_place, new_place))
    });
    pairs.collect()
}

/// Whether `new` may be edited into the place of `old`, and so keep the comments around it.
fn is_revision(old: &Value, new: &Value) -> bool {
    old.get("id").is_none_or(|id| new.get("id") == Some(id))
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

pub fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
}

pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..at];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn comment_length(text: &str) -> Option<usize> {
    match text.strip_prefix("/*") {
        Some(rest) => rest.find("*/").map(|at| at + 4),
        None => text
            .starts_with("//")
            .then(|| text.find(['\r', '\n']).unwrap_or(text.len())),
    }
}

fn comma_after(text: &str, at: usize) -> Option<usize> {
    let mut rest = text[at..].trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start();
    }
    rest.starts_with(',').then_some(text.len() - rest.len())
}

/// The offset behind any comments that follow `at` on its line.
fn behind_comments(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        match comment_length(rest) {
            Some(length) => at = text.len() - rest.len() + length,
            None => return at,
        }
    }
}
