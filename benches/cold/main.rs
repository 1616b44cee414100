//! What a fresh process costs on a large store whose index is built, as ratios within one run.
//!
//!     cargo bench --bench cold -- [ROWS...] [--earlier PATH] [--shrink N]
//!
//! `AGI_MCP_BENCH_BINARY` names another program to measure. With it, `cargo test --bench cold`
//! spares the release build.

#![allow(
    clippy::unwrap_used,
    reason = "a measurement that fails should stop the run"
)]

mod documents;
mod measures;
mod review;
mod stores;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod tool_events;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use measures::{
    ROUNDS, against_ripgrep, against_version, build_args, build_index, peak_mib, search_time,
};
use stores::Age;
use support::corpus::Corpus;
use support::gauges::{medians, own_cpu_ms, timed};
use support::project::{BINARY, Project, stdout_of};
use table::Comparison;

const BUILD_ROUNDS: usize = 3;

#[derive(Parser)]
struct Options {
    /// The rows to measure. The default is all
    rows: Vec<Rows>,
    /// An earlier release, whose first search is compared with building the index
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// Divides the size of each store, for a quick trial
    #[arg(long, value_name = "N", default_value_t = 1)]
    shrink: usize,
    /// Cargo adds it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Rows {
    /// Search of 10,000 memory files
    Files,
    /// Search of 100,000 journal entries
    Journal,
    /// Search of 2,000 documents
    Docs,
    /// The start hook on 100,000 journal entries
    Hook,
    /// Search and peak memory with 1,000,000 journal entries
    Million,
    /// `remember` among 100,000 memory files
    Remember,
    /// A tool event among 500 and 100,000 memory files
    Events,
    /// A tool event among 200 guards
    Guards,
    /// `review` of 1,000 anchors among 10,000 files, after a rename
    Review,
    /// A tool event among 30 rule files, in a repository of 100,000 files
    Rules,
    /// The first build of the index
    Build,
}

fn main() {
    let options = Options::parse();
    let size = |count: usize| count / options.shrink;
    table::header();
    for rows in Rows::value_variants() {
        if !options.rows.is_empty() && !options.rows.contains(rows) {
            continue;
        }
        // Each gets the same text, whichever others are run.
        let corpus = &mut Corpus::new();
        match rows {
            Rows::Files => search_of_files(corpus, size(10_000)),
            Rows::Journal => search_of_journal(corpus, size(100_000)),
            Rows::Docs => documents::search(corpus, size(2_000)),
            Rows::Hook => start_hook(corpus, size(100_000)),
            Rows::Million => largest_journal(corpus, size(1_000_000)),
            Rows::Remember => remember(corpus, size(100_000)),
            Rows::Events => {
                for count in [500, size(100_000)] {
                    tool_events::among_memory_files(corpus, count);
                }
            }
            Rows::Guards => tool_events::among_guards(corpus),
            Rows::Review => review::after_rename(corpus, size(1_000), size(10_000)),
            Rows::Rules => tool_events::among_rules(corpus, size(100_000)),
            Rows::Build => first_builds(corpus, &options),
        }
    }
}

fn search_of_files(corpus: &mut Corpus, count: usize) {
    let project = stores::with_memory_files(corpus, count);
    build_index(&project);
    let measure = format!("`search`, {count} memory files");
    against_ripgrep(&project, corpus, measure, "at least 1.3");
}

fn search_of_journal(corpus: &mut Corpus, count: usize) {
    let project = stores::with_journal(corpus, count, Age::Old);
    build_index(&project);
    let measure = format!("`search`, {count} journal entries");
    against_version(&project, measure, "at most 8", || {
        search_time(&project, &corpus.query())
    });
}

fn start_hook(corpus: &mut Corpus, count: usize) {
    for age in [Age::Old, Age::Recent] {
        let project = stores::with_journal(corpus, count, age);
        project.commit();
        build_index(&project);
        let entries = format!("{count} {} journal entries", age.label());
        against_version(
            &project,
            format!("Start hook, {entries}"),
            "at most 15",
            || timed(|| project.run_start_hook()),
        );
        let measure = format!("The first start hook after a commit, {entries}");
        against_version(&project, measure, "", || {
            project.commit();
            timed(|| project.run_start_hook())
        });
    }
}

