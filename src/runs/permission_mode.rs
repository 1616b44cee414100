//! How much an agent may do without asking.

use crate::model::word_enum;

word_enum!(
    /// Ordered from the strictest to the loosest.
    PermissionMode {
        Plan = "plan",
        Default = "default",
        AcceptEdits = "acceptEdits",
        DontAsk = "dontAsk",
        BypassPermissions = "bypassPermissions",
    }
);
