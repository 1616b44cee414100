//! The `gotcha` toolset: goals, and the journal of the work on them.

mod read;
mod write;

pub use read::{GetActiveGoals, GetMemory, GetSessionSummary};
pub use write::{
    AssessPerformance, ExecuteCommand, FormHypothesis, Observe, ProcessGoalWithGotcha, SetGoal,
    Think,
};
