//! Looking after memory: `show`, `edit`, `tag`, `move`, links and private memories.

#[cfg(unix)]
mod edit;
mod links;
mod moving;
mod private;
mod show;

use serde_json::Value;

use crate::support::Scratch;

/// Runs the `remember` command, and returns the id.
#[track_caller]
fn remember(project: &Scratch, text: &str, flags: &[&str]) -> String {
    let ran = project.run(&[&["remember", "--json", text], flags].concat());
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.json()["id"].to_string()
}

#[track_caller]
fn show(project: &Scratch, id: &str) -> Value {
    let ran = project.run(&["show", id, "--json"]);
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.json()["entry"].take()
}

#[track_caller]
fn ids(entries: &Value) -> Vec<String> {
    let ids = crate::support::column(entries, "id");
    ids.iter().map(Value::to_string).collect()
}

fn listed(project: &Scratch, flags: &[&str]) -> Vec<String> {
    ids(&project.run(&[&["list", "--json"], flags].concat()).json()["entries"])
}
