//! Two guesses at why checkout is slow, the evidence for each, and what the project then believes.
//!
//! Run it with `cargo run --example debugging`.

mod story;
#[path = "../support/mod.rs"]
mod support;

fn main() -> std::io::Result<()> {
    let (_project, mut server) = support::start()?;
    story::tell(&mut server, &mut std::io::stdout())
}
