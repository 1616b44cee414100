//! The index in the user's cache. Whatever becomes of it, replies follow the store's files.

mod command;
mod damage;
mod edits;
mod fixture;
mod model;
#[cfg(target_os = "linux")]
mod open_projects;
mod sharing;
