//! Stores whose files git tracks, and has left off the disk or keeps in a submodule.

use serde_json::json;

use crate::support::{Ran, Scratch, text, write_file};

const FIX: &str = "git sparse-checkout add .agi-mcp";

fn git(scratch: &Scratch, line: &str) -> String {
    let args: Vec<&str> = line.split(' ').collect();
    scratch.git(&args).ok()
}

/// Commits a store, and other files that sort on both sides of it.
fn commit_team_store(repository: &Scratch, project: &Scratch) {
    project.write("notepad.md", "## MANUAL\nteam note\n");
    project.write("project-memory.json", r#"{"directives": ["team rule"]}"#);
    project.write("memories/fact.md", "team fact\n");
    let long_name = format!(".a/{}.txt", "x".repeat(150));
    for path in [&long_name, ".agi-mcp.txt", "src/main.rs"] {
        write_file(&project.root.join(path), "code");
    }
    repository.commit("The team's store");
}

fn team_repository() -> Scratch {
    let scratch = Scratch::repository();
    commit_team_store(&scratch, &scratch);
    scratch
}

#[track_caller]
fn assert_shared_files_are_safe(project: &Scratch, fix: &str) {
    let mut server = project.serve();
    for (tool, arguments) in [
        ("notepad_write_manual", json!({"content": "mine"})),
        ("notepad_write_priority", json!({"content": ""})),
        ("project_memory_add_directive", json!({"directive": "mine"})),
    ] {
        let refusal = server.fails("FILE_INVALID", tool, arguments);
        assert!(refusal.to_string().contains(fix), "{refusal}");
    }
    assert!(!project.place("local").exists());
}

#[test]
fn a_sparse_checkout_refuses_what_would_replace_the_teams_files_until_it_is_widened() {
    let scratch = team_repository();
    let mut server = scratch.serve();
    assert!(server.ok("notepad_read", json!({}))["warnings"].is_null());
    git(&scratch, "sparse-checkout set src");
    assert_shared_files_are_safe(&scratch, FIX);

    for (tool, arguments) in [
        ("notepad_read", json!({})),
        ("search_memory", json!({"query": "team"})),
    ] {
        assert!(text(&server.ok(tool, arguments)["warnings"][0]).contains(FIX));
    }
    assert!(scratch.run(&["brief"]).ok().contains(FIX));
    let event = json!({"hook_event_name": "SessionStart", "cwd": scratch.root});
    let hook = Ran::of(&mut scratch.command(&["hook"]), &event.to_string());
    assert!(hook.ok().contains(FIX));
    for command in ["check", "export", "init"] {
        let ran = scratch.run(&[command]);
        assert!(ran.code == 1 && format!("{ran:?}").contains(FIX), "{ran:?}");
    }
    assert!(!scratch.place("notepad.md").exists());

    // A new file takes the place of nothing.
    server.ok("remember", json!({"text": "my fact"}));
    server.ok("state_write", json!({"mode": "ralph", "iteration": 1}));

    git(&scratch, "sparse-checkout add .agi-mcp");
    let written = server.ok("notepad_write_manual", json!({"content": "mine"}));
    assert!(written["warnings"].is_null(), "{written}");
    assert!(scratch.read("notepad.md").contains("team note"));
    assert_eq!(scratch.run(&["check"]).code, 0);
}

#[test]
fn every_form_of_gits_index_is_understood() {
    let forms: [&[&str]; 4] = [
        &["sparse-checkout set --sparse-index src"],
        &["sparse-checkout set --no-cone /src/"],
        &["sparse-checkout set src", "update-index --index-version 4"],
        &["sparse-checkout set src", "update-index --split-index"],
    ];
    for form in forms {
        let scratch = team_repository();
        for line in form {
            git(&scratch, line);
        }
        assert_shared_files_are_safe(&scratch, FIX);
        scratch.call("remember", json!({"text": "my fact"}));
    }

    let sha256 = Scratch::new();
    git(&sha256, "init -q --object-format=sha256");
    commit_team_store(&sha256, &sha256);
    git(&sha256, "update-index --index-version 4");
    git(&sha256, "update-index --skip-worktree .agi-mcp/notepad.md");
    sha256.call("notepad_write_manual", json!({"content": "still on disk"}));
    std::fs::remove_file(sha256.place("notepad.md")).unwrap();
    let refusal = sha256.run(&["call", "notepad_write_manual", r#"{"content": "x"}"#]);
    assert!(refusal.stdout.contains("--ignore-skip-worktree-bits"));
    assert_eq!(sha256.run(&["history"]).ok(), "");
}

#[test]
fn a_subfolder_and_a_worktree_go_by_their_own_checkout() {
    let scratch = Scratch::repository();
    commit_team_store(&scratch, &scratch.beside("project/api"));
    git(&scratch, "worktree add -q ../linked");
    git(&scratch.beside("linked"), "sparse-checkout set api/src");

    let mut server = scratch.serve();
    for (folder, is_refused) in [("linked/api", true), ("project/api", false)] {
        // Without its store, nothing marks the subfolder as a project.
        let project = scratch.beside(folder);
        std::fs::create_dir_all(project.place("")).unwrap();
        let arguments = json!({"content": "mine", "workingDirectory": project.root});
        let reply = server.call("notepad_write_manual", arguments);
        assert_eq!(reply.to_string().contains(FIX), is_refused, "{reply}");
    }
}

#[test]
#[cfg(unix)]
fn it_takes_no_git_process() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = team_repository();
    let bin = scratch.home.join("bin");
    let mark = scratch.home.join("git-ran");
    let script = format!("#!/bin/sh\n: > '{}'\n", mark.display());
    write_file(&bin.join("git"), script);
    std::fs::set_permissions(bin.join("git"), PermissionsExt::from_mode(0o755)).unwrap();
    let write = || {
        let mut command = scratch.command(&["call", "notepad_write_manual", "-"]);
        Ran::of(command.env("PATH", &bin), r#"{"content": "mine"}"#).code
    };
    assert_eq!(write(), 0);
    scratch.commit("Mine");
    git(&scratch, "sparse-checkout set --sparse-index .agi-mcp");
    assert_eq!(write(), 0);
    scratch.commit("Mine again");
    git(&scratch, "sparse-checkout set --no-sparse-index src");
    assert_eq!(write(), 1);
    assert!(!mark.exists());
}

/// Returns a repository whose store is a submodule.
fn with_store_as_submodule() -> Scratch {
    let scratch = Scratch::repository();
    let memory = scratch.beside("memory");
    write_file(&memory.root.join("notepad.md"), "## MANUAL\nteam note\n");
    git(&memory, "init -q");
    memory.commit("The team's store");
    let add = "-c protocol.file.allow=always submodule add -q ../memory .agi-mcp";
    git(&scratch, add);
    scratch.commit("Add the store");
    scratch
}

#[test]
fn a_submodule_that_is_not_checked_out_is_left_empty() {
    let scratch = with_store_as_submodule();
    git(&scratch, "clone -q ../project ../clone");
    let clone = scratch.beside("clone");
    assert_shared_files_are_safe(&clone, "git submodule update --init .agi-mcp");
    assert_eq!(clone.run(&["remember", "my fact"]).code, 1);

    let update = "-c protocol.file.allow=always submodule update --init .agi-mcp";
    git(&clone, update);
    clone.call("notepad_write_manual", json!({"content": "mine"}));
    assert!(clone.read("notepad.md").contains("team note"));
}

#[test]
fn a_journal_file_that_a_submodule_tracks_takes_no_more_entries() {
    let scratch = with_store_as_submodule();
    let mut server = scratch.serve();
    let mut observe = |text| server.ok("observe", json!({"observation": text}))["file"].take();
    let first = observe("one");
    assert_eq!(observe("two"), first);
    scratch.beside("project/.agi-mcp").commit("The journal");
    assert_ne!(observe("three"), first);
}
