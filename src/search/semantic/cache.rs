//! Vectors on disk: a file each, named by the digest of its text, in a folder for each model.
//!
//! A file is put in place whole, and any process would write the same, so there is no lock. Nor is
//! there a sync: what a crash leaves is not of length 1, and is computed again.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::encoder::{Encoder, Vector, likeness};
use super::places;
use crate::model::{Error, Result};

pub struct Cache {
    folder: PathBuf,
    dimensions: usize,
}

impl Cache {
    /// Creates nothing.
    pub fn of(encoder: &Encoder) -> Result<Self> {
        let folder = places::vectors()?.join(hex::encode(encoder.fingerprint));
        Ok(Self {
            folder,
            dimensions: encoder.dimensions,
        })
    }

    pub fn get(&self, text: &str) -> Option<Vector> {
        let bytes = fs::read(place(&self.folder, text)).ok()?;
        let vector: Vector = bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect();
        let is_whole = vector.len() == self.dimensions;
        (is_whole && (likeness(&vector, &vector) - 1.0).abs() < 1e-4).then_some(vector)
    }

    pub fn put(&self, text: &str, vector: &[f32]) -> Result<()> {
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            // Only its owner can read such a file.
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&Vec::from_iter(
                vector.iter().flat_map(|it| it.to_le_bytes()),
            ))?;
            Ok(file.persist(place(&self.folder, text)).map(drop)?)
        };
        write().map_err(|cause| Error::io("save a vector in", self.folder.display(), &cause))
    }
}

/// Deletes the vectors that any model has made of `texts`.
pub fn erase(texts: &[String]) -> Result<()> {
    let models = places::vectors()
        .ok()
        .and_then(|folder| fs::read_dir(folder).ok());
    for model in models
        .into_iter()
        .flatten()
        .flatten()
        .filter(|it| it.path().is_dir())
    {
        for file in texts.iter().map(|text| place(&model.path(), text)) {
            if let Err(cause) = fs::remove_file(&file)
                && cause.kind() != ErrorKind::NotFound
            {
                return Err(Error::io("delete the vector", file.display(), &cause));
            }
        }
    }
    Ok(())
}

fn place(folder: &Path, text: &str) -> PathBuf {
    folder.join(hex::encode(&Sha256::digest(text)[..16]))
}
