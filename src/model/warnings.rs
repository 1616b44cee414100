//! What a call has to tell its caller beside its result.

use std::fmt::Display;
use std::sync::Mutex;

use super::sync::locked;

/// How many of the latest warnings a new one is compared with.
const REPEAT_WINDOW: usize = 100;

#[derive(Default)]
pub struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    /// Adds a warning, unless it repeats a recent one: a call often reads the same file twice.
    pub fn add(&self, warning: impl Display) {
        let warning = warning.to_string();
        let mut warnings = locked(&self.0);
        let mut recent = warnings.iter().rev().take(REPEAT_WINDOW);
        if !recent.any(|known| *known == warning) {
            warnings.push(warning);
        }
    }

    /// Removes and returns all warnings so far.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.0))
    }
}
