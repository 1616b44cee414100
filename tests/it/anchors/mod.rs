//! Whether anchored code has changed, and where it has gone.

mod moves;
mod symbols;
mod triggers;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, column, text, write_file};

const CODE: &str = "use db;\n\nfn pool() {\n    size(8)\n}\n\nfn other() {}\n";

fn put(scratch: &Scratch, path: &str, content: impl AsRef<[u8]>) {
    write_file(&scratch.root.join(path), content);
}

fn remember(scratch: &Scratch, fact: &str, file: &str) -> Value {
    scratch.call("remember", json!({"text": fact, "files": [file]}))
}

#[track_caller]
fn stale(scratch: &Scratch, query: &str) -> Value {
    hit(scratch, query)["stale"].take()
}

/// Returns `stale` and `movedTo`.
#[track_caller]
fn state(scratch: &Scratch, query: &str) -> Value {
    let hit = hit(scratch, query);
    json!([hit["stale"], hit["movedTo"]])
}

#[track_caller]
fn hit(scratch: &Scratch, query: &str) -> Value {
    let mut reply = scratch.call("search_memory", json!({"query": query}));
    assert!(reply["results"][0].is_object(), "{reply}");
    reply["results"][0].take()
}

fn file_of(scratch: &Scratch, reply: &Value) -> String {
    fs::read_to_string(scratch.root.join(text(&reply["file"]))).unwrap()
}

#[test]
fn lines_stay_fresh_when_they_move_and_go_stale_when_they_change() {
    let scratch = Scratch::new();
    put(&scratch, "src/db.rs", CODE);
    let ranged = remember(&scratch, "Ranged", "src/db.rs:3-5");
    remember(&scratch, "Whole", "src/db.rs");
    remember(&scratch, "Folder", "src/");
    let all = || json!(["Ranged", "Whole", "Folder"].map(|query| stale(&scratch, query)));
    assert_eq!(all(), json!([null, null, null]));
    // Hashes are committed, so this one may never change.
    assert!(
        file_of(&scratch, &ranged).contains("src/db.rs:3-5 d72acd408453"),
        "{}",
        file_of(&scratch, &ranged)
    );

    put(&scratch, "src/db.rs", format!("// One\n// Two\n{CODE}"));
    assert_eq!(all(), json!([null, null, null]));
    scratch.call(
        "update_memory",
        json!({"id": ranged["id"], "verified": true}),
    );
    assert!(file_of(&scratch, &ranged).contains("src/db.rs:5-7 d72acd408453"));

    put(&scratch, "src/db.rs", CODE.replace('8', "9"));
    assert_eq!(all(), json!(["changed", "changed", null]));
    assert!(
        scratch
            .run(&["brief"])
            .ok()
            .contains("Ranged [stale: src/db.rs:5-7 changed, id ")
    );
    assert!(
        scratch
            .run(&["list"])
            .ok()
            .contains("[stale: changed]  Ranged")
    );
    assert!(
        scratch
            .run(&["search", "Ranged"])
            .ok()
            .contains("[stale: changed]")
    );
    scratch.call(
        "update_memory",
        json!({"id": ranged["id"], "text": "Ranged, reworded"}),
    );
    assert_eq!(stale(&scratch, "Ranged"), "changed");
    // Its old numbers are now those of other lines.
    let verify = json!({"id": ranged["id"], "verified": true});
    let error = scratch
        .serve()
        .fails("INVALID_PARAMS", "update_memory", verify.clone());
    assert!(error.to_string().contains("Give files"), "{error}");
    scratch.call(
        "update_memory",
        json!({"id": ranged["id"], "files": ["src/db.rs:3-5"]}),
    );
    assert_eq!(stale(&scratch, "Ranged"), Value::Null);
    // With all else as it was, it is plain which lines have taken their place.
    put(
        &scratch,
        "src/db.rs",
        CODE.replace("size(8)", "open();\n    size(7)"),
    );
    scratch.call("update_memory", verify);
    assert_eq!(hit(&scratch, "Ranged")["files"], json!(["src/db.rs:3-6"]));
    assert_eq!(stale(&scratch, "Ranged"), Value::Null);

    fs::remove_dir_all(scratch.root.join("src")).unwrap();
    assert_eq!(all(), json!(["missing", "missing", "missing"]));
    scratch.call("update_memory", json!({"id": ranged["id"], "files": []}));
    assert!(!file_of(&scratch, &ranged).contains("db.rs"));
}

