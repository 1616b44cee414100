//! Three clones write, edit, delete, commit and merge at random, with real git. Two have the merge
//! driver and one has not. After each merge the store must be what the model says.
//!
//! `AGI_MCP_MERGES` sets the number of merges, and `AGI_MCP_SEED` the first team's seed.

mod member;
mod model;

use std::collections::BTreeSet;
use std::fs;

use member::{Member, entries_in};
use model::Number;

use crate::merging::keep_ours;
use crate::support::{Scratch, setting};

/// Then a new team starts, which keeps the store small and two changes to one entry likely.
const MERGES_A_TEAM: usize = 25;

#[derive(Debug, Default)]
struct Tally {
    changes: usize,
    /// Those with two parents: a fast-forward does not count.
    merges: usize,
    with_several_ancestors: usize,
    conflicts: usize,
    /// Merges with no true conflict, at which git stopped all the same.
    mended_without_driver: usize,
    mended_with_driver: usize,
}

const WITHOUT_DRIVER: usize = 2;

struct Team<'a> {
    members: [Member; 3],
    last_change: Number,
    tally: &'a mut Tally,
}

impl<'a> Team<'a> {
    fn new(tally: &'a mut Tally) -> Self {
        let origin = Scratch::repository();
        origin.run(&["init"]).ok();
        origin.commit("Add the store");
        let members = [0, 1, 2].map(|place| {
            let scratch = origin.beside(&format!("clone{place}"));
            origin
                .git(&["clone", "-q", ".", scratch.root.to_str().unwrap()])
                .ok();
            if place != WITHOUT_DRIVER {
                scratch.run(&["init"]).ok();
            }
            Member::new(scratch)
        });
        Self {
            members,
            last_change: 0,
            tally,
        }
    }

    fn next_change(&mut self) -> Number {
        self.tally.changes += 1;
        self.last_change += 1;
        self.last_change
    }

    fn work(&mut self, who: usize, random: &mut fastrand::Rng) {
        for _ in 0..random.usize(1..5) {
            let change = self.next_change();
            self.members[who].act(random, change);
        }
        self.members[who].scratch.commit("Work");
    }

    fn pull(&mut self, who: usize, from: usize) {
        let scratch = self.members[who].scratch.clone();
        let theirs = self.members[from].model.clone();
        let expected = self.members[who].model.merge(&theirs);
        scratch
            .git(&["fetch", "-q", &format!("../clone{from}"), "main"])
            .ok();
        let merged = scratch.git(&["merge", "--no-commit", "FETCH_HEAD"]);
        let found = if merged.code == 0 {
            BTreeSet::new()
        } else {
            resolve_keeping_ours(&scratch)
        };
        assert_eq!(
            found,
            expected.keys().copied().collect(),
            "clone {who}: {merged:#?}"
        );

        for (entry, was_deleted) in &expected {
            let change = self.next_change();
            if *was_deleted {
                self.members[who].delete(*entry, change, true);
            } else {
                self.members[who].edit(*entry, change, true);
            }
        }
        if scratch.root.join(".git/MERGE_HEAD").exists() {
            let ancestors = scratch
                .git(&["merge-base", "--all", "HEAD", "MERGE_HEAD"])
                .ok();
            let was_mended = usize::from(merged.code != 0 && expected.is_empty());
            self.tally.merges += 1;
            self.tally.with_several_ancestors += usize::from(ancestors.lines().count() > 1);
            self.tally.conflicts += expected.len();
            match who {
                WITHOUT_DRIVER => self.tally.mended_without_driver += was_mended,
                _ => self.tally.mended_with_driver += was_mended,
            }
            scratch.commit("Merge");
        }
        self.members[who].assert_matches_model();
    }

    fn converge(&mut self) {
        for (who, from) in [(0, 1), (0, 2), (1, 0), (2, 0)] {
            self.pull(who, from);
        }
        let exports = self
            .members
            .each_ref()
            .map(|member| member.scratch.run(&["export"]).ok());
        assert!(
            exports.iter().all(|export| *export == exports[0]),
            "{exports:#?}"
        );
    }
}

/// Gives the entries that `resolve` left to a person.
fn resolve_keeping_ours(scratch: &Scratch) -> BTreeSet<Number> {
    let ran = scratch.run(&["resolve"]);
    eprint!("{}", ran.stdout);
    let left = ran
        .stdout
        .lines()
        .filter(|line| !line.ends_with("merged and staged"));
    // The file that a line is about is the last that it names.
    let names = left.filter_map(|line| {
        line.split([' ', ':'])
            .rfind(|word| word.starts_with(".agi-mcp/"))
    });
    let mut contested = BTreeSet::new();
    for file in names
        .into_iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|name| scratch.root.join(name))
    {
        let text = fs::read_to_string(&file).unwrap();
        let (kept, enclosed) = keep_ours(&text);
        contested.extend(entries_in(if enclosed.is_empty() {
            &text
        } else {
            &enclosed
        }));
        fs::write(file, kept).unwrap();
    }
    assert_eq!(ran.code == 0, contested.is_empty(), "{ran:#?}");
    contested
}

#[test]
fn three_clones_converge_and_lose_nothing() {
    let wanted = setting("AGI_MCP_MERGES", 15);
    let mut seed = setting("AGI_MCP_SEED", 1);
    let mut tally = Tally::default();
    while tally.merges < wanted {
        eprintln!("seed {seed}, after {tally:?}");
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let enough = wanted.min(tally.merges + MERGES_A_TEAM);
        let mut team = Team::new(&mut tally);
        while team.tally.merges < enough {
            let who = random.usize(..3);
            team.work(who, &mut random);
            if random.u8(..4) > 0 {
                team.pull(who, (who + random.usize(1..3)) % 3);
            }
        }
        team.converge();
        seed += 1;
    }
    eprintln!("{tally:#?}");
}
