//! Entry ids: random, so that branches need no coordination.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const SMALLEST_NEW: u64 = 100_000_000_000;
const LARGEST: u64 = 999_999_999_999;

/// A positive integer of at most 12 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Id(u64);

impl Id {
    pub fn random() -> Self {
        Self(fastrand::u64(SMALLEST_NEW..=LARGEST))
    }

    /// The id of something that has none written down. Blank space and line ends do not count.
    pub fn derive(parts: &[&str]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            for word in part.split_whitespace() {
                hasher.update(word);
                hasher.update(" ");
            }
            hasher.update("\n");
        }
        let number = hasher
            .finalize()
            .iter()
            .take(8)
            .fold(0, |n, byte| n << 8 | u64::from(*byte));
        Self(SMALLEST_NEW + number % (LARGEST - SMALLEST_NEW + 1))
    }

    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            // Spreadsheets and data frames write 42 as 42.0. Twelve digits fit a float exactly.
            Value::Number(number) => {
                Self::checked(number.as_f64().filter(|it| it.fract() == 0.0)? as u64)
            }
            Value::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    fn checked(number: u64) -> Option<Self> {
        (1..=LARGEST).contains(&number).then_some(Self(number))
    }
}

const NOT_AN_ID: &str = "an id is a positive whole number of at most 12 digits";

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim()
            .trim_start_matches('#')
            .parse()
            .ok()
            .and_then(Self::checked)
            .ok_or(NOT_AN_ID)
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
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(from)?)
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

/// SHA-256 in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles
        .map(|nibble| char::from(DIGITS[usize::from(nibble)]))
        .collect()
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
    fn ids_are_positive_and_at_most_twelve_digits() {
        assert_eq!("42".parse(), Ok(Id(42)));
        assert_eq!(
            [42.0, 42.5, -1.0].map(|it| Id::from_json(&it.into())),
            [Some(Id(42)), None, None]
        );
        for bad in ["0", "-1", "1000000000000", "../x", ""] {
            assert!(bad.parse::<Id>().is_err(), "{bad}");
        }
    }
}
