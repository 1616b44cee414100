//! `init` and `check` where the disk does not show what git tracks.

use std::fs;

use super::clone;
use super::refusals::{OTHER_OWNER, run_with};
use crate::check::findings;
use crate::support::{Ran, Scratch, write_file};

const EVERYTHING: [&str; 4] = ["init", "--team", "--client", "claude,codex,cursor,opencode"];

/// Commits `files`, and `links` to their targets. Returns a clone in which git makes no links.
fn clone_without_links(files: &[&str], links: &[(&str, &str)]) -> Scratch {
    let upstream = Scratch::repository();
    for path in files {
        write_file(&upstream.root.join(path), "Ours\n");
    }
    upstream.git(&["add", "-A"]).ok();
    for (path, target) in links {
        let object = Ran::of(
            upstream
                .program("git")
                .args(["hash-object", "-w", "--stdin"]),
            target,
        )
        .ok();
        let entry = format!("120000,{},{path}", object.trim());
        upstream
            .git(&["update-index", "--add", "--cacheinfo", &entry])
            .ok();
    }
    upstream.git(&["commit", "-qm", "Link"]).ok();
    clone(&upstream, "clone", &["-c", "core.symlinks=false"])
}

fn modified(scratch: &Scratch) -> String {
    scratch.git(&["diff", "--name-only"]).ok()
}

#[test]
fn the_pointer_goes_to_the_end_of_a_chain_of_plain_links() {
    let links = [
        ("AGENTS.md", "docs/agents.md"),
        ("docs/agents.md", "../CLAUDE.md"),
    ];
    let clone = clone_without_links(&["CLAUDE.md"], &links);
    clone.run(&["init"]).ok();
    assert_eq!(modified(&clone), "CLAUDE.md\n");
    assert!(clone.run(&["init"]).ok().starts_with("Nothing to change"));
}

#[test]
fn a_plain_link_is_followed_no_further_than_a_real_one() {
    for target in [
        "../outside.md",
        "run.sh",
        "missing.md",
        "AGENTS.md",
        "/CLAUDE.md",
    ] {
        let clone = clone_without_links(&["run.sh", "../outside.md"], &[("AGENTS.md", target)]);
        let ran = clone.run(&["init"]);
        assert!(
            ran.code == 1 && ran.stderr.contains("AGENTS.md is a symbolic link"),
            "{ran:#?}"
        );
        assert_eq!(modified(&clone), "");
        assert_eq!(fs::read(clone.home.join("outside.md")).unwrap(), b"Ours\n");
    }
}

#[test]
fn no_other_plain_link_is_written_to_even_if_it_was_deleted() {
    let paths = [
        ".mcp.json",
        ".cursor",
        ".codex/config.toml",
        ".prettierignore",
        ".agi-mcp/.gitattributes",
        "opencode.json",
    ];
    let clone = clone_without_links(&["shared"], &paths.map(|path| (path, "shared")));
    fs::remove_file(clone.root.join("opencode.json")).unwrap();
    let ran = clone.run(&EVERYTHING);
    for path in paths {
        assert!(
            ran.stderr.contains(&format!("{path} is a symbolic link")),
            "{ran:#?}"
        );
    }
    assert_eq!(modified(&clone), "opencode.json\n");
    assert!(!clone.root.join("opencode.json").exists());
    assert_eq!(findings(&clone), ["error file .gitattributes:1"]);
}

#[test]
fn a_file_that_may_be_a_link_stays_while_git_refuses_to_tell() {
    let clone = clone_without_links(&["CLAUDE.md"], &[("AGENTS.md", "CLAUDE.md")]);
    let ran = run_with(&clone, OTHER_OWNER, &["init"]);
    assert!(ran.stderr.contains("may be a symbolic link"), "{ran:#?}");
    assert_eq!(modified(&clone), "");
}

#[test]
fn a_file_that_has_taken_a_links_place_is_written_to() {
    let clone = clone_without_links(&["CLAUDE.md"], &[("AGENTS.md", "CLAUDE.md")]);
    clone.git(&["config", "core.symlinks", "true"]).ok();
    write_file(&clone.root.join("AGENTS.md"), "Own rules\n");
    assert!(clone.run(&["init"]).ok().contains("edited  AGENTS.md"));
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_written_anew() {
    let upstream = Scratch::repository();
    upstream.run(&EVERYTHING).ok();
    upstream.commit("Set up");
    let clone = clone(&upstream, "clone", &["--sparse"]);
    let ran = clone.run(&EVERYTHING);
    for folder in [".agi-mcp", ".claude", ".github"] {
        let advice = format!("files of {folder}. Run `git sparse-checkout add {folder}`");
        assert_eq!(ran.stderr.matches(&advice).count(), 1, "{ran:#?}");
        assert!(!clone.root.join(folder).exists());
    }
    assert_eq!(findings(&clone), ["error file .agi-mcp:1"]);

    clone.git(&["sparse-checkout", "add", ".agi-mcp"]).ok();
    assert!(clone.run(&["init"]).ok().starts_with("Nothing to change"));
    assert_eq!(findings(&clone), [""; 0]);
}
