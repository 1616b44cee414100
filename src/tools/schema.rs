//! Argument schemas that every client accepts: no references, one `type` a node, no `null`, no
//! formats and no boolean schemas. Each of those makes some client drop the tool, or all tools.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

const KEPT_KEYWORDS: [&str; 8] = [
    "type",
    "description",
    "enum",
    "minimum",
    "maximum",
    "properties",
    "items",
    "required",
];

pub fn portable<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = normalised(
        settings
            .into_generator()
            .into_root_schema_for::<T>()
            .to_value(),
    );
    schema.shift_remove("description");
    schema.entry("properties").or_insert(json!({}));
    schema
}

pub fn add_text(schema: &mut Object, name: &str, description: Option<&str>) {
    let mut property = json!({"type": "string"});
    if let Some(description) = description {
        property["description"] = description.into();
    }
    schema["properties"][name] = property;
}

fn normalised(node: Value) -> Object {
    let Value::Object(mut node) = node else {
        return Object::new();
    };
    let is_null = |it: &Value| it.is_null() || it == "null" || it["type"] == "null";
    if let Some(Value::Array(choices)) = node.shift_remove("anyOf") {
        node.extend(
            choices
                .into_iter()
                .find(|it| !is_null(it))
                .map(normalised)
                .unwrap_or_default(),
        );
    }
    node.retain(|keyword, _| KEPT_KEYWORDS.contains(&keyword.as_str()));
    for (keyword, value) in &mut node {
        match (keyword.as_str(), &mut *value) {
            ("type", Value::Array(types)) => {
                *value = types
                    .iter()
                    .find(|it| !is_null(it))
                    .cloned()
                    .unwrap_or_default();
            }
            ("enum", Value::Array(words)) => words.retain(|word| !word.is_null()),
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            ("properties", Value::Object(properties)) => {
                properties
                    .values_mut()
                    .for_each(|it| *it = normalised(it.take()).into());
            }
            ("items", _) => *value = normalised(value.take()).into(),
            _ => {}
        }
    }
    node
}
