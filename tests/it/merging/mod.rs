//! Branches, merges and worktrees, with real git.

mod marker_sizes;
mod no_set_up;
mod own_repository;
mod set_up;
mod shared_files;

use serde_json::Value;

use crate::support::{Ran, Scratch, text};

/// The text with our side of each conflict, and all that the markers enclosed.
pub fn keep_ours(text: &str) -> (String, String) {
    let mut kept = String::new();
    let mut enclosed = String::new();
    let mut within = None;
    for line in text.split_inclusive('\n') {
        match ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .position(|marker| line.starts_with(marker))
        {
            Some(marker) => within = Some(marker).filter(|marker| *marker < 2),
            None => {
                kept += if within == Some(1) { "" } else { line };
                enclosed += if within.is_some() { line } else { "" };
            }
        }
    }
    (kept, enclosed)
}

/// Runs git with arguments that hold no blank.
fn git(scratch: &Scratch, line: &str) -> Ran {
    scratch.git(&line.split(' ').collect::<Vec<_>>())
}

/// The text of every entry, sorted.
fn texts(scratch: &Scratch) -> Vec<String> {
    let lines = scratch.run(&["export"]).ok();
    let text_of = |line| text(&serde_json::from_str::<Value>(line).unwrap()["text"]).to_owned();
    let mut texts: Vec<_> = lines.lines().map(text_of).collect();
    texts.sort();
    texts
}

/// Commits `theirs` on the branch of that name and `ours` on main, which stays checked out.
fn diverge(scratch: &Scratch, ours: impl FnOnce(), theirs: impl FnOnce()) {
    scratch.commit("Base");
    git(scratch, "switch -q -c theirs").ok();
    theirs();
    scratch.commit("Theirs");
    git(scratch, "switch -q main").ok();
    ours();
    scratch.commit("Ours");
}

/// A repository where `init` has run, or a clone of one where it has not.
fn repository(has_driver: bool) -> Scratch {
    let scratch = Scratch::repository();
    scratch.run(&["init"]).ok();
    if !has_driver {
        git(&scratch, "config --remove-section merge.agi-mcp").ok();
    }
    scratch
}

fn replace(scratch: &Scratch, path: &str, old: &str, new: &str) {
    let text = scratch.read(path);
    assert!(text.contains(old), "{old} is not in {text}");
    scratch.write(path, text.replacen(old, new, 1));
}
