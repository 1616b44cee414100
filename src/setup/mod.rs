//! Getting a project started.

pub mod init;
