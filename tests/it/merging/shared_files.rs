//! Files that both branches change, merged by the driver or by `resolve`.

use std::fs;

use serde_json::json;

use super::{diverge, git, keep_ours, replace, repository, texts};
use crate::support::Scratch;

const NOTEPAD: &str = "notepad.md";
const MEMORY: &str = "project-memory.json";

/// The same time and the same lines on both sides, which a merge by line would fuse.
fn entry(id: u8, word: &str) -> String {
    format!(
        "\n### 2026-01-01 10:00:07\n{}\n<!-- id: {id} -->\n",
        body(word)
    )
}

fn body(word: &str) -> String {
    format!("{word}\na\nb\nc\nd")
}

fn write_both(scratch: &Scratch, entries: &[(u8, &str)]) {
    let notepad: String = entries.iter().map(|(id, word)| entry(*id, word)).collect();
    scratch.write(
        NOTEPAD,
        format!("# Notepad\n\nManual\n------\n<!-- hint -->\n{notepad}"),
    );
    let notes = entries
        .iter()
        .map(|(id, word)| format!("\t\t{{\"id\": 10{id}, \"content\": \"{word}\"}}"));
    let notes = notes.collect::<Vec<_>>().join(",\n");
    scratch.write(
        MEMORY,
        format!("{{\n\t// why\n\t\"notes\": [\n{notes}\n\t]\n}}\n"),
    );
}

#[track_caller]
fn assert_holds(scratch: &Scratch, words: &[&str]) {
    let mut expected: Vec<_> = words
        .iter()
        .flat_map(|word| [word.to_string(), body(word)])
        .collect();
    expected.sort();
    assert_eq!(texts(scratch), expected);
    let read = |path| scratch.read(path).replace('\r', "");
    assert!(read(NOTEPAD).starts_with("# Notepad\n\nManual\n------\n<!-- hint -->\n"));
    assert!(read(MEMORY).starts_with("{\n\t// why\n\t\"notes\": [\n\t\t{"));
}

/// Each side added an entry, and theirs deleted one.
fn diverged(has_driver: bool) -> Scratch {
    let scratch = repository(has_driver);
    write_both(&scratch, &[(1, "old"), (2, "gone")]);
    diverge(
        &scratch,
        || write_both(&scratch, &[(1, "old"), (2, "gone"), (3, "ours")]),
        || write_both(&scratch, &[(1, "old"), (4, "theirs")]),
    );
    scratch
}

/// With the driver git must not stop. Without it git must, and `resolve` must leave nothing open.
#[track_caller]
fn merge(scratch: &Scratch, has_driver: bool, line: &str) {
    let ran = git(scratch, line);
    assert_eq!(ran.code == 0, has_driver, "{ran:#?}");
    scratch.run(&["resolve"]).ok();
    assert_eq!(git(scratch, "ls-files --unmerged").ok(), "");
}

#[test]
fn additions_and_a_deletion_survive_each_kind_of_merge() {
    for has_driver in [true, false] {
        for line in [
            "merge theirs",
            "rebase theirs",
            "cherry-pick theirs",
            "merge --squash theirs",
            "stash pop",
        ] {
            let scratch = diverged(has_driver);
            if line == "stash pop" {
                for step in [
                    "switch -q theirs",
                    "reset -q HEAD^",
                    "stash -q",
                    "switch -q main",
                ] {
                    git(&scratch, step).ok();
                }
            }
            merge(&scratch, has_driver, line);
            assert_holds(&scratch, &["old", "ours", "theirs"]);
        }
    }
}

#[test]
fn both_branches_may_have_created_the_files() {
    for has_driver in [true, false] {
        let scratch = repository(has_driver);
        for path in [NOTEPAD, MEMORY] {
            fs::remove_file(scratch.place(path)).unwrap();
        }
        diverge(
            &scratch,
            || write_both(&scratch, &[(1, "ours")]),
            || write_both(&scratch, &[(2, "theirs")]),
        );
        merge(&scratch, has_driver, "merge theirs");
        assert_holds(&scratch, &["ours", "theirs"]);
    }
}

#[test]
fn a_crlf_checkout_stays_one() {
    for has_driver in [true, false] {
        let scratch = diverged(has_driver);
        for step in ["config core.autocrlf true", "rm -q -r .", "reset -q --hard"] {
            git(&scratch, step).ok();
        }
        merge(&scratch, has_driver, "merge theirs");
        assert_holds(&scratch, &["old", "ours", "theirs"]);
        for text in [NOTEPAD, MEMORY].map(|path| scratch.read(path)) {
            assert_eq!(text.matches("\r\n").count(), text.matches('\n').count());
        }
    }
}

#[test]
fn edits_typed_after_git_stopped_are_kept_in_any_style_and_also_once_committed() {
    for style in ["merge", "diff3", "zdiff3"] {
        for committed in ["never", "before the edits", "after the edits"] {
            let scratch = diverged(false);
            assert_eq!(
                git(
                    &scratch,
                    &format!("-c merge.conflictStyle={style} merge theirs")
                )
                .code,
                1
            );
            if committed == "before the edits" {
                scratch.commit("With markers");
                scratch.commit("Later");
            }
            for path in [NOTEPAD, MEMORY] {
                replace(&scratch, path, "old", "typed outside");
                let [from, to] = ["theirs", "typed inside"].map(|word| match path {
                    NOTEPAD => format!("\n{word}\n"),
                    _ => format!("\"{word}\""),
                });
                replace(&scratch, path, &from, &to);
            }
            if committed == "after the edits" {
                scratch.commit("With markers");
            }
            scratch.run(&["resolve"]).ok();
            assert_holds(&scratch, &["typed outside", "ours", "typed inside"]);
        }
    }
}

