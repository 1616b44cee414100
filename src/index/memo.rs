//! Answers that are slow to work out, kept beside a store's index for the next process.

use std::fs;
use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::cache_folder::IndexFolder;

/// The last answer to one question. Its file is a checksum, and then JSON.
pub struct Memo {
    /// `None` for a store with no cache.
    folder: Option<IndexFolder>,
    name: &'static str,
    /// A hash of all that the answer depends on.
    key: u64,
}

impl Memo {
    pub(super) fn new(folder: Option<IndexFolder>, name: &'static str, key: &str) -> Self {
        let key = xxh3_64(key.as_bytes());
        Self { folder, name, key }
    }

    /// Returns the kept answer if it is sound and has the same key. Or else it works one out, and
    /// keeps that unless it is `None`.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        work_out: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        if let Some(answer) = self.get() {
            return Some(answer);
        }
        let answer = work_out()?;
        self.set(&answer);
        Some(answer)
    }

    pub fn set(&self, answer: &impl Serialize) {
        if let Err(cause) = self.write(answer) {
            tracing::debug!("{} could not be cached: {cause}", self.name);
        }
    }

    pub fn get<T: DeserializeOwned>(&self) -> Option<T> {
        let bytes = fs::read(self.folder.as_ref()?.file(self.name)).ok()?;
        let (checksum, json) = bytes.split_first_chunk()?;
        if *checksum != self.checksum(json) {
            return None;
        }
        serde_json::from_slice(json).ok()
    }

    fn write(&self, answer: &impl Serialize) -> io::Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        let json = serde_json::to_vec(answer)?;
        folder.create()?;
        folder.note_store()?;
        let mut file = tempfile::NamedTempFile::new_in(&folder.path)?;
        file.write_all(&self.checksum(&json))?;
        file.write_all(&json)?;
        file.persist(folder.file(self.name))?;
        Ok(())
    }

    fn checksum(&self, json: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(json, self.key).to_le_bytes()
    }
}
