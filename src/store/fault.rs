//! The steps of a write at which tests make the disk fail, or let an editor in.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Write,
    Sync,
    History,
    Rename,
    SyncDir,
}

#[cfg(not(test))]
pub fn at(_: Step) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
type Fault = Box<dyn FnMut(Step) -> io::Result<()>>;

#[cfg(test)]
thread_local! {
    pub static FAULT: std::cell::RefCell<Option<Fault>> = const { std::cell::RefCell::new(None) };
}

#[cfg(test)]
pub fn at(step: Step) -> io::Result<()> {
    FAULT.with_borrow_mut(|fault| fault.as_mut().map_or(Ok(()), |fault| fault(step)))
}
