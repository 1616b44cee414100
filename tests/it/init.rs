//! `agi-mcp init`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Client, Era, Ran, Scratch, text, write_file};

pub const EVERY_CLIENT: [&str; 3] = [
    "init",
    "--client",
    "claude,codex,gemini,cursor,vscode,opencode",
];

/// Every file below `folder`, with its content.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                BTreeMap::from([(path.clone(), fs::read(path).unwrap())])
            }
        })
        .collect()
}

pub fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::repository();
    for (path, content) in files {
        write_file(&scratch.root.join(path), content);
    }
    scratch
}

pub fn content(scratch: &Scratch, path: &str) -> String {
    fs::read_to_string(scratch.root.join(path)).unwrap()
}

pub fn json_in(scratch: &Scratch, path: &str) -> Value {
    serde_json::from_str(&content(scratch, path)).unwrap()
}

#[test]
fn it_lists_all_that_git_sees_and_a_second_run_changes_nothing() {
    let scratch = with_files(&[("go.mod", "module app\n"), (".mcp.json", "{}\n")]);
    scratch.commit("Add a module");
    let listed = scratch.run(&EVERY_CLIENT).ok();
    let mut paths: Vec<_> = listed
        .lines()
        .skip(1)
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.split_whitespace().nth(1))
        .collect();
    paths.retain(|path| *path != ".git/config");
    paths.sort();
    scratch.git(&["add", "-A"]).ok();
    let staged = scratch.git(&["diff", "--cached", "--name-only"]).ok();
    assert_eq!(paths, staged.lines().collect::<Vec<_>>());
    assert_eq!(paths.len(), 20);
    assert!(listed.contains("edited  .mcp.json"), "{listed}");
    for path in paths {
        assert!(
            !content(&scratch, path).contains(scratch.home.to_str().unwrap()),
            "{path}"
        );
    }

    let before = files(&scratch.home);
    let again = scratch.run(&EVERY_CLIENT);
    assert_eq!(again.stderr, "");
    assert!(again.ok().starts_with("Nothing to change"));
    assert_eq!(files(&scratch.home), before);
}

#[test]
fn a_dry_run_lists_the_same_and_writes_nothing() {
    let scratch = with_files(&[("Cargo.toml", "[package]\n")]);
    let before = files(&scratch.home);
    let planned = scratch
        .run(&["init", "--client", "codex,Codex,gemini", "--dry-run"])
        .ok();
    assert_eq!(files(&scratch.home), before);
    assert!(!scratch.place("").exists() && !scratch.root.join(".codex").exists());
    let done = scratch.run(&["init", "--client", "gemini,codex"]).ok();
    assert_eq!(planned.replacen("Would change", "Changed", 1), done);
}

#[test]
fn a_new_store_holds_only_what_was_detected() {
    let scratch = with_files(&[("Cargo.toml", "[package]\n"), ("src/main.rs", "")]);
    scratch.run(&["init", "--root", "src"]).ok();
    let read = scratch.call("project_memory_read", json!({}));
    assert_eq!(
        read["memory"],
        json!({
            "techStack": {"languages": ["Rust"], "tools": ["Cargo"]},
            "build": {"buildCommand": "cargo build", "testCommand": "cargo test",
                "guessed": ["cargo build", "cargo test"]},
            "conventions": {}, "structure": {}, "notes": [], "directives": [],
        })
    );
    assert_eq!(read["warnings"], Value::Null);
    let notepad = scratch.call("notepad_read", json!({}));
    let mut lines = text(&notepad["content"]).lines();
    assert!(
        lines.all(|line| line.is_empty() || line.starts_with('#')),
        "{notepad}"
    );

    scratch.call("notepad_write_priority", json!({"content": "Ship it"}));
    assert_eq!(scratch.read("notepad.md").matches("## ").count(), 3);
}

