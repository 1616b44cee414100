//! Subagents: their definitions, and instances of them at work.

mod choice;
mod confinement;
mod definition;
mod definition_file;
mod findings;
mod header;
mod header_field;
mod hook_list;
mod hooks;
mod instance;
mod list_field;
mod lookup;
mod parse;
mod report_entry;
mod scripts;
mod tool_list;
mod trust;
mod turn;
mod wildcard;

pub use choice::choose;
pub use confinement::Confinement;
pub use definition::{AUTO, Definition, INHERIT_MODEL};
pub use definition_file::{FOLDER, Origin, defined_in, is_readme};
pub use findings::findings;
pub use instance::Instance;
pub use lookup::{Subagent, all, all_runnable, find, runnable, runnable_anywhere};
pub use parse::parse;
pub use report_entry::record_report;
