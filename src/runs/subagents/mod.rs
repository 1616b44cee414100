//! Subagents: their definitions, and instances of them at work.

mod catalog;
mod choice;
mod confinement;
mod definition;
mod findings;
mod header;
mod hook_list;
mod hooks;
mod instance;
mod parse;
mod scripts;
mod tool_list;
mod trust;

pub use catalog::{
    FOLDER, Origin, Subagent, all, all_runnable, defined_in, find, is_readme, runnable,
    runnable_anywhere,
};
pub use choice::{AUTO, choose};
pub use confinement::Confinement;
pub use definition::{Definition, PermissionMode};
pub use findings::findings;
pub use instance::{Instance, MAX_DEPTH};
pub use parse::parse;
