//! The vocabulary that every other module shares. It depends on none of them.

mod anchor;
mod client;
mod control;
mod date_syntax;
mod entry;
mod error;
pub mod field;
mod fields;
mod glob;
mod guard;
mod hidden;
mod id;
mod kind;
pub mod limits;
pub mod list_syntax;
pub mod note;
mod parsed_date;
mod repo_path;
mod status;
mod sync;
mod text;
mod time;
mod warnings;
mod word;
mod zone;

pub use anchor::Anchor;
pub use client::Client;
pub use control::{CallControl, NoControl};
pub use date_syntax::{MONTHS, has_unread_clock};
pub use entry::{Entry, FileRef, Location, Scope, topic_key};
pub use error::{Cause, Code, Diagnostic, Error, Result};
pub use field::{Stance, Urgency};
pub use fields::Fields;
pub use glob::Glob;
pub use guard::{Examples, GuardMode};
pub use hidden::replace_hidden;
pub use id::{Id, digest};
pub use kind::{Kind, Storage};
pub use parsed_date::{ParsedDate, id_time_of_heading, id_time_of_value, leading_date};
pub use repo_path::{LinkPolicy, RepoPath, RepoPathError, collapse_parent_dirs};
pub use status::Status;
pub use sync::locked;
pub use text::{clean_text, cut_short, excerpt, lowercase_words, on_one_line, without_hidden};
pub use time::Time;
pub use warnings::Warnings;
pub(crate) use word::word_enum;
pub use zone::{TimeSpan, Zone};

/// Holds the HTTP endpoint's bearer token, which no child process is given.
pub const TOKEN_VARIABLE: &str = "AGI_MCP_TOKEN";

/// A JSON object, with its keys in the order of its file.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;
