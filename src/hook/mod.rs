//! The door for clients' hooks: an event comes in, and what memory has to say goes out.

mod clients;
mod event;
mod payload;
mod respond;
mod response;
mod stdin;

pub use clients::{event_of, render};
pub use event::ClientEvent;
#[cfg(any(fuzzing, test))]
pub use payload::Payload;
pub use respond::respond;
pub use response::HookResponse;
pub use stdin::read_payload;
