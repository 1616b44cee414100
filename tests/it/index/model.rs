//! After each of many random edits, a kept index must answer exactly as a new one does.
//!
//! `AGI_MCP_SEED` sets the seed, and `AGI_MCP_ROUNDS` how often each kind of edit is made. The ids
//! that tools choose and the moment of a kill do not follow the seed.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::edits::{ANCHORS, Edit, Editor, TAGS};
use crate::support::{Ran, Scratch, setting};

/// Only a change that the watcher has missed takes this long.
const WATCHER_TIMEOUT: Duration = Duration::from_secs(20);
/// A process for each search would take too long, so each step picks some.
const COLD_SEARCHES: usize = 2;

/// A call, and the reply of a process that began with an empty cache.
struct Probe {
    tool: &'static str,
    arguments: Value,
    expected: Value,
}

/// What the store must answer after one edit.
struct Expectation {
    searches: Vec<Probe>,
    briefing: Probe,
    list_args: &'static [&'static str],
    list: Ran,
}

impl Expectation {
    fn new(editor: &mut Editor) -> Self {
        let fresh = editor.scratch.with_empty_cache();
        let mut oracle = fresh.serve();
        let mut probe = |tool, arguments: Value| Probe {
            tool,
            expected: oracle.ok(tool, arguments.clone()),
            arguments,
        };
        let mut searches = Vec::new();
        for arguments in search_arguments(editor) {
            searches.push(probe("search_memory", arguments));
        }
        editor.random.shuffle(&mut searches);
        let task = editor.word();
        let briefing = editor.pick([json!({}), json!({"task": task}), json!({"files": ANCHORS})]);
        let list_args = editor.pick([
            &["list", "--all", "--json"][..],
            &["list", "--long"],
            &["list", "-n", "7", "--kind", "memory,observation"],
        ]);
        Self {
            searches,
            briefing: probe("get_briefing", briefing),
            list_args,
            list: fresh.run(list_args),
        }
    }

    fn assert_of_commands(&self, scratch: &Scratch) {
        for probe in self
            .searches
            .iter()
            .take(COLD_SEARCHES)
            .chain([&self.briefing])
        {
            let reply = scratch.call(probe.tool, probe.arguments.clone());
            assert_eq!(
                reply, probe.expected,
                "a command, asked {}",
                probe.arguments
            );
        }
        assert_eq!(
            scratch.run(self.list_args),
            self.list,
            "{:?}",
            self.list_args
        );
    }

    fn assert_of_server(&self, editor: &mut Editor) {
        let deadline = Instant::now() + WATCHER_TIMEOUT;
        for probe in self.searches.iter().chain([&self.briefing]) {
            let mut ask = || editor.server.call(probe.tool, probe.arguments.clone());
            let mut reply = ask();
            while reply != probe.expected && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(20));
                reply = ask();
            }
            assert_eq!(
                reply, probe.expected,
                "the server, asked {}",
                probe.arguments
            );
        }
    }
}

fn search_arguments(editor: &mut Editor) -> [Value; 10] {
    let [first, second, third] = [(); 3].map(|()| editor.word());
    let typo = format!("{}q{}", &first[..3], &first[4..]);
    let words = format!("{first} {second} {third}");
    [
        json!({"query": words, "limit": 50}),
        json!({"query": words, "limit": 50, "include_inactive": true}),
        json!({"query": format!("{typo} {}", &second[..4])}),
        json!({"query": format!("\"{first} {second}\" {third}")}),
        json!({"query": format!("{first} on 2 March 2026")}),
        json!({"query": "", "limit": 20}),
        json!({"query": words, "kinds": ["memory", "note", "manual"]}),
        json!({"query": words, "tags": [editor.pick(TAGS)]}),
        json!({"query": "", "files": [editor.pick(ANCHORS)]}),
        json!({"query": words, "since": "2026-03-03", "until": "2026-04-09"}),
    ]
}

#[test]
fn after_any_edit_a_kept_index_answers_like_a_new_one() {
    let seed = setting("AGI_MCP_SEED", 1);
    let mut editor = Editor::new(seed as u64);
    for round in 0..setting("AGI_MCP_ROUNDS", 2) {
        let mut edits = Edit::ALL;
        editor.random.shuffle(&mut edits);
        for edit in edits {
            println!("seed {seed}, round {round}: {edit:?}");
            editor.apply(edit);
            let expectation = Expectation::new(&mut editor);
            // Whoever reads first updates the index for the other.
            if editor.random.bool() {
                expectation.assert_of_server(&mut editor);
                expectation.assert_of_commands(&editor.scratch);
            } else {
                expectation.assert_of_commands(&editor.scratch);
                expectation.assert_of_server(&mut editor);
            }
        }
    }
}
