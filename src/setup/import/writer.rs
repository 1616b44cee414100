//! Writes many items at once, in such a way that a bad item costs only itself.

use crate::model::{Code, Error, Result};
use crate::store::Txn;
use crate::workspace::Call;

pub struct ImportWriter<'a> {
    pub call: &'a Call,
    pub dry_run: bool,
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
    /// to `on_refusal`. Returns what `stage` returned for the accepted ones.
    pub fn write_accepted<T, R>(
        &self,
        items: &[&T],
        stage: impl Fn(&mut Txn, &[&T]) -> Result<R>,
        mut on_refusal: impl FnMut(&T, Error),
    ) -> Result<R> {
        match self.write(|txn| stage(txn, items)) {
            Err(error) if is_refusal(&error) => {
                let accepted = self.find_accepted(items, &stage, &mut on_refusal)?;
                self.write(|txn| stage(txn, &accepted))
            }
            result => result,
        }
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
        let allowed_secrets = &self.call.policy().config_or_defaults().allowed_secrets;
        let (result, _) = self.call.store().dry_run(allowed_secrets, change)?;
        Ok(result)
    }
}

/// Returns whether the content is at fault, and not the disk or the lock.
pub fn is_refusal(error: &Error) -> bool {
    !matches!(error.code, Code::Database | Code::PermissionDenied)
}
