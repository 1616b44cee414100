//! Repositories that set `conflict-marker-size`.

use serde_json::json;

use super::{diverge, git, replace, repository, texts};
use crate::check::findings;
use crate::support::{Scratch, write_file};

fn with_marker_size(size: usize, has_driver: bool) -> Scratch {
    let scratch = repository(has_driver);
    let attribute = format!("* conflict-marker-size={size}\n");
    write_file(&scratch.root.join(".gitattributes"), attribute);
    scratch
}

fn has_opening_of(size: usize, text: &str) -> bool {
    let marker = format!("{} ", "<".repeat(size));
    text.lines().any(|line| line.starts_with(&marker))
}

#[test]
fn gits_markers_are_refused_and_resolved_open_or_committed() {
    for (size, style, is_committed) in [
        (32, "merge", false),
        (32, "diff3", true),
        (3, "zdiff3", false),
        (8, "merge", true),
    ] {
        let scratch = with_marker_size(size, false);
        let add = |text| {
            scratch.call("notepad_write_manual", json!({"content": text}));
        };
        diverge(
            &scratch,
            || add("Ours\n\nA title\n======="),
            || add("Theirs"),
        );
        git(
            &scratch,
            &format!("-c merge.conflictStyle={style} merge theirs"),
        );
        assert!(has_opening_of(size, &scratch.read("notepad.md")));
        if is_committed {
            scratch.commit("Merge");
        }
        let found = findings(&scratch);
        assert!(
            found.len() == 1 && found[0].starts_with("error conflict notepad.md"),
            "{found:?}"
        );
        assert_eq!(scratch.run(&["call", "notepad_read"]).code, 1);
        scratch.run(&["resolve"]).ok();
        assert_eq!(texts(&scratch), ["Ours\n\nA title\n=======", "Theirs"]);
    }
}

#[test]
fn the_driver_and_resolve_write_markers_of_that_size() {
    for has_driver in [true, false] {
        let scratch = with_marker_size(20, has_driver);
        let files = [
            ("memories/a.md", "---\nid: 1\n---\n\nPort 1111\n"),
            ("project-memory.json", "{\n\"build\": \"1111\"\n}\n"),
            ("README.md", "Heading\n=======\n\nPort 1111\n"),
        ];
        for (path, text) in files {
            scratch.write(path, text);
        }
        let change = |port| {
            for (path, _) in files {
                replace(&scratch, path, "1111", port);
            }
        };
        diverge(&scratch, || change("2222"), || change("3333"));
        git(&scratch, "merge theirs");
        if !has_driver {
            assert_eq!(scratch.run(&["resolve"]).code, 1);
        }
        for (path, _) in files {
            let text = scratch.read(path);
            assert!(
                has_opening_of(20, &text) && text.contains("ours changed it"),
                "{text}"
            );
        }
        assert!(scratch.read("README.md").contains("Heading\n=======\n"));
    }
}

#[cfg(unix)]
#[test]
fn the_fallback_for_a_missing_binary_writes_that_size_too() {
    let scratch = with_marker_size(20, true);
    let write = |text| scratch.write("memories/a.md", text);
    diverge(&scratch, || write("Ours\n"), || write("Theirs\n"));
    let only_git = git(&scratch, "--exec-path").ok();
    let mut merge = scratch.program("git");
    merge.args(["merge", "theirs"]).env("PATH", only_git.trim());
    crate::support::Ran::of(&mut merge, "");
    let text = scratch.read("memories/a.md");
    assert!(
        text.starts_with(&format!("{} ours\n", "<".repeat(20))),
        "{text}"
    );
}

#[test]
fn a_conflict_in_a_code_block_is_an_example_unless_git_writes_that_size() {
    let example = "```\n<<<<<<<<<< HEAD\na\n==========\nb\n>>>>>>>>>> topic\n```";
    let scratch = repository(true);
    scratch.write("memories/a.md", example);
    scratch.run(&["resolve"]).ok();
    assert_eq!(texts(&scratch), [example]);
    assert_eq!(findings(&scratch), [""; 0]);
    write_file(
        &scratch.root.join(".gitattributes"),
        "*.md conflict-marker-size=10\n",
    );
    assert_eq!(findings(&scratch), ["error conflict memories/a.md:2"]);
}

#[test]
fn stored_text_forms_no_conflict_in_one_entry_or_across_several() {
    let scratch = with_marker_size(10, true);
    let whole = "<<<<<<<<<< HEAD\n==========\n>>>>>>>>>> b";
    let mut stored = [
        whole,
        "<<<<<<<<<< HEAD",
        "==========",
        ">>>>>>>>>> b",
        ">>> 1 + 1",
    ];
    for text in stored {
        scratch.call("notepad_write_manual", json!({"content": text}));
    }
    stored.sort();
    assert_eq!(texts(&scratch), stored);
    assert_eq!(findings(&scratch), [""; 0]);
    assert!(scratch.read("notepad.md").contains("\n>>> 1 + 1\n"));
}
