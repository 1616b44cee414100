//! No acknowledged write is lost: not to other processes, a crash, a full disk or an editor.

use std::io::Write;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, Scratch};

/// One of several kinds of write, each of which leaves `<mark>` in the store.
fn mixed_write(number: usize, mark: &str) -> (&'static str, Value) {
    let text = format!("<{mark}>");
    match number % 6 {
        0 => ("notepad_write_working", json!({"content": text})),
        1 => ("notepad_write_manual", json!({"content": text})),
        2 => (
            "project_memory_add_note",
            json!({"category": "test", "content": text}),
        ),
        3 => ("project_memory_add_directive", json!({"directive": text})),
        4 => (
            "project_memory_write",
            json!({"memory": {"conventions": [text]}, "merge": true}),
        ),
        _ => (
            "state_write",
            json!({"mode": "swarm", "state": {text: 1}, "merge": true}),
        ),
    }
}

/// All that the tools read back, with no file broken.
fn everything(server: &mut Client) -> String {
    let mut all = String::new();
    for (tool, mut arguments) in [
        ("notepad_read", json!({})),
        ("project_memory_read", json!({})),
        ("state_read", json!({"mode": "swarm"})),
    ] {
        loop {
            let page = server.ok(tool, arguments.clone());
            assert!(page["warnings"].is_null(), "{page}");
            all += &page.to_string();
            let Some(cursor) = page.get("nextCursor") else {
                break;
            };
            arguments["cursor"] = cursor.clone();
        }
    }
    all
}

fn assert_each_once(all: &str, marks: impl IntoIterator<Item = String>) {
    for mark in marks {
        assert_eq!(all.matches(&format!("<{mark}>")).count(), 1, "{mark}");
    }
}

#[test]
fn eight_processes_keep_all_eight_hundred_writes() {
    let scratch = Scratch::new();
    std::thread::scope(|scope| {
        for process in 0..8 {
            let mut server = scratch.serve();
            scope.spawn(move || {
                for number in 0..100 {
                    let (tool, arguments) =
                        mixed_write(number + process, &format!("{process}-{number}"));
                    server.ok(tool, arguments);
                }
            });
        }
    });
    let marks = (0..800).map(|n| format!("{}-{}", n / 100, n % 100));
    assert_each_once(&everything(&mut scratch.serve()), marks);
}

#[test]
fn a_kill_at_any_moment_loses_no_acknowledged_write_and_blocks_nobody() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(9);
    let mut acknowledged = Vec::new();
    let mut unanswered = 0;
    for round in 0..30 {
        let mut server = scratch.serve();
        let marks = (0..24).map(|number| (number, format!("{round}-{number}")));
        let sent: Vec<_> = marks
            .map(|(number, mark)| {
                let (tool, arguments) = mixed_write(number + round, &mark);
                (server.send_call(tool, arguments), mark)
            })
            .collect();
        // A lock left behind would make this first write fail.
        assert_eq!(server.reply(sent[0].0)["success"], true);
        std::thread::sleep(Duration::from_micros(random.u64(..12_000)));
        server.child.kill().unwrap();
        for (id, mark) in sent.into_iter().skip(1) {
            match server.next_where(|message| message["id"] == id) {
                Some(response) if response["result"]["isError"] == false => acknowledged.push(mark),
                Some(response) => panic!("{response}"),
                None => unanswered += 1,
            }
        }
        acknowledged.push(format!("{round}-0"));
    }
    assert!(unanswered > 0, "no kill fell among the writes");
    assert_each_once(&everything(&mut scratch.serve()), acknowledged);
}

