//! Entry ids: random, so that branches need no coordination.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Ids that the program makes have all 12 digits. People may type shorter ones.
const MIN_GENERATED: u64 = 100_000_000_000;
const MAX: u64 = 999_999_999_999;

/// A positive integer of at most 12 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Id(u64);

impl Id {
    pub fn random() -> Self {
        Self(fastrand::u64(MIN_GENERATED..=MAX))
    }

    /// Returns the id of something that has none written down. Changes to white space and line
    /// ends do not change it.
    pub fn derive(parts: &[&str]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            for word in part.split_whitespace() {
                hasher.update(word);
                hasher.update(" ");
            }
            hasher.update("\n");
        }
        let mut first_bytes = [0; 8];
        first_bytes.copy_from_slice(&hasher.finalize()[..8]);
        let hash = u64::from_be_bytes(first_bytes);
        Self(MIN_GENERATED + hash % (MAX - MIN_GENERATED + 1))
    }

    /// Reads an id from a number or a string.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            // Spreadsheets and data frames write 42 as 42.0. Twelve digits fit a float exactly.
            Value::Number(number) => {
                let whole = number.as_f64().filter(|float| float.fract() == 0.0)?;
                Self::from_number(whole as u64)
            }
            Value::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// Returns `None` for 0, and for more than 12 digits.
    pub fn from_number(number: u64) -> Option<Self> {
        (1..=MAX).contains(&number).then_some(Self(number))
    }

    pub fn number(self) -> u64 {
        self.0
    }
}

const NOT_AN_ID: &str = "an id is a positive whole number of at most 12 digits";

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim().trim_start_matches('#');
        let number = digits.parse().map_err(|_| NOT_AN_ID)?;
        Self::from_number(number).ok_or(NOT_AN_ID)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        id.0.into()
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom(NOT_AN_ID))
    }
}

impl schemars::JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "integer"})
    }
}

/// Returns the SHA-256 of `bytes` in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derived_ids_ignore_layout_but_not_words() {
        assert_eq!(
            Id::derive(&["a", "one\r\ntwo "]),
            Id::derive(&["a", "one two"])
        );
        assert_ne!(Id::derive(&["a", "one two"]), Id::derive(&["a one", "two"]));
    }

    #[test]
    fn an_id_and_its_number_convert_both_ways() {
        let id = Id::random();
        assert_eq!(Id::from_number(id.number()), Some(id));
        assert_eq!([0, MAX + 1].map(Id::from_number), [None, None]);
    }

    #[test]
    fn ids_are_positive_and_at_most_twelve_digits() {
        assert_eq!("42".parse(), Ok(Id(42)));
        assert_eq!(
            [42.0, 42.5, -1.0].map(|number| Id::from_json(&number.into())),
            [Some(Id(42)), None, None]
        );
        for bad in ["0", "-1", "1000000000000", "../x", ""] {
            assert!(bad.parse::<Id>().is_err(), "{bad}");
        }
    }
}
