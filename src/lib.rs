mod config;
mod format;
mod git;
mod memory;
mod model;
mod setup;
mod store;
