//! The typed keys through which an entry's fields are read. They accept the usual ways of
//! mistyping a value, such as `tags: a, b` and `score: "0.5"`.

use serde::Serialize;
use serde_json::{Map, Value};

use super::guard::{Examples, GuardMode};
use super::list_syntax::{
    any_depth_patterns_of, items_of, patterns_of, scalar_text, tags_of, texts_of,
};
use super::status::Status;
use super::{Id, word_enum};
word_enum!(Stance { Supports = "supports", Contradicts = "contradicts" });
word_enum!(Urgency { High = "high", Normal = "normal" });

/// A single text is one pattern, which may have commas.
pub const ADDS: Field<Vec<String>> = Field::new("adds");
pub const CATEGORY: Field<String> = Field::new("category");
pub const COMMANDS: Field<Vec<String>> =
    Field::new("commands")
        .read_with(items_of)
        .or_under(&[OtherKey {
            name: "command",
            read: items_of,
        }]);
pub const CONFIDENCE: Field<Fraction> = Field::new("confidence");
pub const CONTEXT: Field<String> = Field::new("context");
/// A single text is one error, as a message often has commas.
pub const ERRORS: Field<Vec<String>> = Field::new("errors").or_under(&[OtherKey {
    name: "error",
    read: texts_of,
}]);
pub const EXAMPLES: Field<Examples> = Field::new("examples");
pub const FILES: Field<Vec<String>> = Field::new("files").read_with(items_of).or_under(&[
    OtherKey {
        name: "paths",
        read: patterns_of,
    },
    OtherKey {
        name: "globs",
        read: any_depth_patterns_of,
    },
    OtherKey {
        name: "applyto",
        read: any_depth_patterns_of,
    },
]);
pub const GOAL: Field<Id> = Field::new("goal_id");
pub const GUARD: Field<GuardMode> = Field::new("guard");
pub const HASHES: Field<Vec<String>> = Field::new("hashes").read_with(items_of);
pub const HYPOTHESIS: Field<Id> = Field::new("hypothesis_id");
pub const LEARNINGS: Field<String> = Field::new("learnings");
pub const METADATA: Field<Value> = Field::new("metadata");
/// The id that a private or user memory had while it was the project's.
pub const MOVED_FROM: Field<Id> = Field::new("moved_from");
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
pub const TAGS: Field<Vec<String>> = Field::new("tags").read_with(tags_of).or_under(&[OtherKey {
    name: "tag",
    read: tags_of,
}]);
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
pub struct Field<T: 'static> {
    pub key: &'static str,
    pub(super) read: fn(&Value) -> Option<T>,
    pub(super) other_keys: &'static [OtherKey<T>],
}

/// A key under which other tools keep the same thing.
pub(super) struct OtherKey<T> {
    /// In lower case, without separators.
    pub name: &'static str,
    pub read: fn(&Value) -> Option<T>,
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

/// A key with its type erased, for the table of kinds and the codecs.
#[derive(Clone, Copy)]
pub struct FieldSpec {
    pub key: &'static str,
    /// Whether the value is written as free text. Other values are written as JSON.
    pub is_prose: bool,
    /// Describes a valid value, for messages.
    pub expected: &'static str,
    pub accepts: fn(&Value) -> bool,
}

impl FieldSpec {
    /// Returns whether the value is free text or a list of texts, as opposed to any JSON.
    pub fn takes_words(&self) -> bool {
        let accepts_text = (self.accepts)(&"a word".into());
        accepts_text && !(self.accepts)(&Value::Object(Map::new()))
    }

    pub fn is_list(&self) -> bool {
        (self.accepts)(&vec![1].into()) && !(self.accepts)(&Value::Object(Map::new()))
    }
}

impl<T: FieldType> Field<T> {
    const fn new(key: &'static str) -> Self {
        Self {
            key,
            read: T::read,
            other_keys: &[],
        }
    }

    /// Reads the same values as its type does, in a way of its own, such as splitting a text.
    const fn read_with(self, read: fn(&Value) -> Option<T>) -> Self {
        Self { read, ..self }
    }

    const fn or_under(self, other_keys: &'static [OtherKey<T>]) -> Self {
        Self { other_keys, ..self }
    }

    /// Returns the other tools' keys for it, in lower case and without separators.
    pub fn other_names(&self) -> impl Iterator<Item = &'static str> + use<T> {
        self.other_keys.iter().map(|other_key| other_key.name)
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

/// A type that a field can have.
pub trait FieldType: Sized + Serialize + 'static {
    /// See [`FieldSpec::is_prose`].
    const IS_PROSE: bool = false;
    /// See [`FieldSpec::expected`].
    const EXPECTED: &'static str;
    /// Returns `None` for a value that cannot be taken for this type.
    fn read(value: &Value) -> Option<Self>;
    /// Adds the value of another key for the same field. Only a list has room for it.
    fn absorb(&mut self, _other: Self) {}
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
        let rank = scalar_text(value)?.trim().parse().ok()?;
        (1..=10).contains(&rank).then_some(Self(rank))
    }
}

/// A single text is one item, unless the field is read with something that splits it.
impl FieldType for Vec<String> {
    const EXPECTED: &'static str = "a list such as [a, b]";
    fn read(value: &Value) -> Option<Self> {
        texts_of(value)
    }

    fn absorb(&mut self, other: Self) {
        self.extend(other);
    }
}

impl FieldType for Vec<Id> {
    const EXPECTED: &'static str = "a list such as [a, b]";
    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Array(items) => items.iter().map(Id::from_json).collect(),
            single => items_of(single)?.iter().map(|id| id.parse().ok()).collect(),
        }
    }
}

impl FieldType for Status {
    const IS_PROSE: bool = true;
    const EXPECTED: &'static str = "a status such as active, completed, abandoned or retracted";
    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::String(phrase) => Self::from_phrase(phrase),
            list => Self::from_phrase(&texts_of(list)?.join("\n")),
        }
    }
}

impl FieldType for GuardMode {
    const IS_PROSE: bool = true;
    const EXPECTED: &'static str = "once or always";
    fn read(value: &Value) -> Option<Self> {
        match scalar_text(value)?.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(Self::Once),
            "false" | "no" | "none" | "never" => Some(Self::Off),
            word => word.parse().ok(),
        }
    }
}

impl FieldType for Examples {
    const EXPECTED: &'static str = "lists such as {stops: [a], allows: [b]}";
    fn read(value: &Value) -> Option<Self> {
        let mut examples = Self::default();
        for (key, items) in value.as_object()? {
            let list = match key.to_lowercase().as_str() {
                "stops" | "stop" => &mut examples.stops,
                "allows" | "allow" => &mut examples.allows,
                _ => return None,
            };
            if !items.is_null() {
                list.extend(texts_of(items)?);
            }
        }
        Some(examples)
    }
}

/// Lets each of these `word_enum!` types be a field's type.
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
    Stance: "supports or contradicts",
    Urgency: "high or normal"
);
