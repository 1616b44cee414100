//! Several processes on one index.

use std::fs::File;
use std::thread;

use serde_json::json;

use super::fixture::{self, Answers, STORK, index_file, index_folders};
use crate::support::{Scratch, column, traces_of};

const PROCESSES: usize = 8;

/// Checks reads, a write and a purge while whatever `hold` returns is held.
fn assert_lock_is_no_obstacle<Lock>(hold: impl FnOnce(&Scratch) -> Lock) {
    let scratch = fixture::project();
    scratch.run(&["index"]).ok();
    let mut server = scratch.serve();
    server.ok("search_memory", fixture::search_arguments());
    let _lock = hold(&scratch);

    // This gives the next reader something to write.
    let id = scratch
        .with_empty_cache()
        .call("remember", json!({"text": STORK}))["id"]
        .take();
    let expected = Answers::without_cache(&scratch).search.json();
    assert!(column(&expected["results"], "id").contains(&id));
    assert_eq!(
        scratch.call("search_memory", fixture::search_arguments()),
        expected
    );
    assert_eq!(
        server.ok("search_memory", fixture::search_arguments()),
        expected
    );

    let heron = server.ok("search_memory", json!({"query": "heron"}))["results"][0]["id"].take();
    server.ok("forget_memory", json!({"id": heron, "purge": true}));
    assert_eq!(traces_of("heron", &scratch.cache), [""; 0]);
}

#[test]
fn a_held_write_lock_changes_no_reply() {
    assert_lock_is_no_obstacle(|scratch| {
        let connection = rusqlite::Connection::open(index_file(scratch, ".db")).unwrap();
        connection.execute_batch("BEGIN IMMEDIATE").unwrap();
        connection
    });
}

#[test]
fn a_held_lock_file_changes_no_reply() {
    assert_lock_is_no_obstacle(|scratch| {
        let file = File::open(index_file(scratch, "lock")).unwrap();
        file.lock().unwrap();
        file
    });
}

#[test]
fn many_processes_may_start_at_once_on_an_unbuilt_index() {
    let project = fixture::project();
    let expected = Answers::without_cache(&project);
    for _ in 0..3 {
        let scratch = project.with_empty_cache();
        thread::scope(|scope| {
            for _ in 0..PROCESSES {
                scope.spawn(|| assert_eq!(Answers::of(&scratch), expected));
            }
            scope.spawn(|| assert_eq!(scratch.run(&["index"]).ok(), "Indexed 101 entries.\n"));
        });
        assert_eq!(index_folders(&scratch).len(), 1);
        assert_eq!(Answers::of(&scratch), expected);
    }
}

#[test]
fn each_of_many_writers_finds_its_own_write_at_once() {
    let scratch = fixture::project();
    thread::scope(|scope| {
        for writer in 0..PROCESSES {
            let scratch = &scratch;
            scope.spawn(move || {
                for round in 0..3 {
                    let word = format!("mark{}", 100 + 10 * writer + round);
                    let id = scratch.call("remember", json!({"text": word}))["id"].take();
                    let reply = scratch.call("search_memory", json!({"query": word}));
                    assert_eq!(reply["results"][0]["id"], id, "{reply}");
                }
            });
        }
    });
    assert_eq!(
        scratch.run(&["list"]),
        scratch.with_empty_cache().run(&["list"])
    );
}
