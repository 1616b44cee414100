//! JSON-RPC batches over HTTP.

use serde_json::json;

use super::client::{MCP_HEADERS, Server};
use crate::batches::{assert_answers_mixed_batch, mixed_batch};
use crate::support::{Era, Scratch};

#[test]
fn a_batch_gets_one_array_within_a_session_that_has_batches() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let session = server.mcp(Era::Legacy, "").headers;
    for (headers, status) in [
        (
            format!("{session}MCP-Protocol-Version: 2025-06-18\r\n"),
            400,
        ),
        (format!("{MCP_HEADERS}Mcp-Session-Id: unknown\r\n"), 404),
        (MCP_HEADERS.into(), 400),
    ] {
        assert_eq!(
            server.post(&headers, &mixed_batch()).status,
            status,
            "{headers}"
        );
    }
    assert!(!scratch.place("notepad.md").exists());

    assert_answers_mixed_batch(&server.post(&session, &mixed_batch()).json());
    let notices = json!([{"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}]);
    let accepted = server.post(&session, &notices.to_string());
    assert_eq!((accepted.status, accepted.body.as_str()), (202, ""));
    assert_eq!(server.post(&session, "[]").json()["error"]["code"], -32600);
}
