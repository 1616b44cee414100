//! Commands that run in git's hooks, or otherwise with git's variables set.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ran, Scratch, write_file};

fn install_hook(repository: &Scratch, script: &str) {
    let path = repository.root.join(".git/hooks/pre-commit");
    write_file(&path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_project_in_a_subfolder_reads_the_same_in_a_hook_as_outside() {
    let main = Scratch::repository();
    main.beside("project/app")
        .write("memories/old.md", "Long known");
    main.commit("Learn");
    main.git(&["worktree", "add", "-q", "../linked"]).ok();
    for checkout in ["project", "linked"] {
        let top = main.beside(checkout);
        let project = main.beside(&format!("{checkout}/app"));
        for (number, script) in ["agi-mcp diff --root app", "cd app && agi-mcp diff"]
            .into_iter()
            .enumerate()
        {
            install_hook(&main, script);
            project.write(&format!("memories/{number}.md"), "Just learned");
            top.git(&["add", "-A"]).ok();
            let expected = project.run(&["diff"]).ok();
            assert!(expected.contains("1 added"), "{expected}");
            // Git prints a hook's output on stderr.
            assert_eq!(top.git(&["commit", "-qam", "Learn"]).stderr, expected);
        }
    }
}

#[test]
fn a_pre_commit_check_sees_what_is_being_committed() {
    let main = Scratch::repository();
    main.git(&["worktree", "add", "-q", "../linked"]).ok();
    install_hook(&main, "cd app && agi-mcp check");
    for checkout in ["project", "linked"] {
        let top = main.beside(checkout);
        let project = main.beside(&format!("{checkout}/app"));
        project.write("memories/a.md", "A fact");
        project.write("state/ralph-state.json", "{}");
        top.git(&["add", "-A"]).ok();
        let whole = top.git(&["commit", "-qm", "All"]);
        assert!(
            whole.code == 1 && whole.stderr.contains("git tracks this file"),
            "{whole:#?}"
        );
        // The state stays in the usual index, and is not in the one for this commit.
        top.git(&["commit", "-qm", "Part", "app/.agi-mcp/memories"])
            .ok();
    }
}

#[test]
fn another_repository_is_not_given_the_hooks_own() {
    let main = Scratch::repository();
    main.git(&["worktree", "add", "-q", "../linked"]).ok();
    let other = main.beside("other");
    other.write("state/ralph-state.json", "{}");
    other.git(&["init", "-q"]).ok();
    other.commit("Track a state");
    for script in [
        "agi-mcp check --root ../other",
        "cd ../other && agi-mcp check",
    ] {
        install_hook(&main, script);
        for checkout in ["project", "linked"] {
            let ran = main
                .beside(checkout)
                .git(&["commit", "-qa", "--allow-empty", "-m", "Work"]);
            assert!(ran.stderr.contains("git tracks this file"), "{ran:#?}");
        }
    }

    install_hook(&main, "agi-mcp init --root ../other");
    main.beside("linked").commit("Work");
    other.git(&["config", "merge.agi-mcp.driver"]).ok();
    assert_eq!(main.git(&["config", "merge.agi-mcp.driver"]).code, 1);
}

#[test]
fn a_repository_that_is_kept_apart_from_its_files_is_used() {
    let top = Scratch::repository();
    let project = top.beside("project/app");
    project.write("state/ralph-state.json", "{}");
    top.commit("Track a state");
    fs::rename(top.root.join(".git"), top.home.join("apart.git")).unwrap();
    let mut check = top.command(&["check", "--root", "app"]);
    check.envs([
        ("GIT_DIR", "../apart.git"),
        ("GIT_WORK_TREE", "."),
        ("GIT_GLOB_PATHSPECS", "1"),
    ]);
    let ran = Ran::of(&mut check, "");
    assert!(ran.stdout.contains("git tracks this file"), "{ran:#?}");
}
