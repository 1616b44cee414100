//! Opening the files of this folder.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::store::{create_private_dir, open_options};

/// Within the clone's private folder.
pub const FOLDER: &str = "activity";

/// Opens a file to read and write, and creates it and its folders if need be.
pub fn open(path: &Path) -> io::Result<File> {
    open_with(open_options().read(true).write(true).create(true), path)
}

pub fn open_with(options: &OpenOptions, path: &Path) -> io::Result<File> {
    match (options.open(path), path.parent()) {
        (Err(cause), Some(folder)) if cause.kind() == ErrorKind::NotFound => {
            // The clone's private folder comes first, or it would be made for all to enter.
            if let Some(own) = folder.ancestors().find(|above| above.ends_with(FOLDER)) {
                create_private_dir(own.parent().unwrap_or(own))?;
            }
            create_private_dir(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}
