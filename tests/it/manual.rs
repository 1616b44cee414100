//! The commands of the guide and the README, run as they are written.

use regex::Regex;

use crate::support::{Ran, Scratch};

/// A command, and the output that the page shows for it.
struct Shown {
    command: String,
    output: String,
}

fn console_commands(page: &str) -> Vec<Shown> {
    let mut all: Vec<Shown> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), all.last_mut()) {
                (Some(command), _) => all.push(Shown {
                    command: command.into(),
                    output: String::new(),
                }),
                (None, last) => last.unwrap().output += &format!("{line}\n"),
            }
        }
    }
    all
}

/// Ids and dates may differ, and `…` stands for any text.
fn pattern_of(output: &str) -> Regex {
    let varying = Regex::new(r"\d{12}|\d{4}\\-\d\d\\-\d\d").unwrap();
    let escaped = regex::escape(output.trim());
    let pattern = varying.replace_all(&escaped, r"[\d-]+");
    let pattern = pattern
        .replace("\n…", "…")
        .replace("…\n", "…")
        .replace('…', ".*");
    Regex::new(&format!("(?s)^{pattern}$")).unwrap()
}

/// Runs them in one shell, which stops at the first that fails.
fn follow(page: &str, scratch: &Scratch) {
    const MARK: &str = "=== next ===\n";
    let shown = console_commands(page);
    assert!(shown.len() > 3);
    let mut script = String::from("exec 2>&1\n");
    for Shown { command, .. } in &shown {
        script += &format!("{command} || exit 1\nprintf '{MARK}'\n");
    }
    let printed = Ran::of(scratch.program("sh").args(["-c", &script]), "").ok();
    for (shown, printed) in shown.iter().zip(printed.split(MARK)) {
        assert!(
            pattern_of(&shown.output).is_match(printed.trim()),
            "$ {}\n{printed}",
            shown.command
        );
    }
}

#[test]
fn the_guide_does_what_it_shows() {
    follow(include_str!("../../docs/guide.md"), &Scratch::new());
}

#[test]
fn the_readme_shows_real_output() {
    follow(include_str!("../../README.md"), &Scratch::repository());
}
