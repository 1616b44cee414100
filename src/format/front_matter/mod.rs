//! YAML front matter: finding it, reading it, and changing one key at a time.

mod block;
mod edit;
mod read;
mod render;

pub use block::{FrontMatter, find, is_fence, key_of};
pub use render::render_key;
