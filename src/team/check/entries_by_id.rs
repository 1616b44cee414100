//! The entries of a store, as the checks look them up.

use std::collections::HashMap;

use crate::model::{Entry, Id};

/// The first entry that has each id.
pub type EntriesById<'a> = HashMap<Id, &'a Entry>;
