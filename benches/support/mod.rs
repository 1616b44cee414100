//! What the benchmarks share: seeded text, scratch projects, clocks and meters.

#![allow(dead_code, reason = "each benchmark needs a part")]

#[path = "../../tests/it/support/client.rs"]
pub mod client;
pub mod corpus;
pub mod gauges;
pub mod project;
