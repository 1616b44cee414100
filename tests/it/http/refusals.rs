//! Requests that are turned away, and servers that do not start.

use serde_json::json;

use super::client::{MCP_HEADERS, Server, message};
use crate::support::{Era, Ran, Scratch};

/// The status that a plain request and one of MCP both get with these headers.
#[track_caller]
fn status(server: &Server, headers: &str) -> u16 {
    let plain = server.post(headers, &message("asr_got.query", json!({"query": "Why?"})));
    let write = json!({"name": "notepad_write_manual", "arguments": {"content": "Let in"}});
    let mcp = server
        .mcp(Era::Modern, headers)
        .request("tools/call", write);
    assert_eq!(plain.status, mcp.status, "{plain:#?} {mcp:#?}");
    plain.status
}

#[test]
fn a_foreign_origin_or_host_is_refused() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    for headers in [
        "Origin: https://foreign.example\r\n",
        "Origin: null\r\n",
        "Origin: http://127.0.0.1:1\r\n",
        "Host: foreign.example\r\n",
        "Host: foreign.example\r\nOrigin: http://foreign.example\r\n",
    ] {
        assert_eq!(status(&server, headers), 403, "{headers}");
    }
    assert!(!scratch.place("").exists());
    assert_eq!(
        status(&server, &format!("Origin: http://{}\r\n", server.address)),
        200
    );
    assert!(scratch.read("notepad.md").contains("Let in"));
}

#[test]
fn a_token_that_is_set_is_required_and_never_logged() {
    let scratch = Scratch::new();
    let settings = [("AGI_MCP_TOKEN", "open-sesame"), ("AGI_MCP_LOG", "trace")];
    let server = Server::of(scratch.command(&["serve"]).envs(settings));
    assert_eq!(status(&server, ""), 401);
    assert_eq!(status(&server, "Authorization: Bearer open\r\n"), 401);
    for method in ["GET", "DELETE"] {
        let response = server.exchange(&format!(
            "{method} /mcp HTTP/1.0\r\nHost: localhost\r\n\r\n"
        ));
        assert_eq!(
            (response.status, response.header("www-authenticate")),
            (401, Some("Bearer"))
        );
    }
    assert!(!scratch.place("").exists());
    let bearer = "Authorization: Bearer open-sesame\r\n";
    assert_eq!(status(&server, bearer), 200);
    server.mcp(Era::Legacy, bearer).result("ping", json!({}));
    let log = server.log();
    assert!(
        log.contains("Let in") && !log.contains("open-sesame"),
        "{log}"
    );
}

#[test]
fn an_oversized_body_is_refused() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let request = message("initialize", json!({}));
    let padded = |length: usize| request.clone() + &" ".repeat(length - request.len());
    assert_eq!(server.post("", &padded(4 << 20)).status, 200);
    let body = padded((4 << 20) + 1);
    assert_eq!(server.post("", &body).status, 413);
    assert_eq!(server.post(MCP_HEADERS, &body).status, 413);

    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
    let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    let chunked = format!("{head}Transfer-Encoding: chunked\r\n\r\n{chunks}");
    assert_eq!(server.exchange(&chunked).status, 413);
    // This body never comes, so the answer cannot have waited for it.
    assert_eq!(
        server
            .exchange(&format!("{head}Content-Length: 9000000000\r\n\r\n"))
            .status,
        413
    );
}

#[test]
fn arguments_that_cannot_be_read_fail_the_call_as_on_stdio() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let deep = "[".repeat(1_000) + &"]".repeat(1_000);
    for (unreadable, code) in [
        (r#""cut \ud83d""#, "INVALID_PARAMS"),
        (&deep, "LIMIT_EXCEEDED"),
    ] {
        let post = |headers: &str, body: String| {
            let response = server
                .post(headers, &body.replace(r#""HERE""#, unreadable))
                .json();
            assert_eq!(response["id"], 7, "{response}");
            response
        };
        for era in [Era::Legacy, Era::Modern] {
            let call = json!({"name": "notepad_write_manual", "arguments": {"content": "HERE"}});
            let (headers, body) = server.mcp(era, "").headers_and_body("tools/call", call);
            let response = post(&headers, body);
            assert_eq!(
                response["result"]["structuredContent"]["error"]["code"], code,
                "{response}"
            );
        }
        let plain = post("", message("asr_got.query", json!({"query": "HERE"})));
        assert_eq!(plain["error"]["data"]["details"]["code"], code, "{plain}");
        assert_eq!(
            post("", message("shutdown", json!({"why": "HERE"})))["error"]["code"],
            -32700
        );
    }
    assert!(!scratch.place("").exists());
}

#[test]
fn it_says_why_it_does_not_start() {
    let scratch = Scratch::new();
    let refused = |ran: Ran, code, why: &str| {
        assert!(ran.code == code && ran.stderr.contains(why), "{ran:#?}");
    };
    // The test holds the port, so that it could not be bound even without the rule.
    let held = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let every_interface = format!("0.0.0.0:{}", held.local_addr().unwrap().port());
    refused(
        scratch.run(&["serve", "--http", &every_interface]),
        1,
        "Set AGI_MCP_TOKEN",
    );
    refused(
        scratch.run(&["serve", "--http", "nowhere"]),
        2,
        "give a port",
    );
    refused(
        scratch.run(&["--http=0", "call", "notepad_read"]),
        2,
        "do not apply",
    );
    let mut at_home = scratch.command(&["serve", "--http", "0"]);
    refused(
        Ran::of(at_home.current_dir(&scratch.home), ""),
        1,
        "not taken for a project",
    );
    let first = Server::start(&scratch);
    refused(
        scratch.run(&["serve", "--http", &first.address]),
        1,
        "Cannot listen on",
    );
}
