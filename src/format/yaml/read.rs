//! Builds the value of a YAML text, and stops as soon as it passes a limit.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::nesting::may_nest_deeper;
use crate::model::JsonObject;
use crate::model::limits::{YAML_DEPTH, YAML_GROWTH};
use crate::model::list_syntax::scalar_text;

/// What a value counts for, beside its text. Without aliases, each takes a byte of YAML or more, so
/// no such text passes the limit on growth.
const VALUE_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum YamlError {
    /// Not YAML, or nothing that JSON can hold, such as a key that stands twice.
    #[error("is not valid YAML")]
    Invalid,
    #[error("is nested more than {YAML_DEPTH} deep")]
    TooDeep,
    #[error("has aliases that make it over {YAML_GROWTH} times as large")]
    TooManyAliases,
}

pub fn read(yaml: &str) -> Result<Value, YamlError> {
    if may_nest_deeper(yaml, YAML_DEPTH) {
        return Err(YamlError::TooDeep);
    }
    let budget = ValueBudget {
        bytes_left: Cell::new(YAML_GROWTH * (yaml.len() + VALUE_BYTES)),
        error: Cell::new(YamlError::Invalid),
    };
    let builder = ValueBuilder {
        budget: &budget,
        depth: 0,
    };
    builder
        .deserialize(serde_yaml::Deserializer::from_str(yaml))
        .map_err(|_| budget.error.get())
}

struct ValueBudget {
    bytes_left: Cell<usize>,
    /// Why the reading has stopped, if it has. serde's own errors are only text.
    error: Cell<YamlError>,
}

#[derive(Clone, Copy)]
struct ValueBuilder<'a> {
    budget: &'a ValueBudget,
    depth: usize,
}

impl ValueBuilder<'_> {
    fn stop<E: de::Error>(self, error: YamlError) -> E {
        self.budget.error.set(error);
        E::custom(error)
    }

    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let Some(left) = self.budget.bytes_left.get().checked_sub(bytes) else {
            return Err(self.stop(YamlError::TooManyAliases));
        };
        self.budget.bytes_left.set(left);
        Ok(())
    }

    fn nested<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == YAML_DEPTH {
            return Err(self.stop(YamlError::TooDeep));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}

impl<'de> DeserializeSeed<'de> for ValueBuilder<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.spend(VALUE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueBuilder<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        self.spend(value.len())?;
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let inner = self.nested()?;
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let inner = self.nested()?;
        let mut object = JsonObject::new();
        while let Some((key, value)) = map.next_entry_seed(inner, inner)? {
            let Some(key) = scalar_text(&key).filter(|key| !object.contains_key(key)) else {
                return Err(self.stop(YamlError::Invalid));
            };
            object.insert(key, value);
        }
        Ok(object.into())
    }
}
