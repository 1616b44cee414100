//! Tests of the built binary, as one program: each more would be linked anew.

#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a failure should stop it")]

mod init;
mod notepad;
mod support;
