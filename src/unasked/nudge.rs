//! The two lines that ask an agent to save a lesson. Nothing is saved for it.

use crate::model::word_enum;

word_enum!(Nudge {
    /// A command that failed now passes, and no memory covered its error.
    Fixed = "fixed",
    /// A prompt reads as a standing correction.
    Corrected = "corrected",
});

impl Nudge {
    pub fn line(self) -> &'static str {
        match self {
            Self::Fixed => {
                "agi-mcp: This command failed earlier and now passes. If the cause could recur, \
                 save the fix with `remember`, with the error's text in `errors`."
            }
            Self::Corrected => {
                "agi-mcp: This reads as a standing correction. If it is, save it with `remember`, \
                 with the `commands` or `files` that it is about, and `guard: \"once\"` to stop the slip."
            }
        }
    }
}