fn largest_journal(corpus: &mut Corpus, count: usize) {
    for age in [Age::Old, Age::Recent] {
        let project = stores::with_journal(corpus, count, age);
        project.commit();
        let entries = format!("{count} {} journal entries", age.label());
        let peak_memory = |work: &str, args: &[&str], input: &str, limit_mib| {
            let measure = format!("Peak memory of {work}, {entries}");
            match peak_mib(&project, args, input) {
                Some(mib) => table::memory(&measure, mib, limit_mib),
                None => table::skipped(&measure, "GNU time is not installed"),
            }
        };
        peak_memory("the first build", build_args(), "", 256);
        build_index(&project);
        peak_memory("the start hook", &["hook"], &project.start_event(), 64);
        // Only the briefing asks how old entries are.
        if let Age::Old = age {
            // A whole text has many common words, and so the longest lists of matches.
            peak_memory("`search`", &["search", &corpus.text()], "", 64);
            against_ripgrep(&project, corpus, format!("`search`, {entries}"), "over 1");
        }
    }
}

fn remember(corpus: &mut Corpus, count: usize) {
    let project = stores::with_memory_files(corpus, count);
    build_index(&project);
    let folder = project.store_path("memories");
    // CPU time comes in coarse ticks, so it is summed over all rounds.
    let mut own_cpu = 0.0;
    let mut stat_cpu = 0.0;
    let [own_wall, stat_wall] = medians(ROUNDS, || {
        let text = corpus.text();
        let at_start = own_cpu_ms();
        let own_wall = timed(|| project.run(&["remember", &text], ""));
        let in_between = own_cpu_ms();
        let stat_wall = timed(|| stat_each_file(&folder));
        own_cpu += (in_between - at_start) / ROUNDS as f64;
        stat_cpu += (own_cpu_ms() - in_between) / ROUNDS as f64;
        [own_wall, stat_wall]
    });
    for (clock, own_ms, other_ms) in [("wall", own_wall, stat_wall), ("CPU", own_cpu, stat_cpu)] {
        let comparison = Comparison {
            measure: format!("`remember` among {count} memory files, {clock} time"),
            own_ms,
            other: "a `stat` of each",
            other_ms,
            target: "at most 1.5",
        };
        comparison.print_as_cost();
    }
}

fn stat_each_file(folder: &Path) {
    for file in fs::read_dir(folder).unwrap() {
        black_box(file.unwrap().metadata().unwrap());
    }
}

fn first_builds(corpus: &mut Corpus, options: &Options) {
    let Some(earlier) = &options.earlier else {
        table::skipped("First build", "no `--earlier` release was named");
        return;
    };
    let earlier = std::path::absolute(earlier).unwrap();
    let count = 10_000 / options.shrink;
    let project = stores::with_memory_files(corpus, count);
    first_build(&project, corpus, &earlier, &format!("{count} memory files"));
    for count in [100_000, 1_000_000].map(|count| count / options.shrink) {
        let project = stores::with_journal(corpus, count, Age::Old);
        first_build(
            &project,
            corpus,
            &earlier,
            &format!("{count} journal entries"),
        );
    }
}

fn first_build(project: &Project, corpus: &mut Corpus, earlier: &Path, entries: &str) {
    let [own_ms, other_ms] = medians(BUILD_ROUNDS, || {
        let mut build = project.program(&*BINARY);
        build.args(build_args());
        let mut search = project.program(earlier);
        search.args(["search", &corpus.query()]);
        [build, search].map(|mut command| {
            project.clear_cache();
            timed(|| stdout_of(&mut command, ""))
        })
    });
    let comparison = Comparison {
        measure: format!("First build, {entries}"),
        own_ms,
        other: "the earlier release's first search",
        other_ms,
        target: "at most 2",
    };
    comparison.print_as_cost();
}
