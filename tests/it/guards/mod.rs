//! Guards: memories that stop a tool call.

mod approval;
mod history;
mod refusals;
mod shell_lines;

use serde_json::Value;

use crate::support::Scratch;

/// Runs `agi-mcp remember`, as a person would, and returns the id.
fn guard_by_person(project: &Scratch, mode: &str, args: &[&str]) -> Value {
    let ran = project.run(&[&["remember", "--json", "--guard", mode], args].concat());
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.json()["id"].take()
}
