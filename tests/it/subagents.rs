//! Subagent definitions: reading, listing, choosing, importing, and offering them as prompts.

use serde_json::{Value, json};

use crate::support::{Client, Era, Scratch, column, eventually, text, write_file};

pub fn definition(keys: &str) -> String {
    format!("---\n{keys}\n---\nDo the work.\n")
}

pub fn write_users(scratch: &Scratch, file: &str, keys: &str) {
    write_file(
        &scratch.home.join(".agi-mcp/subagents").join(file),
        definition(keys),
    );
}

pub fn listed(scratch: &Scratch, name: &str) -> Value {
    scratch.call("list_subagents", json!({"name": name}))["subagents"][0].take()
}

pub fn task(subagent: &str) -> Value {
    json!({"subagent": subagent, "task": "Look"})
}

#[test]
fn the_later_origin_wins_and_every_field_is_read() {
    let scratch = Scratch::new();
    let all = scratch.call("list_subagents", json!({}))["subagents"].take();
    assert_eq!(
        column(&all, "name"),
        [
            "code-reviewer",
            "explore",
            "general-purpose",
            "task-executor"
        ]
    );
    assert_eq!(
        column(&all, "model"),
        ["inherit", "haiku", "inherit", "haiku"]
    );
    write_users(&scratch, "explore.md", "model: opus");
    assert_eq!(listed(&scratch, "explore")["origin"], "user");
    let keys = "name: Explore\ndescription: Looks\nsystemPrompt: First.\ntools: [think]\ndisallowedTools: observe\n\
                model: vendor/big-4.1\npermissionMode: plan\nskills: a, b\ncolor: \"#F63\"\nmaxTurns: 5";
    scratch.write("subagents/deep/er/any.md", definition(keys));
    let expected = json!({
        "name": "explore", "origin": "project", "file": ".agi-mcp/subagents/deep/er/any.md", "replaces": "user",
        "runnable": true, "description": "Looks", "model": "vendor/big-4.1", "permissionMode": "plan",
        "tools": ["think"], "disallowedTools": ["observe"], "skills": ["a", "b"], "color": "#F63",
        "systemPrompt": "First.\n\nDo the work.",
    });
    assert_eq!(listed(&scratch, "explore"), expected);
}

#[test]
fn messy_files_keep_their_limits() {
    let scratch = Scratch::new();
    let example =
        "description: Use when: asked. <example>\nContext: a bug\nuser: \"Fix: it\"\n</example>";
    let plain = definition("tools: Read, think");
    for (place, file) in [
        definition(&format!("{example}\ntools: Read, think")),
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")),
        format!("# Title\n\n---\n\nIntro\n\n{plain}"),
        format!("```yaml\n{plain}```"),
        definition("allowed-tools:\n  - Read\n  - think"),
        definition("allowedTools:\n\t- \"Read\"\n\t- think"),
        definition("  name: [agent-name]\n  Tools:Read think # two"),
        definition("tools: Read, think, observe\nallowed-tools: [Read, th*, Bash]"),
        definition("tools: *\ntools: Read, think\nmodel: hiaku"),
    ]
    .iter()
    .enumerate()
    {
        scratch.write(&format!("subagents/a{place}.md"), file);
        let read = listed(&scratch, &format!("a{place}"));
        assert_eq!(
            (&read["tools"], &read["model"]),
            (&json!(["Read", "think"]), &json!("inherit")),
            "{file}"
        );
    }
    assert!(text(&listed(&scratch, "a0")["description"]).ends_with("\"Fix: it\" </example>"));
    scratch.write(
        "subagents/bare.md",
        format!("# Helper\n\nWrite this:\n```\n{plain}```"),
    );
    let bare = listed(&scratch, "bare");
    assert_eq!(
        (&bare["description"], &bare["tools"]),
        (&json!("Helper"), &Value::Null)
    );
}

