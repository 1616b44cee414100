//! Lessons and guards fire where their code is now.

use serde_json::json;

use super::moves::{RETRY, rename};
use super::{CODE, put, remember};
use crate::support::{Scratch, column};
use crate::unasked::agent::{Agent, Program};

fn told_at(scratch: &Scratch, path: &str) -> String {
    let session = fastrand::u64(..).to_string();
    Agent::new(scratch, Program::Claude)
        .in_session(&session)
        .reads(path)
}

#[test]
fn a_lesson_fires_at_the_present_name_of_its_file() {
    let scratch = Scratch::repository();
    put(&scratch, "src/db.rs", CODE);
    put(&scratch, "src/api.rs", RETRY);
    remember(&scratch, "Keep the pool small", "src/db.rs");
    scratch.commit("Memory");
    assert_eq!(told_at(&scratch, "src/api.rs"), "");
    rename(&scratch, "src", "lib");
    for _ in ["uncommitted", "committed"] {
        let told = told_at(&scratch, "lib/db.rs");
        assert!(
            told.contains("Keep the pool small") && told.contains("file lib/db.rs"),
            "{told}"
        );
        assert_eq!(told_at(&scratch, "lib/api.rs"), "");
        let why = scratch.run(&["why", "-f", "lib/db.rs", "--json"]).json();
        assert_eq!(why["results"][0]["movedTo"], json!(["lib/db.rs"]));
        let found = scratch.call("search_memory", json!({"query": "*", "files": ["lib"]}));
        assert_eq!(column(&found["results"], "text"), ["Keep the pool small"]);
        scratch.commit("Rename");
    }
}

#[test]
fn a_lesson_leaves_a_file_together_with_its_function() {
    let scratch = Scratch::repository();
    put(&scratch, "a.rs", format!("{RETRY}{CODE}"));
    remember(&scratch, "Back off", "a.rs#retry");
    scratch.commit("Memory");
    put(&scratch, "a.rs", CODE);
    assert!(told_at(&scratch, "a.rs").contains("stale: a.rs#retry missing"));
    put(&scratch, "b.rs", RETRY);
    let told = told_at(&scratch, "b.rs");
    assert!(
        told.contains("Back off") && !told.contains("stale"),
        "{told}"
    );
    assert_eq!(told_at(&scratch, "a.rs"), "");
}

#[test]
fn a_guard_follows_its_folder_but_not_a_rename_that_is_older_than_itself() {
    let scratch = Scratch::repository();
    put(&scratch, "gen/api.rs", CODE);
    put(&scratch, "old.rs", RETRY);
    scratch.commit("Code");
    rename(&scratch, "old.rs", "new.rs");
    scratch.git(&["add", "-A"]).ok();
    let mut commit = scratch.program("git");
    commit
        .args(["commit", "-qm", "Rename"])
        .env("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z");
    assert!(commit.status().unwrap().success());
    for (text, file) in [
        ("It is generated", "gen"),
        ("Do not bring it back", "old.rs"),
    ] {
        scratch.call(
            "remember",
            json!({"text": text, "files": [file], "guard": "once"}),
        );
    }
    rename(&scratch, "gen", "generated");
    let agent = Agent::new(&scratch, Program::Claude);
    assert_eq!(agent.refusal(&agent.write("new.rs", "")), None);
    let refusal = agent.refusal(&agent.write("generated/api.rs", ""));
    assert!(refusal.unwrap().contains("It is generated"));
}

#[cfg(unix)]
#[test]
fn tool_calls_run_no_git_once_the_anchors_are_placed() {
    let scratch = Scratch::repository();
    put(&scratch, "src/db.rs", CODE);
    put(&scratch, "gone.rs", RETRY);
    remember(&scratch, "Keep the pool small", "src/db.rs#pool");
    remember(&scratch, "Back off", "gone.rs#retry");
    scratch.commit("Memory");
    rename(&scratch, "src", "lib");
    std::fs::remove_file(scratch.root.join("gone.rs")).unwrap();
    assert!(told_at(&scratch, "lib/db.rs").contains("Keep the pool small"));

    let log = replace_git(&scratch, "");
    for (session, comment) in ["// One", "// Two", "// Three"].into_iter().enumerate() {
        put(&scratch, "lib/db.rs", format!("{comment}\n{CODE}"));
        let told = told_by_replaced_git(&scratch, "lib/db.rs", session, "60000");
        assert!(told.contains("Keep the pool small"));
    }
    assert!(!log.exists(), "{:?}", std::fs::read_to_string(log));
}

#[cfg(unix)]
#[test]
fn a_git_that_hangs_does_not_silence_the_hook() {
    let scratch = Scratch::repository();
    put(&scratch, "db.rs", CODE);
    put(&scratch, "gone.rs", RETRY);
    remember(&scratch, "Keep the pool small", "db.rs");
    remember(&scratch, "Back off", "gone.rs#retry");
    std::fs::remove_file(scratch.root.join("gone.rs")).unwrap();
    let log = replace_git(&scratch, "exec /bin/sleep 60");
    let told = |session| told_by_replaced_git(&scratch, "db.rs", session, "9000");
    assert!(told(1).contains("Keep the pool small"));
    std::fs::remove_file(&log).unwrap();
    put(&scratch, "db.rs", format!("// New\n{CODE}"));
    assert!(told(2).contains("Keep the pool small"));
    assert!(!log.exists());
}

/// Puts a script into the home folder that logs each call of git, and returns the log's path.
#[cfg(unix)]
fn replace_git(scratch: &Scratch, last_line: &str) -> std::path::PathBuf {
    use std::os::unix::fs::PermissionsExt;

    let (git, log) = (scratch.home.join("git"), scratch.home.join("git.log"));
    let script = format!(
        "#!/bin/sh\necho \"$@\" >> '{}'\n{last_line}\n",
        log.display()
    );
    std::fs::write(&git, script).unwrap();
    std::fs::set_permissions(&git, std::fs::Permissions::from_mode(0o755)).unwrap();
    log
}

#[cfg(unix)]
fn told_by_replaced_git(
    scratch: &Scratch,
    path: &str,
    session: usize,
    deadline_ms: &str,
) -> String {
    let agent = Agent::new(scratch, Program::Claude).in_session(&session.to_string());
    let (tool, input) = agent.read(path);
    let event = agent.event(
        "PreToolUse",
        json!({"tool_name": tool, "tool_input": input}),
    );
    let mut hook = scratch.command(&["hook"]);
    hook.env("PATH", &scratch.home)
        .env("AGI_MCP_HOOK_MS", deadline_ms);
    crate::support::Ran::of(&mut hook, &event.to_string()).ok()
}
