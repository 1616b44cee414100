//! Renamed files, and code that has moved between files.

use std::fs;

use serde_json::json;

use super::{CODE, hit, put, remember, stale, state};
use crate::support::Scratch;

pub const RETRY: &str = "fn retry(count: u8) {\n    for attempt in 0..count {\n        sleep(attempt * 100);\n        connect();\n    }\n}\n";

pub fn rename(scratch: &Scratch, old: &str, new: &str) {
    let new = scratch.root.join(new);
    fs::create_dir_all(new.parent().unwrap()).unwrap();
    fs::rename(scratch.root.join(old), new).unwrap();
}

/// Runs `check` on the changes as they are, then staged, and then committed, each time with the
/// cache of the last and with none.
fn at_each_stage(scratch: &Scratch, check: impl Fn(&Scratch)) {
    for stage in [&["status"][..], &["add", "-A"], &["commit", "-qm", "Move"]] {
        scratch.git(stage).ok();
        check(scratch);
        check(&scratch.with_empty_cache());
    }
}

#[test]
fn every_kind_of_anchor_follows_a_renamed_folder() {
    let scratch = Scratch::repository();
    put(&scratch, "src/db/pool.rs", CODE);
    put(&scratch, "src/db/schema.sql", "a\nb\n");
    let anchors = [
        ("Symbol", "pool.rs#pool"),
        ("Ranged", "pool.rs:3-5"),
        ("Whole", "schema.sql"),
        ("Glob", "*.sql"),
    ];
    for (fact, anchor) in anchors {
        remember(&scratch, fact, &format!("src/db/{anchor}"));
    }
    remember(&scratch, "Folder", "src/db");
    scratch.write(
        "memories/typed.md",
        "---\nfiles: src/db/pool.rs\n---\nTyped",
    );
    scratch.commit("Memory");
    rename(&scratch, "src/db", "lib/store");
    at_each_stage(&scratch, |scratch| {
        for (fact, anchor) in anchors.into_iter().chain([("Typed", "pool.rs")]) {
            assert_eq!(
                state(scratch, fact),
                json!([null, [format!("lib/store/{anchor}")]])
            );
        }
        assert_eq!(state(scratch, "Folder"), json!([null, ["lib/store"]]));
    });
    assert!(
        scratch
            .run(&["brief"])
            .ok()
            .contains("moved to lib/store/pool.rs#pool")
    );
    assert_eq!(scratch.git(&["status", "--porcelain"]).ok(), "");
}

#[test]
fn a_file_is_followed_through_several_renames_and_changes() {
    let mut scratch = Scratch::repository();
    // The project is not at the top of its checkout.
    scratch.root.push("service");
    scratch.write("README.md", "");
    put(&scratch, "a.rs", format!("{RETRY}{CODE}"));
    let whole = remember(&scratch, "Whole", "a.rs");
    remember(&scratch, "Symbol", "a.rs#retry");
    scratch.commit("Memory");
    rename(&scratch, "a.rs", "b.rs");
    scratch.commit("Rename");
    fs::remove_file(scratch.root.join("b.rs")).unwrap();
    put(
        &scratch,
        "c d.rs",
        format!("{RETRY}{}", CODE.replace('8', "9")),
    );
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Whole"), json!(["changed", ["c d.rs"]]));
        assert_eq!(state(scratch, "Symbol"), json!([null, ["c d.rs#retry"]]));
    });
    scratch.call(
        "update_memory",
        json!({"id": whole["id"], "verified": true}),
    );
    assert_eq!(hit(&scratch, "Whole")["files"], json!(["c d.rs"]));
    assert_eq!(state(&scratch, "Whole"), json!([null, null]));
}

#[test]
fn a_function_is_followed_into_another_file_whether_or_not_it_changes() {
    let scratch = Scratch::repository();
    put(&scratch, "a.rs", format!("{RETRY}{CODE}"));
    put(&scratch, "b.rs", "fn b() {}\n");
    remember(&scratch, "Symbol", "a.rs#retry");
    remember(&scratch, "Ranged", "a.rs:1-6");
    scratch.write("memories/typed.md", "---\nfiles: a.rs#retry\n---\nTyped");
    scratch.commit("Memory");
    put(&scratch, "a.rs", CODE);
    assert_eq!(stale(&scratch, "Symbol"), "missing");
    put(
        &scratch,
        "b.rs",
        format!("fn b() {{}}\n{}", RETRY.replace("    ", "\t")),
    );
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Symbol"), json!([null, ["b.rs#retry"]]));
        assert_eq!(state(scratch, "Typed"), json!([null, ["b.rs#retry"]]));
        assert_eq!(state(scratch, "Ranged"), json!([null, ["b.rs:2-7"]]));
    });
    put(&scratch, "b.rs", RETRY.replace("100", "200"));
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Symbol"), json!(["changed", ["b.rs#retry"]]));
        assert_eq!(state(scratch, "Ranged"), json!(["changed", ["b.rs:1-6"]]));
    });
}

