//! Changing a store's files: staged in a transaction, checked, and committed under the lock.

mod check;
#[cfg(test)]
#[cfg(unix)]
mod clean_tests;
mod commit;
mod fault;
mod file_move;
mod history_append;
mod history_purge;
mod journal;
mod late_appends;
mod naming;
mod staged;
mod temp_file;
#[cfg(test)]
mod tests;
mod txn;
mod txn_files;
mod writer;

pub use check::WriteCheck;
pub use txn::Txn;
pub use writer::StoreWriter;
