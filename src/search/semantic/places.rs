//! Where the model and the vectors are. Nothing in a project has a say in it.

use std::env;
use std::path::PathBuf;

use crate::model::{Error, Result};
use crate::store::path_from;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub enum Source {
    /// The user wants search by words alone.
    Off,
    NotDownloaded,
    Folder(PathBuf),
}

pub fn source() -> Source {
    match path_from("AGI_MCP_MODEL") {
        Some(named) if named.as_os_str() == "off" => Source::Off,
        Some(named) => Source::Folder(named),
        None => (downloaded_model().ok())
            .filter(|folder| {
                [CONFIG, TOKENIZER, WEIGHTS]
                    .iter()
                    .all(|it| folder.join(it).exists())
            })
            .map_or(Source::NotDownloaded, Source::Folder),
    }
}

pub fn downloaded_model() -> Result<PathBuf> {
    Ok(cache()?.join("all-MiniLM-L6-v2"))
}

pub fn vectors() -> Result<PathBuf> {
    Ok(cache()?.join("vectors"))
}

fn cache() -> Result<PathBuf> {
    let of_platform = || match env::consts::OS {
        "windows" => path_from("LOCALAPPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Caches")),
        _ => Some(env::home_dir()?.join(".cache")),
    };
    let shared = path_from("XDG_CACHE_HOME")
        .filter(|it| it.is_absolute())
        .or_else(of_platform);
    (path_from("AGI_MCP_CACHE").or_else(|| Some(shared?.join("agi-mcp"))))
        .ok_or_else(|| Error::invalid("There is no cache folder. Set AGI_MCP_CACHE."))
}
