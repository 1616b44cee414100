//! The hook at a tool call, which a client waits for each time.

use std::fs;

use serde_json::{Value, json};

use crate::measures::{against_version, build_index, peak_mib};
use crate::support::corpus::Corpus;
use crate::support::gauges::timed;
use crate::support::project::Project;
use crate::{stores, table};

const SOURCE: &str = "src/db.rs";
const GUARDS: usize = 200;
const RULES: usize = 30;

/// Each event is of a new conversation, so that a lesson is told each time.
pub fn among_memory_files(corpus: &mut Corpus, count: usize) {
    let project = with_source(corpus, count);
    for number in 0..count.min(300) {
        let triggers = format!(
            "files: [lib/m{number}.rs]\ncommands: [tool{number} run]\nerrors: [{}]",
            corpus.query()
        );
        write_memory(&project, &format!("t{number}"), &triggers, &corpus.text());
    }
    project.run(&["remember", "--file", SOURCE, "Mind the pool"], "");
    build_index(&project);
    let read = |path: &str| json!({"tool_name": "Read", "tool_input": {"file_path": project.root.join(path)}});
    let output = format!("{}\n", corpus.text()).repeat(20);
    let run = json!({"tool_name": "Bash", "tool_input": {"command": "cargo test | tail"}, "tool_response": {"stdout": output}});
    let cases = [
        ("a read that brings nothing", read("src/other.rs"), ""),
        ("a read that brings a lesson", read(SOURCE), "Mind the pool"),
        ("a command that passes", run, ""),
    ];
    for (what, call, expected) in cases {
        let measure = format!("A tool event, {what}, {count} memory files");
        measure_event(
            &project,
            measure,
            "at most 4",
            ("PostToolUse", &call),
            expected,
        );
    }
    let measure = format!("Peak memory of a tool event, {count} memory files");
    match peak_mib(
        &project,
        &["hook"],
        &event(&project, "PostToolUse", &read(SOURCE), 0),
    ) {
        Some(mib) => table::memory(&measure, mib, 32),
        None => table::skipped(&measure, "GNU time is not installed"),
    }
}

/// A third each are on a command, on files and on added lines.
pub fn among_guards(corpus: &mut Corpus) {
    let project = with_source(corpus, 300);
    for number in 0..GUARDS {
        let target = match number % 3 {
            0 => format!("commands: [tool{number} deploy]"),
            1 => format!("files: [gen{number}/**/*.rs]"),
            _ => format!(r"adds: ['\bold_call{number}\s*\(']"),
        };
        write_memory(
            &project,
            &format!("g{number}"),
            &format!("guard: once\n{target}"),
            &corpus.text(),
        );
    }
    build_index(&project);
    let shell = |line: &str| json!({"tool_name": "Bash", "tool_input": {"command": line}});
    let edit = |new: &str| {
        let input = json!({"file_path": project.root.join(SOURCE), "old_string": "call(7);", "new_string": new});
        json!({"tool_name": "Edit", "tool_input": input})
    };
    let cases = [
        (
            "a command that passes",
            shell("cd web && cargo test > log.txt"),
            "",
        ),
        ("a command that is refused", shell("tool3 deploy"), "block"),
        ("an edit that passes", edit("new_call(7);"), ""),
        ("an edit that is refused", edit("old_call2(7);"), "block"),
    ];
    for (what, call, expected) in cases {
        let measure = format!("A tool event, {what}, {GUARDS} guards");
        measure_event(
            &project,
            measure,
            "at most 6",
            ("PreToolUse", &call),
            expected,
        );
    }
}

pub fn among_rules(corpus: &mut Corpus, tracked_files: usize) {
    let project = with_source(corpus, 300);
    for number in 0..tracked_files {
        let path = format!("lib{}/m{number}.rs", number % 500);
        stores::write_file(&project.root.join(path), "");
    }
    for number in 0..RULES {
        let rule = format!(
            "---\nglobs: lib{number}/**/*.rs\n---\nMind {}\n",
            corpus.text()
        );
        let path = format!(".cursor/rules/r{number}.mdc");
        stores::write_file(&project.root.join(path), &rule);
    }
    project.commit();
    build_index(&project);
    let cases = [
        ("a read that brings nothing", SOURCE, ""),
        ("a read that brings a rule", "lib7/m7.rs", "Mind"),
    ];
    for (what, path, expected) in cases {
        let input = json!({"file_path": project.root.join(path)});
        let call = json!({"tool_name": "Read", "tool_input": input});
        let measure = format!("A tool event, {what}, {RULES} rules, {tracked_files} tracked files");
        let event = ("PostToolUse", &call);
        measure_event(&project, measure, "at most 4", event, expected);
    }
}

fn with_source(corpus: &mut Corpus, memory_files: usize) -> Project {
    let project = stores::with_memory_files(corpus, memory_files);
    let lines: Vec<String> = (0..300)
        .map(|number| format!("    call({number});\n"))
        .collect();
    stores::write_file(
        &project.root.join(SOURCE),
        &format!("fn main() {{\n{}}}\n", lines.concat()),
    );
    project
}

fn write_memory(project: &Project, name: &str, fields: &str, text: &str) {
    let path = project.store_path(format!("memories/{name}.md"));
    fs::write(path, format!("---\n{fields}\n---\n{text}\n")).unwrap();
}

/// Fails on an answer other than the expected one, since that might be quick too.
fn measure_event(
    project: &Project,
    measure: String,
    target: &str,
    (name, call): (&str, &Value),
    expected: &str,
) {
    against_version(project, measure, target, || {
        let event = event(project, name, call, fastrand::usize(1..));
        timed(|| {
            let answer = project.run(&["hook"], &event);
            assert!(
                answer.contains(expected) && answer.is_empty() == expected.is_empty(),
                "{answer}"
            );
        })
    });
}

fn event(project: &Project, name: &str, call: &Value, session: usize) -> String {
    let mut event = call.clone();
    event["hook_event_name"] = name.into();
    event["session_id"] = session.to_string().into();
    event["cwd"] = json!(project.root);
    event.to_string()
}
