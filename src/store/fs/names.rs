//! File names that are not UTF-8. They are listed with `\xE9` for each stray byte, so that two of
//! them stay apart. Nothing can be opened under such a spelling, and reading it says why.

use std::ffi::OsStr;
use std::path::Path;

pub fn spell_out(name: &OsStr) -> String {
    let mut spelled = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        spelled.push_str(chunk.valid());
        for byte in chunk.invalid() {
            spelled.push_str(&format!("\\x{byte:02X}"));
        }
    }
    spelled
}

/// Returns whether the last step of `path` looks like a name that [`spell_out`] had to change.
pub fn is_spelled_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.windows(4).any(|window| {
        matches!(
            window,
            [
                b'\\',
                b'x',
                b'8' | b'9' | b'A'..=b'F',
                b'0'..=b'9' | b'A'..=b'F',
            ]
        )
    })
}
