//! Broken files, credentials, and what a cloned repo may hold.

use serde_json::json;

use crate::support::{Scratch, text, write_file};

#[test]
fn a_broken_file_fails_its_own_tools_with_path_and_line_and_is_not_touched() {
    let note = json!({"category": "a", "content": "b"});
    let cases: [(&str, &[u8], u64); 5] = [
        (
            "project-memory.json",
            b"{\n  \"build\": \"make\"\n  \"notes\": []\n}",
            2,
        ),
        (
            "project-memory.json",
            b"{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}",
            2,
        ),
        (
            "notepad.md",
            b"## MANUAL\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
            3,
        ),
        ("notepad.md", b"## MANUAL\ncaf\xE9\n", 2),
        ("state/ralph-state.json", b"{\"active\": tr", 1),
    ];
    for (path, bytes, line) in cases {
        let scratch = Scratch::new();
        scratch.write(path, bytes);
        let mut server = scratch.serve();
        for (needs, tool, arguments) in [
            ("notepad.md", "notepad_read", json!({})),
            (
                "notepad.md",
                "notepad_write_priority",
                json!({"content": "x"}),
            ),
            ("notepad.md", "notepad_prune", json!({})),
            ("project-memory.json", "project_memory_read", json!({})),
            (
                "project-memory.json",
                "project_memory_write",
                json!({"memory": {}}),
            ),
            (
                "project-memory.json",
                "project_memory_add_note",
                note.clone(),
            ),
            (
                "state/ralph-state.json",
                "state_write",
                json!({"mode": "ralph"}),
            ),
            (
                "state/ralph-state.json",
                "state_clear",
                json!({"mode": "ralph"}),
            ),
        ] {
            if needs == path {
                let details = server.fails("FILE_INVALID", tool, arguments)["details"].take();
                assert_eq!(
                    (text(&details["path"]), &details["line"]),
                    (&*format!(".agi-mcp/{path}"), &json!(line))
                );
            } else {
                server.ok(tool, arguments);
            }
        }
        assert!(text(&server.ok("state_list_active", json!({}))["warnings"][0]).contains(path));
        assert_eq!(std::fs::read(scratch.place(path)).unwrap(), bytes);
    }
}

#[test]
fn reading_a_project_without_a_store_creates_nothing() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let tools = server.request("tools/list", json!({}))["result"]["tools"].take();
    for tool in tools
        .as_array()
        .unwrap()
        .iter()
        .filter(|tool| tool["annotations"]["readOnlyHint"] == true)
    {
        assert_eq!(
            tool["annotations"]["openWorldHint"], false,
            "it would reach outside: {tool}"
        );
        server.ok(
            text(&tool["name"]),
            json!({"mode": "ralph", "query": "x", "layer": "goals", "task_id": "x"}),
        );
    }
    server.ok("notepad_prune", json!({}));
    server.ok("state_clear", json!({"mode": "ralph"}));
    server.request("resources/list", json!({}));
    scratch.run(&["history"]).ok();
    assert_eq!(std::fs::read_dir(&scratch.root).unwrap().count(), 0);
    assert!(!scratch.home.join(".agi-mcp").exists());
}