#[test]
fn doubt_never_widens() {
    let scratch = Scratch::new();
    for keys in [
        "tools:",
        "tools: \"\"",
        "tools: {a: 1}",
        "tools: all except think",
        "toolNames: [think]",
    ] {
        scratch.write("subagents/a.md", definition(keys));
        let read = listed(&scratch, "a");
        assert!(
            read["tools"] == json!([]) && read["notices"].is_array(),
            "{keys}: {read}"
        );
    }
    for file in [
        definition("disallowedTools: {a: 1}"),
        definition("disalowedTools: think"),
        definition("description: x\n  tools: think"),
        definition("description: x\n---\ntools: think"),
        definition("hooks:\n  PreToolUse:\n  - matcher: \"(\"\n    command: x"),
        definition("<<<<<<< HEAD\ntools: think\n=======\n>>>>>>> other"),
        "---\ntools: think\nNo end".into(),
        "tools: think\n---\nNo start".into(),
    ] {
        scratch.write("subagents/general-purpose.md", &file);
        let error =
            scratch
                .serve()
                .fails("FILE_INVALID", "execute_subagent", task("general-purpose"));
        assert!(
            text(&error["message"]).starts_with(".agi-mcp/subagents/general-purpose.md:"),
            "{file}"
        );
    }
    let other = scratch.beside("other");
    other.write("subagents/x.md", definition("name: explore") + "\0");
    other
        .serve()
        .fails("FILE_INVALID", "execute_subagent", task("explore"));
    scratch.write("subagents/twin.md", definition("name: a"));
    assert!(text(&listed(&scratch, "a")["problem"]).contains("twin.md"));
    let findings = scratch.run(&["check", "--json"]).json()["findings"].take();
    assert_eq!(
        column(&findings, "severity"),
        ["error", "warning", "error", "error"]
    );
    assert_eq!(column(&findings, "rule"), ["subagent"; 4]);
}

#[test]
fn prefixed_names_and_wildcards_count() {
    let scratch = Scratch::new();
    for (keys, expected) in [
        ("tools: mcp__agi-mcp__get_memory", [true, false]),
        ("tools: mcp__agi-mcp", [true, true]),
        (
            "tools: mcp__other__*, mcp__other__get_memory, get_memory(x)",
            [false, false],
        ),
        (
            "tools: mcp__agi-mcp__*\ndisallowedTools: notepad_*",
            [true, false],
        ),
        ("disallowedTools: mcp__memory__get_memory", [false, true]),
    ] {
        scratch.write("subagents/a.md", definition(keys));
        let mut server = scratch.serve();
        let id = server.ok("execute_subagent", task("a"))["instance_id"].take();
        let allowed = ["get_memory", "notepad_read"].map(|tool| {
            server.call(tool, json!({"instance_id": id}))["error"]["code"] != "PERMISSION_DENIED"
        });
        assert_eq!(allowed, expected, "{keys}");
    }
}

#[test]
fn a_long_list_is_paged_and_a_long_prompt_is_given_by_name() {
    let scratch = Scratch::new();
    let prompt = "word ".repeat(400);
    for number in 0..200 {
        scratch.write(&format!("subagents/a{number}.md"), &prompt);
    }
    let mut server = scratch.serve();
    let mut cursor = json!("");
    let mut pages = Vec::new();
    while !cursor.is_null() {
        let mut page = server.ok("list_subagents", json!({"cursor": cursor}));
        assert!(page["subagents"][0]["systemPrompt"].is_null());
        pages.push(page["count"].as_u64().unwrap());
        cursor = page["nextCursor"].take();
    }
    assert!(
        pages.len() > 1 && pages.iter().sum::<u64>() == 204,
        "{pages:?}"
    );
    assert_eq!(listed(&scratch, "a7")["systemPrompt"], prompt.trim());
}

#[test]
fn auto_picks_one_that_may_run_and_says_why() {
    let scratch = Scratch::new();
    scratch.write("subagents/ops.md", definition("skills: docker, kubernetes"));
    scratch.write(
        "subagents/loose.md",
        definition("skills: poem\npermissionMode: dontAsk"),
    );
    let mut server = scratch.serve();
    for (task, name, why) in [
        ("Shrink the Docker image", "ops", "docker in its skills"),
        ("Find the tests", "explore", "find in its skills"),
        (
            "Running the tests",
            "task-executor",
            "running, tests in its skills",
        ),
        ("Review the tests", "code-reviewer", "review in its skills"),
        ("Compose a poem", "general-purpose", "No subagent's skills"),
    ] {
        let reply = server.ok(
            "execute_subagent",
            json!({"subagent": "auto", "task": task}),
        );
        assert!(
            reply["subagent"] == name && text(&reply["chosenBecause"]).contains(why),
            "{reply}"
        );
    }
}

