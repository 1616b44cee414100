//! `agi-mcp index`, and where an index is kept.

use std::fs;
use std::time::Duration;

use serde_json::json;

use super::fixture::{self, Answers, HERON, STORK, index_file, index_folders};
use crate::support::{Ran, Scratch, files_below, traces_of, write_file};

fn read_in_every_way(scratch: &Scratch) {
    for args in [
        &["search", "heron"][..],
        &["list"],
        &["brief"],
        &["hook"],
        &["index"],
    ] {
        scratch.run(args).ok();
    }
    let mut server = scratch.serve();
    server.ok("search_memory", json!({"query": "heron"}));
    server.ok("get_briefing", json!({}));
}

#[test]
fn index_counts_the_entries_and_changes_no_answer() {
    let scratch = fixture::project();
    assert_eq!(scratch.run(&["index"]).ok(), "Indexed 101 entries.\n");
    assert!(!traces_of(HERON, &scratch.cache).is_empty());
    scratch.write("memories/stork.md", STORK);
    let expected = Answers::without_cache(&scratch);
    for args in [&["index"][..], &["index", "--rebuild"]] {
        assert_eq!(scratch.run(args).ok(), "Indexed 102 entries.\n");
        assert_eq!(Answers::of(&scratch), expected);
    }
}

#[test]
fn a_rebuild_keeps_nothing_of_what_has_left_the_store() {
    let scratch = fixture::project();
    scratch.run(&["index"]).ok();
    fs::remove_file(scratch.place("memories/heron.md")).unwrap();
    assert_eq!(
        scratch.run(&["index", "--rebuild"]).ok(),
        "Indexed 100 entries.\n"
    );
    assert_eq!(traces_of("heron", &scratch.cache), [""; 0]);
}

#[test]
fn a_read_builds_the_index_and_later_reads_do_not_write_to_it() {
    let scratch = fixture::project();
    // A file from the clock's current tick would be looked at again.
    std::thread::sleep(Duration::from_millis(200));
    let expected = Answers::of(&scratch);
    assert!(!traces_of(HERON, &scratch.cache).is_empty());
    let database = || [".db", ".db-wal"].map(|file| fs::read(index_file(&scratch, file)).unwrap());
    let before = database();
    assert_eq!(Answers::of(&scratch), expected);
    assert!(database() == before);
}

#[test]
fn index_removes_only_the_indexes_whose_store_is_gone() {
    let scratch = fixture::project();
    let [kept, deleted, emptied] = ["kept", "deleted", "emptied"].map(|name| {
        let other = scratch.beside(name);
        other.write("memories/a.md", format!("The {name} project"));
        other.run(&["search", "project"]).ok();
        other
    });
    assert_eq!(index_folders(&scratch).len(), 3);
    fs::remove_dir_all(&deleted.root).unwrap();
    fs::remove_dir_all(emptied.place("")).unwrap();
    scratch.run(&["index"]).ok();
    assert_eq!(index_folders(&scratch).len(), 2);
    assert!(!traces_of("The kept project", &kept.cache).is_empty());
}

#[test]
fn a_cache_path_that_is_a_file_fails_only_the_index_command() {
    let scratch = fixture::project();
    write_file(&scratch.cache, "a file, not a folder");
    let expected = Answers::without_cache(&scratch);
    assert_eq!(Answers::of(&scratch), expected);
    let mut server = scratch.serve();
    assert_eq!(
        server.ok("search_memory", fixture::search_arguments()),
        expected.search.json()
    );
    let id = server.ok("remember", json!({"text": STORK}))["id"].take();
    let reply = server.ok("search_memory", json!({"query": "stork"}));
    assert_eq!(reply["results"][0]["id"], id);
    server.ok("forget_memory", json!({"id": id, "purge": true}));

    for args in [&["index"][..], &["index", "--rebuild"]] {
        let ran = scratch.run(args);
        assert_eq!((ran.code, ran.stdout.as_str()), (1, ""), "{ran:#?}");
        assert!(ran.stderr.contains("AGI_MCP_CACHE"), "{ran:#?}");
    }
    assert_eq!(fs::read(&scratch.cache).unwrap(), b"a file, not a folder");
}

#[test]
fn reading_leaves_no_trace_in_the_project_or_the_home_folder() {
    let scratch = fixture::project();
    let before = files_below(&scratch.home);
    read_in_every_way(&scratch);
    assert!(files_below(&scratch.home) == before);
    assert!(!scratch.place("local").exists());
}

#[test]
fn an_absent_store_gets_no_cache_and_an_empty_one_no_database() {
    let scratch = Scratch::repository();
    read_in_every_way(&scratch);
    assert!(!scratch.place("").exists());
    assert!(!scratch.cache.exists());
    fs::create_dir_all(scratch.place("memories")).unwrap();
    read_in_every_way(&scratch);
    // The briefing keeps what git said, since its history may hold what the files do not.
    for path in files_below(&scratch.cache).keys() {
        assert_ne!(path.extension(), Some("db".as_ref()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_cache_is_where_the_environment_says_and_only_the_user_may_enter_an_index() {
    use std::os::unix::fs::PermissionsExt;

    let mut scratch = fixture::project();
    let variables = [
        ("AGI_MCP_CACHE", scratch.home.join("named")),
        ("XDG_CACHE_HOME", scratch.home.join("xdg")),
    ];
    for (unset, cache) in ["named", "xdg/agi-mcp", ".cache/agi-mcp"]
        .iter()
        .enumerate()
    {
        scratch.cache = scratch.home.join(cache);
        assert!(!scratch.cache.exists(), "{cache}");
        let mut index = scratch.command(&["index"]);
        index
            .env_remove("AGI_MCP_CACHE")
            .envs(variables[unset..].to_vec());
        Ran::of(&mut index, "").ok();
        let [folder] = index_folders(&scratch).try_into().unwrap();
        assert_eq!(
            folder.metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );
    }
}
