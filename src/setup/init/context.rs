//! What the steps of `init` share: the options, the report, and the two ways to write a file.

use std::path::Path;

use super::placeholder;
use super::project_file::ProjectFile;
use super::report::{InitReport, SetupChange};
use crate::format::Source;
use crate::model::Client;
use crate::model::Result;
use crate::store::Txn;
use crate::workspace::Call;

pub struct Options {
    pub clients: Vec<Client>,
    /// The value of the server's `--tools`.
    pub toolsets: Option<String>,
    /// The tools that clients are to run without asking.
    pub allowed_tools: Vec<&'static str>,
    pub team: bool,
    pub dry_run: bool,
}

pub struct InitContext<'a> {
    pub call: &'a Call,
    pub options: &'a Options,
    pub report: InitReport,
}

impl InitContext<'_> {
    pub fn root(&self) -> &Path {
        self.call.root()
    }

    /// Returns the clients that the user named, each once and in a fixed order.
    pub fn requested_clients(&self) -> Vec<Client> {
        let mut clients = Client::ALL.to_vec();
        clients.retain(|client| self.options.clients.contains(client));
        clients
    }

    /// Writes a file outside the store, unless this is a dry run. `what` names what it gained.
    pub fn write_project_file(
        &self,
        file: ProjectFile,
        edited: &Source,
        what: &str,
    ) -> Result<SetupChange> {
        if !self.options.dry_run {
            file.replace(edited)?;
        }
        Ok(SetupChange {
            is_new: !file.exists(),
            path: file.path,
            what: what.into(),
        })
    }

    /// Edits a file of the store, unless this is a dry run, and records the outcome. `edit`
    /// returns the names of what it added.
    ///
    /// Each file has a transaction of its own, so that a broken one holds up no other.
    pub fn edit_store_file(
        &mut self,
        path: &str,
        edit: impl Fn(&mut Txn) -> Result<Vec<&'static str>>,
    ) {
        let display_path = self.call.store().display_path(path);
        if let Err(failure) = placeholder::refuse(self.root(), &display_path) {
            self.report.record(Err(failure));
            return;
        }
        let outcome = self.write_if_changed(|txn| {
            let is_new = txn.read(path)?.is_none();
            let what = edit(txn)?.join(", ");
            if !is_new && what.is_empty() {
                return Ok(None);
            }
            let path = display_path.clone();
            Ok(Some(SetupChange { path, is_new, what }))
        });
        self.report.record(outcome);
    }

    /// Tries `change` first, so that a store that needs none is not written to.
    fn write_if_changed(
        &self,
        change: impl Fn(&mut Txn) -> Result<Option<SetupChange>>,
    ) -> Result<Option<SetupChange>> {
        let (planned, _) = self.call.store().dry_run(&[], &change)?;
        if planned.is_none() || self.options.dry_run {
            return Ok(planned);
        }
        self.call.write(change)
    }
}
