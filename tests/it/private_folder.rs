//! A linked worktree's history and local Working Memory, in the clone's private folder.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, column, files_below, text, traces_of, write_file};

const LOCAL_CONFIG: &str = r#"{"workingMemory": "local"}"#;

fn git(scratch: &Scratch, line: &str) -> String {
    let args: Vec<&str> = line.split(' ').collect();
    scratch.git(&args).ok()
}

/// Returns a main checkout whose Working Memory is local.
fn main_checkout() -> Scratch {
    let main = Scratch::repository();
    main.write("config.json", LOCAL_CONFIG);
    main.commit("The store");
    main
}

fn add_worktree(checkout: &Scratch, name: &str) -> Scratch {
    let linked = checkout.beside(name);
    let root = linked.root.to_str().unwrap();
    checkout.git(&["worktree", "add", "-q", root]).ok();
    linked
}

fn note(scratch: &Scratch, content: &str) -> Value {
    scratch.call("notepad_write_working", json!({"content": content}))
}

fn notepad(scratch: &Scratch) -> String {
    text(&scratch.call("notepad_read", json!({}))["content"]).into()
}

fn history(scratch: &Scratch) -> Value {
    scratch.run(&["history", "--json"]).json()["entries"].take()
}

fn restore(scratch: &Scratch, id: &Value) {
    scratch.run(&["restore", &id.to_string()]).ok();
}

#[test]
fn working_memory_outlives_its_worktree() {
    let main = main_checkout();
    let [linked, other] = ["linked", "other"].map(|name| add_worktree(&main, name));
    let mut server = main.serve();
    server.ok("search_memory", json!({"query": "walrus"}));
    let written = note(&linked, "The walrus test is flaky");
    assert!(text(&written["file"]).starts_with("~/.agi-mcp/projects/project-"));
    git(&main, "worktree remove ../linked");

    let found = server.ok("search_memory", json!({"query": "walrus"}));
    assert_eq!(column(&found["results"], "id"), [written["id"].clone()]);
    for checkout in [&main, &other] {
        assert!(notepad(checkout).contains("walrus"));
        for command in ["brief", "list", "export"] {
            assert!(checkout.run(&[command]).ok().contains("walrus"));
        }
        assert_eq!(git(checkout, "status --porcelain --ignored"), "");
    }
    let export = main.home.join("export.jsonl");
    write_file(&export, main.run(&["export"]).ok());
    main.run(&["import", export.to_str().unwrap()]).ok();
    assert_eq!(notepad(&main).matches("walrus").count(), 1);

    assert_eq!(
        main.call("notepad_prune", json!({"daysOld": 0}))["removed"],
        1
    );
    assert_eq!(notepad(&other), "");
    restore(&other, &written["id"]);
    assert!(notepad(&main).contains("walrus"));
    main.call("forget_memory", json!({"id": written["id"]}));
    assert_eq!(column(&history(&other), "why"), ["forgotten"]);
}

#[test]
fn history_outlives_its_worktree() {
    let main = main_checkout();
    let linked = add_worktree(&main, "linked");
    let old = linked.call("notepad_write_priority", json!({"content": "old"}));
    let new = linked.call("notepad_write_priority", json!({"content": "new"}));
    // What the worktree still has is not missing.
    for checkout in [&main, &linked] {
        assert_eq!(column(&history(checkout), "text"), ["old"]);
    }
    git(&main, "worktree remove --force ../linked");
    assert_eq!(column(&history(&main), "text"), ["new", "old"]);
    restore(&main, &old["id"]);
    restore(&main, &new["id"]);
    assert!(main.read("notepad.md").contains("old") && main.read("notepad.md").contains("new"));
    assert_eq!(history(&main), json!([]));
}

