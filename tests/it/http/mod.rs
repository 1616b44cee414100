//! `serve --http`

mod batches;
mod client;
mod plain;
mod refusals;

use serde_json::json;

use self::client::Server;
use crate::support::{Client, Era, Scratch, text};

#[test]
fn it_offers_what_stdio_offers() {
    let scratch = Scratch::new();
    scratch.write("notepad.md", "## MANUAL\nTyped by hand\n");
    let server = Server::start(&scratch);
    assert!(server.address.starts_with("127.0.0.1:"));
    for era in [Era::Legacy, Era::Modern] {
        let http = server.mcp(era, "");
        let mut stdio = Client::start(&mut scratch.command(&[]), era);
        for list in ["tools", "resources", "prompts"] {
            let method = format!("{list}/list");
            let expected = &stdio.request(&method, json!({}))["result"][list];
            assert_eq!(&http.result(&method, json!({}))[list], expected, "{era:?}");
            for cursor in [json!("nonsense"), json!(5)] {
                let refusal = http.request(&method, json!({"cursor": cursor})).json();
                assert_eq!(refusal["error"]["code"], -32602, "{era:?} {method}");
            }
        }
        let read = http.result("resources/read", json!({"uri": "agi-mcp:///notepad.md"}));
        assert_eq!(read["contents"][0]["text"], "## MANUAL\nTyped by hand\n");
    }
}

#[test]
fn thirty_two_clients_writing_at_once_lose_nothing() {
    let scratch = Scratch::new();
    let server = &Server::start(&scratch);
    let start = &std::sync::Barrier::new(32);
    let texts = |client| (0..3).map(move |round| format!("Client {client} wrote {round}."));
    std::thread::scope(|threads| {
        for client in 0..32 {
            threads.spawn(move || {
                start.wait();
                let session = server.mcp([Era::Legacy, Era::Modern][client % 2], "");
                for content in texts(client) {
                    for tool in ["notepad_write_working", "project_memory_add_note"] {
                        let reply =
                            session.call(tool, json!({"content": content, "category": "test"}));
                        assert_eq!(reply["success"], true, "{reply}");
                    }
                }
            });
        }
    });
    for file in ["notepad.md", "project-memory.json"] {
        let content = scratch.read(file);
        for written in (0..32).flat_map(texts) {
            assert_eq!(content.matches(&written).count(), 1, "{file}: {written}");
        }
    }
    scratch.run(&["check"]).ok();
}

#[test]
fn a_working_directory_cannot_leave_the_project() {
    let scratch = Scratch::repository();
    let other = scratch.beside("project-2");
    other.write("notepad.md", "## MANUAL\nElsewhere\n");
    std::fs::create_dir_all(scratch.root.join("src/deep")).unwrap();
    std::fs::create_dir_all(scratch.root.join("nested/.agi-mcp")).unwrap();
    let mut outside = vec![
        "..",
        "../project-2",
        "../missing",
        "~",
        "~/project-2",
        "/",
        "missing",
    ];
    outside.extend(["src/../../project-2", other.root.to_str().unwrap()]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&scratch.home, scratch.root.join("link")).unwrap();
        outside.extend(["link", "link/project-2", "link/missing", "link/project"]);
    }
    let server = Server::start(&scratch);
    let session = server.mcp(Era::Modern, "");
    let write = |folder: &str| {
        session.call(
            "notepad_write_manual",
            json!({"content": "Here", "workingDirectory": folder}),
        )
    };

    let refusal = write("..");
    assert_eq!(refusal["error"]["code"], "PERMISSION_DENIED");
    for folder in outside {
        assert_eq!(write(folder), refusal, "{folder}");
    }
    let plain = server.plain(
        "asr_got.query",
        json!({"query": "Why?", "workingDirectory": ".."}),
    );
    assert_eq!(plain["error"]["data"]["details"], refusal["error"]);
    assert_eq!(other.read("notepad.md"), "## MANUAL\nElsewhere\n");

    let root = scratch.root.to_str().unwrap();
    // The last two are alike, whether or not the folder that they pass through exists.
    let through = ["../project-2/../project", "../missing/../project"];
    for folder in [".", "src/deep", "src/..", "~/project/src", root]
        .iter()
        .chain(&through)
    {
        assert_eq!(write(folder)["root"], root, "{folder}");
    }
    assert_eq!(
        text(&write("nested")["root"]),
        scratch.root.join("nested").to_str().unwrap()
    );
}

#[test]
fn a_store_that_appears_above_the_project_is_not_walked_up_to() {
    let above = Scratch::new();
    let scratch = above.beside("project/served");
    std::fs::create_dir_all(scratch.root.join("src")).unwrap();
    let server = Server::start(&scratch);
    above.write("notepad.md", "## MANUAL\nAbove\n");
    for arguments in [json!({}), json!({"workingDirectory": "src"})] {
        let reply = server.mcp(Era::Modern, "").call("notepad_read", arguments);
        assert!(!text(&reply["content"]).contains("Above"), "{reply}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_though_a_stream_is_open() {
    use std::io::{Read, Write};

    let scratch = Scratch::new();
    let mut server = Server::start(&scratch);
    let headers = server.mcp(Era::Legacy, "").headers;
    let mut stream = server.connect();
    write!(
        stream,
        "GET /mcp HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"
    )
    .unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    let pid = rustix::process::Pid::from_child(&server.child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    crate::support::eventually("it ends", || server.child.try_wait().unwrap().is_some());
    assert!(server.child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_listen_stream_with_its_result() {
    use std::io::{BufRead, BufReader, Write};

    let scratch = Scratch::new();
    let server = Server::start(&scratch);
    let wanted = json!({"notifications": {"resourcesListChanged": true}});
    let (headers, body) = server
        .mcp(Era::Modern, "")
        .headers_and_body("subscriptions/listen", wanted);
    let mut stream = server.connect();
    stream
        .write_all(server.request("/mcp", &headers, &body).as_bytes())
        .unwrap();
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    assert!(lines.any(|line| line.contains("subscriptions/acknowledged")));
    let pid = rustix::process::Pid::from_child(&server.child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    assert!(lines.any(|line| line.contains(r#""id":7,"result""#)));
}
