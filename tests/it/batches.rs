//! JSON-RPC batches on stdio.

use serde_json::{Value, json};

use crate::support::{Client, Era, Scratch, column, text};

pub fn tool_call(id: u64, tool: &str, arguments: Value) -> Value {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

/// A write, a read, a notification and four messages that are wrong in some way.
pub fn mixed_batch() -> String {
    let hello = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let batch = json!([
        tool_call(11, "notepad_write_manual", json!({"content": "Batched"})),
        {"jsonrpc": "2.0", "method": "notifications/roots/list_changed"},
        tool_call(12, "notepad_read", json!({})),
        tool_call(13, "notepad_write_manual", json!({"content": "HALF"})),
        {"jsonrpc": "2.0", "id": 14, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "id": 15, "method": "no/such"},
        7,
    ]);
    batch.to_string().replace("HALF", r"\ud83d")
}

#[track_caller]
pub fn assert_answers_mixed_batch(replies: &Value) {
    let replies = replies.as_array().unwrap();
    let reply_to = |id: Value| replies.iter().find(|reply| reply["id"] == id).unwrap();
    let outcome = |id: u64| &reply_to(id.into())["result"]["structuredContent"];
    assert_eq!(replies.len(), 6, "{replies:?}");
    assert_eq!(outcome(11)["success"], true);
    assert!(text(&outcome(12)["content"]).contains("Batched"));
    assert_eq!(outcome(13)["error"]["code"], "INVALID_PARAMS");
    assert_eq!(reply_to(14.into())["error"]["code"], -32600);
    assert_eq!(reply_to(15.into())["error"]["code"], -32601);
    assert_eq!(reply_to(Value::Null)["error"]["code"], -32600);
}

fn serve_with_batches(scratch: &Scratch) -> Client {
    Client::start_with_version(&mut scratch.command(&[]), Era::Legacy, "2025-03-26")
}

fn exchange(server: &mut Client, line: impl std::fmt::Display) -> Value {
    server.send_bytes(format!("{line}\n").as_bytes());
    server.next_where(|_| true).unwrap()
}

#[test]
fn a_batch_gets_one_array_though_input_ends() {
    let scratch = Scratch::new();
    let mut server = serve_with_batches(&scratch);
    server.send_bytes(mixed_batch().as_bytes());
    server.close_input();
    assert_answers_mixed_batch(&server.next_where(|_| true).unwrap());
    assert_eq!(server.next_where(|_| true), None);
}

#[test]
fn a_batch_does_not_wait_for_a_cancelled_or_repeated_request() {
    let scratch = Scratch::new();
    let mut server = serve_with_batches(&scratch);
    let ping = json!({"jsonrpc": "2.0", "id": 21, "method": "ping"});
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 22}});
    let write = tool_call(22, "notepad_write_manual", json!({"content": "x"}));
    // Notifications alone get no line at all.
    server.send_bytes(format!("[{cancel}]\n").as_bytes());
    let replies = exchange(&mut server, json!([ping, write, cancel, ping]));
    assert_eq!(column(&replies, "id"), [21, 21]);
    assert!(server.finish().success() && !scratch.place("notepad.md").exists());
}

#[test]
fn a_batch_is_refused_whole_if_it_is_malformed_too_long_or_of_a_later_revision() {
    let scratch = Scratch::new();
    let mut server = serve_with_batches(&scratch);
    let too_long = json!(vec![0; 1_001]).to_string();
    for (line, code) in [("[]", -32600), ("[{", -32700), (&too_long, -32600)] {
        assert_eq!(exchange(&mut server, line)["error"]["code"], code);
    }
    let longest = exchange(&mut server, json!(vec![0; 1_000]));
    assert_eq!(column(&longest, "error").len(), 1_000);
    for era in [Era::Legacy, Era::Modern] {
        let mut server = Client::start(&mut scratch.command(&[]), era);
        let refusal = exchange(&mut server, mixed_batch());
        assert!(text(&refusal["error"]["message"]).contains("2025-03-26"));
    }
    assert!(!scratch.place("notepad.md").exists());
}
