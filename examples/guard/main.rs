//! A person corrects the agent once, and the next conversation is stopped before the same slip.
//!
//! Run it with `cargo run --example guard`.

mod story;
#[path = "../support/mod.rs"]
mod support;

fn main() -> std::io::Result<()> {
    let (project, mut server) = support::start()?;
    let hook = || support::program(project.path());
    story::tell(project.path(), &mut server, hook, &mut std::io::stdout())
}
