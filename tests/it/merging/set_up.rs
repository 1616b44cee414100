//! What `init` and `init --team` do for git.

use std::fs;

use serde_json::json;

#[cfg(unix)]
use super::repository;
use super::{diverge, git, texts};
#[cfg(unix)]
use crate::support::Ran;
use crate::support::{Scratch, write_file};

fn add_on_both_sides(scratch: &Scratch) {
    let add = |word| {
        scratch.call("notepad_write_manual", json!({"content": word}));
    };
    diverge(scratch, || add("ours"), || add("theirs"));
}

#[test]
fn the_driver_serves_a_subfolder_and_is_set_up_from_a_linked_worktree() {
    let main = Scratch::repository();
    git(&main, "worktree add -q --detach ../linked").ok();
    git(&main, "switch -q --detach").ok();
    let project = main.beside("linked/it's an/app");
    fs::create_dir_all(project.place("")).unwrap();
    git(&project, "switch -q main").ok();
    write_file(&main.home.join("linked/.prettierignore"), "dist");
    let listed = project.run(&["init", "--team"]).ok();
    assert!(
        listed.contains("../../.github/workflows/agi-mcp-it's an-app.yml"),
        "{listed}"
    );
    let top = |path: &str| fs::read_to_string(main.home.join("linked").join(path)).unwrap();
    assert!(
        top(".github/workflows/agi-mcp-it's an-app.yml").contains("directory: \"it's an/app\"\n")
    );
    assert_eq!(top(".prettierignore"), "dist\nit's an/app/.agi-mcp/\n");
    assert!(
        project
            .run(&["init", "--team"])
            .ok()
            .starts_with("Nothing to change")
    );

    add_on_both_sides(&project);
    git(&project, "merge theirs").ok();
    assert_eq!(texts(&project), ["ours", "theirs"]);
    git(&project, "reset -q --hard HEAD^").ok();
    assert_eq!(
        git(&project, "-c merge.agi-mcp.driver=false merge theirs").code,
        1
    );
    assert_eq!(
        project.run(&["resolve"]).ok(),
        ".agi-mcp/notepad.md: merged and staged\n"
    );
    assert_eq!(texts(&project), ["ours", "theirs"]);
}

#[cfg(unix)]
#[test]
fn without_the_binary_git_merges_as_usual() {
    let scratch = repository(true);
    add_on_both_sides(&scratch);
    let only_git = git(&scratch, "--exec-path").ok();
    let merged = Ran::of(
        scratch
            .program("git")
            .args(["merge", "theirs"])
            .env("PATH", only_git.trim()),
        "",
    );
    let notepad = scratch.read("notepad.md");
    assert!(
        merged.code == 1 && notepad.contains("\ntheirs\n"),
        "{merged:#?}{notepad}"
    );
    assert_eq!(notepad.matches("<<<<<<< ours\n").count(), 1, "{notepad}");
    scratch.run(&["resolve"]).ok();
    assert_eq!(texts(&scratch), ["ours", "theirs"]);
}

#[test]
fn team_set_up_is_planned_done_once_and_seen_by_git() {
    let scratch = Scratch::repository();
    write_file(&scratch.root.join(".prettierignore"), "dist\r\n");
    scratch.run(&["init"]).ok();
    scratch.commit("Add the store");
    let planned = scratch.run(&["init", "--team", "--dry-run"]).ok();
    assert_eq!(git(&scratch, "status --porcelain").ok(), "");
    assert_eq!(
        scratch.run(&["init", "--team"]).ok(),
        planned.replace("Would change", "Changed")
    );
    assert!(
        scratch
            .run(&["init", "--team"])
            .ok()
            .starts_with("Nothing to change")
    );

    assert_eq!(
        fs::read(scratch.root.join(".prettierignore")).unwrap(),
        b"dist\r\n.agi-mcp/\r\n"
    );
    let attributes = |path| git(&scratch, &format!("check-attr -a .agi-mcp/{path}")).ok();
    let journal = attributes("journal/2026-01/a.md");
    for wanted in [
        "merge: agi-mcp",
        "linguist-generated: set",
        "gitlab-generated: set",
    ] {
        assert!(journal.contains(wanted), "{journal}");
    }
    assert!(!attributes("memories/a.md").contains("generated"));
    scratch.commit("Prepare");
    scratch.call("notepad_write_working", json!({"content": "scratch"}));
    assert_eq!(git(&scratch, "status --porcelain").ok(), "");
}

#[test]
fn what_a_person_chose_stays() {
    let scratch = Scratch::repository();
    git(&scratch, "config merge.agi-mcp.driver mine").ok();
    scratch.write(".gitattributes", "notepad.md merge=union\n");
    scratch.write("config.json", r#"{"workingMemory": "shared"}"#);
    let workflow = scratch.root.join(".github/workflows/agi-mcp.yml");
    write_file(&workflow, "mine");
    let ran = scratch.run(&["init", "--team"]);
    assert!(
        ran.code == 0 && ran.stderr.contains("merge=union"),
        "{ran:#?}"
    );
    assert_eq!(git(&scratch, "config merge.agi-mcp.driver").ok(), "mine\n");
    assert!(
        git(&scratch, "check-attr merge .agi-mcp/notepad.md")
            .ok()
            .ends_with("union\n")
    );
    assert!(scratch.read("config.json").contains("\"shared\""));
    assert_eq!(fs::read(workflow).unwrap(), b"mine");
    assert!(!scratch.root.join(".prettierignore").exists());
}

#[cfg(unix)]
#[test]
fn the_workflow_says_what_it_needs() {
    let scratch = Scratch::repository();
    scratch.run(&["init", "--team"]).ok();
    let workflow = fs::read_to_string(scratch.root.join(".github/workflows/agi-mcp.yml")).unwrap();
    let workflow: serde_json::Value = serde_yaml::from_str(&workflow).unwrap();
    let steps = &workflow["jobs"]["check"]["steps"];
    assert_eq!(steps[1]["with"], json!({"fetch-depth": 0}));
    assert_eq!(steps[2]["run"], r#"agi-mcp check --guards "$BASE""#);
    assert_eq!(steps[2]["working-directory"], ".");
    let ran = Ran::of(
        scratch.program("sh").arg("-e"),
        steps[0]["run"].as_str().unwrap(),
    );
    assert!(
        ran.code == 1 && ran.stdout.contains("variable AGI_MCP_GIT_URL"),
        "{ran:#?}"
    );
}
