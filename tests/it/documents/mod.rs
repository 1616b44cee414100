//! The project's own documents and other clients' rule files, read in place.

mod check;
mod rules;
mod search;
mod skipped;

use serde_json::{Value, json};

use crate::support::{Scratch, write_file};

/// A repository that tracks these files, and has no store.
fn tracking(files: &[(&str, &str)]) -> Scratch {
    let project = Scratch::repository();
    for (path, text) in files {
        write_file(&project.root.join(path), text);
    }
    project.commit("Add files");
    project
}

fn hits(project: &Scratch, query: &str) -> Value {
    project.call("search_memory", json!({"query": query, "limit": 30}))["results"].take()
}

fn files_found(project: &Scratch, query: &str) -> Vec<String> {
    let files = crate::support::column(&hits(project, query), "file");
    let mut files: Vec<String> = serde_json::from_value(files.into()).unwrap();
    files.sort();
    files
}
