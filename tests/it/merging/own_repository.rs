//! A store that is a submodule.

use std::fs;

use serde_json::json;

use super::{diverge, git, texts};
use crate::check::findings;
use crate::support::Scratch;

/// Returns a project, and the same user within its store's own repository.
fn with_submodule() -> (Scratch, Scratch) {
    let project = Scratch::repository();
    git(&project, "clone -q . ../memory").ok();
    git(
        &project,
        "-c protocol.file.allow=always submodule add -q ../memory .agi-mcp",
    )
    .ok();
    project.commit("Add the store");
    let store = project.beside("project/.agi-mcp");
    (project, store)
}

#[test]
fn the_driver_resolve_and_check_work_in_the_submodule() {
    let (project, store) = with_submodule();
    let listed = project.run(&["init", "--team"]).ok();
    assert!(
        listed.contains("edited  .git/modules/.agi-mcp/config"),
        "{listed}"
    );
    assert_eq!(git(&project, "config merge.agi-mcp.driver").code, 1);
    let workflow = fs::read_to_string(project.root.join(".github/workflows/agi-mcp.yml")).unwrap();
    let workflow: serde_json::Value = serde_yaml::from_str(&workflow).unwrap();
    assert_eq!(
        workflow["jobs"]["check"]["steps"][1]["with"]["submodules"],
        true
    );

    let add = |word| {
        project.call("notepad_write_manual", json!({"content": word}));
    };
    diverge(&store, || add("ours"), || add("theirs"));
    git(&store, "merge theirs").ok();
    assert_eq!(texts(&project), ["ours", "theirs"]);

    git(&store, "reset -q --hard HEAD^").ok();
    git(&store, "-c merge.agi-mcp.driver=false merge theirs");
    assert_eq!(findings(&project), ["error conflict notepad.md:1"]);
    assert_eq!(
        store.run(&["resolve"]).ok(),
        ".agi-mcp/notepad.md: merged and staged\n"
    );
    assert_eq!(texts(&project), ["ours", "theirs"]);

    project.write("state/ralph-state.json", "{}");
    git(&store, "add -f state/ralph-state.json").ok();
    assert_eq!(
        findings(&project),
        ["error tracked state/ralph-state.json:1"]
    );
}

#[test]
fn the_driver_finds_the_submodules_config() {
    let (project, store) = with_submodule();
    project.run(&["init"]).ok();
    project.write("config.json", r#"{"format": 2}"#);
    let write = |text| project.write("notepad.md", text);
    diverge(&store, || write("ours\n"), || write("theirs\n"));
    let merged = git(&store, "merge theirs");
    assert!(merged.stderr.contains("has format 2"), "{merged:#?}");
}

#[test]
fn a_submodule_that_is_not_checked_out_is_named_and_stays_empty() {
    let (project, _) = with_submodule();
    git(&project, "clone -q . ../clone").ok();
    let clone = project.beside("clone");
    for command in [&["init"][..], &["check", "--strict"]] {
        let ran = clone.run(command);
        let said = format!("{ran:?}");
        assert!(
            ran.code == 1 && said.contains("git submodule update --init .agi-mcp"),
            "{said}"
        );
    }
    assert_eq!(fs::read_dir(clone.place("")).unwrap().count(), 0);
}
