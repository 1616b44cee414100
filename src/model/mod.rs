//! The vocabulary that every other module shares. It depends on none of them.

mod control;
mod entry;
mod error;
pub mod field;
mod id;
mod kind;
pub mod limits;
mod parsed_date;
mod repo_path;
mod sync;
mod time;
mod warnings;
mod word;

pub use control::{CallControl, NoControl};
pub use entry::{Entry, FileRef, Location, Scope, clean_text, cut_short, excerpt};
pub use error::{Cause, Code, Diagnostic, Error, Result};
pub use field::{Fields, Stance, Status, Urgency};
#[cfg(feature = "semantic")]
pub use id::hex;
pub use id::{Id, digest};
pub use kind::{Kind, Storage};
pub use parsed_date::{MONTHS, ParsedDate, leading_date};
pub use repo_path::{LinkPolicy, RepoPath, RepoPathError};
pub use sync::locked;
pub use time::Time;
pub use warnings::Warnings;
pub(crate) use word::word_enum;

/// Holds the HTTP endpoint's bearer token, which no child process is given.
pub const TOKEN_VARIABLE: &str = "AGI_MCP_TOKEN";

/// A JSON object, with its keys in the order of its file.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;
