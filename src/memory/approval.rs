//! Reading and writing the user's approvals for one project.

use super::Project;
use crate::config::approvals::{FILE, Request};
use crate::model::{Result, Scope};

impl Project {
    /// A record that cannot be read approves nothing.
    pub fn has_approved(&self, request: &Request) -> bool {
        let Some(user) = &self.user else { return false };
        let approvals = user
            .read(FILE)
            .and_then(|it| it.map(|it| it.json()).transpose());
        let approvals = approvals
            .inspect_err(|problem| self.warn(problem))
            .ok()
            .flatten();
        approvals.is_some_and(|approvals| request.is_in(&approvals, &self.root))
    }

    /// Only for `agi-mcp trust`: no tool may lead here.
    pub fn approve(&self, requests: &[Request]) -> Result<()> {
        // Under a path such as `…/token`, a digest would be taken for a credential.
        let root = self.root.to_string_lossy().into_owned();
        let harmless: Vec<_> = requests.iter().map(Request::digest).chain([root]).collect();
        self.store_of(Scope::User)?.write(&harmless, |txn| {
            let mut approvals = txn.json(FILE)?.unwrap_or_default();
            requests
                .iter()
                .for_each(|request| request.add_to(&mut approvals, &self.root));
            txn.set_json(FILE, &approvals)
        })
    }
}