fn prompts(server: &mut Client) -> Vec<Value> {
    column(
        &server.request("prompts/list", json!({}))["result"]["prompts"],
        "name",
    )
}

#[test]
fn definitions_are_prompts_and_changes_are_told() {
    for era in [Era::Legacy, Era::Modern] {
        let scratch = Scratch::new();
        scratch.write("subagents/loose.md", definition("permissionMode: dontAsk"));
        let mut server = Client::start(&mut scratch.command(&[]), era);
        assert_eq!(
            server.greeting["capabilities"]["prompts"]["listChanged"],
            true
        );
        assert_eq!(prompts(&mut server)[4..], ["review-memory"]);
        assert!(server.request("prompts/get", json!({"name": "loose"}))["error"].is_object());
        if era == Era::Modern {
            server.send(
                "subscriptions/listen",
                json!({"notifications": {"promptsListChanged": true}}),
            );
            server.notification("notifications/subscriptions/acknowledged");
        }
        let mut expect = |name: &str| {
            eventually(name, || {
                server.notification("notifications/prompts/list_changed");
                prompts(&mut server).contains(&name.into())
            });
        };
        scratch.write("subagents/ours.md", "Help.");
        expect("ours");
        write_users(&scratch, "mine.md", "color: red");
        expect("mine");
        scratch.run(&["trust", "--yes"]).ok();
        expect("loose");
        let got = server.request(
            "prompts/get",
            json!({"name": "ours", "arguments": {"task": "Go"}}),
        );
        assert_eq!(
            got["result"]["messages"][0]["content"]["text"],
            "Help.\n\n## Your task\nGo"
        );

        let mut homeless = Client::start(scratch.command(&[]).current_dir(&scratch.home), era);
        assert_eq!(prompts(&mut homeless).len(), 5);
    }
}

#[test]
fn a_prompt_goes_when_a_script_of_its_hook_changes() {
    let scratch = Scratch::new();
    scratch.write(
        "subagents/guarded.md",
        definition("hooks: {PreToolUse: [sh guard.sh]}"),
    );
    write_file(&scratch.root.join("guard.sh"), "exit 0");
    scratch.run(&["trust", "--yes"]).ok();
    let mut server = scratch.serve();
    assert!(prompts(&mut server).contains(&"guarded".into()));
    // Past the first look, so that only a later one can see the change.
    std::thread::sleep(std::time::Duration::from_millis(300));
    write_file(&scratch.root.join("guard.sh"), "exit 2");
    server.notification("notifications/prompts/list_changed");
    assert!(!prompts(&mut server).contains(&"guarded".into()));
}

#[test]
fn import_copies_claude_agents_once_and_approves_nothing() {
    let scratch = Scratch::new();
    let loose = definition("permissionMode: dontAsk");
    write_file(&scratch.root.join(".claude/agents/team/loose.md"), &loose);
    write_file(
        &scratch.root.join(".claude/agents/README.md"),
        "About these",
    );
    scratch.run(&["import", ".claude/agents", "--dry-run"]).ok();
    assert!(!scratch.place("").exists());
    let ran = scratch.run(&["import", ".claude/agents/", "--json"]);
    assert!(
        ran.json()["subagents"] == 1 && ran.stderr.contains("agi-mcp trust"),
        "{ran:?}"
    );
    assert_eq!(scratch.read("subagents/team/loose.md"), loose);
    assert_eq!(
        scratch.run(&["import", ".claude", "--json"]).json()["alreadyThere"],
        1
    );
    scratch.write("subagents/team/loose.md", "Edited");
    assert_eq!(scratch.run(&["import", ".claude/agents"]).code, 1);
    assert_eq!(scratch.read("subagents/team/loose.md"), "Edited");
}