#[test]
fn another_copy_does_not_pass_for_lines_that_changed() {
    let scratch = Scratch::new();
    put(&scratch, "a.py", "a\nretries = 3\nb\nretries = 3\n");
    remember(&scratch, "Retries", "a.py:4");
    put(&scratch, "a.py", "new\na\nretries = 3\nb\nretries = 3\n");
    assert_eq!(stale(&scratch, "Retries"), Value::Null);
    put(&scratch, "a.py", "a\nretries = 3\nb\nretries = 5\n");
    assert_eq!(stale(&scratch, "Retries"), "changed");
}

#[test]
fn every_kind_keeps_its_hash_through_export_and_import() {
    let scratch = Scratch::new();
    let path = "src/auth token.rs";
    put(&scratch, path, CODE);
    let writes = [
        ("remember", "text"),
        ("project_memory_add_note", "content"),
        ("project_memory_add_directive", "directive"),
        ("set_goal", "goal"),
        ("observe", "observation"),
    ];
    for (tool, key) in writes {
        scratch.call(tool, json!({key: format!("By {tool}"), "category": "c"}));
    }
    for id in column(&scratch.run(&["list", "--json"]).json()["entries"], "id") {
        scratch.call(
            "update_memory",
            json!({"id": id, "files": [format!("{path}:3-5")]}),
        );
    }
    let copy = scratch.beside("copy");
    put(&copy, "all.jsonl", scratch.run(&["export"]).ok());
    copy.run(&["import", "all.jsonl"]).ok();
    for (code, count) in [(CODE.to_owned(), 0), (CODE.replace('8', "9"), writes.len())] {
        put(&copy, path, code);
        let listed = copy.run(&["list"]).ok();
        assert_eq!(
            listed.matches("[stale: changed]").count(),
            count,
            "{listed}"
        );
        assert_eq!(listed.matches("[stale").count(), count, "{listed}");
    }
}

#[test]
fn without_a_hash_a_file_can_only_be_missing() {
    let scratch = Scratch::new();
    scratch.write("memories/typed.md", "---\nfiles: a.rs:2\n---\nTyped");
    let planned = remember(&scratch, "Planned", "a.rs");
    assert!(text(&planned["warnings"][0]).starts_with("a.rs does not exist"));
    let both = || json!(["Typed", "Planned"].map(|query| stale(&scratch, query)));
    assert_eq!(both(), json!(["missing", "missing"]));
    put(&scratch, "a.rs", "one line");
    assert_eq!(both(), json!(["missing", null]));
    put(&scratch, "a.rs", CODE);
    assert_eq!(both(), json!([null, null]));
}

#[test]
fn binary_and_huge_files_and_ranges_that_cannot_be() {
    let scratch = Scratch::new();
    put(&scratch, "src/db.rs", CODE);
    put(&scratch, "logo.png", b"\0\r\n");
    put(&scratch, "dump.sql", vec![b'\n'; 5 << 20]);
    remember(&scratch, "Logo", "logo.png");
    assert!(text(&remember(&scratch, "Dump", "dump.sql")["warnings"][0]).contains("over 4 MiB"));
    let mut server = scratch.serve();
    for (file, why) in [
        ("src/db.rs:6-8", "last line, 7"),
        ("src/db.rs:1-18446744073709551615", "last line, 7"),
        ("src/db.rs:5-3", "first-last"),
        ("logo.png:1", "no lines"),
        ("src:1", "no lines"),
    ] {
        let error = server.fails(
            "INVALID_PARAMS",
            "remember",
            json!({"text": "x", "files": [file]}),
        );
        assert!(error.to_string().contains(why), "{error}");
    }
    put(&scratch, "logo.png", b"\0\n");
    assert_eq!(
        [stale(&scratch, "Logo"), stale(&scratch, "Dump")],
        [json!("changed"), json!(null)]
    );
}

