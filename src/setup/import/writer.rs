//! Writes many items at once, in such a way that a bad item costs only itself.

use std::time::Duration;

use super::position::SourcePosition;
use super::report::ImportReport;
use crate::model::{Cause, Code, Error, Result};
use crate::store::Txn;
use crate::workspace::Call;

/// How many entries that get a file each are written under one lock.
pub const FILES_PER_CHUNK: usize = 250;
/// Longer than a waiting process sleeps between its tries for the lock.
const PAUSE_BETWEEN_CHUNKS: Duration = Duration::from_millis(4);

pub struct ImportWriter<'a> {
    pub call: &'a Call,
    pub dry_run: bool,
}

/// The items that were written, and what staging them returned.
pub struct Accepted<'t, T, R> {
    pub items: Vec<&'t T>,
    pub staged: R,
}

impl ImportWriter<'_> {
    /// Commits `change`, or in a dry run only tries it.
    pub fn write<R>(&self, change: impl FnMut(&mut Txn) -> Result<R>) -> Result<R> {
        if self.dry_run {
            self.try_without_writing(change)
        } else {
            self.call.write(change)
        }
    }

    /// Writes the items that the store accepts, in one transaction, and passes each of the others
    /// to `on_refusal`.
    pub fn write_accepted<'t, T, R>(
        &self,
        items: &[&'t T],
        stage: impl Fn(&mut Txn, &[&T]) -> Result<R>,
        mut on_refusal: impl FnMut(&T, Error),
    ) -> Result<Accepted<'t, T, R>> {
        let mut items = items.to_vec();
        let staged = match self.write(|txn| stage(txn, &items)) {
            Err(error) if is_refusal(&error) => {
                items = self.find_accepted(&items, &stage, &mut on_refusal)?;
                self.write(|txn| stage(txn, &items))?
            }
            result => result?,
        };
        Ok(Accepted { items, staged })
    }

    /// Gives other processes the chance to take the lock.
    pub fn pause(&self) {
        if !self.dry_run {
            std::thread::sleep(PAUSE_BETWEEN_CHUNKS);
        }
    }

    /// Reports what the store refused, at the line of the source that is to blame.
    pub fn skip(&self, position: &SourcePosition, refusal: Error, report: &mut ImportReport) {
        if refusal.cause == Cause::EditWouldNotReadBack {
            // The store's message names a file of its own, which was never written.
            let reason = "with these fields it would not read back the same from its file";
            report.skip(position, reason);
        } else if refusal.code == Code::SecretDetected
            && let Some(line) = position.of_credential(self.allowed_secrets())
        {
            report.skip(line, refusal);
        } else {
            report.skip(position, refusal);
        }
    }

    fn allowed_secrets(&self) -> &[String] {
        &self.call.policy().config_or_defaults().allowed_secrets
    }

    /// Returns the items that the store accepts. Finds the others by bisection, without the lock.
    fn find_accepted<'t, T, R>(
        &self,
        items: &[&'t T],
        stage: &impl Fn(&mut Txn, &[&T]) -> Result<R>,
        on_refusal: &mut impl FnMut(&T, Error),
    ) -> Result<Vec<&'t T>> {
        let Err(error) = self.try_without_writing(|txn| stage(txn, items)) else {
            return Ok(items.to_vec());
        };
        if items.is_empty() || !is_refusal(&error) {
            return Err(error);
        }
        if let [item] = items {
            on_refusal(item, error);
            return Ok(Vec::new());
        }
        let (first_half, second_half) = items.split_at(items.len() / 2);
        let mut accepted = self.find_accepted(first_half, stage, on_refusal)?;
        accepted.extend(self.find_accepted(second_half, stage, on_refusal)?);
        Ok(accepted)
    }

    fn try_without_writing<R>(&self, change: impl FnOnce(&mut Txn) -> Result<R>) -> Result<R> {
        let (result, _) = self.call.store().dry_run(self.allowed_secrets(), change)?;
        Ok(result)
    }
}

/// Returns whether the content is at fault, and not the disk or the lock.
pub fn is_refusal(error: &Error) -> bool {
    !matches!(error.code, Code::Database | Code::PermissionDenied)
}
