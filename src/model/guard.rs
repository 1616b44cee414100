//! The values of the fields that make an entry a guard.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::word_enum;

word_enum!(GuardMode { Once = "once", Always = "always", Off = "off" });

/// A guard's tests. Each is a shell line, a path or a line of code, as the guard is on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allows: Vec<String>,
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.stops.is_empty() && self.allows.is_empty()
    }
}
