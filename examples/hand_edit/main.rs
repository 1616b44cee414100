//! An agent writes, a person edits the file, and the agent sees the edit.
//!
//! Run it with `cargo run --example hand_edit`.

mod story;
#[path = "../support/mod.rs"]
mod support;

fn main() -> std::io::Result<()> {
    let (project, mut server) = support::start()?;
    story::tell(project.path(), &mut server, &mut std::io::stdout())
}
