//! Make and just. A target is how the project wants a task done, so it stands for the commands of
//! the tools that it wraps.

use super::folder::Folder;
use super::{Stack, Task};

struct Runner {
    program: &'static str,
    files: &'static [&'static str],
    defines: fn(line: &str, target: &str) -> bool,
}

/// The later one wins.
const RUNNERS: [Runner; 2] = [
    Runner {
        program: "make",
        files: &["GNUmakefile", "makefile", "Makefile"],
        defines: is_rule,
    },
    Runner {
        program: "just",
        files: &["justfile", "Justfile", ".justfile"],
        defines: is_recipe,
    },
];

pub fn task_runners(folder: &Folder, stack: &mut Stack) {
    for Runner {
        program,
        files,
        defines,
    } in RUNNERS
    {
        let Some(text) = folder.first_of(files).and_then(|it| folder.text(it, stack)) else {
            continue;
        };
        stack.tools.push(program);
        let has = |target: &str| text.lines().any(|line| defines(line, target));
        for &task in Task::ALL.iter().filter(|task| has(task.name())) {
            stack
                .commands
                .insert(task, vec![format!("{program} {task}")]);
        }
        if has("all") {
            stack
                .commands
                .entry(Task::Build)
                .or_insert_with(|| vec![format!("{program} all")]);
        }
    }
}

/// What stands before the colon of an unindented line that is no comment or assignment.
fn head(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(':')?;
    let is_other =
        line.starts_with([' ', '\t', '#']) || rest.trim_start_matches(':').starts_with('=');
    (!is_other).then_some(head)
}

fn is_rule(line: &str, target: &str) -> bool {
    head(line).is_some_and(|it| !it.contains('=') && it.split_whitespace().any(|it| it == target))
}

/// A recipe counts only if it can run with no arguments.
fn is_recipe(line: &str, target: &str) -> bool {
    let mut words = head(line)
        .unwrap_or_default()
        .trim_start_matches('@')
        .split_whitespace();
    words.next() == Some(target) && words.all(|it| it.starts_with('*') || it.contains('='))
}