#[test]
fn worktrees_that_write_at_once_lose_no_record() {
    let main = main_checkout();
    let names = ["a", "b", "c"];
    let worktrees = names.map(|name| add_worktree(&main, name));
    std::thread::scope(|scope| {
        for (name, linked) in names.iter().zip(&worktrees) {
            let mut server = linked.serve();
            scope.spawn(move || {
                for number in 0..10 {
                    let content = json!({"content": format!("<{name}{number}>")});
                    server.ok("notepad_write_priority", content.clone());
                    server.ok("notepad_write_working", content);
                }
            });
        }
    });
    assert_eq!(notepad(&main).matches("<!-- id").count(), 30);
    assert_eq!(column(&history(&main), "why"), ["replaced"; 27]);
}

/// Returns a linked worktree that wrote while the user's folder could not be created.
fn worktree_with_own_local_files(main: &Scratch) -> Scratch {
    let linked = add_worktree(main, "linked");
    let obstacle = main.home.join(".agi-mcp/projects");
    write_file(&obstacle, "");
    let kept = note(&linked, "an early walrus");
    assert_eq!(kept["file"], ".agi-mcp/local/notepad.md");
    assert!(text(&kept["warnings"][0]).contains("AGI_MCP_HOME"));
    linked.call("notepad_write_priority", json!({"content": "a heron"}));
    linked.call("notepad_write_priority", json!({"content": ""}));
    assert!(notepad(&linked).contains("early walrus"));
    fs::remove_file(obstacle).unwrap();
    linked
}

#[test]
fn what_a_worktree_had_to_keep_in_local_is_still_read() {
    let main = main_checkout();
    let linked = worktree_with_own_local_files(&main);
    note(&linked, "a late walrus");
    linked.call("notepad_write_priority", json!({"content": "a stork"}));
    linked.call("notepad_write_priority", json!({"content": ""}));
    assert_eq!(notepad(&linked).matches("walrus").count(), 2);
    assert_eq!(column(&history(&linked), "text"), ["a stork", "a heron"]);
}

#[test]
fn a_purge_reaches_all_that_the_clone_keeps_out_of_git() {
    let main = main_checkout();
    let linked = worktree_with_own_local_files(&main);
    let gone = add_worktree(&main, "gone");
    let mut herons = Vec::new();
    for checkout in [&main, &gone] {
        herons.push(checkout.call("notepad_write_manual", json!({"content": "a heron"})));
        checkout.run(&["search", "heron"]).ok();
        checkout.call("forget_memory", json!({"id": herons.last().unwrap()["id"]}));
    }
    let stork = note(&gone, "a stork");
    git(&main, "worktree remove --force ../gone");
    main.run(&["search", "stork"]).ok();

    let purge = |id: &Value| linked.call("forget_memory", json!({"id": id, "purge": true}));
    let warnings = purge(&herons[1]["id"])["warnings"].to_string();
    assert!(
        warnings.contains(&herons[0]["id"].to_string()),
        "{warnings}"
    );
    purge(&stork["id"]);
    for word in ["heron", "stork"] {
        for folder in [&main.home, &main.cache] {
            assert_eq!(traces_of(word, folder), [""; 0]);
        }
    }
    assert!(notepad(&linked).contains("early walrus"));
}

