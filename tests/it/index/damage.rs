//! Each kind of damage to each file of an index. No reply may show it.

use std::fs::{self, File};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::fixture::{self, Answers, HERON, STORK, index_file};
use crate::support::{Scratch, traces_of};

const FILES: [&str; 7] = [
    ".db",
    ".db-wal",
    ".db-shm",
    ".seal",
    ".log-seal",
    "lock",
    "store",
];

#[derive(Clone, Copy, Debug)]
enum Damage {
    Garbage,
    CutInHalf,
    Emptied,
    /// Within an entry's text, if the file holds one.
    OneByte,
    Deleted,
}

impl Damage {
    const ALL: [Self; 5] = [
        Self::Garbage,
        Self::CutInHalf,
        Self::Emptied,
        Self::OneByte,
        Self::Deleted,
    ];

    fn apply(self, path: &Path) {
        let mut bytes = fs::read(path).unwrap();
        // The lock file is empty.
        if bytes.is_empty() {
            bytes.push(0);
        }
        match self {
            Self::Garbage => fastrand::Rng::with_seed(1).fill(&mut bytes),
            Self::CutInHalf => bytes.truncate(bytes.len() / 2),
            Self::Emptied => bytes.clear(),
            Self::OneByte => {
                let offset = offset_in_text(&bytes).unwrap_or(bytes.len() / 2);
                bytes[offset] ^= 1;
            }
            Self::Deleted => return fs::remove_file(path).unwrap(),
        }
        let mut file = File::options().write(true).open(path).unwrap();
        file.write_all(&bytes).unwrap();
        file.set_len(bytes.len() as u64).unwrap();
    }
}

/// Returns an offset within the last copy of a memory's text, which is the copy that is read.
fn offset_in_text(bytes: &[u8]) -> Option<usize> {
    [STORK, HERON].into_iter().find_map(|text| {
        let mut windows = bytes.windows(text.len());
        Some(windows.rposition(|window| window == text.as_bytes())? + text.len() / 2)
    })
}

/// Who reads first after the damage.
#[derive(Clone, Copy, PartialEq)]
enum FirstReader {
    CommandAlone,
    /// A server has the index open meanwhile.
    CommandBesideServer,
    Server,
}

/// Builds an index with one memory in its main file, and one in its log.
fn build_index(scratch: &Scratch) {
    if scratch.cache.exists() {
        fs::remove_dir_all(&scratch.cache).unwrap();
    }
    fs::remove_file(scratch.place("memories/stork.md")).unwrap();
    scratch.run(&["index"]).ok();
    scratch.write("memories/stork.md", STORK);
    scratch.run(&["search", "stork"]).ok();
    for file in [".db", ".db-wal"] {
        let bytes = fs::read(index_file(scratch, file)).unwrap();
        assert!(offset_in_text(&bytes).is_some(), "no text in {file}");
    }
}

fn assert_unnoticed(scratch: &Scratch, expected: &Answers, first: FirstReader, damage: impl Fn()) {
    build_index(scratch);
    let mut server = (first != FirstReader::CommandAlone).then(|| scratch.serve());
    let mut ask_server = || {
        if let Some(server) = &mut server {
            let reply = server.call("search_memory", fixture::search_arguments());
            assert_eq!(reply, expected.search.json());
        }
    };
    ask_server();
    damage();
    if first == FirstReader::Server {
        ask_server();
    }
    assert_eq!(&Answers::of(scratch), expected);
    ask_server();

    // The cache is of use again, and has not taken the damage in.
    scratch.run(&["index"]).ok();
    assert!(!traces_of(STORK, &scratch.cache).is_empty());
    let arguments = fixture::search_arguments();
    assert_eq!(
        scratch.call("search_memory", arguments),
        expected.search.json()
    );
}

fn assert_all_damage_unnoticed(first: FirstReader) {
    let scratch = fixture::project();
    scratch.write("memories/stork.md", STORK);
    let expected = Answers::without_cache(&scratch);
    let mut noticed = Vec::new();
    for file in FILES {
        for damage in Damage::ALL {
            let case = format!("{file}: {damage:?}");
            println!("{case}");
            let apply = || damage.apply(&index_file(&scratch, file));
            let check = AssertUnwindSafe(|| assert_unnoticed(&scratch, &expected, first, apply));
            if catch_unwind(check).is_err() {
                noticed.push(case);
            }
        }
    }
    assert_eq!(noticed, [""; 0]);
}

#[test]
fn a_command_does_not_show_damage() {
    assert_all_damage_unnoticed(FirstReader::CommandAlone);
}

// Windows does not let a file that is open be cut or deleted.
#[cfg(unix)]
#[test]
fn a_command_beside_a_server_does_not_show_damage() {
    assert_all_damage_unnoticed(FirstReader::CommandBesideServer);
}

#[cfg(unix)]
#[test]
fn a_running_server_does_not_show_damage() {
    assert_all_damage_unnoticed(FirstReader::Server);
}

#[cfg(unix)]
#[test]
fn the_whole_cache_may_be_deleted_at_any_time() {
    let scratch = fixture::project();
    scratch.write("memories/stork.md", STORK);
    let expected = Answers::without_cache(&scratch);
    for first in [FirstReader::CommandBesideServer, FirstReader::Server] {
        let delete = || fs::remove_dir_all(&scratch.cache).unwrap();
        assert_unnoticed(&scratch, &expected, first, delete);
    }
}
