//! Resources, and notices of outside edits. How soon they come is the benchmark's matter.

use serde_json::json;

use crate::support::{Client, Era, Scratch, column, text};

const NOTEPAD: &str = "agi-mcp:///notepad.md";

fn subscribed(scratch: &Scratch, era: Era, watch: &str) -> Client {
    let mut server = Client::start(scratch.command(&[]).env("AGI_MCP_WATCH", watch), era);
    if era == Era::Legacy {
        server.request("resources/list", json!({}));
        assert!(
            server.request("resources/subscribe", json!({"uri": NOTEPAD}))["result"].is_object()
        );
    } else {
        let wanted = json!({"resourceSubscriptions": [NOTEPAD], "resourcesListChanged": true});
        server.send("subscriptions/listen", json!({"notifications": wanted}));
        server.notification("notifications/subscriptions/acknowledged");
    }
    server
}

/// Waits for notices until the notepad reads as `expected`.
fn expect(server: &mut Client, expected: Option<&str>) {
    loop {
        assert_eq!(
            server.notification("notifications/resources/updated")["uri"],
            NOTEPAD
        );
        let read = server.request("resources/read", json!({"uri": NOTEPAD}));
        if read["result"]["contents"][0]["text"].as_str() == expected {
            return;
        }
    }
}

#[test]
fn subscribers_hear_of_each_kind_of_save_and_of_the_folder_coming_back() {
    for (era, watch) in [
        (Era::Legacy, "on"),
        (Era::Modern, "on"),
        (Era::Legacy, "off"),
    ] {
        let scratch = Scratch::new();
        let mut server = subscribed(&scratch, era, watch);
        scratch.write("notepad.md", "created");
        expect(&mut server, Some("created"));
        for round in 0..3 {
            scratch.write("notepad.md", format!("in place {round}"));
            expect(&mut server, Some(&format!("in place {round}")));
            scratch.write(".notepad.md.tmp", "renamed");
            std::fs::rename(
                scratch.place(".notepad.md.tmp"),
                scratch.place("notepad.md"),
            )
            .unwrap();
            expect(&mut server, Some("renamed"));
            std::fs::remove_dir_all(scratch.place("")).unwrap();
            expect(&mut server, None);
            scratch.write("notepad.md", "back");
            expect(&mut server, Some("back"));
        }
        assert!(text(&server.ok("notepad_read", json!({}))["content"]).contains("back"));
        server.take_backlog();
        scratch.write("memories/new/typed.md", "a fact");
        server.notification("notifications/resources/list_changed");
    }
}

#[test]
fn resources_are_the_stores_files_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.call("notepad_write_manual", json!({"content": "x"}));
    scratch.write("memories/café au lait.md", "a fact");
    scratch.write("local/private.json", "{}");
    std::fs::write(scratch.root.join("README.md"), "outside").unwrap();
    let mut server = scratch.serve();
    let uris = column(
        &server.request("resources/list", json!({}))["result"]["resources"],
        "uri",
    );
    assert_eq!(
        uris,
        [NOTEPAD, "agi-mcp:///memories/caf%C3%A9%20au%20lait.md"]
    );
    assert_eq!(
        server.request("resources/read", json!({"uri": uris[1]}))["result"]["contents"][0]["text"],
        "a fact"
    );
    for path in [
        "../README.md",
        "%2E%2E/README.md",
        "local/private.json",
        "missing.md",
    ] {
        let read = server.request(
            "resources/read",
            json!({"uri": format!("agi-mcp:///{path}")}),
        );
        assert_eq!(read["error"]["code"], -32002, "{path}");
    }
}
