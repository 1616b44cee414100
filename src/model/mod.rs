//! The vocabulary that every other module shares. It depends on none of them.

mod entry;
mod error;
pub mod field;
mod id;
mod kind;
pub mod limits;
mod pace;
mod stamp;
mod time;
mod word;

pub use entry::{Entry, FileRef, Location, Scope, clean_text, cut_short, excerpt};
pub use error::{Code, Diagnostic, Error, Result};
pub use field::{Fields, Stance, Status, Urgency};
#[cfg(feature = "semantic")]
pub use id::hex;
pub use id::{Id, digest};
pub use kind::{Home, Kind};
pub use pace::{Pace, Patient};
pub use stamp::{MONTHS, Stamp, leading_stamp};
pub use time::Time;
pub(crate) use word::word_enum;

/// Holds the HTTP endpoint's bearer token, which no child process is given.
pub const TOKEN_VARIABLE: &str = "AGI_MCP_TOKEN";
