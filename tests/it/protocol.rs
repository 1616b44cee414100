use serde_json::{Value, json};

use crate::support::{Client, Era, Ran, Scratch, column, text};

#[test]
fn both_eras_get_tools_replies_and_the_priority_context() {
    let scratch = Scratch::new();
    scratch.write("notepad.md", "## Priority\nNever deploy on Fridays\n");
    for era in [Era::Legacy, Era::Modern] {
        let mut server = Client::start(&mut scratch.command(&["serve"]), era);
        assert!(text(&server.greeting["instructions"]).ends_with("Never deploy on Fridays"));
        let tools = server.request("tools/list", json!({}))["result"]["tools"].take();
        assert!(column(&tools, "name").contains(&json!("state_get_status")));
        for (tool, is_error) in [("notepad_read", false), ("notepad_write_manual", true)] {
            let result = server.request("tools/call", json!({"name": tool}))["result"].take();
            assert_eq!(result["isError"], is_error);
            assert_eq!(
                text(&result["content"][0]["text"]),
                result["structuredContent"].to_string()
            );
        }
        assert_eq!(
            server.request("tools/call", json!({"name": "nope"}))["error"]["code"],
            -32602
        );
        assert_eq!(server.take_backlog(), [] as [Value; 0]);
        assert!(server.finish().success());
    }
}

#[test]
fn pipelined_calls_land_in_order_and_are_answered_though_input_ends() {
    for era in [Era::Legacy, Era::Modern] {
        let scratch = Scratch::new();
        let mut server = Client::start(&mut scratch.command(&[]), era);
        let mut ids = Vec::new();
        for number in 0..100 {
            ids.push(server.send_call(
                "notepad_write_manual",
                json!({"content": format!("<{number}>")}),
            ));
            // A request that never reaches a tool must pass its turn on too.
            server.send_call("no_such_tool", json!({}));
        }
        let read = server.send_call("notepad_read", json!({}));
        server.close_input();
        assert!(
            ids.into_iter()
                .all(|id| server.reply(id)["success"] == true)
        );
        let content = server.reply(read)["content"].take();
        assert!(
            (0..100)
                .map(|n| text(&content).find(&format!("<{n}>")).unwrap())
                .is_sorted()
        );
        assert!(server.finish().success());
    }
}

