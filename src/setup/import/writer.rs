//! Writing many things at once, so that one bad thing costs only itself.

use crate::model::{Code, Error, Result};
use crate::store::Txn;
use crate::workspace::Call;

pub struct Writer<'a> {
    pub call: &'a Call,
    pub dry_run: bool,
}

impl Writer<'_> {
    /// Writes all things that the store takes, in one write, and passes each other to `refused`.
    pub fn write_each<T, R>(
        &self,
        things: &[T],
        stage: impl Fn(&mut Txn, &[&T]) -> Result<R>,
        mut refused: impl FnMut(&T, Error),
    ) -> Result<R> {
        let all: Vec<&T> = things.iter().collect();
        match self.write(|txn| stage(txn, &all)) {
            Err(error) if is_refusal(&error) => {
                let mut taken = Vec::new();
                self.sift(&all, &stage, &mut taken, &mut refused)?;
                self.write(|txn| stage(txn, &taken))
            }
            done => done,
        }
    }

    pub fn write<R>(&self, change: impl FnMut(&mut Txn) -> Result<R>) -> Result<R> {
        if self.dry_run {
            self.dry_run(change)
        } else {
            self.call.write(change)
        }
    }

    fn dry_run<R>(&self, change: impl FnOnce(&mut Txn) -> Result<R>) -> Result<R> {
        let allowed_secrets = &self.call.policy().config_or_defaults().allowed_secrets;
        Ok(self.call.store().dry_run(allowed_secrets, change)?.0)
    }

    /// Finds the bad things by halving, without the lock.
    fn sift<'t, T, R>(
        &self,
        things: &[&'t T],
        stage: &impl Fn(&mut Txn, &[&T]) -> Result<R>,
        taken: &mut Vec<&'t T>,
        refused: &mut impl FnMut(&T, Error),
    ) -> Result<()> {
        match (self.dry_run(|txn| stage(txn, things)), things) {
            (Ok(_), _) => taken.extend(things),
            (Err(error), _) if things.is_empty() || !is_refusal(&error) => return Err(error),
            (Err(error), [one]) => refused(one, error),
            (Err(_), _) => {
                let (first, second) = things.split_at(things.len() / 2);
                self.sift(first, stage, taken, refused)?;
                self.sift(second, stage, taken, refused)?;
            }
        }
        Ok(())
    }
}

/// Whether the content is at fault, and not the disk or the lock.
pub fn is_refusal(error: &Error) -> bool {
    !matches!(error.code, Code::Database | Code::PermissionDenied)
}
