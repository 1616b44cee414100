//! Front matter as people write it, for notes and subagents alike: finding it, reading it, and
//! changing one key at a time.
//!
//! It is YAML where it is valid. Where it is not, each key is read alone, so that one slip costs
//! no other key, and a value that is no YAML is taken as it was typed.

mod block;
mod code;
mod edit;
mod key;
mod matter;
mod render;
mod syntax;
mod typed;

pub use block::FencedBlock;
pub use code::lines_outside_code;
pub use key::YamlKey;
pub use matter::{FrontMatter, Property};
pub use render::render_key;
pub use syntax::{Vocabulary, is_fence, is_plain_key};