#[test]
fn lines_appended_by_hand_during_writes_are_all_kept() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.ok("notepad_write_manual", json!({"content": "first"}));
    let ids: Vec<_> = (0..100)
        .map(|n| {
            server.send_call(
                "notepad_write_manual",
                json!({"content": format!("<tool-{n}>")}),
            )
        })
        .collect();
    for number in 0..100 {
        let mut file = std::fs::File::options()
            .append(true)
            .open(scratch.place("notepad.md"))
            .unwrap();
        file.write_all(format!("<hand-{number}>\n").as_bytes())
            .unwrap();
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(
        ids.into_iter()
            .all(|id| server.reply(id)["success"] == true)
    );
    let marks = (0..100).flat_map(|n| [format!("tool-{n}"), format!("hand-{n}")]);
    assert_each_once(&everything(&mut server), marks);
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_an_error_and_leaves_the_old_content() {
    use crate::support::{BINARY, Ran};

    let scratch = Scratch::new();
    scratch.call("notepad_write_manual", json!({"content": "old"}));
    let before = scratch.read("notepad.md");
    let script = r#"trap '' XFSZ; ulimit -f 4; exec "$0" call notepad_write_manual -"#;
    let arguments = json!({"content": "x".repeat(20_000)}).to_string();
    let ran = Ran::of(
        scratch.program("sh").args(["-c", script, BINARY]),
        &arguments,
    );
    assert_eq!(ran.json()["error"]["code"], "DATABASE_ERROR");
    assert_eq!(scratch.read("notepad.md"), before);
}

#[test]
fn any_text_comes_back_from_every_write_tool() {
    const PARTS: [&str; 20] = [
        "## MANUAL",
        "### 2026-01-01 10:00",
        "<!-- id: 5 -->",
        "<!--",
        "-->",
        "```",
        "---",
        "=======",
        "<<<<<<< HEAD",
        ">>>>>>> x",
        "\\",
        "\n",
        "\n",
        "\n\n",
        " ",
        "\"",
        "é日本🙂",
        "- source: x",
        "\0",
        "// {",
    ];
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..40 {
        let parts: String = (0..random.usize(1..12))
            .map(|_| PARTS[random.usize(..PARTS.len())])
            .collect();
        let text = if parts.trim().is_empty() {
            "x"
        } else {
            parts.trim()
        };
        for section in ["priority", "working", "manual"] {
            let id = server.ok(
                &format!("notepad_write_{section}"),
                json!({"content": text}),
            )["id"]
                .take();
            let content = server.ok("notepad_read", json!({"section": section}))["content"].take();
            assert!(
                content
                    .as_str()
                    .unwrap()
                    .ends_with(&format!("{text}\n<!-- id: {id} -->")),
                "{text:?}"
            );
        }
        server.ok(
            "project_memory_write",
            json!({"memory": {"build": {text: text}, "notes": [], "directives": []}}),
        );
        server.ok(
            "project_memory_add_note",
            json!({"category": text, "content": text}),
        );
        server.ok(
            "project_memory_add_directive",
            json!({"directive": text, "context": text}),
        );
        server.ok(
            "state_write",
            json!({"mode": "ralph", "current_phase": text}),
        );
        let memory = server.ok("project_memory_read", json!({}))["memory"].take();
        let note = &memory["notes"][0];
        let directive = &memory["directives"][0];
        let state = server.ok("state_read", json!({"mode": "ralph"}))["state"].take();
        let read = [
            &memory["build"][text],
            &note["category"],
            &note["content"],
            &directive["directive"],
            &directive["context"],
            &state["current_phase"],
        ];
        assert_eq!(read, [text; 6]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_idle_server_lets_go_of_the_files_that_it_replaced() {
    let scratch = Scratch::new();
    scratch.write("notepad.md", "## MANUAL\n\nfirst\n");
    let mut server = scratch.serve();
    for _ in 0..3 {
        server.ok("notepad_write_manual", json!({"content": "more"}));
    }
    let store = scratch.place("");
    crate::support::eventually("no old notepad is open", || {
        let open = std::fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap();
        let mut targets = open.filter_map(|fd| fd.ok()?.path().read_link().ok());
        !targets.any(|target| target.starts_with(&store))
    });
}

#[cfg(unix)]
#[test]
fn a_server_finds_an_edit_that_its_watcher_never_hears_of() {
    let scratch = Scratch::new();
    scratch.write("memories/fact.md", "a heron");
    let outside = scratch.home.join("outside.md");
    std::fs::hard_link(scratch.place("memories/fact.md"), &outside).unwrap();
    let mut server = scratch.serve();
    let mut finds = |word: &str| {
        let found = server.ok("search_memory", json!({"query": word}));
        found["results"][0]["id"].is_number()
    };
    assert!(finds("heron"));
    std::fs::write(outside, "a walrus").unwrap();
    crate::support::eventually("the edit is found", || finds("walrus"));
}
