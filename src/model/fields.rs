//! The fields of one entry. Values stay as people typed them, unknown keys included.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::clean_text;
use super::field::{Field, FieldType};

/// Keys and values in the order of the file. Most entries have one or none, so this is a list.
#[derive(Clone, Debug, Default)]
pub struct Fields(Vec<(Cow<'static, str>, Value)>);

impl Fields {
    /// Returns the value, or `None` if it is absent or cannot be read as a `T`.
    pub fn get<T: FieldType>(&self, field: Field<T>) -> Option<T> {
        let mut found = self.raw(field.key).and_then(field.read);
        for other_key in field.other_keys {
            if let Some(other) = self.find(other_key.name).and_then(other_key.read) {
                match &mut found {
                    Some(value) => value.absorb(other),
                    None => found = Some(other),
                }
            }
        }
        found
    }

    /// Sets a value, or removes the key for `None` or an empty value. What other tools' keys said
    /// for the same field goes.
    pub fn set<T: FieldType>(&mut self, field: Field<T>, value: Option<T>) {
        let value = match serde_json::to_value(value).unwrap_or_default() {
            Value::String(text) if T::IS_PROSE => clean_text(&text).into(),
            other => other,
        };
        self.set_raw(field.key, value);
        for other_key in field.other_keys {
            self.retain(|key, _| !is_spelling_of(other_key.name, key));
        }
    }

    /// Returns the value as it was typed.
    pub fn raw(&self, key: &str) -> Option<&Value> {
        let index = self.index_of(key)?;
        Some(&self.0[index].1)
    }

    /// Returns the value of a key however it is spelled: `datecreated` finds `Date created`.
    pub fn find(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.iter().find(|(key, _)| is_spelling_of(name, key))?;
        Some(value)
    }

    pub fn retain(&mut self, keeps: impl Fn(&str, &Value) -> bool) {
        self.0.retain(|(key, value)| keeps(key, value));
    }

    /// Sets a value of any type, or removes the key for an empty value.
    pub fn set_raw(&mut self, key: impl Into<Cow<'static, str>>, value: Value) {
        let key = key.into();
        let existing = self.index_of(&key);
        if is_empty(&value) {
            if let Some(index) = existing {
                self.0.remove(index);
            }
        } else if let Some(index) = existing {
            self.0[index].1 = value;
        } else {
            self.0.reserve_exact(1);
            self.0.push((key, value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), value))
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|(known, _)| known == key)
    }
}

/// Returns whether `key` is `name` but for letter case, spaces, hyphens and underscores.
pub fn is_spelling_of(name: &str, key: &str) -> bool {
    let letters = key
        .bytes()
        .filter(|byte| !matches!(byte, b' ' | b'-' | b'_'));
    letters
        .map(|byte| byte.to_ascii_lowercase())
        .eq(name.bytes())
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// Order does not count.
impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .iter()
                .all(|(key, value)| other.raw(key) == Some(value))
    }
}

impl FromIterator<(String, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(pairs: I) -> Self {
        let mut fields = Self::default();
        for (key, value) in pairs {
            fields.set_raw(key, value);
        }
        fields
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Map::deserialize(deserializer)?.into_iter().collect())
    }
}
