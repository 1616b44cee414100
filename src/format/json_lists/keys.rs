//! The top-level keys of the project memory, as people spell them.

use crate::model::{JsonObject, Kind, Storage};

/// Tells an editor where the schema is. It is no part of the memory.
pub const SCHEMA_KEY: &str = "$schema";

/// Returns whether two keys differ only in case and separators, as `techStack` and `tech_stack` do.
pub fn is_same_key(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(key: &str) -> impl Iterator<Item = u8> {
    let letters = key.bytes().filter(|byte| !b"_- ".contains(byte));
    letters.map(|byte| byte.to_ascii_lowercase())
}

/// Returns the kind of entry that a top-level key holds.
pub fn kind_of_key(name: &str) -> Option<Kind> {
    Kind::ALL.iter().copied().find(|kind| match kind.storage() {
        Storage::List { key, alias, .. } => is_same_key(name, key) || is_same_key(name, alias),
        _ => false,
    })
}

/// Returns the key under which `object` has the list of `kind`. Of several, the usual one wins.
pub fn list_key_in(object: &JsonObject, kind: Kind) -> Option<&str> {
    if let Storage::List { key, .. } = kind.storage()
        && object.contains_key(key)
    {
        return Some(key);
    }
    let mut keys = object.keys().map(String::as_str);
    keys.find(|key| kind_of_key(key) == Some(kind))
}
