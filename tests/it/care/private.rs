//! Private memories reach this user's agents, and nothing that is shared.

use serde_json::json;

use super::{listed, remember};
use crate::support::{Scratch, column, traces_of, write_file};
use crate::unasked::agent::{Agent, Program};

#[test]
fn every_worktree_is_told_and_no_other_clone() {
    let project = Scratch::repository();
    write_file(&project.root.join("db.txt"), "one");
    project.commit("Add a file");
    let id = remember(
        &project,
        "The walrus port is 5544",
        &["--private", "-f", "db.txt"],
    );
    remember(
        &project,
        "Use pnpm",
        &["--private", "--guard", "always", "--command", "npm ci"],
    );
    assert!(!project.root.join(".agi-mcp").exists());

    project.git(&["worktree", "add", "-q", "../linked"]).ok();
    for checkout in [&project, &project.beside("linked")] {
        let found = checkout.call("search_memory", json!({"query": "walrus"}));
        assert_eq!(column(&found["results"], "scope"), ["private"]);
        assert!(checkout.run(&["list"]).ok().contains("[private]"));
        assert!(
            checkout
                .run(&["brief"])
                .ok()
                .contains(&format!("[private, id {id}]"))
        );
        let agent =
            Agent::new(checkout, Program::Claude).in_session(&checkout.root.to_string_lossy());
        assert!(agent.reads("db.txt").contains("5544 [private"));
        for _ in 0..2 {
            assert!(
                agent
                    .refusal(&agent.shell("npm ci"))
                    .unwrap()
                    .contains("private")
            );
        }
    }
    project.git(&["clone", "-q", ".", "../clone"]).ok();
    assert_eq!(listed(&project.beside("clone"), &[]), [""; 0]);
}

#[test]
fn nothing_that_is_shared_holds_or_cites_one() {
    for flag in ["--private", "--user"] {
        let project = Scratch::repository();
        let question = "Why is the staging database slow?";
        remember(&project, "The build takes a minute", &[]);
        project.commit("The store");
        let id = remember(
            &project,
            "The staging database is slow because of a walrus",
            &[flag],
        );
        project.run(&["tag", &id, "walrus"]).ok();
        assert_eq!(listed(&project, &[flag]), [id.as_str()]);

        let goal = project.call("process_goal_with_gotcha", json!({"goal": question}));
        assert!(goal.to_string().contains("walrus"));
        let graph = project.call("asr_got_query", json!({"query": question}));
        assert!(graph.to_string().contains("walrus"));
        let step = project.call(
            "execute_atlas_task",
            json!({"task_id": "slow", "description": question}),
        );
        assert!(!step.to_string().contains("walrus"));

        let mut shared = ["diff", "check", "export"]
            .map(|command| project.run(&[command]).ok())
            .concat();
        project.git(&["add", "-A"]).ok();
        shared += &project.git(&["diff", "--cached"]).ok();
        assert!(
            !shared.contains("walrus") && !shared.contains(&id),
            "{shared}"
        );
        assert_eq!(project.run(&["export", flag]).json()["id"].to_string(), id);

        let across = project.run(&["remember", "It is fast", "--replaces", &id]);
        assert!(across.stderr.contains("another scope"));
        project.run(&["forget", "--purge", &id]).ok();
        for folder in [
            &project.home.join(".agi-mcp"),
            &project.place(""),
            &project.cache,
        ] {
            assert_eq!(traces_of("walrus", folder), [""; 0]);
        }
    }
}

#[test]
fn a_typed_private_memory_does_not_change_what_check_finds() {
    let project = Scratch::repository();
    let guard = remember(&project, "No dbg", &["--guard", "always", "--adds", "dbg!"]);
    project.commit("A guard");
    write_file(&project.root.join("a.rs"), "dbg!(1);\n");
    let before = project.run(&["check", "--guards", "HEAD"]);
    assert_eq!(before.code, 1);

    let file = project.call("remember", json!({"text": "Mine", "scope": "private"}))["file"].take();
    let place = project.home.join(&file.as_str().unwrap()["~/".len()..]);
    write_file(&place, format!("---\nmoved_from: {guard}\n---\nMine\n"));
    assert_eq!(project.run(&["check", "--guards", "HEAD"]), before);
}
