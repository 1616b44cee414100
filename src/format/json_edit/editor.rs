//! Compares a JSON tree with the value that it should hold, and collects the splices.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::container::{ItemEdit, edit_items};
use super::scan::{indent_at, starts_line};
use crate::format::codec::refused_edit;
use crate::format::json_parse::{parse_object, parse_tree, value_of};
use crate::format::json_print::{block, inline, pretty};
use crate::format::source::{Source, Splice, missing_line_end};
use crate::model::{Code, Diagnostic, JsonObject};

/// Returns `source` changed to hold `target`. Fails unless the result reads back as `target`.
pub fn rewrite(source: &Source, target: &JsonObject) -> Result<Source, Diagnostic> {
    let edited = source.spliced(splices_to(&source.text, target)?);
    match parse_object(&edited.text) {
        Ok(read) if read == *target => Ok(edited),
        Err(problem) if problem.code == Code::LimitExceeded => Err(problem),
        _ => Err(refused_edit(1, "this change would not read back as given")),
    }
}

/// Returns the splices that make `text` hold `target`.
pub fn splices_to(text: &str, target: &JsonObject) -> Result<Vec<Splice>, Diagnostic> {
    let Some(root) = parse_tree(text)? else {
        let line_end = missing_line_end(text);
        let document = pretty(&Value::Object(target.clone()));
        let splice = Splice::insert(text.len(), format!("{line_end}{document}"));
        return Ok(vec![splice]);
    };
    let indent_unit = match root.properties.first() {
        Some(first) if starts_line(text, first.start()) => indent_at(text, first.start()),
        _ => "  ",
    };
    let mut editor = JsonEditor {
        text,
        indent_unit,
        splices: Vec::new(),
    };
    editor.edit_object(&root, target);
    Ok(editor.splices)
}

struct JsonEditor<'a> {
    text: &'a str,
    /// One level of indentation, as this file has it.
    indent_unit: &'a str,
    splices: Vec<Splice>,
}

impl JsonEditor<'_> {
    fn edit_object(&mut self, object: &ast::Object, target: &JsonObject) {
        let mut missing: HashMap<&str, &Value> = target
            .iter()
            .map(|(key, value)| (key.as_str(), value))
            .collect();
        let mut items = Vec::new();
        for property in &object.properties {
            if let Some(value) = missing.remove(property.name.as_str()) {
                self.edit_member_value(&property.value, value);
                items.push(ItemEdit::Keep(range_of(property)));
            } else {
                items.push(ItemEdit::Remove(range_of(property)));
            }
        }
        for (key, value) in target {
            if missing.contains_key(key.as_str()) {
                items.push(ItemEdit::Insert {
                    key: Some(key),
                    value,
                });
            }
        }
        self.edit_container(range_of(object), &items);
    }

    fn edit_member_value(&mut self, node: &ast::Value, target: &Value) {
        match (node, target) {
            (ast::Value::Object(object), Value::Object(target)) => self.edit_object(object, target),
            (ast::Value::Array(array), Value::Array(target)) => self.edit_array(array, target),
            _ if value_of(node) == *target => {}
            (_, Value::Array(items)) if items.first() == Some(&value_of(node)) => {
                self.wrap_in_array(node, &items[1..]);
            }
            _ => {
                let indent = indent_at(self.text, node.start());
                let rendered = block(target, indent, self.indent_unit);
                self.splices.push(Splice::new(range_of(node), rendered));
            }
        }
    }

    /// Makes a lone value the first item of a list, and keeps its bytes.
    fn wrap_in_array(&mut self, node: &ast::Value, more_items: &[Value]) {
        let indent = indent_at(self.text, node.start());
        let gap = format!("\n{indent}{}", self.indent_unit);
        let mut tail = String::new();
        for item in more_items {
            tail.push_str(&format!(",{gap}{}", inline(item)));
        }
        tail.push_str(&format!("\n{indent}]"));
        self.splices
            .push(Splice::insert(node.start(), format!("[{gap}")));
        self.splices.push(Splice::insert(node.end(), tail));
    }

    fn edit_array(&mut self, array: &ast::Array, target: &[Value]) {
        let nodes = &array.elements;
        let old: Vec<Value> = nodes.iter().map(value_of).collect();
        let mut items = Vec::new();
        let mut next_old = 0;
        let mut next_new = 0;
        for pair in unchanged_elements(&old, target) {
            self.edit_changed_run(
                &nodes[next_old..pair.old_index],
                &old[next_old..pair.old_index],
                &target[next_new..pair.new_index],
                &mut items,
            );
            items.push(ItemEdit::Keep(range_of(&nodes[pair.old_index])));
            next_old = pair.old_index + 1;
            next_new = pair.new_index + 1;
        }
        self.edit_changed_run(
            &nodes[next_old..],
            &old[next_old..],
            &target[next_new..],
            &mut items,
        );
        self.edit_container(range_of(array), &items);
    }

    /// Turns the elements between two unchanged ones into `new`. `old` holds the values of `nodes`.
    fn edit_changed_run<'v>(
        &mut self,
        nodes: &[ast::Value],
        old: &[Value],
        new: &'v [Value],
        items: &mut Vec<ItemEdit<'v>>,
    ) {
        let mut new = new.iter().peekable();
        for (node, old_value) in nodes.iter().zip(old) {
            if let Some(revision) = new.next_if(|value| is_revision(old_value, value)) {
                self.edit_element(node, revision);
                items.push(ItemEdit::Keep(range_of(node)));
            } else {
                items.push(ItemEdit::Remove(range_of(node)));
            }
        }
        for value in new {
            items.push(ItemEdit::Insert { key: None, value });
        }
    }

    fn edit_element(&mut self, node: &ast::Value, target: &Value) {
        match (node, target) {
            (ast::Value::Object(object), Value::Object(target)) => self.edit_object(object, target),
            _ => self
                .splices
                .push(Splice::new(range_of(node), inline(target))),
        }
    }

    fn edit_container(&mut self, container: Range<usize>, items: &[ItemEdit]) {
        let splices = edit_items(self.text, self.indent_unit, container, items);
        self.splices.extend(splices);
    }
}

struct UnchangedElement {
    old_index: usize,
    new_index: usize,
}

/// Pairs equal elements of the two lists, in rising order of both.
fn unchanged_elements(old: &[Value], new: &[Value]) -> Vec<UnchangedElement> {
    let mut old_indexes: HashMap<&Value, VecDeque<usize>> = HashMap::new();
    for (index, value) in old.iter().enumerate() {
        old_indexes.entry(value).or_default().push_back(index);
    }
    let mut pairs = Vec::new();
    let mut next_old = 0;
    for (new_index, value) in new.iter().enumerate() {
        let Some(candidates) = old_indexes.get_mut(value) else {
            continue;
        };
        while let Some(old_index) = candidates.pop_front() {
            if old_index >= next_old {
                pairs.push(UnchangedElement {
                    old_index,
                    new_index,
                });
                next_old = old_index + 1;
                break;
            }
        }
    }
    pairs
}

/// Returns whether `old` may be edited into `new` where it stands, keeping the comments around it.
fn is_revision(old: &Value, new: &Value) -> bool {
    old.get("id").is_none_or(|id| new.get("id") == Some(id))
}

fn range_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}
