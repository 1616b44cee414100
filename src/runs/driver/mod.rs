//! Runs whose worker is a spawned agent. Whoever waits for such a run and finds that nobody drives
//! it becomes its driver, so a run whose process died goes on at its due step.

mod ticket;
mod wait;
mod work;

pub use wait::{is_awaited, wait};
