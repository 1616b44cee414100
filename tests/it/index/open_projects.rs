//! What a server holds for the projects that it has been asked about, as /proc shows it.

use std::fs;

use serde_json::json;

use crate::support::{Client, Era, Scratch, column, eventually};

const MAX_PROJECTS: usize = 8;

/// Counts the server's open files whose name has this ending.
fn open_files(server: &Client, ending: &str) -> usize {
    let descriptors = fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap();
    // One may be closed between the listing and the look at it.
    let targets = descriptors.filter_map(|descriptor| fs::read_link(descriptor.ok()?.path()).ok());
    targets
        .filter(|target| target.to_string_lossy().ends_with(ending))
        .count()
}

fn await_at_most(server: &Client, projects: usize) {
    eventually("the server lets go of other projects", || {
        // The user's own store may have a watcher too.
        open_files(server, ".db") <= projects && open_files(server, "inotify") <= projects + 1
    });
}

fn visit(server: &mut Client, project: &Scratch) {
    let arguments = json!({"query": "project", "workingDirectory": project.root});
    let reply = server.ok("search_memory", arguments);
    assert_eq!(
        column(&reply["results"], "text"),
        [project.read("memories/a.md")]
    );
}

#[test]
fn a_server_keeps_few_projects_open_and_lets_go_of_deleted_ones() {
    let scratch = Scratch::new();
    let mut server = Client::start(
        scratch.command(&[]).env_remove("AGI_MCP_WATCH"),
        Era::Legacy,
    );
    let mut projects = Vec::new();
    for number in 0..3 * MAX_PROJECTS {
        let project = scratch.beside(&format!("worktree-{number}"));
        project.write("memories/a.md", format!("Project {number}"));
        visit(&mut server, &project);
        projects.push(project);
    }
    await_at_most(&server, MAX_PROJECTS);
    assert!(
        open_files(&server, ".db") > 1,
        "the count sees no databases"
    );

    // One that was let go of has changed unwatched.
    let first = projects.remove(0);
    first.write("memories/a.md", "Project A");
    visit(&mut server, &first);

    for project in projects {
        fs::remove_dir_all(project.root).unwrap();
    }
    visit(&mut server, &first);
    await_at_most(&server, 1);
}
