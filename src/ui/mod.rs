//! The review page: a door for people, with no logic or storage of its own.
//!
//! `server` takes a request through `access` to `routes`. A GET goes to one of `screens/`, which
//! reads. A POST goes to one of `actions/`, which calls the operations that the tools call. Both
//! hand what they have to `views/`, which makes HTML.

mod access;
mod actions;
mod assets;
mod changes;
mod entry_form;
mod params;
mod response;
mod routes;
mod screens;
mod server;
mod site;
mod views;

pub use server::{Launch, serve};
pub use site::Site;
