//! Who owns what: the long-lived state of a process, and what one call works with.
//!
//! A process has one [`Workspaces`], which keeps a [`Workspace`] for each project in use. Each
//! tool call or command opens a [`Call`] on one, with the [`Policy`] as it is on disk just then.

mod call;
mod clone;
mod discover;
mod policy;
mod project;
mod registry;
mod stores;

pub use call::Call;
pub use discover::{find_root, find_root_within, user_folder};
pub use project::Workspace;
pub use registry::Workspaces;
