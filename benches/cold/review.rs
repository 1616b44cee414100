//! `review` in a large repository, after the folder of all its anchors was renamed.

use std::fs;

use serde_json::json;

use crate::stores::{SETTLING_TIME, write_file};
use crate::support::corpus::Corpus;
use crate::support::gauges::{medians, timed};
use crate::support::project::Project;
use crate::table::Comparison;

const ROUNDS: usize = 11;
const FILES_PER_FOLDER: usize = 50;
const FUNCTIONS_PER_FILE: usize = 20;

pub fn after_rename(corpus: &mut Corpus, anchors: usize, files: usize) {
    let project = anchored_project(corpus, anchors, files);
    fs::rename(project.root.join("core"), project.root.join("engine")).unwrap();
    for state in ["not committed", "committed"] {
        std::thread::sleep(SETTLING_TIME);
        let review = || {
            let listed = project.run(&["review"], "");
            assert_eq!(listed.matches(" is now engine/").count(), anchors);
        };
        let [first_ms, again_ms, other_ms] = medians(ROUNDS, || {
            project.clear_cache();
            project.run(&["index"], "");
            [
                timed(review),
                timed(review),
                timed(|| project.git(&["status"])),
            ]
        });
        for (run, own_ms, target) in [
            ("", first_ms, "at most 10"),
            (", run again", again_ms, "at most 2"),
        ] {
            let comparison = Comparison {
                measure: format!(
                    "`review` of {anchors} anchors among {files} files, after a rename that is {state}{run}"
                ),
                own_ms,
                other: "`git status`",
                other_ms,
                target,
            };
            comparison.print_as_cost();
        }
        project.commit();
    }
}

/// Each anchor is on a file of its own: a symbol, lines or the whole file, by turns.
fn anchored_project(corpus: &mut Corpus, anchors: usize, files: usize) -> Project {
    let project = Project::new();
    let path_of = |number: usize| {
        let top = if number < anchors { "core" } else { "other" };
        format!("{top}/part{}/file{number}.rs", number / FILES_PER_FOLDER)
    };
    for number in 0..files {
        let function =
            |index| format!("fn step{index}(a: u32) -> u32 {{\n    a * {number} + {index}\n}}\n\n");
        let code: String = (0..FUNCTIONS_PER_FILE).map(function).collect();
        write_file(&project.root.join(path_of(number)), &code);
    }
    for number in 0..anchors {
        let file = path_of(number) + ["#step3", ":5-7", ""][number % 3];
        let arguments = json!({"text": corpus.text(), "files": [file]});
        project.run(&["call", "remember", "-"], &arguments.to_string());
    }
    project.commit();
    project
}
