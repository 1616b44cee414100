//! "What do we believe about this, and why?", answered from the project's memory in eight stages.
//!
//! `stages.rs` runs them in order. With no worker the result is deterministic. docs/reasoning.md
//! has each formula.

mod answer;
mod audit;
mod belief;
mod description;
mod evidence;
mod extent;
mod gather;
mod graph;
mod inquiry;
mod keywords;
mod merge;
mod page;
mod question;
mod saved;
mod session;
mod stages;
mod text;
mod vocabulary;
mod worker;

pub use graph::{EdgeType, Graph, NodeType};
pub use inquiry::{Consultation, GivenEvidence, GivenHypothesis, Inquiry};
pub use saved::{SavedGraph, SavedNode, saved_graphs};
pub use stages::reason;
