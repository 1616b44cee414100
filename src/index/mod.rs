//! The index of a store: a SQLite database in the user's cache folder. Only this folder knows SQL.
//!
//! The files are the truth. Each row is a function of one file, and each read first compares the
//! files' `stat` with what was indexed. Losing the index costs time and nothing else.

mod area;
mod attribute;
mod attribute_table;
mod cache_folder;
mod database;
mod doc_files;
mod entries;
mod error;
mod files;
mod freshness;
mod guards;
mod handle;
mod lock;
mod log_seal;
mod memo;
mod reader;
mod recent_sweep;
mod refresh;
mod segment;
mod shard;
mod writer;

pub use area::Area;
pub use attribute::Attribute;
pub use cache_folder::remove_orphans;
pub use doc_files::DocFiles;
pub use files::BrokenFile;
pub use freshness::Recency;
pub use handle::Index;
pub use memo::Memo;
pub use reader::Reader;
pub use refresh::IndexProgress;
pub use shard::IndexShard;

#[cfg(test)]
mod tests;
