//! `agi-mcp init --client`: hooks, allowed tools, pointers and the steps that are left.

use serde_json::{Value, json};

use crate::init::{EVERY_CLIENT, content, json_in, with_files};
use crate::support::{Scratch, column, files_below, text, write_file};

/// As the first release wrote it. Codex's approval holds only for this very text.
const LINE: &str = "command -v agi-mcp >/dev/null 2>&1 && agi-mcp hook || true";
const PLUGIN: &str = ".opencode/plugins/agi-mcp.ts";

fn init(scratch: &Scratch, flags: &[&str]) -> String {
    scratch.run(&[&EVERY_CLIENT, flags].concat()).ok()
}

fn group(command: &str) -> Value {
    json!({"hooks": [{"type": "command", "command": command}]})
}

#[test]
fn the_first_releases_hooks_stay_in_place_and_the_new_events_follow() {
    let start = json!([group("./greet"), group(LINE), group("./later")]);
    let old = json!({"hooks": {"SessionStart": start, "PreToolUse": [group("./lint")]}});
    let old_vscode = json!({"hooks": {"SessionStart": group(LINE)["hooks"]}});
    let scratch = with_files(&[
        (".codex/hooks.json", &old.to_string()),
        (".github/hooks/agi-mcp.json", &old_vscode.to_string()),
    ]);
    init(&scratch, &[]);

    let hooks = &json_in(&scratch, ".codex/hooks.json")["hooks"];
    assert_eq!(hooks["SessionStart"], start);
    assert_eq!(hooks["PreToolUse"], json!([group("./lint"), group(LINE)]));
    for event in ["UserPromptSubmit", "SubagentStart", "PostToolUse"] {
        assert_eq!(hooks[event], json!([group(LINE)]));
    }
    let vscode = json_in(&scratch, ".github/hooks/agi-mcp.json");
    assert_eq!(vscode["version"], 1);
    for (event, hooks) in vscode["hooks"].as_object().unwrap() {
        assert_eq!(column(hooks, "command"), [LINE], "{event}");
        for key in ["windows", "powershell"] {
            assert!(text(&hooks[0][key]).ends_with("{ agi-mcp hook }; exit 0"));
        }
    }
}

#[test]
fn other_hooks_and_settings_keep_their_bytes() {
    let before = "{\n\t// ours\n\t\"hooks\": {\n\t\t\"SessionStart\": [\n\t\t\t\
        {\"hooks\": [{\"type\":\"command\", \"command\":\"./hook\"}]}";
    let (between, after) = (
        "\n\t\t],\n\t\t\"Stop\": []",
        "\n\t},\n\t\"model\":  \"x\"\n}",
    );
    let scratch = with_files(&[(".claude/settings.json", &[before, between, after].concat())]);
    init(&scratch, &[]);
    let settings = content(&scratch, ".claude/settings.json");
    let inner = settings.strip_prefix(before).unwrap().strip_suffix(after);
    let (at_start, _) = inner.unwrap().split_once(between).unwrap();
    assert_eq!(at_start.matches("agi-mcp hook").count(), 1, "{settings}");
}

#[test]
fn a_persons_spelling_is_taken_up_unless_it_runs_more() {
    let by_path = "'/opt/agi-mcp' hook";
    for (own, added) in [(by_path, by_path), ("make setup; agi-mcp hook", LINE)] {
        let config = json!({"hooks": {"SessionStart": [group(own)]}});
        let scratch = with_files(&[(".codex/hooks.json", &config.to_string())]);
        init(&scratch, &[]);
        let hooks = &json_in(&scratch, ".codex/hooks.json")["hooks"];
        assert_eq!(hooks["SessionStart"], json!([group(own)]));
        assert_eq!(hooks["PostToolUse"], json!([group(added)]));
    }
}

#[test]
fn the_plugin_is_kept_up_to_date_until_a_person_makes_it_theirs() {
    let scratch = Scratch::new();
    init(&scratch, &[]);
    let current = content(&scratch, PLUGIN);
    let (first_line, rest) = current.split_once('\n').unwrap();
    let with_crlf = current.replace('\n', "\r\n");
    for (found, expected) in [
        (format!("{first_line}\nolder\n").as_str(), current.as_str()),
        (rest, rest),
        (&with_crlf, &with_crlf),
    ] {
        write_file(&scratch.root.join(PLUGIN), found);
        init(&scratch, &[]);
        assert_eq!(content(&scratch, PLUGIN), expected);
    }
}

