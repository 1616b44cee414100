//! The steps of a write at which tests make the disk fail, or let an editor in.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteStep {
    Write,
    Sync,
    History,
    Rename,
    /// A file has been moved into place, and what it displaced is yet to be looked at.
    Compare,
    SyncDir,
}

#[cfg(not(test))]
pub fn at(_: WriteStep) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
struct InjectedFault {
    step: WriteStep,
    run: Box<dyn FnOnce() -> io::Result<()>>,
}

#[cfg(test)]
thread_local! {
    static FAULT: std::cell::RefCell<Option<InjectedFault>> = const {
        std::cell::RefCell::new(None)
    };
}

/// Runs `fault` the first time that a write on this thread comes to `step`.
#[cfg(test)]
pub fn once_at(step: WriteStep, fault: impl FnOnce() -> io::Result<()> + 'static) {
    let run = Box::new(fault);
    FAULT.set(Some(InjectedFault { step, run }));
}

#[cfg(test)]
pub fn at(step: WriteStep) -> io::Result<()> {
    match FAULT.with_borrow_mut(|fault| fault.take_if(|fault| fault.step == step)) {
        Some(fault) => (fault.run)(),
        None => Ok(()),
    }
}
