//! Where the model and the vectors are. Nothing in a project has a say in it.

use std::path::{Path, PathBuf};

use crate::model::Result;
use crate::store::{cache_folder, path_from};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub enum ModelSource {
    /// The user wants search by words alone.
    Off,
    NotDownloaded,
    Folder(PathBuf),
}

impl ModelSource {
    /// Returns what `AGI_MCP_MODEL` names, or else the downloaded model.
    pub fn find() -> Self {
        match path_from("AGI_MCP_MODEL") {
            Some(named) if named.as_os_str() == "off" => Self::Off,
            Some(named) => Self::Folder(named),
            None => match download_folder() {
                Ok(folder) if has_model_files(&folder) => Self::Folder(folder),
                _ => Self::NotDownloaded,
            },
        }
    }
}

fn has_model_files(folder: &Path) -> bool {
    [CONFIG, TOKENIZER, WEIGHTS]
        .iter()
        .all(|name| folder.join(name).exists())
}

/// Returns the folder that `agi-mcp model download` fills.
pub fn download_folder() -> Result<PathBuf> {
    Ok(cache_folder()?.join("all-MiniLM-L6-v2"))
}

/// Returns the folder that holds a folder of vectors for each model.
pub fn vectors_folder() -> Result<PathBuf> {
    Ok(cache_folder()?.join("vectors"))
}
