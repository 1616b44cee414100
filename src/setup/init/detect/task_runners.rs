//! Detects make and just. A target is how the project wants a task done, so it replaces the
//! commands of the tools that it wraps.

use super::manifest_folder::ManifestFolder;
use super::stack::{BuildTask, Stack};

struct TaskRunner {
    program: &'static str,
    files: &'static [&'static str],
    /// Returns whether a line of its file defines `target`.
    defines: fn(line: &str, target: &str) -> bool,
}

/// The later one wins.
const RUNNERS: [TaskRunner; 2] = [
    TaskRunner {
        program: "make",
        files: &["GNUmakefile", "makefile", "Makefile"],
        defines: is_make_rule,
    },
    TaskRunner {
        program: "just",
        files: &["justfile", "Justfile", ".justfile"],
        defines: is_just_recipe,
    },
];

pub fn detect(folder: &ManifestFolder, stack: &mut Stack) {
    for runner in &RUNNERS {
        if let Some(name) = folder.first_of(runner.files)
            && let Some(text) = folder.read_text(name, &mut stack.warnings)
        {
            add_targets(runner, &text, stack);
        }
    }
}

fn add_targets(runner: &TaskRunner, text: &str, stack: &mut Stack) {
    let program = runner.program;
    let has_target = |target: &str| text.lines().any(|line| (runner.defines)(line, target));
    stack.tools.push(program);
    for &task in BuildTask::ALL {
        if has_target(task.name()) {
            let command = format!("{program} {task}");
            stack.commands.insert(task, vec![command]);
        }
    }
    if has_target("all") && !stack.commands.contains_key(&BuildTask::Build) {
        let command = format!("{program} all");
        stack.commands.insert(BuildTask::Build, vec![command]);
    }
}

/// Returns what stands before the colon, unless the line is indented, a comment or an assignment.
fn before_colon(line: &str) -> Option<&str> {
    let (before, after) = line.split_once(':')?;
    let is_assignment = after.trim_start_matches(':').starts_with('=');
    if is_assignment || line.starts_with([' ', '\t', '#']) {
        return None;
    }
    Some(before)
}

fn is_make_rule(line: &str, target: &str) -> bool {
    let Some(targets) = before_colon(line) else {
        return false;
    };
    !targets.contains('=') && targets.split_whitespace().any(|name| name == target)
}

/// Returns whether the line starts the recipe `target`, and that can run with no arguments.
fn is_just_recipe(line: &str, target: &str) -> bool {
    let Some(signature) = before_colon(line) else {
        return false;
    };
    let is_optional = |parameter: &str| parameter.starts_with('*') || parameter.contains('=');
    let mut words = signature.trim_start_matches('@').split_whitespace();
    words.next() == Some(target) && words.all(is_optional)
}
