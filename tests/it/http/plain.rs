//! JSON-RPC without MCP.

use serde_json::{Value, json};

use super::client::{Server, message};
use crate::support::{Era, Scratch, text};

#[test]
fn a_client_initializes_queries_and_shuts_down() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let hello = json!({"process_id": 1, "client_info": {"client_name": "test"}});
    let greeting = json!({
        "server_name": "agi-mcp",
        "server_version": env!("CARGO_PKG_VERSION"),
        "mcp_version": "2024-11-05",
    });
    for (path, params) in [("/mcp", hello), ("/mcp/", Value::Null)] {
        let response = server.exchange(&server.request(path, "", &message("initialize", params)));
        assert_eq!(
            response.json(),
            json!({"jsonrpc": "2.0", "id": 7, "result": greeting})
        );
    }

    let parameters = json!({"hypotheses": ["The cache is cold"]});
    let query = json!({"query": "Why is it slow?", "session_id": "slow", "parameters": parameters});
    let result = server.plain("asr_got.query", query)["result"].take();
    let fields: Vec<_> = result
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(
        fields.join(" "),
        "answer reasoning_trace_summary graph_state_full confidence_vector session_id execution_time_ms"
    );
    assert!(
        text(&result["answer"]).contains("The cache is cold"),
        "{result}"
    );
    assert_eq!(result["session_id"], "slow");

    let leaving = server.mcp(Era::Legacy, "");
    let staying = server.mcp(Era::Legacy, "");
    let farewell = json!({"jsonrpc": "2.0", "id": 7, "result": null});
    assert_eq!(server.plain("shutdown", json!({})), farewell);
    assert_eq!(leaving.request("shutdown", json!({})).json(), farewell);
    assert_eq!(leaving.request("ping", json!({})).status, 404);
    assert_eq!(staying.request("ping", json!({})).status, 200);
}

#[test]
fn each_fault_has_its_code() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let secret = format!("Is ghp_{} valid?", "aB3dE6gH9".repeat(4));
    for (body, code) in [
        ("{".into(), -32700),
        ("[]".into(), -32600),
        (r#"{"id": {}, "method": "shutdown"}"#.into(), -32600),
        (message("asr_got.ask", json!({})), -32601),
        (message("asr_got.query", json!({})), -32602),
        (message("asr_got.query", json!(["Why?"])), -32602),
        (message("asr_got.query", json!({"query": secret})), -32000),
    ] {
        assert_eq!(
            server.post("", &body).json()["error"]["code"],
            code,
            "{body}"
        );
    }
    let error = &server.plain("asr_got.query", json!({}))["error"];
    assert_eq!(error["data"]["method"], "asr_got.query");
    assert_eq!(error["data"]["details"]["code"], "INVALID_PARAMS");
    let notified = server.post("", r#"{"jsonrpc": "2.0", "method": "shutdown"}"#);
    assert_eq!((notified.status, notified.body.as_str()), (202, ""));
    assert_eq!(server.exchange(&server.request("/", "", "{}")).status, 404);
}

#[test]
fn the_flags_of_serve_apply() {
    let scratch = Scratch::new();
    for flag in ["--read-only", "--tools=core"] {
        let server = Server::of(&mut scratch.command(&[flag]));
        let response = server.plain("asr_got.query", json!({"query": "Why?"}));
        assert_eq!(response["error"]["code"], -32002, "{response}");
    }
    assert!(!scratch.place("").exists());
}