#[test]
fn every_request_gets_an_answer_however_malformed() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let call = |id: u64, content: &str| {
        let params =
            format!(r#"{{"name":"notepad_write_manual","arguments":{{"content":{content}}}}}"#);
        format!(r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":{id}}}"#)
    };
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let huge = format!("\"{}\"", "x".repeat(17 << 20));
    let lines = [
        "not json".into(),
        call(71, &deep),
        call(72, r#""cut \ud83d""#),
        call(73, &huge),
        call(74, "\"last\""),
    ];
    server.send_bytes(lines.join("\n").as_bytes());
    server.close_input();
    assert!(
        server
            .next_where(|message| message["error"]["code"] == -32700)
            .is_some()
    );
    assert_eq!(server.reply(71)["error"]["code"], "LIMIT_EXCEEDED");
    assert_eq!(server.reply(72)["error"]["code"], "INVALID_PARAMS");
    assert_eq!(
        server.response(73)["error"]["data"]["error"]["code"],
        "LIMIT_EXCEEDED"
    );
    assert_eq!(server.reply(74)["success"], true);
}

#[test]
fn arguments_are_forgiven_where_the_meaning_is_plain() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let slips = json!({
        "mode": "RALPH", "active": "true", "iteration": "5", "maxIterations": 9.0, "error": null,
        "state": "{\"a\": null}", "wait_for_previous": true, "colour": "red",
    });
    let warnings = server.ok("state_write", slips)["warnings"].take();
    assert!(warnings.as_array().unwrap().len() == 1 && text(&warnings[0]).contains("`colour`"));
    let state = server.ok("state_read", json!({"mode": "ralph"}))["state"].take();
    assert_eq!(
        state,
        json!({"active": true, "iteration": 5, "max_iterations": 9, "a": null})
    );

    for (tool, arguments, message) in [
        (
            "notepad_write_manual",
            json!({}),
            "The argument `content` is required.",
        ),
        (
            "notepad_write_manual",
            json!({"content": " \n"}),
            "content cannot be empty",
        ),
        (
            "notepad_prune",
            json!({"daysOld": "soon"}),
            "The argument `daysOld` is wrong: it must be a number.",
        ),
        (
            "notepad_read",
            json!({"section": "x"}),
            "is not one of: all, priority, working, manual",
        ),
    ] {
        let error = server.fails("INVALID_PARAMS", tool, arguments);
        assert!(text(&error["message"]).contains(message), "{error}");
    }
}

#[test]
fn each_limit_holds_at_its_edge() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let nested = |levels| (1..levels).fold(json!({}), |inner, _| json!({"a": inner}));
    server.ok(
        "notepad_write_manual",
        json!({"content": "é".repeat(32_000)}),
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "notepad_write_manual",
        json!({"content": "é".repeat(32_001)}),
    );
    server.ok("project_memory_write", json!({"memory": nested(64)}));
    server.fails(
        "LIMIT_EXCEEDED",
        "project_memory_write",
        json!({"memory": nested(65)}),
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "project_memory_write",
        json!({"memory": nested(65).to_string()}),
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "state_write",
        json!({"mode": "ralph", "state": {"a": "x".repeat(1 << 20)}}),
    );
    server.fails(
        "LIMIT_EXCEEDED",
        "state_write",
        json!({"mode": "ralph", "state": {"a": vec![0; 600_000]}}),
    );
    std::fs::File::create(scratch.place("notepad.md"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    server.fails("LIMIT_EXCEEDED", "notepad_read", json!({}));
}

#[test]
fn a_write_that_has_much_to_tell_still_fits_a_reply() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let fits = |reply: &Value| reply.to_string().chars().count() <= 40_000;
    let keys: Value = (0..100)
        .map(|number| (format!("{number:k>500}"), 1))
        .collect();
    for (tool, key) in [("project_memory_write", "memory"), ("state_write", "state")] {
        let arguments = |value: &Value| match tool {
            "state_write" => json!({"mode": "ralph", key: value}),
            _ => json!({key: value}),
        };
        server.ok(tool, arguments(&keys));
        let reply = server.ok(tool, arguments(&json!({"other": 1})));
        assert!(fits(&reply), "{tool}");
        assert_eq!(reply["removedKeys"][0], format!("{:k>500}", 0));
        assert!(
            text(&reply["warnings"][0]).contains("39 of 100"),
            "{}",
            reply["warnings"]
        );
    }

    let claim = json!({"text": "The queue is drained\nevery night at two…"});
    for _ in 0..2 {
        let id = server.ok("remember", claim.clone())["id"].take();
        server.ok(
            "forget_memory",
            json!({"id": id, "reason": "It never was. ".repeat(2_000)}),
        );
    }
    let reply = server.ok("remember", claim.clone());
    assert!(fits(&reply));
    assert_eq!(
        column(&reply["similar"], "text"),
        [claim["text"].clone(), claim["text"].clone()]
    );
}

#[test]
fn flags_choose_the_tools() {
    let scratch = Scratch::new();
    let mut server = Client::start(
        &mut scratch.command(&["--tools", "notepad", "--read-only"]),
        Era::Legacy,
    );
    let tools = server.request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(column(&tools, "name"), ["notepad_read", "notepad_stats"]);
    assert!(!text(&server.greeting["instructions"]).contains("notepad_write"));
    server.fails(
        "PERMISSION_DENIED",
        "notepad_write_manual",
        json!({"content": "x"}),
    );
    server.fails("PERMISSION_DENIED", "state_list_active", json!({}));
    assert_eq!(scratch.run(&["--tools", "nope"]).code, 2);
    assert_eq!(scratch.run(&[]).code, 0);
    for arguments in ["{", "[]", r#"{"section": 3}"#] {
        let ran = scratch.run(&["call", "notepad_read", arguments]);
        assert_eq!(
            (ran.code, &ran.json()["error"]["code"]),
            (1, &json!("INVALID_PARAMS"))
        );
    }
}

#[test]
fn the_project_is_found_from_below_and_home_is_never_guessed() {
    let scratch = Scratch::repository();
    let deep = scratch.root.join("src/deep");
    let other = scratch.home.join("other");
    for folder in [&deep, &other, &scratch.home.join(".agi-mcp")] {
        std::fs::create_dir_all(folder).unwrap();
    }
    let write = |from: &std::path::Path, variable: Option<&str>, more: &[&str], asked: Value| {
        let arguments = json!({"content": "x", "workingDirectory": asked}).to_string();
        let mut command =
            scratch.command(&[&["call", "notepad_write_manual", &arguments], more].concat());
        Ran::of(
            command
                .current_dir(from)
                .envs(variable.map(|name| (name, &other))),
            "",
        )
        .json()
    };
    let flag = ["--root", deep.to_str().unwrap()];
    assert_eq!(
        write(&deep, None, &[], json!(null))["root"],
        json!(scratch.root)
    );
    assert_eq!(write(&other, None, &[], json!(null))["root"], json!(other));
    assert_eq!(
        write(&deep, Some("CLAUDE_PROJECT_DIR"), &[], json!(null))["root"],
        json!(other)
    );
    assert_eq!(
        write(&other, Some("AGI_MCP_ROOT"), &flag, json!(null))["root"],
        json!(scratch.root)
    );
    assert_eq!(
        write(&deep, None, &flag, json!(other))["root"],
        json!(other)
    );
    for refused in [
        write(&scratch.home, None, &[], json!(null)),
        write(&deep, None, &[], json!("gone")),
    ] {
        assert!(
            text(&refused["error"]["message"]).contains("workingDirectory"),
            "{refused}"
        );
    }
}
