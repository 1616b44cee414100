//! Vectors on disk: a file each, named by the digest of its text, in a folder for each model.
//!
//! A file is put in place whole, and any process would write the same, so there is no lock. Nor is
//! there a sync: what a crash leaves is not of length 1, and is computed again.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::encoder::Encoder;
use super::paths::vectors_folder;
use super::vector::{Vector, is_normalized};
use crate::model::{Error, Result};

/// The saved vectors of one model.
pub struct VectorCache {
    folder: PathBuf,
    dimensions: usize,
}

impl VectorCache {
    /// Creates nothing on disk.
    pub fn of(encoder: &Encoder) -> Result<Self> {
        Ok(Self {
            folder: vectors_folder()?.join(&encoder.fingerprint),
            dimensions: encoder.dimensions,
        })
    }

    /// Returns the vector of `text`, unless its file is missing or damaged.
    pub fn get(&self, text: &str) -> Option<Vector> {
        let bytes = fs::read(vector_path(&self.folder, text)).ok()?;
        let (values, _) = bytes.as_chunks();
        let vector: Vector = values.iter().copied().map(f32::from_le_bytes).collect();
        let is_sound = vector.len() == self.dimensions && is_normalized(&vector);
        is_sound.then_some(vector)
    }

    pub fn put(&self, text: &str, vector: &[f32]) -> Result<()> {
        self.write(text, vector)
            .map_err(|cause| Error::io("save a vector in", self.folder.display(), &cause))
    }

    fn write(&self, text: &str, vector: &[f32]) -> io::Result<()> {
        let bytes: Vec<u8> = vector.iter().copied().flat_map(f32::to_le_bytes).collect();
        fs::create_dir_all(&self.folder)?;
        // Only its owner can read such a file.
        let mut temp_file = NamedTempFile::new_in(&self.folder)?;
        temp_file.write_all(&bytes)?;
        temp_file.persist(vector_path(&self.folder, text))?;
        Ok(())
    }
}

/// Deletes the vectors that any model has made of `texts`.
pub fn erase(texts: &[String]) -> Result<()> {
    for folder in model_folders() {
        for text in texts {
            let path = vector_path(&folder, text);
            if let Err(cause) = fs::remove_file(&path)
                && cause.kind() != ErrorKind::NotFound
            {
                return Err(Error::io("delete the vector", path.display(), &cause));
            }
        }
    }
    Ok(())
}

/// Returns the folder of each model that has saved vectors.
fn model_folders() -> Vec<PathBuf> {
    let Ok(parent) = vectors_folder() else {
        return Vec::new();
    };
    let Ok(items) = fs::read_dir(parent) else {
        return Vec::new();
    };
    let paths = items.flatten().map(|item| item.path());
    paths.filter(|path| path.is_dir()).collect()
}

fn vector_path(folder: &Path, text: &str) -> PathBuf {
    folder.join(hex::encode(&Sha256::digest(text)[..16]))
}
