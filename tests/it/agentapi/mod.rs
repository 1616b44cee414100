//! The AgentAPI tools. Every call that can reach the network is given an address that its test
//! bound, so that none can reach a real AgentAPI at the default one.

mod events;
mod failures;
mod stand_in;
mod upload;

use std::process::Command;

use serde_json::{Value, json};
use stand_in::{StandIn, TIME};

use crate::support::{Client, Era, Ran, Scratch, column, text};

fn command(scratch: &Scratch, url: &str, args: &[&str]) -> Command {
    let mut command = scratch.command(args);
    command.env("AGENTAPI_BASE_URL", url);
    command
}

fn serve(scratch: &Scratch, url: &str) -> Client {
    Client::start(&mut command(scratch, url, &[]), Era::Legacy)
}

fn message(id: usize, content: &str) -> Value {
    let role = ["agent", "user"][id % 2];
    json!({"id": id, "role": role, "content": content, "time": TIME})
}

#[test]
fn the_toolset_is_off_until_it_is_configured_or_named() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    // Each tool's name, whether it only reads, and whether it takes a project.
    let offered = |mut command: Command| {
        let listed = Client::start(&mut command, Era::Legacy).request("tools/list", json!({}));
        let names = "get_status agent_get_messages agent_send_message upload_file subscribe_events";
        let tools = listed["result"]["tools"].as_array().unwrap().iter();
        let own = tools.filter(|tool| names.split(' ').any(|name| tool["name"] == name));
        own.map(|tool| {
            assert_eq!(tool["annotations"]["openWorldHint"], true);
            let takes_project = tool["inputSchema"]["properties"]["workingDirectory"].is_object();
            json!([
                tool["name"],
                tool["annotations"]["readOnlyHint"],
                takes_project
            ])
        })
        .collect::<Value>()
    };
    let all = json!([
        ["get_status", true, false],
        ["agent_get_messages", true, false],
        ["agent_send_message", false, false],
        ["upload_file", false, true],
        ["subscribe_events", true, false],
    ]);
    assert_eq!(offered(scratch.command(&[])), json!([]));
    assert_eq!(offered(command(&scratch, "", &[])), json!([]));
    assert_eq!(
        offered(command(&scratch, &api.url(), &["--tools", "core"])),
        json!([])
    );
    assert_eq!(offered(command(&scratch, &api.url(), &[])), all);
    assert_eq!(offered(scratch.command(&["--tools", "agentapi"])), all);
    assert_eq!(offered(scratch.command(&["--tools", "all"])), all);
    let reading = offered(command(&scratch, &api.url(), &["--read-only"]));
    assert_eq!(reading, json!([all[0], all[1], all[4]]));
    assert!(api.requests().is_empty());

    // With no content, this call could not reach the network even if it were let through.
    let refusal = scratch.run(&["call", "agent_send_message"]).json();
    assert!(
        text(&refusal["error"]["message"]).contains("--tools agentapi call"),
        "{refusal}"
    );
    let mut named = command(
        &scratch,
        &api.url(),
        &["--tools", "agentapi", "call", "get_status"],
    );
    assert_eq!(Ran::of(&mut named, "").json()["status"], "stable");
}

#[test]
fn status_messages_and_sending_work_without_a_project() {
    let conversation = json!([message(0, "Ready"), message(1, "")]);
    let scratch = Scratch::new();
    let api = StandIn::idle(conversation.clone());
    let mut server = Client::start(
        command(&scratch, &api.url(), &[]).current_dir(&scratch.home),
        Era::Modern,
    );
    assert_eq!(
        server.ok("get_status", json!({})),
        json!({"success": true, "status": "stable", "agent_type": "goose", "transport": "pty"})
    );
    assert_eq!(
        server.ok("agent_get_messages", json!({}))["messages"],
        conversation
    );
    let sent = server.ok("agent_send_message", json!({"content": "Fix \"é\"\n"}));
    assert_eq!(sent, json!({"success": true, "ok": true}));
    server.ok(
        "agent_send_message",
        json!({"content": "\r", "type": "RAW"}),
    );
    for bad in [
        json!({"content": " "}),
        json!({"content": "x", "type": "loud"}),
        json!({}),
    ] {
        server.fails("INVALID_PARAMS", "agent_send_message", bad);
    }
    assert_eq!(
        api.requests()[2..]
            .iter()
            .map(|request| request.json())
            .collect::<Value>(),
        json!([{"content": "Fix \"é\"\n", "type": "user"}, {"content": "\r", "type": "raw"}])
    );
}

#[test]
fn a_long_conversation_is_paged_and_nothing_is_lost() {
    let mut texts: Vec<_> = (0..60)
        .map(|id| format!("{id} {}", "word\n".repeat(300)))
        .collect();
    texts[30] = "\u{1b}[0m é \"".repeat(9_000);
    let messages = texts.iter().enumerate().map(|(id, text)| message(id, text));
    let scratch = Scratch::new();
    let api = StandIn::idle(messages.collect());
    let mut server = serve(&scratch, &api.url());
    let mut read = vec![String::new(); texts.len()];
    let mut cursor = Value::Null;
    loop {
        let page = server.ok("agent_get_messages", json!({"cursor": cursor}));
        assert!(page.to_string().chars().count() <= 40_000);
        assert_eq!(
            column(&page["messages"], "id").last() == Some(&json!(59)),
            cursor.is_null()
        );
        for message in page["messages"].as_array().unwrap().iter().rev() {
            assert_eq!(message["part"].is_u64(), message["id"] == 30);
            read[message["id"].as_u64().unwrap() as usize].insert_str(0, text(&message["content"]));
        }
        cursor = page["nextCursor"].clone();
        if cursor.is_null() {
            break;
        }
    }
    assert!(read == texts);
}

#[test]
fn a_base_url_may_have_a_path_and_credentials_and_loopback_takes_no_proxy() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    let proxy = StandIn::idle(json!([]));
    let url = format!("http://me:a%2Fb@{}/@me/app/", api.place);
    let mut call = command(&scratch, &url, &["call", "get_status"]);
    call.envs(["ALL_PROXY", "HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.url())));
    Ran::of(&mut call, "").ok();
    let request = &api.requests()[0];
    assert_eq!(request.route, "GET /@me/app/status");
    assert_eq!(request.headers["authorization"], "Basic bWU6YS9i");
    assert_eq!(request.headers["host"], api.place);
    assert!(proxy.requests().is_empty());
}

#[test]
fn an_instance_keeps_to_its_tool_list() {
    let scratch = Scratch::new();
    let api = StandIn::idle(json!([]));
    let mut server = serve(&scratch, &api.url());
    for (subagent, is_allowed) in [("explore", false), ("general-purpose", true)] {
        let begun = server.ok(
            "execute_subagent",
            json!({"subagent": subagent, "task": "x"}),
        );
        let arguments = json!({"content": "x", "instance_id": begun["instance_id"]});
        assert_eq!(
            server.call("agent_send_message", arguments)["success"],
            is_allowed
        );
        assert_eq!(api.requests().len(), usize::from(is_allowed));
    }
}
