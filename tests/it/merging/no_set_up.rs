//! What works with no `init` and no driver, while one server runs throughout.

use serde_json::{Value, json};

use super::{git, texts};
use crate::support::{Client, Era, Ran, Scratch, column, eventually, text};

const WRITERS: [(&str, &str); 3] = [
    ("remember", "text"),
    ("set_goal", "goal"),
    ("observe", "observation"),
];

struct Desk {
    scratch: Scratch,
    server: Client,
}

impl Desk {
    /// On main, which has `ours`, beside a branch `topic`, which has `theirs`. Each made its own store.
    fn diverged() -> Self {
        let scratch = Scratch::repository();
        let mut desk = Self {
            server: scratch.serve(),
            scratch,
        };
        desk.git("switch -q -c topic", &[]);
        desk.commit("theirs");
        desk.git("switch -q main", &[]);
        desk.commit("ours");
        desk
    }

    fn commit(&mut self, word: &str) {
        for (tool, key) in WRITERS {
            self.server.ok(tool, json!({key: word}));
        }
        self.scratch.commit(word);
    }

    /// Runs git, and waits for the server to hold each of `words` once in each kind, and no more.
    #[track_caller]
    fn git(&mut self, line: &str, words: &[&str]) {
        git(&self.scratch, line).ok();
        let mut expected = words.repeat(WRITERS.len());
        expected.sort();
        eventually(line, || found(&mut self.server, Value::Null) == expected);
    }
}

fn found(server: &mut Client, folder: Value) -> Vec<String> {
    let reply = server.ok(
        "search_memory",
        json!({"query": "", "limit": 50, "workingDirectory": folder}),
    );
    let mut found: Vec<_> = column(&reply["results"], "text")
        .iter()
        .map(|value| text(value).to_owned())
        .collect();
    found.sort();
    found
}

#[test]
fn additions_survive_a_merge_a_rebase_and_a_cherry_pick() {
    for line in ["merge topic", "rebase topic", "cherry-pick topic"] {
        let mut desk = Desk::diverged();
        desk.git(line, &["ours", "theirs"]);
        desk.commit("later");
        desk.git("switch -q topic", &["theirs"]);
        desk.git("merge main", &["ours", "theirs", "later"]);
    }
}

#[test]
fn a_branch_goes_on_after_it_was_squashed() {
    let mut desk = Desk::diverged();
    desk.git("switch -q topic", &["theirs"]);
    desk.commit("second");
    desk.git("switch -q main", &["ours"]);
    desk.git("merge --squash topic", &["ours", "theirs", "second"]);
    desk.scratch.commit("Squashed");
    desk.git("switch -q topic", &["theirs", "second"]);
    desk.commit("third");
    desk.git("switch -q main", &["ours", "theirs", "second"]);
    desk.git("merge topic", &["ours", "theirs", "second", "third"]);
}

#[test]
fn a_detached_head_is_a_branch_like_any_other() {
    let mut desk = Desk::diverged();
    desk.git("switch -q --detach topic", &["theirs"]);
    desk.commit("detached");
    desk.git("tag kept", &["theirs", "detached"]);
    desk.git("switch -q main", &["ours"]);
    desk.git("merge kept", &["ours", "theirs", "detached"]);
}

#[test]
fn each_linked_worktree_writes_to_its_own_checkout() {
    let mut desk = Desk::diverged();
    let linked = desk.scratch.beside("linked");
    git(&desk.scratch, "worktree add -q ../linked topic").ok();
    for (tool, key) in WRITERS {
        let reply = desk.server.ok(
            tool,
            json!({key: "linked", "workingDirectory": linked.root}),
        );
        assert!(linked.root.join(text(&reply["file"])).exists(), "{reply}");
    }
    assert_eq!(git(&desk.scratch, "status --porcelain").ok(), "");
    assert_eq!(
        found(&mut desk.server, json!(linked.root)),
        [["linked"; 3], ["theirs"; 3]].concat()
    );
    linked.commit("Linked");
    // The journal file is tracked now, in that worktree's own index.
    desk.server.ok(
        "observe",
        json!({"observation": "next", "workingDirectory": linked.root}),
    );
    assert_eq!(git(&linked, "diff --name-only").ok(), "");
    desk.git("merge topic", &["ours", "theirs", "linked"]);
}

#[test]
fn a_crlf_checkout_changes_no_id() {
    let desk = Desk::diverged();
    desk.scratch
        .write("notepad.md", "## MANUAL\ntyped\nin two lines\n");
    desk.scratch
        .write("memories/typed.md", "typed\nin two lines\n");
    desk.scratch.commit("Type");
    git(&desk.scratch, "clone -q -c core.autocrlf=true . ../crlf").ok();
    let crlf = desk.scratch.beside("crlf");
    assert!(crlf.read("notepad.md").contains("typed\r\n"));
    assert_eq!(
        crlf.run(&["export"]).ok(),
        desk.scratch.run(&["export"]).ok()
    );
}

#[test]
fn all_that_needs_no_git_works_without_it() {
    for (scratch, has_git) in [(Scratch::new(), true), (Scratch::repository(), false)] {
        let command = |args: &[&str]| {
            let mut command = scratch.command(args);
            command.envs((!has_git).then_some(("PATH", &scratch.home)));
            command
        };
        let init = Ran::of(&mut command(&["init", "--team"]), "");
        assert_eq!(
            init.stderr.contains("driver is not set up"),
            !has_git,
            "{init:#?}"
        );
        assert!(!init.ok().contains(".git/config"));
        let mut server = Client::start(&mut command(&[]), Era::Legacy);
        for (tool, key) in WRITERS {
            server.ok(tool, json!({key: "kept"}));
        }
        assert_eq!(found(&mut server, Value::Null), ["kept"; 3]);
        assert!(text(&server.ok("get_briefing", json!({}))["briefing"]).contains("kept"));

        let entry = |id| format!("### 2026-01-01\nside {id}\n<!-- id: {id} -->\n");
        scratch.write(
            "notepad.md",
            format!("<<<<<<< a\n{}=======\n{}>>>>>>> b\n", entry(1), entry(2)),
        );
        Ran::of(&mut command(&["resolve"]), "").ok();
        assert_eq!(texts(&scratch)[3..], ["side 1", "side 2"]);
    }
}
