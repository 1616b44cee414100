//! The ways in which a run is measured, and what it is compared with.

use std::process::Command;

use crate::support::corpus::{COMMONEST_WORD, Corpus};
use crate::support::gauges::{medians, timed};
use crate::support::project::{BINARY, Project, output_of};
use crate::table::{self, Comparison};

pub const ROUNDS: usize = 31;
const GNU_TIME: &str = "/usr/bin/time";

/// Returns the arguments that build the index. A release with none on disk builds one to search.
pub fn build_args() -> &'static [&'static str] {
    if succeeds(Command::new(&*BINARY).args(["index", "--help"])) {
        &["index"]
    } else {
        &["search", COMMONEST_WORD]
    }
}

/// It fails if the program cannot find the store's entries, since that would be quick too.
pub fn build_index(project: &Project) {
    project.run(build_args(), "");
    assert_ne!(project.run(&["search", COMMONEST_WORD], ""), "");
}

pub fn search_time(project: &Project, query: &str) -> f64 {
    timed(|| project.run(&["search", query], ""))
}

/// Compares a search with listing the files that hold any of the same words.
pub fn against_ripgrep(project: &Project, corpus: &mut Corpus, measure: String, target: &str) {
    against_ripgrep_in(".agi-mcp", project, corpus, measure, target);
}

pub fn against_ripgrep_in(
    folder: &str,
    project: &Project,
    corpus: &mut Corpus,
    measure: String,
    target: &str,
) {
    if !succeeds(Command::new("rg").arg("--version")) {
        table::skipped(&measure, "`rg` is not on the PATH");
        return;
    }
    let [own_ms, other_ms] = medians(ROUNDS, || {
        let query = corpus.query();
        let mut ripgrep = project.program("rg");
        ripgrep.args(["-il", "--no-config", "--no-ignore", "--hidden"]);
        for word in query.split(' ') {
            ripgrep.args(["-e", word]);
        }
        ripgrep.arg(folder);
        let run_ripgrep = || {
            let status = output_of(&mut ripgrep, "").status;
            // It exits with 1 if nothing matches.
            assert!(matches!(status.code(), Some(0 | 1)), "{status}");
        };
        [search_time(project, &query), timed(run_ripgrep)]
    });
    let comparison = Comparison {
        measure,
        own_ms,
        other: "`rg -il`",
        other_ms,
        target,
    };
    comparison.print_as_speed();
}

/// Compares with the least that any run of the program costs.
pub fn against_version(
    project: &Project,
    measure: String,
    target: &str,
    mut time: impl FnMut() -> f64,
) {
    let [own_ms, other_ms] = medians(ROUNDS, || {
        [time(), timed(|| project.run(&["--version"], ""))]
    });
    let comparison = Comparison {
        measure,
        own_ms,
        other: "`--version`",
        other_ms,
        target,
    };
    comparison.print_as_cost();
}

/// Returns the peak resident memory of one run, or `None` without GNU time.
pub fn peak_mib(project: &Project, args: &[&str], input: &str) -> Option<f64> {
    if !succeeds(Command::new(GNU_TIME).args(["-f", "%M", "true"])) {
        return None;
    }
    let mut command = project.program(GNU_TIME);
    command.args(["-f", "%M"]).arg(&*BINARY).args(args);
    let output = output_of(&mut command, input);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && !output.stdout.is_empty(),
        "{stderr}"
    );
    let kib: f64 = stderr.lines().last().unwrap().parse().unwrap();
    Some(kib / 1_024.0)
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}
