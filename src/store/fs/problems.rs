//! Why a file cannot be reached or read. The caller adds the file's name.

use std::io;

use crate::model::limits::FILE_BYTES;
use crate::model::{Code, Diagnostic};

pub fn unreadable(cause: &io::Error) -> Diagnostic {
    let message = format!("it cannot be read: {cause}");
    Diagnostic::new(1, message, "Check its permissions").with_code(Code::Database)
}

pub fn symbolic_link() -> Diagnostic {
    let message = "this is a symbolic link, which is not followed";
    Diagnostic::new(1, message, "Put the real thing here")
}

pub fn broken_link() -> Diagnostic {
    let message = "this is a symbolic link that leads to no file";
    Diagnostic::new(1, message, "Correct the link, or remove it")
}

pub fn outside_store() -> Diagnostic {
    Diagnostic::new(1, "this is no path within the store", "Use a plain name")
        .with_code(Code::InvalidParams)
}

pub fn not_a_folder() -> Diagnostic {
    Diagnostic::new(1, "this should be a folder", "Move the file away")
}

pub fn not_a_regular_file() -> Diagnostic {
    Diagnostic::new(1, "this is not a regular file", "Move it away")
}

pub fn name_not_utf8() -> Diagnostic {
    let message = "this name is not valid UTF-8, so nothing is read under it";
    Diagnostic::new(1, message, "Rename it")
}

pub fn too_large() -> Diagnostic {
    let message = format!("a store file may have at most {} MiB", FILE_BYTES >> 20);
    Diagnostic::new(1, message, "Move part of it elsewhere").with_code(Code::LimitExceeded)
}