#[test]
fn code_that_was_never_committed_at_its_old_place_is_followed_too() {
    let scratch = Scratch::repository();
    put(&scratch, "a.rs", RETRY);
    remember(&scratch, "Whole", "a.rs");
    remember(&scratch, "Ranged", "a.rs:2-5");
    rename(&scratch, "a.rs", "b.rs");
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Whole"), json!([null, ["b.rs"]]));
        assert_eq!(state(scratch, "Ranged"), json!([null, ["b.rs:2-5"]]));
    });
}

#[test]
fn a_copy_does_not_pass_for_code_that_changed_or_was_deleted() {
    let scratch = Scratch::repository();
    for path in ["changed.rs", "deleted.rs", "twin.rs"] {
        put(&scratch, path, RETRY);
    }
    put(&scratch, "edited.rs", CODE);
    remember(&scratch, "Changed", "changed.rs:1-6");
    remember(&scratch, "Deleted", "deleted.rs#retry");
    remember(&scratch, "Edited", "edited.rs:3-5");
    scratch.commit("Memory");
    put(&scratch, "changed.rs", RETRY.replace("100", "200"));
    put(&scratch, "deleted.rs", "");
    put(&scratch, "twin.rs", format!("{RETRY}{CODE}"));
    put(&scratch, "edited.rs", CODE.replace('8', "9"));
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Changed"), json!(["changed", null]));
        assert_eq!(state(scratch, "Deleted"), json!(["missing", null]));
        assert_eq!(state(scratch, "Edited"), json!(["changed", null]));
    });
}

#[test]
fn a_hash_of_the_first_release_gains_the_tolerance_where_git_has_the_old_content() {
    let memory = "---\nfiles: [db.rs:3-5]\nhashes: [db.rs:3-5 d72acd408453]\n---\nOld";
    let reformatted = "// Sizes\nfn pool() { size(8) }\n";
    let without_git = Scratch::new();
    let scratch = Scratch::repository();
    for project in [&scratch, &without_git] {
        project.write("memories/old.md", memory);
        put(project, "db.rs", format!("\n{CODE}"));
        assert_eq!(state(project, "Old"), json!([null, ["db.rs:4-6"]]));
    }
    put(&without_git, "db.rs", reformatted);
    assert_eq!(stale(&without_git, "Old"), "changed");

    scratch.commit("Memory");
    put(&scratch, "db.rs", reformatted);
    at_each_stage(&scratch, |scratch| {
        assert_eq!(state(scratch, "Old"), json!([null, ["db.rs:2"]]));
    });
    put(&scratch, "db.rs", reformatted.replace('8', "9"));
    at_each_stage(&scratch, |scratch| {
        assert_eq!(stale(scratch, "Old"), "changed");
    });
    assert_eq!(scratch.read("memories/old.md"), memory);
}

#[test]
fn verifying_lines_that_changed_and_shifted_asks_for_files_and_names_the_likely_ones() {
    let scratch = Scratch::repository();
    put(&scratch, "a.txt", "a\nb\nretries 3\nc\n");
    let id = remember(&scratch, "Retries", "a.txt:3")["id"].take();
    scratch.commit("Memory");
    put(
        &scratch,
        "a.txt",
        "new\nnewer\na\nb\nretries 5\nslowly\nc\n",
    );
    let verify = json!({"id": id, "verified": true});
    let error = scratch
        .serve()
        .fails("INVALID_PARAMS", "update_memory", verify);
    assert!(
        error.to_string().contains("which may be a.txt:5-6"),
        "{error}"
    );
    scratch.call("remember", json!({"text": "Successor", "replaces": [id]}));
    assert_eq!(hit(&scratch, "Successor")["files"], json!(["a.txt:5-6"]));
}