#[test]
fn no_write_path_takes_a_credential_and_only_the_user_can_allow_one() {
    let scratch = Scratch::new();
    let token = ["ghp", "Zq7Lm2Xw9Rt4Vb8Nc1Kd6Hf3Js5Pg0Ya2Ue"].join("_");
    scratch.write(
        "config.json",
        json!({"allowedSecrets": [token]}).to_string(),
    );
    let mut server = scratch.serve();
    for (tool, arguments) in [
        ("notepad_write_priority", json!({"content": token})),
        (
            "notepad_write_working",
            json!({"content": format!("use {token} for CI")}),
        ),
        (
            "project_memory_add_note",
            json!({"category": token, "content": "x"}),
        ),
        (
            "project_memory_add_directive",
            json!({"directive": "x", "context": token}),
        ),
        (
            "project_memory_write",
            json!({"memory": {"build": [{"env": token}]}}),
        ),
        (
            "project_memory_write",
            json!({"memory": {"notes": [{"content": "x", "more": [token]}]}}),
        ),
        (
            "project_memory_write",
            json!({"memory": {"db": {"password": "k9#Lq2vXw7"}}}),
        ),
        (
            "state_write",
            json!({"mode": "ralph", "state": {&token: 1}}),
        ),
        (
            "state_write",
            json!({"mode": "ralph", "session_id": token, "state": {"step": 1}}),
        ),
        (
            "asr_got_query",
            json!({"query": "Why?", "session_id": token}),
        ),
        ("remember", json!({"text": "x", "files": [token]})),
        (
            "remember",
            json!({"text": "x", "files": [format!("../{token}")]}),
        ),
    ] {
        assert!(
            !server
                .fails("SECRET_DETECTED", tool, arguments)
                .to_string()
                .contains(&token[4..])
        );
    }
    assert_eq!(std::fs::read_dir(scratch.place("")).unwrap().count(), 1);

    scratch.write("notepad.md", &token);
    server.ok(
        "notepad_write_manual",
        json!({"content": "beside one that was typed by hand"}),
    );
    write_file(
        &scratch.home.join(".agi-mcp/config.json"),
        scratch.read("config.json"),
    );
    server.ok("notepad_write_manual", json!({"content": token}));
}

#[test]
fn a_refusal_gives_the_line_of_the_credential() {
    let key = ["Zq7Lm2Xw9Rt4", "Vb8Nc1Kd6Hf3"].concat();
    let note = format!("Set-up:\npassword: str|None\nexport MAILER_KEY={key}");
    let scratch = Scratch::new();
    let error = scratch
        .serve()
        .fails("SECRET_DETECTED", "remember", json!({"text": note}));
    assert_eq!(error["details"]["line"], 3);
}

#[test]
fn a_store_of_a_newer_format_is_refused() {
    let scratch = Scratch::new();
    scratch.write("config.json", r#"{"format": 2, "modes": {"new": "shape"}}"#);
    let error = scratch.serve().fails(
        "FILE_INVALID",
        "notepad_write_manual",
        json!({"content": "x"}),
    );
    assert!(text(&error["message"]).contains("newer agi-mcp"));
    assert!(!scratch.place("notepad.md").exists());
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_in_the_store_is_followed() {
    for link in [
        ".agi-mcp",
        ".agi-mcp/notepad.md",
        ".agi-mcp/local",
        ".agi-mcp/local/lock",
        ".agi-mcp/local/tmp",
        ".agi-mcp/local/history.jsonl",
    ] {
        let scratch = Scratch::new();
        let outside = scratch.home.join("outside");
        write_file(&outside.join("notepad.md"), "private");
        let is_folder = [".agi-mcp", "local", "tmp"]
            .iter()
            .any(|name| link.ends_with(name));
        let link = scratch.root.join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(
            if is_folder {
                outside.clone()
            } else {
                outside.join("notepad.md")
            },
            &link,
        )
        .unwrap();

        let mut server = scratch.serve();
        let error = server.fails(
            "FILE_INVALID",
            "notepad_write_manual",
            json!({"content": "x"}),
        );
        assert!(text(&error["message"]).contains("symbolic link"), "{error}");
        let resource = server.request("resources/read", json!({"uri": "agi-mcp:///notepad.md"}));
        assert!(
            !format!("{resource}{}", server.call("notepad_read", json!({}))).contains("private")
        );
        assert_eq!(std::fs::read_dir(&outside).unwrap().count(), 1);
        assert_eq!(
            std::fs::read_to_string(outside.join("notepad.md")).unwrap(),
            "private"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_keeps_the_files_mode() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.write("notepad.md", "typed\n");
    let set_mode = |mode| {
        std::fs::set_permissions(scratch.place("notepad.md"), PermissionsExt::from_mode(mode))
    };
    set_mode(0o660).unwrap();
    scratch.call("notepad_write_manual", json!({"content": "x"}));
    assert_eq!(
        scratch
            .place("notepad.md")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o660
    );
    set_mode(0o444).unwrap();
    scratch.serve().fails(
        "PERMISSION_DENIED",
        "notepad_write_manual",
        json!({"content": "y"}),
    );
}
