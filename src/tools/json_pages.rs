//! Paging a JSON value of any shape: large objects and arrays are cut between their members, and
//! each page has the same shape as the whole.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::paging::Pages;
use crate::model::Id;

/// A member that is smaller than this stays in one piece.
const WHOLE_BYTES: usize = 4_000;
const WHOLE_ENTRY_BYTES: usize = 36_000;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Key(String),
    Index(usize),
}

struct Piece {
    order: usize,
    path: Vec<Step>,
    value: Value,
}

/// `wrap` makes the reply around a page's part of `whole`.
pub fn json_pages(whole: Value, wrap: impl Fn(Value) -> Value + 'static) -> Pages {
    let mut pieces = Vec::new();
    cut(whole, Vec::new(), &mut pieces);
    // What is no list's item comes first, and then the newest items.
    let is_item = |piece: &Piece| matches!(piece.path.last(), Some(Step::Index(_)));
    pieces.sort_by_key(|piece| {
        (
            is_item(piece),
            Reverse(if is_item(piece) { piece.order } else { 0 }),
        )
    });
    let key = |piece: &Piece| Id::derive(&[&format!("{:?}", piece.path)]).to_string();
    Pages::new(pieces, key, move |pieces| wrap(joined(pieces)))
}

fn cut(value: Value, path: Vec<Step>, pieces: &mut Vec<Piece>) {
    let below = |step| [&path[..], &[step]].concat();
    let bytes = value.to_string().len();
    let is_large = bytes > WHOLE_BYTES;
    // An object in a list is an entry, such as a note, and is kept whole if a reply can hold it.
    let is_entry = matches!(path.last(), Some(Step::Index(_))) && bytes < WHOLE_ENTRY_BYTES;
    match value {
        Value::Object(fields) if is_large && !is_entry => {
            fields
                .into_iter()
                .for_each(|(key, it)| cut(it, below(Step::Key(key)), pieces));
        }
        Value::Array(items) if is_large => {
            items
                .into_iter()
                .enumerate()
                .for_each(|(at, it)| cut(it, below(Step::Index(at)), pieces));
        }
        value => pieces.push(Piece {
            order: pieces.len(),
            path,
            value,
        }),
    }
}

fn joined(pieces: &[Piece]) -> Value {
    let mut pieces: Vec<&Piece> = pieces.iter().collect();
    pieces.sort_by_key(|piece| piece.order);
    join_at(&pieces, 0)
}

/// The pieces agree on the first `depth` steps of their paths.
fn join_at(pieces: &[&Piece], depth: usize) -> Value {
    let members = pieces.chunk_by(|one, other| one.path.get(depth) == other.path.get(depth));
    let mut whole = Value::Null;
    for member in members {
        match member[0].path.get(depth) {
            None => whole = member[0].value.clone(),
            Some(Step::Key(key)) => whole[key] = join_at(member, depth + 1),
            Some(Step::Index(_)) => match &mut whole {
                Value::Array(items) => items.push(join_at(member, depth + 1)),
                _ => whole = json!([join_at(member, depth + 1)]),
            },
        }
    }
    whole
}
