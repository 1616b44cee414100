//! Getting a project started, and moving entries in and out: `init`, `import` and `export`.

pub mod export;
pub mod import;
pub mod init;
