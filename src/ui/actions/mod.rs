//! The handlers of POST. Each reads a form, and calls an operation that the tools or commands call.

pub mod entries;
pub mod notepad;
mod rejection;
pub mod removal;
pub mod review;
mod selection;

pub use rejection::Rejection;
