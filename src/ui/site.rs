//! The project that is served, and what one request works with.

use std::path::PathBuf;
use std::sync::Arc;

use super::params::Params;
use crate::model::Result;
use crate::workspace::{Call, Workspaces};

pub struct Site {
    pub workspaces: Arc<Workspaces>,
    pub root: PathBuf,
    pub is_read_only: bool,
}

impl Site {
    /// Only a person has the token, so each call is a person's.
    pub(super) fn open_call(&self) -> Result<Call> {
        let mut call = Call::open(self.workspaces.open(&self.root))?;
        call.is_by_person = true;
        Ok(call)
    }
}

pub struct Visit<'a> {
    pub call: &'a Call,
    /// The query of a GET, or the form of a POST.
    pub params: &'a Params,
    pub can_write: bool,
}
