//! Argument schemas that every client accepts: no references, one `type` a node, no `null`, no
//! formats and no boolean schemas. Each of those makes some client drop the tool, or all tools.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::model::JsonObject;

const PORTABLE_KEYWORDS: [&str; 8] = [
    "type",
    "description",
    "enum",
    "minimum",
    "maximum",
    "properties",
    "items",
    "required",
];

/// Returns the schema of `T`, reduced to what every client accepts.
pub fn portable<T: JsonSchema>() -> JsonObject {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    let generated = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = simplify(generated.to_value());
    schema.shift_remove("description");
    schema.entry("properties").or_insert(json!({}));
    schema
}

pub fn add_string_property(schema: &mut JsonObject, name: &str, description: Option<&str>) {
    let mut property = json!({"type": "string"});
    if let Some(description) = description {
        property["description"] = description.into();
    }
    schema["properties"][name] = property;
}

/// Removes what is not portable from a schema and from all those within it.
fn simplify(schema: Value) -> JsonObject {
    let Value::Object(mut schema) = schema else {
        return JsonObject::new();
    };
    if let Some(Value::Array(choices)) = schema.shift_remove("anyOf")
        && let Some(choice) = first_not_null(&choices)
    {
        schema.extend(simplify(choice));
    }
    schema.retain(|keyword, _| PORTABLE_KEYWORDS.contains(&keyword.as_str()));
    for (keyword, value) in &mut schema {
        match (keyword.as_str(), &mut *value) {
            ("type", Value::Array(types)) => *value = first_not_null(types).unwrap_or_default(),
            ("enum", Value::Array(words)) => words.retain(|word| !word.is_null()),
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut() {
                    *property = simplify(property.take()).into();
                }
            }
            ("items", items) => *items = simplify(items.take()).into(),
            _ => {}
        }
    }
    schema
}

/// Returns the first type name or schema that does not stand for `null`.
fn first_not_null(choices: &[Value]) -> Option<Value> {
    let is_null = |choice: &Value| choice.is_null() || choice == "null" || choice["type"] == "null";
    choices.iter().find(|choice| !is_null(choice)).cloned()
}
