//! Subagents: their definitions, and instances of them at work.

mod catalog;
mod confinement;
mod definition;
mod hooks;
mod instance;

pub use catalog::runnable;
pub use confinement::Confinement;
pub use definition::Definition;
pub use instance::Instance;
