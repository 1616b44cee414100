//! How an entry names the file that it was imported from, whatever path the user typed.
//!
//! A file of the project goes by its path from the root, which is the same in every clone. For any
//! other, a hash stands for its folder, as shared memory has no use for one machine's paths.

use std::path::Path;

use crate::model::digest;
use crate::setup::import::source_file::{is_markdown, with_forward_slashes};

const OUTSIDE: &str = "outside:";
const FOLDER_HASH_CHARS: usize = 10;

pub fn address_of(real_path: &Path, root: &Path) -> String {
    if let Ok(relative) = real_path.strip_prefix(root) {
        return with_forward_slashes(relative);
    }
    let folder = real_path.parent().unwrap_or(real_path);
    let hash = digest(folder.as_os_str().as_encoded_bytes());
    let name = real_path.file_name().unwrap_or_default().to_string_lossy();
    format!("{OUTSIDE}{}/{name}", &hash[..FOLDER_HASH_CHARS])
}

/// Returns false for the address of a record within a file.
pub fn is_file(address: &str) -> bool {
    is_markdown(Path::new(address))
}

pub fn is_outside(address: &str) -> bool {
    address.starts_with(OUTSIDE)
}

pub fn folder_of(address: &str) -> &str {
    address.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name_of(address: &str) -> &str {
    address.rsplit_once('/').map_or(address, |(_, name)| name)
}
