//! Pages a JSON value of any shape. Large objects and arrays are split between their members, and
//! each page has the same shape as the whole.

use serde_json::{Value, json};

use super::paging::Pages;
use crate::model::Id;

/// A value up to this size is never split.
const MAX_UNSPLIT_BYTES: usize = 4_000;
/// An object in an array is an entry, such as a note. It stays whole if a reply can hold it.
const MAX_UNSPLIT_ENTRY_BYTES: usize = 36_000;

/// Cursors hold a hash of this type's `Debug` output.
#[derive(Clone, Debug, PartialEq)]
enum JsonPathStep {
    Key(String),
    Index(usize),
}

/// A part of the whole value that is not split any further.
struct JsonFragment {
    /// Counts the fragments in document order.
    position: usize,
    path: Vec<JsonPathStep>,
    value: Value,
}

/// Pages `whole`. `wrap` builds the reply around one page's part of it.
pub fn json_pages(whole: Value, wrap: impl Fn(Value) -> Value + 'static) -> Pages {
    let mut fragments = Vec::new();
    split(whole, Vec::new(), &mut fragments);
    // Array items come last, and the newest of them first.
    let (array_items, mut ordered): (Vec<_>, Vec<_>) = fragments
        .into_iter()
        .partition(|fragment| is_array_item(&fragment.path));
    ordered.extend(array_items.into_iter().rev());
    Pages::new(ordered, cursor_key, move |page| wrap(join(page)))
}

fn cursor_key(fragment: &JsonFragment) -> String {
    Id::derive(&[&format!("{:?}", fragment.path)]).to_string()
}

fn is_array_item(path: &[JsonPathStep]) -> bool {
    matches!(path.last(), Some(JsonPathStep::Index(_)))
}

/// Appends `value`, which stands at `path`, to `fragments`: whole, or member by member if large.
fn split(value: Value, path: Vec<JsonPathStep>, fragments: &mut Vec<JsonFragment>) {
    let child_path = |step| [&path[..], &[step]].concat();
    let bytes = value.to_string().len();
    let is_large = bytes > MAX_UNSPLIT_BYTES;
    let is_fitting_entry = is_array_item(&path) && bytes < MAX_UNSPLIT_ENTRY_BYTES;
    match value {
        Value::Object(fields) if is_large && !is_fitting_entry => {
            for (key, field) in fields {
                split(field, child_path(JsonPathStep::Key(key)), fragments);
            }
        }
        Value::Array(items) if is_large => {
            for (index, item) in items.into_iter().enumerate() {
                split(item, child_path(JsonPathStep::Index(index)), fragments);
            }
        }
        value => fragments.push(JsonFragment {
            position: fragments.len(),
            path,
            value,
        }),
    }
}

/// Builds one value from fragments, in document order.
fn join(fragments: &[JsonFragment]) -> Value {
    let mut fragments: Vec<&JsonFragment> = fragments.iter().collect();
    fragments.sort_by_key(|fragment| fragment.position);
    join_below(&fragments, 0)
}

/// Joins fragments whose paths share their first `depth` steps.
fn join_below(fragments: &[&JsonFragment], depth: usize) -> Value {
    let members = fragments.chunk_by(|one, other| one.path.get(depth) == other.path.get(depth));
    let mut joined = Value::Null;
    for member in members {
        match member[0].path.get(depth) {
            None => joined = member[0].value.clone(),
            Some(JsonPathStep::Key(key)) => joined[key] = join_below(member, depth + 1),
            Some(JsonPathStep::Index(_)) => {
                let item = join_below(member, depth + 1);
                match &mut joined {
                    Value::Array(items) => items.push(item),
                    _ => joined = json!([item]),
                }
            }
        }
    }
    joined
}
