//! What a failed request says, and that it is not repeated.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::stand_in::StandIn;
use super::{command, serve};
use crate::support::{Ran, Scratch, eventually, text};

/// The error of sending a message to `url`.
fn failed_send(url: &str, timeout_seconds: &str) -> Value {
    let scratch = Scratch::new();
    let mut call = command(
        &scratch,
        url,
        &["call", "agent_send_message", r#"{"content": "Go"}"#],
    );
    let ran = Ran::of(call.env("AGENTAPI_TIMEOUT_SECONDS", timeout_seconds), "");
    assert_eq!(ran.code, 1);
    assert!(!format!("{ran:?}").contains("hunter2"), "{ran:?}");
    ran.json()["error"].take()
}

#[track_caller]
fn assert_upstream(error: &Value, status: Option<u16>, may_have_arrived: bool, says: &[&str]) {
    let message = text(&error["message"]);
    let details = &error["details"];
    assert_eq!(error["code"], "UPSTREAM_ERROR", "{error}");
    assert_eq!(details["status"], json!(status), "{error}");
    assert_eq!(details["mayHaveArrived"], may_have_arrived, "{error}");
    assert_eq!(
        message.contains("may have arrived"),
        may_have_arrived,
        "{error}"
    );
    assert!(text(&details["time"]).starts_with("20") && text(&details["time"]).ends_with('Z'));
    assert!(
        says.iter().all(|words| message.contains(words)) && message.len() < 1_500,
        "{error}"
    );
}

#[test]
fn a_problem_gives_its_real_cause_and_location() {
    let api = StandIn::start(|_, wire| {
        wire.problem(
            422,
            json!({"message": "too odd", "location": "body.content", "value": 1}),
        )
    });
    let error = failed_send(&api.url(), "");
    assert_upstream(
        &error,
        Some(422),
        false,
        &["HTTP 422: too odd (at body.content)"],
    );
    let details = &error["details"];
    assert_eq!(
        [&details["cause"], &details["location"]],
        ["too odd", "body.content"]
    );
    assert_eq!(details["request"], format!("POST {}/message", api.url()));
}

#[test]
fn each_refusal_says_what_to_do_and_the_message_is_sent_once() {
    const PROBLEM: &str = "application/problem+json";
    let busy = json!({"detail": "generic", "errors": [{"message": "not waiting for user input"}]});
    let cases = [
        (
            500,
            PROBLEM,
            busy.to_string(),
            false,
            ["busy", "get_status"],
        ),
        (
            500,
            PROBLEM,
            r#"{"detail": "Gone", "errors": null}"#.into(),
            true,
            [": Gone.", "log"],
        ),
        (
            400,
            "text/plain",
            "Bad host header\n".into(),
            false,
            ["Bad host", "ALLOWED_HOSTS"],
        ),
        (
            401,
            "text/plain",
            "me:hunter2? No".into(),
            false,
            ["me:***", "credentials"],
        ),
        (
            307,
            "text/plain\r\nLocation: /other",
            String::new(),
            false,
            ["Temporary", "Redirects"],
        ),
        (
            503,
            "text/html",
            "<p>Down</p>".repeat(9_000),
            true,
            ["Down", "agent_get_messages"],
        ),
        (
            200,
            "text/html",
            "<html>".into(),
            true,
            ["not AgentAPI's", "AGENTAPI_BASE_URL"],
        ),
    ];
    for (status, kind, body, may_have_arrived, says) in cases {
        let api = StandIn::start(move |_, wire| wire.send(status, kind, &body));
        let error = failed_send(&format!("http://me:hunter2@{}", api.place), "");
        assert_upstream(
            &error,
            Some(status).filter(|status| *status != 200),
            may_have_arrived,
            &says,
        );
        assert_eq!(api.requests().len(), 1);
    }
}

#[test]
fn a_refused_connection_says_to_start_agentapi() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let place = listener.local_addr().unwrap();
    // The connection keeps the closed port from being given to another test.
    let _held = (
        TcpStream::connect(place).unwrap(),
        listener.accept().unwrap(),
    );
    drop(listener);
    for scheme in ["http", "https"] {
        let error = failed_send(&format!("{scheme}://me:hunter2@{place}"), "");
        assert_upstream(
            &error,
            None,
            false,
            &["refused", "Start AgentAPI", &place.to_string()],
        );
    }
}

#[test]
fn https_begins_a_tls_handshake() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let first_bytes = std::thread::spawn(move || {
        let mut bytes = [0; 2];
        listener.accept().unwrap().0.read_exact(&mut bytes).unwrap();
        bytes
    });
    assert_eq!(failed_send(&url, "")["code"], "UPSTREAM_ERROR");
    assert_eq!(first_bytes.join().unwrap(), [22, 3]);
}

#[test]
fn after_a_timeout_or_a_hang_up_the_message_may_have_arrived() {
    let silent = StandIn::start(|_, wire| wire.hold());
    let error = failed_send(&silent.url(), "3");
    assert_upstream(
        &error,
        None,
        true,
        &[
            "timed out",
            "look for it with subscribe_events",
            "--experimental-acp",
        ],
    );
    let abrupt = StandIn::start(|_, _| Ok(()));
    assert_upstream(
        &failed_send(&abrupt.url(), ""),
        None,
        true,
        &["agent_get_messages"],
    );
    assert_eq!([silent.requests().len(), abrupt.requests().len()], [1, 1]);
}

#[test]
fn a_bad_setting_is_named_and_not_echoed_and_spoils_no_other_tool() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    for url in [
        "HOST",
        "ftp://me:hunter2@HOST",
        "http://HOST/?key=hunter2",
        "http://HOST/ hunter2",
    ] {
        let mut server = serve(&scratch, &url.replace("HOST", &api.place));
        let error = server
            .fails("INVALID_PARAMS", "get_status", json!({}))
            .to_string();
        assert!(
            error.contains("AGENTAPI_BASE_URL") && !error.contains("hunter2"),
            "{error}"
        );
        server.ok("notepad_read", json!({}));
    }
    assert!(text(&failed_send(&api.url(), "0")["message"]).contains("AGENTAPI_TIMEOUT_SECONDS"));
    assert!(api.requests().is_empty());
}

#[test]
fn a_request_that_may_wait_for_an_acp_turn_points_to_the_events() {
    let scratch = Scratch::new();
    let busy = StandIn::start(|_, wire| wire.hold());
    let proxy = StandIn::start(|_, wire| wire.send(504, "text/plain", ""));
    for (api, tool) in [(&busy, "get_status"), (&proxy, "agent_get_messages")] {
        let mut call = command(&scratch, &api.url(), &["call", tool]);
        let reply = Ran::of(call.env("AGENTAPI_TIMEOUT_SECONDS", "3"), "").json();
        let message = text(&reply["error"]["message"]);
        assert!(
            message.contains("follow it with subscribe_events") && !message.contains("restart"),
            "{message}"
        );
    }
}

#[test]
fn listening_stops_when_input_ends_and_keeps_what_was_heard() {
    let scratch = Scratch::new();
    let api = StandIn::start(|_, wire| {
        wire.begin_events()?;
        wire.chunk("event: status_change\ndata: {\"status\": \"running\"}\n\n")?;
        wire.hold()
    });
    let mut server = serve(&scratch, &api.url());
    let id = server.send_call("subscribe_events", json!({"timeout": 600}));
    eventually("it listens", || !api.requests().is_empty());
    server.close_input();
    let reply = server.reply(id);
    assert_eq!(reply["events"][0]["data"]["status"], "running", "{reply}");
    assert_eq!(reply["ended"], "disconnected");
    assert!(server.finish().success());
}