#[cfg(unix)]
#[test]
fn an_anchor_never_reaches_outside_the_project() {
    let scratch = Scratch::new();
    let outside = scratch.home.join("outside.rs");
    write_file(&outside, CODE);
    put(&scratch, "real.rs", CODE);
    std::os::unix::fs::symlink(&scratch.home, scratch.root.join("out")).unwrap();
    std::os::unix::fs::symlink("real.rs", scratch.root.join("in.rs")).unwrap();
    let mut server = scratch.serve();
    for file in ["out/outside.rs", "../outside.rs", outside.to_str().unwrap()] {
        server.fails(
            "INVALID_PARAMS",
            "remember",
            json!({"text": "x", "files": [file]}),
        );
        scratch.write(
            "memories/typed.md",
            format!("---\nfiles: [\"{file}\"]\n---\nTyped"),
        );
        assert_eq!(stale(&scratch, "Typed"), "missing");
    }
    remember(&scratch, "Linked", "in.rs");
    assert_eq!(stale(&scratch, "Linked"), Value::Null);
}

#[test]
fn a_crlf_checkout_changes_no_id_and_makes_nothing_stale() {
    let scratch = Scratch::repository();
    put(&scratch, "db.rs", CODE);
    remember(&scratch, "Ranged", "db.rs:3-5");
    remember(&scratch, "Whole", "db.rs");
    scratch.write("memories/typed.md", "Typed\nby hand\n");
    scratch.write("notepad.md", "## MANUAL\n\nTwo\nlines\n");
    scratch.write(
        "project-memory.json",
        "{\n\"directives\": [\"Be kind\"]\n}\n",
    );
    scratch.commit("Memory");
    scratch
        .git(&["clone", "-q", "-c", "core.autocrlf=true", ".", "../crlf"])
        .ok();
    let clone = scratch.beside("crlf");
    assert!(clone.read("notepad.md").contains("\r\n") && clone.read("../db.rs").contains("\r\n"));
    for command in ["list", "brief"] {
        assert_eq!(clone.run(&[command]).ok(), scratch.run(&[command]).ok());
        assert!(!clone.run(&[command]).ok().contains("stale"));
    }
}

#[test]
fn the_briefing_favours_what_is_anchored_to_the_files_being_changed() {
    let mut scratch = Scratch::repository();
    // The project is not at the top of its checkout.
    scratch.root.push("service");
    scratch.write("README.md", "");
    for name in ["db", "api"] {
        put(&scratch, &format!("src/{name}.rs"), CODE);
        remember(
            &scratch,
            &format!("About {name}"),
            &format!("src/{name}.rs:3-5"),
        );
    }
    remember(&scratch, "About all", "src");
    scratch.call("remember", json!({"text": "About nothing"}));
    scratch.commit("Memory");
    let order = |args: &[&str]| {
        let briefing = scratch.run(args).ok();
        let facts = briefing
            .lines()
            .filter_map(|line| line.strip_prefix("- About ")?.split(' ').next());
        facts.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(order(&["brief"]), "nothing all api db");
    put(&scratch, "src/db.rs", format!("{CODE}// More\n"));
    assert_eq!(order(&["brief"]), "db all nothing api");
    assert_eq!(order(&["brief", "unrelated"]), "db all");
    assert!(order(&["brief", "--file", "src/api.rs"]).starts_with("api"));
}
