//! `search_memory` with `ids`: those entries whole, with their links.

use serde_json::{Value, json};

use crate::catalog::{Catalog, EntryView, Filter, Query};
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Error, Id, Kind, Result};
use crate::search::asks_for_newest;
use crate::tools::listed::ListedEntry;
use crate::tools::paging::Pages;
use crate::tools::reply::Reply;
use crate::workspace::Call;

const MAX_IDS: usize = 100;
const MAX_LINKS_NAMED: usize = 50;

/// An entry, or a part of one that is too long for a reply.
struct Part {
    key: String,
    result: Value,
}

/// Without words, it returns the entries in the order of the ids. What is named is wanted whatever
/// its state, which the result gives.
pub fn whole_texts(call: &Call, mut query: Query) -> Result<Reply> {
    let ids = query.filter.ids.clone().unwrap_or_default();
    if ids.len() > MAX_IDS {
        return Err(Error::limit(format!(
            "ids may have {MAX_IDS} items. Ask in several calls."
        )));
    }
    query.filter.include_inactive = true;
    query.filter.include_scaffolding = true;
    query.filter.include_sections = true;
    query.filter.include_docs = false;
    let catalog = Catalog::of(call);
    let mut views = if asks_for_newest(&query.text) {
        catalog.warn_of_broken_files(&query.filter.kinds)?;
        catalog.all(&query.filter)?
    } else {
        catalog
            .search(&query)?
            .into_iter()
            .map(|hit| hit.view)
            .collect()
    };
    let docs = docs_among(call, &catalog, not_stored(&catalog, &ids, &views)?)?;
    if query.filter.kinds.is_empty() || query.filter.kinds.contains(&Kind::Doc) {
        views.extend(docs);
    }
    if asks_for_newest(&query.text) {
        views.sort_by_key(|view| ids.iter().position(|id| *id == view.id));
    }
    views.truncate(query.limit);

    let mut parts = Vec::new();
    for view in &views {
        parts.extend(parts_of(view.id, described(&catalog, view)?));
    }
    let render = |page: &[Part]| {
        let results: Vec<&Value> = page.iter().map(|part| &part.result).collect();
        json!({"results": results})
    };
    Ok(Reply::Paged(Pages::new(
        parts,
        |part| part.key.clone(),
        render,
    )))
}

fn not_stored(catalog: &Catalog, ids: &[Id], found: &[EntryView]) -> Result<Vec<Id>> {
    let mut unknown = ids.to_vec();
    unknown.retain(|id| !found.iter().any(|view| view.id == *id));
    if unknown.is_empty() {
        return Ok(unknown);
    }
    // The other arguments may have ruled some out.
    let existing = catalog.all(&Filter {
        ids: Some(unknown.clone()),
        include_sections: true,
        ..Filter::stored(&[])
    })?;
    unknown.retain(|id| !existing.iter().any(|view| view.id == *id));
    Ok(unknown)
}

/// Returns the sections and rules that have these ids, and warns of the other ids.
fn docs_among(call: &Call, catalog: &Catalog, ids: Vec<Id>) -> Result<Vec<EntryView>> {
    let mut docs: Vec<EntryView> = Vec::new();
    let mut unknown = Vec::new();
    for id in ids {
        match catalog.docs().with_id(id)? {
            Some(_) if docs.iter().any(|known| known.id == id) => {}
            Some(doc) => docs.push(doc),
            None => unknown.push(id.to_string()),
        }
    }
    if !unknown.is_empty() {
        call.warn(format!("No entry has the id {}.", unknown.join(", ")));
    }
    Ok(docs)
}

fn described(catalog: &Catalog, view: &EntryView) -> Result<Value> {
    let mut result = json!(ListedEntry::of(view));
    let mut links: Vec<EntryView> = Vec::new();
    for target in catalog
        .links_of(view)?
        .into_iter()
        .flat_map(|link| link.targets)
    {
        if !links.iter().any(|known| known.id == target.id) {
            links.push(target);
        }
    }
    for (key, others) in [
        ("links", links),
        ("backlinks", catalog.backlinks(&view.entry)?),
    ] {
        if !others.is_empty() {
            result[key] = others
                .iter()
                .take(MAX_LINKS_NAMED)
                .map(|other| other.id)
                .collect();
        }
    }
    if let Some(successor) = view.replaced_by {
        result["replacedBy"] = successor.into();
    }
    Ok(result)
}

/// Gives each part of a long text the entry's other fields, its `offset` and `wholeChars`.
fn parts_of(id: Id, mut result: Value) -> Vec<Part> {
    let text = result["text"].take();
    let text = text.as_str().unwrap_or_default();
    let pieces = pieces_of(text);
    let whole_chars = text.chars().count();
    let mut offset = 0;
    let mut parts = Vec::new();
    for piece in &pieces {
        let mut result = result.clone();
        result["text"] = (*piece).into();
        if pieces.len() > 1 {
            result["offset"] = offset.into();
            result["wholeChars"] = whole_chars.into();
        }
        parts.push(Part {
            key: format!("{id}+{offset}"),
            result,
        });
        offset += piece.chars().count();
    }
    parts
}

/// Cuts a text into pieces that each fit in a reply, once JSON has escaped them.
fn pieces_of(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let (mut start, mut used) = (0, 0);
    for (index, character) in text.char_indices() {
        let width = match character {
            '"' | '\\' | '\n' | '\t' => "\\n".len(),
            ..' ' => "\\u0000".len(),
            _ => 1,
        };
        if used + width > ENTRY_CHARS {
            pieces.push(&text[start..index]);
            (start, used) = (index, 0);
        }
        used += width;
    }
    pieces.push(&text[start..]);
    pieces
}
