//! Working in folders that `git clean` may remove at any moment.

use crate::model::{Cause, Result};

const MAX_ATTEMPTS: usize = 100;

/// Repeats `step` while something that it needs vanishes under it. It must create that anew.
pub fn retry_if_vanished<T>(mut step: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 1..MAX_ATTEMPTS {
        match step() {
            Err(error) if error.cause == Cause::Vanished => {}
            done => return done,
        }
    }
    step()
}
