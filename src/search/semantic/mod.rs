//! The model behind search by meaning, and the vectors that it makes. See docs/meaning.md.

mod bert;
mod cache;
mod download;
mod encoder;
mod engine;
mod loader;
mod paths;
mod reranker;
mod slots;
mod vector;

pub use download::download;
pub use engine::{Engine, VectorCounts};
pub use reranker::ModelReranker;