#[test]
fn markers_committed_in_a_cherry_pick_are_mended_from_the_base_that_they_show() {
    let scratch = diverged(false);
    assert_eq!(
        git(&scratch, "-c merge.conflictStyle=diff3 cherry-pick theirs").code,
        1
    );
    scratch.commit("With markers");
    scratch.run(&["resolve"]).ok();
    assert_holds(&scratch, &["old", "ours", "theirs"]);
}

#[test]
fn a_true_conflict_encloses_its_entry_alone_until_a_person_settles_it() {
    for has_driver in [true, false] {
        let scratch = repository(has_driver);
        write_both(&scratch, &[(1, "old"), (2, "calm")]);
        diverge(
            &scratch,
            || write_both(&scratch, &[(1, "left"), (2, "calm"), (3, "added")]),
            || write_both(&scratch, &[(1, "right"), (2, "calm"), (4, "also")]),
        );
        assert_eq!(git(&scratch, "merge theirs").code, 1);
        let [first, second] = [(); 2].map(|()| scratch.run(&["resolve"]));
        assert_eq!((first.code, &first.stdout), (1, &second.stdout));
        assert!(
            first
                .stdout
                .contains("ours changed it to `left`, and theirs changed it to `right`"),
            "{first:#?}"
        );
        for path in [NOTEPAD, MEMORY] {
            let (kept, enclosed) = keep_ours(&scratch.read(path));
            let words =
                ["left", "right", "calm", "added", "also"].map(|word| enclosed.contains(word));
            assert_eq!(words, [true, true, false, false, false], "{enclosed}");
            scratch.write(path, kept);
        }
        assert_holds(&scratch, &["left", "calm", "added", "also"]);

        git(&scratch, "checkout --ours .agi-mcp").ok();
        assert!(scratch.run(&["resolve"]).stdout.contains("has no markers"));
        assert_holds(&scratch, &["left", "calm", "added"]);
    }
}

#[test]
fn branches_that_settled_one_conflict_differently_conflict_again() {
    for has_driver in [true, false] {
        let scratch = repository(has_driver);
        write_both(&scratch, &[(1, "old"), (2, "calm")]);
        let side = |word| write_both(&scratch, &[(1, word), (2, "calm")]);
        diverge(&scratch, || side("left"), || side("right"));
        git(&scratch, "merge -s ours theirs").ok();
        git(&scratch, "switch -q theirs").ok();
        git(&scratch, "merge -s ours --no-commit main^").ok();
        write_both(&scratch, &[(2, "calm")]);
        scratch.commit("Delete it");
        assert_eq!(git(&scratch, "merge main").code, 1);
        let said = scratch.run(&["resolve"]).stdout;
        assert_eq!(
            said.matches("ours deleted it, and theirs changed it to `left")
                .count(),
            2,
            "{said}"
        );
    }
}

fn write_memory(scratch: &Scratch, id: u8, word: &str) {
    let shared = "A line that these memories have in common.\n".repeat(5);
    scratch.write(
        &format!("memories/{id}.md"),
        format!("---\nid: {id}\n---\n\n{word}\n{shared}"),
    );
}

fn swap_memory(scratch: &Scratch, id: u8, word: &str) {
    fs::remove_file(scratch.place("memories/1.md")).unwrap();
    write_memory(scratch, id, word);
}

fn first_lines(scratch: &Scratch) -> Vec<String> {
    texts(scratch)
        .iter()
        .map(|text| text.lines().take(1).collect())
        .collect()
}

#[test]
fn similar_files_that_git_takes_for_renames_stay_apart() {
    for has_driver in [true, false] {
        for line in ["merge theirs", "rebase theirs", "cherry-pick theirs"] {
            let scratch = repository(has_driver);
            write_memory(&scratch, 1, "old");
            diverge(
                &scratch,
                || swap_memory(&scratch, 2, "ours"),
                || swap_memory(&scratch, 3, "theirs"),
            );
            merge(&scratch, false, line);
            assert_eq!(first_lines(&scratch), ["ours", "theirs"]);
        }
        let scratch = repository(has_driver);
        write_memory(&scratch, 1, "old");
        diverge(
            &scratch,
            || swap_memory(&scratch, 2, "new"),
            || write_memory(&scratch, 1, "edited"),
        );
        assert_eq!(git(&scratch, "merge theirs").code, 1);
        let ran = scratch.run(&["resolve"]);
        assert!(
            ran.code == 1 && ran.stdout.contains("the other deleted"),
            "{ran:#?}"
        );
        assert_eq!(first_lines(&scratch), ["edited", "new"]);
    }
}

#[test]
fn a_conflict_in_the_config_is_mended_too() {
    let scratch = repository(false);
    let set = |pair: &str| {
        replace(
            &scratch,
            "config.json",
            "\"format\": 1",
            &format!("\"format\": 1,\n  {pair}"),
        );
    };
    diverge(
        &scratch,
        || set("\"briefingChars\": 900"),
        || set("\"workingMemory\": \"local\""),
    );
    merge(&scratch, false, "merge theirs");
    assert!(scratch.read("config.json").contains("900"));
    let written = scratch.call("notepad_write_working", json!({"content": "scratch"}));
    assert_eq!(written["file"], ".agi-mcp/local/notepad.md");
}
