//! A table of shell lines, half of which only mention what is guarded.

use super::guard_by_person;
use crate::support::write_file;
use crate::unasked::agent::{Agent, Program, project};

const TABLE: &str = include_str!("shell_lines.txt");
/// None of these changes what the line in the place of `%` does.
const FRAMES: [&str; 5] = [
    "true && %",
    "ls\n%\nls",
    "(\n%\n)",
    "if true; then\n%\nfi",
    "echo 'npm install' | cat; %",
];

#[test]
fn no_line_is_wrongly_stopped_or_wrongly_allowed() {
    let project = project();
    write_file(&project.root.join("gen/api.rs"), "");
    guard_by_person(
        &project,
        "always",
        &[
            "--command",
            "npm install",
            "--command",
            "git push --force",
            "No",
        ],
    );
    guard_by_person(&project, "always", &["--file", "gen/**", "It is generated"]);
    let agent = Agent::new(&project, Program::Claude);
    let mut random = fastrand::Rng::with_seed(14);
    let mut counts = [0, 0];
    let mut wrong = Vec::new();
    for row in TABLE.lines().filter(|row| !row.starts_with('#')) {
        let (verdict, line) = row.split_at("allow ".len());
        let should_stop = verdict.trim() == "stop";
        counts[usize::from(should_stop)] += 1;
        let line = line.replace('⏎', "\n");
        for line in [
            FRAMES[random.usize(..FRAMES.len())].replace('%', &line),
            line,
        ] {
            if agent.refusal(&agent.shell(&line)).is_some() != should_stop {
                wrong.push(format!("{verdict}{line}"));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(counts[0] >= 50 && counts[1] >= 50, "{counts:?}");
}