#[test]
fn reading_and_refused_writes_create_nothing_and_agi_mcp_home_moves_the_folder() {
    let main = main_checkout();
    let linked = add_worktree(&main, "linked");
    for args in [&["brief"][..], &["history"], &["check"], &["search", "x"]] {
        linked.run(args).ok();
    }
    linked.call("notepad_prune", json!({}));
    let too_long = json!({"content": "x".repeat(32_001)});
    let mut server = linked.serve();
    server.fails("LIMIT_EXCEEDED", "notepad_write_working", too_long);
    assert_eq!(
        note(&main, "main's own")["file"],
        ".agi-mcp/local/notepad.md"
    );
    assert!(!main.home.join(".agi-mcp").exists());

    let elsewhere = main.home.join("elsewhere");
    let mut command = linked.command(&["call", "notepad_write_working", "-"]);
    command.env("AGI_MCP_HOME", &elsewhere);
    Ran::of(&mut command, r#"{"content": "a walrus"}"#).ok();
    assert!(!traces_of("walrus", &elsewhere.join("projects")).is_empty());
    assert!(files_below(&main.home.join(".agi-mcp")).is_empty());
}

#[test]
fn a_broken_private_notepad_stops_no_read() {
    let main = main_checkout();
    let written = note(&add_worktree(&main, "linked"), "a walrus");
    let file = text(&written["file"]);
    write_file(&main.home.join(&file["~/".len()..]), "<<<<<<< HEAD\n");
    let read = main.call("notepad_read", json!({}));
    assert!(text(&read["warnings"][0]).starts_with(file), "{read}");
}

#[test]
fn the_worktrees_of_a_bare_repository_or_a_submodule_share_a_folder() {
    let main = main_checkout();
    git(&main, "clone -q --bare . ../bare.git");
    let bare = main.beside("bare.git");
    let written = note(&add_worktree(&bare, "one"), "a walrus");
    assert!(text(&written["file"]).contains("/bare-"));
    assert!(notepad(&add_worktree(&bare, "two")).contains("walrus"));
    assert_eq!(notepad(&main), "");

    let add = "-c protocol.file.allow=always submodule add -q ../bare.git library";
    git(&main, add);
    let submodule = main.beside("project/library");
    note(&add_worktree(&submodule, "three"), "a heron");
    assert!(notepad(&submodule).contains("heron") && !notepad(&submodule).contains("walrus"));
    assert_eq!(notepad(&main), "");
}

#[test]
fn each_project_in_a_repository_has_its_own_folder() {
    let main = main_checkout();
    let api = main.beside("project/api");
    api.write("config.json", LOCAL_CONFIG);
    main.commit("A second project");
    add_worktree(&main, "linked");
    note(&main.beside("linked/api"), "a walrus");
    assert!(notepad(&api).contains("walrus"));
    assert_eq!(notepad(&main), "");
}

#[test]
fn a_download_cannot_pose_as_part_of_another_clone() {
    let main = main_checkout();
    note(&add_worktree(&main, "linked"), "a walrus");
    let git_dir = main.root.join(".git");
    let names = |path: &Path| format!("gitdir: {}\n", path.display());
    let common = git_dir.display().to_string();
    let downloads = [
        vec![(".git", names(&git_dir))],
        vec![(".git", names(&git_dir.join("worktrees/linked")))],
        vec![(".git/commondir", common.clone())],
        vec![
            (".git", "gitdir: own".into()),
            ("own/commondir", common.clone()),
        ],
        vec![
            (".git", "gitdir: worktrees/own".into()),
            ("worktrees/own/commondir", common),
            ("worktrees/own/gitdir", "../../.git".into()),
            ("worktrees/own/config", "[core]\nworktree = ../..".into()),
        ],
    ];
    for (number, files) in downloads.iter().enumerate() {
        let download = main.beside(&format!("download-{number}/project"));
        for (path, content) in files {
            write_file(&download.root.join(path), content);
        }
        assert_eq!(notepad(&download), "", "{files:?}");
    }
    #[cfg(unix)]
    for target in [git_dir, main.home.join("linked/.git")] {
        let download = main.beside("download");
        fs::create_dir(&download.root).unwrap();
        std::os::unix::fs::symlink(target, download.root.join(".git")).unwrap();
        assert_eq!(notepad(&download), "");
        fs::remove_dir_all(&download.root).unwrap();
    }
}

#[test]
fn a_server_notices_another_clone_in_a_worktrees_place() {
    let main = main_checkout();
    let linked = add_worktree(&main, "linked");
    let mut server = main.serve();
    let there = json!({"workingDirectory": linked.root});
    note(&linked, "a walrus");
    assert_ne!(server.ok("notepad_read", there.clone())["content"], "");
    git(&main, "worktree remove ../linked");
    git(&main, "clone -q . ../linked");
    assert_eq!(server.ok("notepad_read", there)["content"], "");
}
