//! Getting a project started, and moving entries in and out: `init`, `doctor`, `import` and `export`.

pub mod doctor;
pub mod export;
pub mod import;
pub mod init;
mod program;
