//! Getting a project started.

pub mod export;
pub mod import;
pub mod init;
