//! Which keys a write to a JSON file has removed.

use serde_json::Value;

use crate::model::JsonObject;

/// Returns the keys of `old` that `new` lacks, nested ones as `build.lint`. A key that has gone
/// stands for all those within it.
pub fn removed_keys(old: &JsonObject, new: &JsonObject) -> Vec<String> {
    let mut removed = Vec::new();
    for (key, old_value) in old {
        let inner = match (old_value, new.get(key)) {
            (_, None) => {
                removed.push(key.clone());
                continue;
            }
            (Value::Object(old), Some(Value::Object(new))) => removed_keys(old, new),
            (Value::Object(old), Some(_)) => old.keys().cloned().collect(),
            _ => continue,
        };
        removed.extend(inner.iter().map(|inner| format!("{key}.{inner}")));
    }
    removed
}
