//! The review page's routes, with no browser. `.ci/ui` drives it with one.

mod access;
mod attention;
mod browse;
mod client;
mod editing;
mod screens;
