//! The command line. Results go to stdout and all else to stderr. The exit code is 0, 1 for a
//! failure or findings, and 2 for wrong usage.

mod brief;
mod call;
mod check;
mod command;
mod completions;
mod diff;
mod doctor;
mod edit;
mod editor;
mod export;
mod filters;
mod forget;
mod globals;
mod guards;
mod history;
mod hook;

mod import;
mod index;
mod init;
mod input;
mod list;
mod merge;
#[cfg(feature = "semantic")]
mod model;
mod move_memory;
mod output;
mod remember;
mod review;
mod row;
mod search;
mod serve;
mod show;
mod style;
mod tag;
mod tool;
mod tool_limits;
mod trust;
mod ui;
mod why;

pub use command::run;
