//! The plugin folder agrees with the program, and its server keeps to projects with a store.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Client, Era, Ran, Scratch, files_below, text};

fn read(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("plugin");
    fs::read_to_string(folder.join(path)).unwrap()
}

fn json_of(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

/// Starts the server as the plugin's entry has it.
fn serve(scratch: &Scratch, client: &str, folder: &Path) -> Client {
    let entry = &json_of(".mcp.json")["mcpServers"]["agi-mcp"];
    let mut command = scratch.command(&[]);
    command.args(entry["args"].as_array().unwrap().iter().map(text));
    for (name, value) in entry["env"].as_object().unwrap() {
        command.env(name, text(value));
    }
    Client::start_as(
        command.current_dir(folder),
        Era::Legacy,
        client,
        "2025-11-25",
    )
}

#[test]
fn its_hooks_and_servers_are_those_of_init() {
    let scratch = Scratch::new();
    scratch
        .run(&["init", "--client", "claude,codex,gemini"])
        .ok();
    let written = |path: &str| -> Value {
        serde_json::from_slice(&fs::read(scratch.root.join(path)).unwrap()).unwrap()
    };
    for (ours, of_init) in [
        ("hooks/claude.json", ".claude/settings.json"),
        ("hooks/codex.json", ".codex/hooks.json"),
        ("hooks/hooks.json", ".gemini/settings.json"),
    ] {
        assert_eq!(json_of(ours)["hooks"], written(of_init)["hooks"], "{ours}");
    }
    // Claude Code takes two servers for one only if their command lines are the same.
    let mut servers = written(".mcp.json")["mcpServers"].take();
    servers["agi-mcp"]["env"] = json!({"AGI_MCP_PLUGIN": "1"});
    for path in [".mcp.json", "gemini-extension.json"] {
        assert_eq!(json_of(path)["mcpServers"], servers, "{path}");
    }
}

#[test]
fn its_versions_are_the_crates() {
    for path in [
        ".claude-plugin/plugin.json",
        ".codex-plugin/plugin.json",
        "gemini-extension.json",
        "package.json",
    ] {
        assert_eq!(
            json_of(path)["version"],
            env!("CARGO_PKG_VERSION"),
            "{path}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_skills_commands_run() {
    let scratch = Scratch::repository();
    let skill = read("skills/project-memory/SKILL.md");
    let lines: Vec<_> = skill
        .lines()
        .filter(|line| line.starts_with("agi-mcp "))
        .collect();
    let printed = Ran::of(scratch.program("sh").arg("-e"), &lines.join("\n")).ok();
    assert!(printed.contains("why: error ECONNREFUSED"), "{printed}");
    assert!(scratch.run(&["guards"]).ok().contains("npm install"));
}

#[test]
fn without_a_store_its_server_offers_no_tool_and_creates_nothing() {
    let scratch = Scratch::repository();
    let before = files_below(&scratch.home);
    for name in ["claude-code", "codex-mcp-client"] {
        let mut client = serve(&scratch, name, &scratch.root);
        assert_eq!(client.greeting["instructions"], "");
        for list in ["tools", "resources"] {
            let reply = client.request(&format!("{list}/list"), json!({}));
            assert_eq!(reply["result"][list], json!([]), "{list}");
        }
        let prompts = client.request("prompts/list", json!({}))["result"]["prompts"].take();
        assert_eq!(prompts.as_array().unwrap().len(), 1);
        let prompt = client.request("prompts/get", json!({"name": prompts[0]["name"]}));
        assert!(prompt.to_string().contains("agi-mcp init"), "{prompt}");
        let id = client.send_call("remember", json!({"text": "The mascot is a heron"}));
        let reply = client.response(id);
        assert!(reply.to_string().contains("agi-mcp init"), "{reply}");
    }
    assert_eq!(files_below(&scratch.home), before);
    assert!(!scratch.cache.exists());
}

#[test]
fn in_a_subfolder_its_server_leaves_the_priority_context_to_the_hook() {
    let scratch = Scratch::repository();
    scratch.call("notepad_write_priority", json!({"content": "No Fridays"}));
    let folder = scratch.root.join("src");
    fs::create_dir(&folder).unwrap();
    let instructions = || serve(&scratch, "claude-code", &folder).greeting["instructions"].clone();
    assert!(!text(&instructions()).contains("No Fridays"));
    // That start came with no run of the hook.
    assert!(text(&instructions()).contains("No Fridays"));
}

#[test]
fn its_server_leaves_geminis_instructions_to_the_one_from_init() {
    let scratch = Scratch::repository();
    let is_silent = |folder: &Path| {
        serve(&scratch, "gemini-cli-mcp-client", folder).greeting["instructions"] == ""
    };
    scratch.run(&["init"]).ok();
    assert!(!is_silent(&scratch.root));
    scratch.run(&["init", "--client", "gemini"]).ok();
    assert!(is_silent(&scratch.root));
    // Below the top folder, Gemini CLI reads nothing of the project's.
    assert!(!is_silent(&scratch.root.join(".gemini")));
}
