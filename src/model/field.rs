//! What an entry holds beside its text. Values stay as people typed them, unknown keys included,
//! and are read through typed keys that forgive the usual slips (`tags: a, b`, `score: "0.5"`).

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Id, clean_text, word_enum};

word_enum!(Status {
    Active = "active",
    Completed = "completed",
    Abandoned = "abandoned",
    Retracted = "retracted",
    Superseded = "superseded",
    Waiting = "waiting",
    Running = "running",
    Failed = "failed",
});
word_enum!(Stance { Supports = "supports", Contradicts = "contradicts" });
word_enum!(Urgency { High = "high", Normal = "normal" });

pub const CATEGORY: Field<String> = Field::new("category");
pub const CONFIDENCE: Field<Fraction> = Field::new("confidence");
pub const CONTEXT: Field<String> = Field::new("context");
pub const FILES: Field<Vec<String>> = Field::new("files");
pub const GOAL: Field<Id> = Field::new("goal_id");
pub const HASHES: Field<Vec<String>> = Field::new("hashes");
pub const HYPOTHESIS: Field<Id> = Field::new("hypothesis_id");
pub const LEARNINGS: Field<String> = Field::new("learnings");
pub const METADATA: Field<Value> = Field::new("metadata");
pub const PARAMETERS: Field<Value> = Field::new("parameters");
pub const PLAN: Field<String> = Field::new("plan");
pub const PREDICTION: Field<String> = Field::new("prediction");
pub const PRIORITY: Field<Rank> = Field::new("priority");
pub const REASON: Field<String> = Field::new("reason");
pub const REASONING: Field<String> = Field::new("reasoning");
pub const REPLACES: Field<Vec<Id>> = Field::new("replaces");
pub const SCAFFOLDING: Field<bool> = Field::new("scaffolding");
pub const SCORE: Field<Fraction> = Field::new("score");
/// What a task was started with. On a directive, the same key holds prose.
pub const SETTING: Field<Value> = Field::new("context");
pub const SOURCE: Field<String> = Field::new("source");
pub const STANCE: Field<Stance> = Field::new("stance");
pub const STATUS: Field<Status> = Field::new("status");
pub const TAGS: Field<Vec<String>> = Field::new("tags");
pub const TASK: Field<String> = Field::new("task_id");
pub const TITLE: Field<String> = Field::new("title");
pub const TOPIC: Field<String> = Field::new("topic");
pub const URGENCY: Field<Urgency> = Field::new("priority");
pub const WORKER: Field<String> = Field::new("worker");

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fraction(pub f64);

/// A goal's priority, from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rank(pub u8);

/// A key whose value has type `T`.
pub struct Field<T> {
    pub key: &'static str,
    of: PhantomData<T>,
}

/// A key with its type erased, for the table of kinds and the codecs.
#[derive(Clone, Copy)]
pub struct FieldSpec {
    pub key: &'static str,
    /// Free text, where other values are spelled as JSON.
    pub is_prose: bool,
    pub expected: &'static str,
    pub accepts: fn(&Value) -> bool,
}

impl FieldSpec {
    /// Whether its value is any text, or a list of it.
    pub fn takes_words(&self) -> bool {
        (self.accepts)(&"a word".into()) && !(self.accepts)(&Value::Object(Map::new()))
    }
}

impl<T: FieldType> Field<T> {
    const fn new(key: &'static str) -> Self {
        Self {
            key,
            of: PhantomData,
        }
    }

    pub const fn spec(&self) -> FieldSpec {
        let accepts = |value: &Value| T::read(value).is_some();
        FieldSpec {
            key: self.key,
            is_prose: T::IS_PROSE,
            expected: T::EXPECTED,
            accepts,
        }
    }
}

pub trait FieldType: Sized + Serialize {
    const IS_PROSE: bool = false;
    const EXPECTED: &'static str;
    fn read(value: &Value) -> Option<Self>;
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl FieldType for String {
    const IS_PROSE: bool = true;
    const EXPECTED: &'static str = "text";
    fn read(value: &Value) -> Option<Self> {
        scalar_text(value).filter(|text| !text.is_empty())
    }
}

impl FieldType for Value {
    const EXPECTED: &'static str = "JSON";
    fn read(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}

impl FieldType for Id {
    const EXPECTED: &'static str = "an entry's id";
    fn read(value: &Value) -> Option<Self> {
        Self::from_json(value)
    }
}

impl FieldType for bool {
    const EXPECTED: &'static str = "true or false";
    fn read(value: &Value) -> Option<Self> {
        scalar_text(value)?.to_lowercase().parse().ok()
    }
}

impl FieldType for Fraction {
    const EXPECTED: &'static str = "a number from 0 to 1";
    fn read(value: &Value) -> Option<Self> {
        let text = scalar_text(value)?.replace(',', ".");
        let number = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse::<f64>().ok()? / 100.0,
            None => text.trim().parse().ok()?,
        };
        (0.0..=1.0).contains(&number).then_some(Self(number))
    }
}

impl FieldType for Rank {
    const EXPECTED: &'static str = "a whole number from 1 to 10";
    fn read(value: &Value) -> Option<Self> {
        scalar_text(value)?
            .trim()
            .parse()
            .ok()
            .filter(|rank| (1..=10).contains(rank))
            .map(Self)
    }
}

impl<T: FieldType> FieldType for Vec<T> {
    const EXPECTED: &'static str = "a list such as [a, b]";
    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Array(items) => items.iter().map(T::read).collect(),
            single => {
                let text = scalar_text(single)?;
                let items = text.trim_matches(['[', ']']).split(',').map(str::trim);
                items
                    .filter(|item| !item.is_empty())
                    .map(|item| T::read(&item.into()))
                    .collect()
            }
        }
    }
}

macro_rules! word_field {
    ($($word:ty: $expected:literal),+) => {$(
        impl FieldType for $word {
            const IS_PROSE: bool = true;
            const EXPECTED: &'static str = $expected;
            fn read(value: &Value) -> Option<Self> {
                value.as_str()?.parse().ok()
            }
        }
    )+};
}
word_field!(
    Status: "a status such as active, completed, abandoned or retracted",
    Stance: "supports or contradicts",
    Urgency: "high or normal"
);

/// Keys and values in the order of the file. Most entries have one or none, so this is a list.
#[derive(Clone, Debug, Default)]
pub struct Fields(Vec<(Cow<'static, str>, Value)>);

impl Fields {
    pub fn get<T: FieldType>(&self, field: Field<T>) -> Option<T> {
        T::read(self.raw(field.key)?)
    }

    /// Sets a value, or removes the key for `None` or an empty value.
    pub fn set<T: FieldType>(&mut self, field: Field<T>, value: Option<T>) {
        let value = match serde_json::to_value(value).unwrap_or_default() {
            Value::String(text) if T::IS_PROSE => clean_text(&text).into(),
            other => other,
        };
        self.set_raw(field.key, value);
    }

    pub fn raw(&self, key: &str) -> Option<&Value> {
        self.0
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, value)| value)
    }

    pub fn set_raw(&mut self, key: impl Into<Cow<'static, str>>, value: Value) {
        let key = key.into();
        let is_empty =
            value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        match self.0.iter().position(|(known, _)| *known == key) {
            Some(place) if is_empty => drop(self.0.remove(place)),
            Some(place) => self.0[place].1 = value,
            None if is_empty => {}
            None => {
                self.0.reserve_exact(1);
                self.0.push((key, value));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), value))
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
        pairs
            .into_iter()
            .for_each(|(key, value)| fields.set_raw(key, value));
        fields
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Map::deserialize(from)?.into_iter().collect())
    }
}
