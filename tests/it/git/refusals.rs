//! Commands say when git gave no answer.

use crate::support::{Ran, Scratch};

/// Makes git refuse a repository as it does one that another user owns.
pub const OTHER_OWNER: (&str, &str) = ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
const NO_GIT: (&str, &str) = ("PATH", "");

pub fn run_with(scratch: &Scratch, (name, value): (&str, &str), args: &[&str]) -> Ran {
    Ran::of(scratch.command(args).env(name, value), "")
}

#[test]
fn check_resolve_and_init_name_the_reason() {
    for (variable, reason) in [(OTHER_OWNER, "safe.directory"), (NO_GIT, "Install git")] {
        let scratch = Scratch::repository();
        scratch.write("state/ralph-state.json", "{}");
        scratch.commit("Track a state");
        let checked = run_with(&scratch, variable, &["check", "--strict"]);
        assert!(
            checked.code == 1 && checked.stdout.contains(reason),
            "{checked:#?}"
        );
        let report = run_with(&scratch, variable, &["check", "--json"]).json();
        assert_eq!(report["findings"][0]["rule"], "unchecked");
        assert_eq!(report["success"], true);
        for command in ["resolve", "init"] {
            let ran = run_with(&scratch, variable, &[command]);
            assert!(ran.code == 0 && ran.stderr.contains(reason), "{ran:#?}");
        }
    }
}

#[test]
fn a_damaged_index_fails_a_strict_check() {
    let scratch = Scratch::repository();
    scratch.write("memories/a.md", "A fact");
    std::fs::write(scratch.root.join(".git/index"), "damaged").unwrap();
    let ran = scratch.run(&["check", "--strict"]);
    assert!(
        ran.code == 1 && ran.stdout.contains("git refuses"),
        "{ran:#?}"
    );
}

#[test]
fn outside_a_repository_git_is_not_missed() {
    let scratch = Scratch::new();
    scratch.write("memories/a.md", "A fact");
    assert_eq!(run_with(&scratch, NO_GIT, &["check", "--strict"]).ok(), "");
    assert_eq!(scratch.run(&["check", "--strict"]).ok(), "");
    assert!(!scratch.run(&["resolve"]).stderr.contains("git"));
}

#[test]
fn the_workflow_goes_to_the_top_without_git_too() {
    let scratch = Scratch::repository();
    let project = scratch.beside("project/app");
    project.write("memories/a.md", "A fact");
    run_with(&project, NO_GIT, &["init", "--team"]).ok();
    assert!(
        scratch
            .root
            .join(".github/workflows/agi-mcp-app.yml")
            .exists()
    );
}
