//! `subscribe_events`

use std::sync::mpsc::channel;
use std::time::Duration;

use serde_json::{Value, json};

use super::serve;
use super::stand_in::{StandIn, TIME};
use crate::support::{Scratch, eventually, text};

fn update(id: u32, message: &str) -> Value {
    let data = json!({"id": id, "role": "agent", "message": message, "time": TIME});
    json!({"event": "message_update", "data": data})
}

fn status(status: &str) -> Value {
    json!({"event": "status_change", "data": {"status": status, "agent_type": "goose"}})
}

fn error(message: &str) -> Value {
    json!({"event": "agent_error", "data": {"message": message, "level": "error", "time": TIME}})
}

fn framed(event: &Value) -> String {
    format!(
        "event: {}\ndata: {}\n\n",
        text(&event["event"]),
        event["data"]
    )
}

fn listen(api: &StandIn, timeout: u32) -> Value {
    let scratch = Scratch::new();
    let reply = serve(&scratch, &api.url()).ok("subscribe_events", json!({"timeout": timeout}));
    assert!(reply.to_string().chars().count() <= 40_000);
    assert_eq!(
        api.requests()
            .into_iter()
            .map(|request| request.route)
            .collect::<Vec<_>>(),
        ["GET /events"]
    );
    reply
}

/// Sends `stream` in chunks of `size` bytes, and drops the connection without a last chunk.
fn dropping(stream: String, size: usize) -> StandIn {
    StandIn::start(move |_, wire| {
        wire.begin_events()?;
        for chunk in stream.as_bytes().chunks(size) {
            std::thread::sleep(Duration::from_micros(200));
            wire.chunk(chunk)?;
        }
        Ok(())
    })
}

#[test]
fn events_split_at_every_byte_outlast_a_dropped_stream() {
    let kept = [
        status("running"),
        error("Out of quota"),
        update(1, "né 🦀\nok"),
        status("stable"),
    ];
    let mut stream = framed(&update(1, "n"));
    stream.extend(kept.iter().map(framed));
    stream += ": comment\n\nevent: novel\ndata: {}\n\nevent: status_change\ndata: {\n\n";
    stream += &framed(&update(1, "cut off"))[..60];
    let reply = listen(&dropping(stream, 1), 600);
    assert_eq!(reply["events"], json!(kept));
    assert_eq!(reply["ended"], "disconnected");
    assert!(text(&reply["warnings"][0]).contains("ended early"));
    assert!(text(&reply["warnings"][1]).ends_with(": 2."));
}

#[test]
fn it_returns_at_its_timeout_from_a_quiet_stream_and_from_an_endless_line() {
    for is_endless in [false, true] {
        let api = StandIn::start(move |_, wire| {
            wire.begin_events()?;
            wire.chunk(framed(&status("stable")) + "data: ")?;
            if !is_endless {
                return wire.hold();
            }
            loop {
                wire.chunk([b'x'; 8_192])?;
            }
        });
        let reply = listen(&api, 3);
        assert_eq!(reply["events"], json!([status("stable")]));
        assert_eq!(reply["ended"], "timeout");
    }
}

#[test]
fn a_flood_keeps_the_latest_status_and_the_end_of_the_latest_message() {
    let mut stream = framed(&update(0, &"x".repeat(5 << 20)));
    stream.extend((1..200).map(|id| framed(&update(id, &"old ".repeat(100)))));
    let long = format!("{}The end", "é\n".repeat(30_000));
    stream.extend([update(200, &long), status("stable")].iter().map(framed));
    stream.extend((0..100).map(|count| framed(&error(&format!("{count:0>300}")))));
    let reply = listen(&dropping(stream, 60_000), 600);
    let events = reply["events"].as_array().unwrap();
    let cut = events[0]["data"]["omittedChars"].as_u64().unwrap() as usize;
    assert!(
        text(&events[0]["data"]["message"])
            .chars()
            .eq(long.chars().skip(cut))
            && cut < 50_000
    );
    assert_eq!(events[1], status("stable"));
    assert_eq!(events.last(), Some(&error(&format!("{:0>300}", 99))));
    assert_eq!(reply["truncated"], true);
    assert_eq!(reply["omitted"], 301 - events.len());
}

#[test]
fn a_bad_timeout_and_an_answer_that_is_no_stream_are_errors() {
    let scratch = Scratch::new();
    let api = StandIn::start(|_, wire| wire.send(200, "text/html", ""));
    let mut server = serve(&scratch, &api.url());
    for timeout in [0.0, -1.0, 30_000.0, 1e300] {
        server.fails(
            "INVALID_PARAMS",
            "subscribe_events",
            json!({"timeout": timeout}),
        );
    }
    let error = server.fails("UPSTREAM_ERROR", "subscribe_events", json!({}));
    assert!(text(&error["message"]).contains("text/html"));
}

#[test]
fn a_waiting_call_holds_up_no_other_and_hangs_up_when_cancelled() {
    let (hung_up, hang_ups) = channel();
    let api = StandIn::start(move |request, wire| {
        if request.route == "GET /events" {
            wire.begin_events()?;
        }
        let _ = wire.hold();
        hung_up.send(()).map_err(std::io::Error::other)
    });
    let scratch = Scratch::new();
    let mut server = serve(&scratch, &api.url());
    let waiting = [
        server.send_call("subscribe_events", json!({"timeout": 600})),
        server.send_call("agent_send_message", json!({"content": "Go"})),
    ];
    eventually("both requests arrive", || api.requests().len() == 2);
    server.ok("notepad_write_manual", json!({"content": "meanwhile"}));
    assert!(hang_ups.try_recv().is_err());
    for id in waiting {
        server.notify("notifications/cancelled", json!({"requestId": id}));
        hang_ups.recv_timeout(Duration::from_secs(30)).unwrap();
    }
    assert!(server.finish().success());
}
