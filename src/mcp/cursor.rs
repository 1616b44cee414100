//! The cursors of MCP's lists. Each carries a checksum, which shows that this server gave it out.

use rmcp::ErrorData;
use rmcp::model::PaginatedRequestParams;
use serde_json::Value;

use crate::model::digest;

/// Returns the cursor of the page that starts at `key`.
pub fn starting_at(key: &str) -> String {
    format!("{}:{key}", &digest(key)[..8])
}

/// Returns the key at which the requested page starts, or `None` for the first page.
pub fn start_of(request: Option<PaginatedRequestParams>) -> Result<Option<String>, ErrorData> {
    let Some(cursor) = given_in(request) else {
        return Ok(None);
    };
    match cursor.split_once(':') {
        Some((_, key)) if starting_at(key) == cursor => Ok(Some(key.into())),
        _ => Err(unknown_cursor_error()),
    }
}

/// Fails on any cursor. This is for a list that always comes in one page.
pub fn refuse_any(request: Option<PaginatedRequestParams>) -> Result<(), ErrorData> {
    match given_in(request) {
        Some(_) => Err(unknown_cursor_error()),
        None => Ok(()),
    }
}

/// Fails on a list's cursor that is no string, which rmcp would take for none.
pub fn check_type(request: &Value) -> Result<(), ErrorData> {
    let is_list = request["method"]
        .as_str()
        .is_some_and(|method| method.ends_with("/list"));
    match &request["params"]["cursor"] {
        Value::Null | Value::String(_) => Ok(()),
        _ if is_list => Err(unknown_cursor_error()),
        _ => Ok(()),
    }
}

/// Some clients ask for the first page with an empty cursor.
fn given_in(request: Option<PaginatedRequestParams>) -> Option<String> {
    request?.cursor.filter(|cursor| !cursor.is_empty())
}

fn unknown_cursor_error() -> ErrorData {
    let message = "This list gave out no such cursor. Pass its nextCursor unchanged, or none.";
    ErrorData::invalid_params(message, None)
}
