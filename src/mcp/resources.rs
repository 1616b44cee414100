//! The store's files as resources, such as `agi-mcp:///notepad.md`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents};
use serde_json::json;

use crate::format::Source;
use crate::model::{Diagnostic, Error};
use crate::store::{LOCAL_NOTEPAD, Store};
use crate::tools::ServerOptions;

const PREFIX: &str = "agi-mcp:///";
const PAGE: usize = 500;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Markdown and JSON, but nothing of the program's own in `local/`.
pub fn is_resource(path: &str) -> bool {
    let is_plain = path
        .split('/')
        .all(|name| !name.is_empty() && !name.starts_with(['.', '#']));
    let is_local = path
        .get(..6)
        .is_some_and(|folder| folder.eq_ignore_ascii_case("local/"));
    is_plain
        && (!is_local || path == LOCAL_NOTEPAD)
        && (path.ends_with(".md") || path.ends_with(".json"))
}

pub fn path_of(uri: &str) -> Result<String, ErrorData> {
    let path = uri
        .strip_prefix(PREFIX)
        .and_then(|path| percent_decode_str(path).decode_utf8().ok());
    path.filter(|path| is_resource(path))
        .map(String::from)
        .ok_or_else(|| not_found(uri))
}

fn not_found(uri: &str) -> ErrorData {
    ErrorData::resource_not_found("The store has no such file", Some(json!({"uri": uri})))
}

pub fn protocol_error(error: impl Into<Error>) -> ErrorData {
    let error = error.into();
    ErrorData::internal_error(error.message.clone(), Some(json!(error)))
}

fn mime_type(path: &str) -> &'static str {
    if path.ends_with(".json") {
        "application/json"
    } else {
        "text/markdown"
    }
}

/// Sorted.
pub fn paths(store: &Store) -> Vec<String> {
    let mut paths = store.paths("").unwrap_or_default();
    paths.extend(store.metadata(LOCAL_NOTEPAD).map(|_| LOCAL_NOTEPAD.into()));
    paths.retain(|path| is_resource(path));
    paths.sort_by(|one, other| rank(one).cmp(&rank(other)));
    paths
}

/// The few top-level files come before the many in folders.
fn rank(path: &str) -> (bool, &str) {
    (path.contains('/'), path)
}

/// Empty where there is no project: some clients give up on a server whose listing fails.
pub fn list(options: &ServerOptions, cursor: Option<String>) -> ListResourcesResult {
    let paths = options
        .open_call()
        .map(|call| paths(call.store()))
        .unwrap_or_default();
    let start = cursor.map_or(0, |cursor| {
        paths.partition_point(|path| rank(path) < rank(&cursor))
    });
    let resources = paths.iter().skip(start).take(PAGE).map(|path| {
        let uri = format!("{PREFIX}{}", utf8_percent_encode(path, ESCAPED));
        Resource::new(uri, path).with_mime_type(mime_type(path))
    });
    let page = ListResourcesResult::with_all_items(resources.collect());
    ListResourcesResult {
        next_cursor: paths.get(start + PAGE).cloned(),
        ..page
    }
}

/// The text as it is, so that a file which cannot be understood can still be looked at.
pub fn read(options: &ServerOptions, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let path = path_of(uri)?;
    let store = options
        .open_call()
        .map_err(|_| not_found(uri))?
        .store()
        .clone();
    let bytes = store
        .read_bytes(&path)
        .map_err(protocol_error)?
        .ok_or_else(|| not_found(uri))?;
    let in_file = |problem: Diagnostic| protocol_error(problem.in_file(store.display_path(&path)));
    let text = Source::decode(&bytes).map_err(in_file)?.text;
    Ok(ReadResourceResult::new(vec![
        ResourceContents::text(text, uri).with_mime_type(mime_type(&path)),
    ]))
}
