//! The project's own documents, which are read where they are: which files those are, and reading
//! one safely. docs/documents.md says what a user sees.

mod choice;
mod load;
mod role;
mod rule_folders;

pub use choice::DocChoice;
pub use load::{DocUse, decode, file_ref, load, stat_all};
pub use role::{RuleFile, is_for_agents};
pub use rule_folders::rules_above;
