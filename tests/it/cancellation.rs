//! Requests that are cancelled, or still open when input ends.

#![cfg(unix)]

use std::fs::File;

use serde_json::json;

use crate::support::{Client, Era, Scratch};

#[test]
fn a_call_that_is_cancelled_before_it_has_written_writes_nothing() {
    for era in [Era::Legacy, Era::Modern] {
        let scratch = Scratch::new();
        let mut server = Client::start(&mut scratch.command(&[]), era);
        server.ok("notepad_write_manual", json!({"content": "Before"}));
        let lock = File::open(scratch.place("local/lock")).unwrap();
        lock.lock().unwrap();

        // The first waits for the lock, and the others for their turn.
        let [first, second, kept] = ["Unwanted 1", "Unwanted 2", "Kept"]
            .map(|content| server.send_call("notepad_write_manual", json!({"content": content})));
        for id in [first, second] {
            server.notify("notifications/cancelled", json!({"requestId": id}));
        }
        assert!(server.request("tools/list", json!({}))["result"].is_object());
        lock.unlock().unwrap();

        assert_eq!(server.reply(kept)["success"], true);
        let notepad = scratch.read("notepad.md");
        assert!(
            notepad.contains("Kept") && !notepad.contains("Unwanted"),
            "{notepad}"
        );
        server.close_input();
        assert_eq!(server.next_where(|_| true), None);
    }
}

#[test]
fn a_listen_stream_ends_with_its_result_when_input_ends() {
    let scratch = Scratch::new();
    let mut server = Client::start(&mut scratch.command(&[]), Era::Modern);
    let ids = ["resourcesListChanged", "promptsListChanged"].map(|wanted| {
        let id = server.send(
            "subscriptions/listen",
            json!({"notifications": {wanted: true}}),
        );
        server.notification("notifications/subscriptions/acknowledged");
        id
    });
    server.close_input();
    for id in ids {
        assert_eq!(server.response(id)["result"]["resultType"], "complete");
    }
    assert!(server.finish().success());
}
