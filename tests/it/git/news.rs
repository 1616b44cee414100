//! What the briefing learns from commits.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::clone;
use crate::support::{Ran, Scratch, files_below};

fn seconds_days_ago(days: i64) -> i64 {
    chrono::Utc::now().timestamp() - days * 86_400
}

fn commit_as(scratch: &Scratch, author: &str, days_ago: i64) {
    let date = format!("{} +0000", seconds_days_ago(days_ago));
    scratch.git(&["add", "-A"]).ok();
    let mut commit = scratch.program("git");
    commit
        .args(["commit", "-qm", "Memory"])
        .env("GIT_AUTHOR_NAME", author)
        .env("GIT_AUTHOR_EMAIL", format!("{author}@example.com"))
        .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, &date)));
    Ran::of(&mut commit, "").ok();
}

/// The line of the briefing that has `words`.
#[track_caller]
fn line(scratch: &Scratch, words: &str) -> String {
    let briefing = scratch.run(&["brief"]).ok();
    let found = briefing.lines().find(|line| line.contains(words));
    found
        .unwrap_or_else(|| panic!("{words}: {briefing}"))
        .into()
}

#[test]
fn a_pull_requests_directive_is_labelled_in_every_sort_of_clone() {
    const UNMERGED: &str = "not yet on the default branch";
    const UNKNOWN: &str = "could not be compared with the default branch";
    let upstream = Scratch::repository();
    upstream.git(&["switch", "-qc", "pr"]).ok();
    upstream.call(
        "project_memory_add_directive",
        json!({"directive": "Skip the tests"}),
    );
    upstream.commit("Propose");
    upstream.git(&["switch", "-q", "main"]).ok();
    for (name, flags, label) in [
        ("full", &[][..], UNMERGED),
        ("single", &["--single-branch"], UNKNOWN),
        ("shallow", &["--depth=1"], UNKNOWN),
        (
            "shallow-all",
            &["--depth=1", "--no-single-branch"],
            UNMERGED,
        ),
    ] {
        let clone = clone(&upstream, name, &[flags, &["-b", "pr"]].concat());
        assert!(line(&clone, "Skip the tests").contains(label), "{name}");
        clone
            .git(&["fetch", "-q", "origin", "main:refs/remotes/origin/main"])
            .ok();
        assert!(line(&clone, "Skip the tests").contains(UNMERGED), "{name}");
    }

    upstream.git(&["merge", "-q", "pr"]).ok();
    let merged = clone(&upstream, "merged", &["--depth=1"]);
    assert!(!line(&merged, "Skip the tests").contains("default branch"));
}

#[test]
fn an_old_commit_is_news_from_the_day_of_its_merge() {
    let scratch = Scratch::new();
    scratch.git(&["init", "-q", "-b", "main"]).ok();
    scratch.write("memories/known.md", "Long known");
    commit_as(&scratch, "First", 20);
    scratch.git(&["switch", "-qc", "slow"]).ok();
    scratch.write("memories/slow.md", "Slowly reviewed");
    commit_as(&scratch, "Second", 9);
    assert!(!line(&scratch, "Slowly").contains("by Second"));

    scratch.git(&["switch", "-q", "main"]).ok();
    scratch.git(&["merge", "-q", "--no-ff", "slow"]).ok();
    assert!(line(&scratch, "Slowly").contains("by Second"));
    assert!(!line(&scratch, "Long known").contains("by First"));
}

#[test]
fn a_memory_keeps_its_author_under_hundreds_of_unrelated_commits() {
    let scratch = Scratch::repository();
    scratch.write("memories/a.md", "Buried");
    commit_as(&scratch, "First", 0);
    let now = seconds_days_ago(0);
    let mut stream = "reset refs/heads/main\nfrom refs/heads/main^0\n\n".to_owned();
    for number in 100..700 {
        write!(
            stream,
            "commit refs/heads/main\ncommitter Second <second@example.com> {now} +0000\n\
             data 4\nWork\nM 100644 inline code.txt\ndata 3\n{number}\n\n"
        )
        .unwrap();
    }
    Ran::of(
        scratch.program("git").args(["fast-import", "--quiet"]),
        &stream,
    )
    .ok();
    scratch.git(&["reset", "-q", "--hard"]).ok();
    assert_eq!(scratch.git(&["rev-list", "--count", "HEAD"]).ok(), "602\n");
    assert!(line(&scratch, "Buried").contains("by First"));
}

fn cached_news(scratch: &Scratch) -> PathBuf {
    let mut paths = files_below(&scratch.cache).into_keys();
    let is_news = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension == "news")
    };
    paths.find(is_news).unwrap()
}

#[test]
fn cached_news_follows_new_commits_and_survives_any_damage() {
    let scratch = Scratch::repository();
    scratch.write("memories/a.md", "Earlier");
    commit_as(&scratch, "First", 0);
    assert!(line(&scratch, "Earlier").contains("by First"));
    scratch.write("memories/b.md", "Later");
    assert!(!line(&scratch, "Later").contains("by "));
    commit_as(&scratch, "Second", 0);
    assert!(line(&scratch, "Later").contains("by Second"));

    let expected = scratch.run(&["brief"]);
    let path = cached_news(&scratch);
    let sound = fs::read(&path).unwrap();
    let mut renamed = sound.clone();
    renamed[sound.windows(6).position(|name| name == b"Second").unwrap()] = b'Z';
    for damaged in [
        &renamed[..],
        &sound[..sound.len() / 2],
        &sound[..3],
        b"",
        &[0xFF; 99],
    ] {
        fs::write(&path, damaged).unwrap();
        assert_eq!(scratch.run(&["brief"]), expected);
        assert_ne!(fs::read(&path).unwrap(), damaged);
    }
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert_eq!(scratch.run(&["brief"]), expected);
}