#[test]
fn what_people_wrote_stays() {
    let scratch = with_files(&[("Cargo.toml", "[package]\n")]);
    let own = "{\r\n    // by hand\r\n    \"build\": {\"test\": \"./check\"},\r\n";
    scratch.write(
        "project-memory.json",
        format!("{own}    \"techStack\": null\r\n}}"),
    );
    scratch.write("notepad.md", "just a line");
    scratch.write("README.md", "Ours");
    scratch.write("config.json", r#"{"$schema": "mine.json"}"#);
    scratch.run(&["init"]).ok();

    let memory = scratch.read("project-memory.json");
    assert!(
        memory.starts_with(own) && !memory.contains("cargo test"),
        "{memory}"
    );
    assert!(
        memory.contains("\r\n        \"languages\": [\"Rust\"],\r\n"),
        "{memory}"
    );
    assert_eq!(scratch.read("notepad.md"), "just a line");
    assert_eq!(scratch.read("README.md"), "Ours");
    assert_eq!(scratch.read("config.json"), r#"{"$schema": "mine.json"}"#);
}

#[test]
fn the_config_schema_offers_only_settings_that_the_server_takes() {
    let scratch = Scratch::new();
    scratch.run(&["init"]).ok();
    let link = json_in(&scratch, ".agi-mcp/config.json")["$schema"].take();
    let schema = json_in(&scratch, &format!(".agi-mcp/{}", text(&link)));
    let properties = schema["properties"].as_object().unwrap().iter();
    let defaults: Value = properties
        .filter_map(|(key, property)| Some((key, property.get("default")?.clone())))
        .collect();
    assert_eq!(defaults["workingMemoryDays"], 7);
    scratch.write("config.json", defaults.to_string());
    assert_eq!(
        scratch.call("notepad_read", json!({}))["warnings"],
        Value::Null
    );
}

#[test]
fn each_registered_command_serves_the_project() {
    let scratch = with_files(&[("opencode.jsonc", "{}")]);
    scratch.run(&EVERY_CLIENT).ok();
    assert!(!scratch.root.join("opencode.json").exists());
    for (path, key, starts_in) in [
        (".mcp.json", "mcpServers", &scratch.root),
        (".gemini/settings.json", "mcpServers", &scratch.root),
        (".cursor/mcp.json", "mcpServers", &scratch.home),
        (".vscode/mcp.json", "servers", &scratch.home),
        ("opencode.jsonc", "mcp", &scratch.root),
    ] {
        let server = &json_in(&scratch, path)[key]["agi-mcp"];
        let words = [&server["command"], &server["args"]]
            .into_iter()
            .filter(|value| !value.is_null());
        let mut words = words
            .flat_map(|value| {
                value
                    .as_array()
                    .map_or(std::slice::from_ref(value), Vec::as_slice)
            })
            .map(|word| text(word).replace("${workspaceFolder}", scratch.root.to_str().unwrap()));
        let mut command = scratch.program(words.next().unwrap());
        let mut client = Client::start(command.args(words).current_dir(starts_in), Era::Legacy);
        client.call("notepad_write_manual", json!({"content": path}));
        assert!(scratch.read("notepad.md").contains(path));
    }
}

#[test]
fn broken_files_are_named_and_kept_and_the_rest_is_done() {
    let broken = [
        (".mcp.json", "{\n  \"mcpServers\": {"),
        (".codex/config.toml", "a = 1\n[oops\n"),
        (".agi-mcp/project-memory.json", "{\n  \"build\" 1}"),
        (".agi-mcp/config.json", "{\n  nope}"),
    ];
    let scratch = with_files(&broken);
    let ran = scratch.run(&EVERY_CLIENT);
    assert_eq!(
        (ran.code, ran.stderr.lines().count()),
        (1, broken.len()),
        "{ran:#?}"
    );
    for (path, before) in broken {
        assert!(
            ran.stderr.contains(&format!("error: {path}:2: ")),
            "{ran:#?}"
        );
        assert_eq!(content(&scratch, path), before);
    }
    assert!(scratch.place("notepad.md").exists() && scratch.root.join("opencode.json").exists());
}

#[test]
fn hooks_of_an_unknown_shape_are_named_and_kept() {
    for config in [
        "{\n\"hooks\": []}",
        "{\"hooks\": {\n\"SessionStart\": \"x\"}}",
    ] {
        let scratch = with_files(&[(".codex/hooks.json", config)]);
        let ran = scratch.run(&["init", "--client", "codex"]);
        assert!(
            ran.code == 1 && ran.stderr.contains(".codex/hooks.json:2: "),
            "{ran:#?}"
        );
        assert_eq!(content(&scratch, ".codex/hooks.json"), config);
    }
}

#[test]
fn agents_md_gains_one_block_that_people_may_reword() {
    let own = "\u{FEFF}# Rules\r\n\r\nBe brief.  ";
    let scratch = with_files(&[("AGENTS.md", own)]);
    scratch.run(&["init"]).ok();
    let whole = content(&scratch, "AGENTS.md");
    let block = whole.strip_prefix(own).unwrap();
    assert!(
        block.starts_with("\r\n\r\n<!-- agi-mcp:begin -->\r\n"),
        "{block:?}"
    );
    assert!(block.ends_with("\r\n<!-- agi-mcp:end -->\r\n") && block.contains("`.agi-mcp/`"));

    let reworded = whole.replace("Project memory", "What we know") + "More rules";
    write_file(&scratch.root.join("AGENTS.md"), &reworded);
    scratch.run(&["init"]).ok();
    assert_eq!(content(&scratch, "AGENTS.md"), reworded);
}

#[cfg(unix)]
#[test]
fn a_linked_agents_md_is_followed_only_to_the_projects_markdown() {
    for (target, is_followed) in [
        ("CLAUDE.md", true),
        ("../outside.md", false),
        ("run.sh", false),
        (".git/a.md", false),
    ] {
        let scratch = with_files(&[(target, "Ours\n")]);
        std::os::unix::fs::symlink(target, scratch.root.join("AGENTS.md")).unwrap();
        let ran = scratch.run(&["init"]);
        assert_eq!(ran.code == 0, is_followed, "{ran:#?}");
        assert_eq!(
            content(&scratch, target) != "Ours\n",
            is_followed,
            "{target}"
        );
        assert!(scratch.root.join("AGENTS.md").is_symlink());
    }
}

#[test]
fn an_unknown_client_is_wrong_usage() {
    let scratch = Scratch::new();
    let ran = scratch.run(&["init", "--client", "claude,emacs"]);
    assert!(ran.code == 2 && ran.stderr.contains("opencode"), "{ran:#?}");
    assert!(files(&scratch.root).is_empty());
}

#[test]
fn it_warns_when_clients_would_not_find_the_program() {
    let scratch = Scratch::new();
    let ran = Ran::of(
        scratch.command(&EVERY_CLIENT).env("PATH", &scratch.home),
        "",
    );
    assert!(
        ran.code == 0 && ran.stderr.contains("not on your PATH"),
        "{ran:#?}"
    );
}

#[cfg(unix)]
#[test]
fn links_out_of_the_project_are_not_followed() {
    let scratch = Scratch::new();
    let outside = scratch.home.join("outside");
    write_file(
        &outside.join("mcp.json"),
        r#"{"scripts": {"test": "jest"}}"#,
    );
    let before = files(&outside);
    let link = |name, to: &Path| std::os::unix::fs::symlink(to, scratch.root.join(name)).unwrap();
    link(".mcp.json", &outside.join("mcp.json"));
    link("package.json", &outside.join("mcp.json"));
    link("opencode.json", &outside.join("missing.json"));
    link(".cursor", &outside);
    link(".agi-mcp", &outside);
    let ran = scratch.run(&EVERY_CLIENT);
    assert_eq!(
        (ran.code, ran.stderr.matches("symbolic link").count()),
        (1, 5),
        "{ran:#?}"
    );
    assert_eq!(files(&outside), before);
}

#[cfg(unix)]
#[test]
fn file_modes_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = with_files(&[(".mcp.json", "{}"), ("opencode.json", "{}"), ("plain", "")]);
    let mode = |path| {
        fs::metadata(scratch.root.join(path))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    for (path, mode) in [(".mcp.json", 0o600), ("opencode.json", 0o444)] {
        fs::set_permissions(scratch.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    }
    let ran = scratch.run(&EVERY_CLIENT);
    assert_eq!(ran.stderr, "error: opencode.json is read-only.\n");
    assert!(content(&scratch, ".mcp.json").contains("agi-mcp"));
    assert_eq!(
        (mode(".mcp.json"), mode(".cursor/mcp.json")),
        (0o600, mode("plain"))
    );
    assert_eq!(content(&scratch, "opencode.json"), "{}");
}

#[test]
fn a_guessed_command_is_labelled_until_someone_changes_it() {
    let scratch = with_files(&[("Cargo.toml", "[package]\n")]);
    scratch.run(&["init"]).ok();
    let change = json!({"memory": {"build": {"testCommand": "just test"}}, "merge": true});
    scratch.call("project_memory_write", change);
    let briefing = scratch.run(&["brief"]).ok();
    assert!(briefing.contains("cargo build [a guess"), "{briefing}");
    assert!(briefing.contains("just test\n"), "{briefing}");
    assert!(!briefing.contains("cargo test"), "{briefing}");
}
