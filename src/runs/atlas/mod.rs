//! ATLAS: a task taken through Analyze, Task Breakdown, Learn, Act and Synthesize, in one file.

mod answer_block;
mod answers;
mod checkbox;
mod instructions;
pub mod plan;
mod problems;
mod stages;
mod task;

pub use instructions::next_step;
pub use plan::Progress;
pub use problems::findings;
pub use task::{NewTask, Task};
