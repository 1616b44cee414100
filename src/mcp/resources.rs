//! The store's files as resources, such as `agi-mcp:///notepad.md`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents};
use serde_json::json;

use super::cursor;
use crate::format::Source;
use crate::model::Error;
use crate::store::{LOCAL_NOTEPAD, Store, is_editor_temp};
use crate::tools::ServerOptions;

const PREFIX: &str = "agi-mcp:///";
const PAGE_SIZE: usize = 500;
/// The characters that a URI spells with `%`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Returns whether the file is a resource: Markdown or JSON, but not hidden, and not one of the
/// program's own files in `local/`.
pub fn is_resource(path: &str) -> bool {
    let has_plain_names = !path.split('/').any(str::is_empty) && !is_editor_temp(path);
    let is_local = path
        .split_once('/')
        .is_some_and(|(folder, _)| folder.eq_ignore_ascii_case("local"));
    let is_internal = is_local && path != LOCAL_NOTEPAD;
    has_plain_names && !is_internal && (path.ends_with(".md") || path.ends_with(".json"))
}

/// Returns the path in the store that `uri` names, whether or not the file exists.
pub fn path_of(uri: &str) -> Result<String, ErrorData> {
    if let Some(escaped) = uri.strip_prefix(PREFIX)
        && let Ok(path) = percent_decode_str(escaped).decode_utf8()
        && is_resource(&path)
    {
        return Ok(path.into_owned());
    }
    Err(not_found(uri))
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

/// Returns the paths of all resources, in the order in which they are listed.
pub fn paths(store: &Store) -> Vec<String> {
    let mut paths = store.paths("").unwrap_or_default();
    if store.metadata(LOCAL_NOTEPAD).is_some() {
        paths.push(LOCAL_NOTEPAD.into());
    }
    paths.retain(|path| is_resource(path));
    paths.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
    paths
}

/// Puts the few top-level files before the many in folders.
fn sort_key(path: &str) -> (bool, &str) {
    (path.contains('/'), path)
}

/// Returns the page of resources that starts at `first_path`, or where that would be.
///
/// With no project the list is empty, since some clients give up on a server whose listing fails.
pub fn list(options: &ServerOptions, first_path: Option<String>) -> ListResourcesResult {
    let paths = match options.open_call() {
        Ok(call) => paths(call.store()),
        Err(_) => Vec::new(),
    };
    let start = match first_path {
        Some(first) => paths.partition_point(|path| sort_key(path) < sort_key(&first)),
        None => 0,
    };
    let page = paths.iter().skip(start).take(PAGE_SIZE);
    let resources = page.map(|path| resource_at(path)).collect();
    ListResourcesResult {
        next_cursor: paths
            .get(start + PAGE_SIZE)
            .map(|path| cursor::starting_at(path)),
        ..ListResourcesResult::with_all_items(resources)
    }
}

fn resource_at(path: &str) -> Resource {
    let uri = format!("{PREFIX}{}", utf8_percent_encode(path, ESCAPED));
    Resource::new(uri, path).with_mime_type(mime_type(path))
}

/// Returns the file's text unparsed, so that one which cannot be understood can still be seen.
pub fn read(options: &ServerOptions, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let path = path_of(uri)?;
    let call = options.open_call().map_err(|_| not_found(uri))?;
    let store = call.store();
    let Some(bytes) = store.read_bytes(&path).map_err(protocol_error)? else {
        return Err(not_found(uri));
    };
    let source = Source::decode(&bytes)
        .map_err(|problem| protocol_error(problem.in_file(store.display_path(&path))))?;
    let contents = ResourceContents::text(source.text, uri).with_mime_type(mime_type(&path));
    Ok(ReadResourceResult::new(vec![contents]))
}
