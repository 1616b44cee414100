//! What must hold for any bytes: one function for each target in `fuzz/`. Each panics on a fault.

mod inputs;
mod store_files;
mod tool_calls;

pub use inputs::{document, events, import, plan, query, secrets, subagent};
pub use store_files::{merge_three, read_and_edit};
pub use tool_calls::{hook_event, patch, shell_line};

/// The byte at which one input is split into several.
const SEPARATOR: u8 = 1;

#[cfg(test)]
mod tests;