#[test]
fn only_memory_tools_are_allowed_and_only_when_asked() {
    let files = [
        ".claude/settings.json",
        ".codex/config.toml",
        ".gemini/settings.json",
        "opencode.json",
    ];
    let scratch = Scratch::new();
    assert!(init(&scratch, &[]).contains("`agi-mcp init --client gemini --allow`"));
    for path in files {
        assert!(!content(&scratch, path).contains("remember"), "{path}");
    }

    assert!(!init(&scratch, &["--allow"]).contains("--allow"));
    let mut server = scratch.serve_as("test", &scratch.root, &["--tools", "all"]);
    let listed = server.request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let name = text(&tool["name"]);
        let is_safe = tool["annotations"]["openWorldHint"] == false && name != "submit_step";
        let spellings = [
            format!("\"mcp__agi-mcp__{name}\""),
            format!("\n{name} = {{ approval_mode = \"approve\" }}"),
            format!("\"mcp_agi-mcp_{name}\""),
            format!("\"agi-mcp_{name}\": \"allow\""),
        ];
        for (path, rule) in files.iter().zip(spellings) {
            assert_eq!(
                content(&scratch, path).contains(&rule),
                is_safe,
                "{path}: {rule}"
            );
        }
    }
    let before = files_below(&scratch.root);
    assert!(!init(&scratch, &[]).contains("--allow"));
    assert!(init(&scratch, &["--allow"]).starts_with("Nothing to change"));
    assert_eq!(files_below(&scratch.root), before);
}

#[test]
fn a_persons_rules_and_name_for_the_server_stay() {
    for codex in [
        "[mcp_servers.\"our memory\"]\r\ncommand = 'agi-mcp'\r\ntools.remember.approval_mode = 'prompt'\r\n",
        "mcp_servers = {'our memory' = {command = 'agi-mcp', tools = {remember = {approval_mode = 'prompt'}}}}",
    ] {
        let scratch = with_files(&[
            (".codex/config.toml", codex),
            (
                ".mcp.json",
                r#"{"mcpServers": {"notes": {"command": "agi-mcp"}}}"#,
            ),
            (
                ".claude/settings.json",
                r#"{"permissions": {"allow": ["Bash(ls)"]}}"#,
            ),
            (
                "opencode.json",
                r#"{"permission": {"*": "ask", "agi-mcp_state_*": "deny"}}"#,
            ),
        ]);
        init(&scratch, &["--allow"]);
        let config: toml_edit::DocumentMut =
            content(&scratch, ".codex/config.toml").parse().unwrap();
        let mode =
            |tool| config["mcp_servers"]["our memory"]["tools"][tool]["approval_mode"].as_str();
        assert_eq!(
            (mode("remember"), mode("forget_memory")),
            (Some("prompt"), Some("approve"))
        );
        let rules = &json_in(&scratch, ".claude/settings.json")["permissions"]["allow"];
        assert_eq!(
            [&rules[0], &rules[1]],
            ["Bash(ls)", "mcp__notes__get_briefing"]
        );
        let rules = &json_in(&scratch, "opencode.json")["permission"];
        assert!(rules["agi-mcp_remember"] == "allow" && rules["agi-mcp_state_read"].is_null());
    }
}

#[test]
fn toolsets_reach_new_and_existing_entries_and_bound_what_is_allowed() {
    let scratch = Scratch::new();
    scratch.run(&["init", "--client", "claude,codex"]).ok();
    init(&scratch, &["--tools", "Notepad, core", "--allow"]);
    let args = json!(["serve", "--tools", "core,notepad"]);
    for path in [".mcp.json", ".gemini/settings.json"] {
        assert_eq!(
            json_in(&scratch, path)["mcpServers"]["agi-mcp"]["args"],
            args
        );
    }
    let codex = content(&scratch, ".codex/config.toml");
    assert!(codex.contains(r#"args = ["serve", "--tools", "core,notepad"]"#));
    assert!(codex.contains("notepad_read") && !codex.contains("state_read"));
    assert_eq!(
        json_in(&scratch, "opencode.json")["mcp"]["agi-mcp"]["command"][3],
        "core,notepad"
    );
    assert!(init(&scratch, &[]).starts_with("Nothing to change"));
    for wrong in [
        &["init", "--allow"][..],
        &["init", "--client", "claude", "--tools", "nope"],
    ] {
        assert_eq!(scratch.run(wrong).code, 2);
    }
}

#[test]
fn the_pointer_goes_to_the_files_that_the_clients_read() {
    let gemini = |names: Value| json!({"context": {"fileName": names}}).to_string();
    let settings = ".gemini/settings.json";
    for (path, own, expected) in [
        ("README.md", "Ours".into(), &["GEMINI.md"][..]),
        ("CLAUDE.md", "Ours".into(), &["CLAUDE.md", "GEMINI.md"]),
        (
            ".claude/CLAUDE.md",
            "Ours".into(),
            &[".claude/CLAUDE.md", "GEMINI.md"],
        ),
        ("CLAUDE.md", "See @AGENTS.md\r\n".into(), &["GEMINI.md"]),
        ("GEMINI.md", "@./AGENTS.md".into(), &[]),
        (settings, gemini(json!(["GEMINI.md", "AGENTS.md"])), &[]),
        (settings, gemini(json!("RULES.md")), &["RULES.md"]),
        (settings, gemini(json!("../outside.md")), &["GEMINI.md"]),
    ] {
        let scratch = with_files(&[(path, &own)]);
        let printed = init(&scratch, &[]);
        let pointed: Vec<_> = printed
            .lines()
            .filter(|line| line.ends_with("(pointer to the store)"))
            .filter_map(|line| line.split_whitespace().nth(1))
            .collect();
        assert_eq!(pointed, [&["AGENTS.md"], expected].concat(), "{own}");
        for path in pointed {
            assert_eq!(content(&scratch, path).matches("agi-mcp:begin").count(), 1);
        }
    }
}
