//! The `memory.jsonl` of the Model Context Protocol's reference memory server: a knowledge graph.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::haul::Item;
use crate::model::field::{SOURCE, TAGS};
use crate::model::{Entry, Kind};

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum Part {
    Entity {
        name: String,
        #[serde(default)]
        entity_type: String,
        #[serde(default)]
        observations: Vec<String>,
    },
    Relation {
        from: String,
        to: String,
        relation_type: String,
    },
}

pub fn is_part(line: &Map<String, Value>) -> bool {
    let is_typed = line
        .get("type")
        .is_some_and(|it| it == "entity" || it == "relation");
    is_typed && !line.contains_key("text")
}

/// One memory for each fact, so that each can be found, replaced or forgotten alone.
pub fn items(place: &str, line: Map<String, Value>) -> Result<Vec<Item>, String> {
    let part = Part::deserialize(Value::Object(line))
        .map_err(|cause| format!("this is no whole entity or relation: {cause}"))?;
    let (texts, names) = match part {
        Part::Entity {
            name,
            entity_type,
            observations,
        } => {
            let subject = match entity_type.trim() {
                "" => name.clone(),
                kind => format!("{name} ({kind})"),
            };
            let facts = observations
                .iter()
                .map(|it| it.trim())
                .filter(|it| !it.is_empty());
            let facts: Vec<_> = facts.map(|fact| format!("{subject}: {fact}")).collect();
            (
                if facts.is_empty() {
                    vec![subject]
                } else {
                    facts
                },
                vec![name],
            )
        }
        Part::Relation {
            from,
            to,
            relation_type,
        } => (
            vec![format!("{from} {} {to}", relation_type.replace('_', " "))],
            vec![from, to],
        ),
    };
    if names.iter().any(|name| name.trim().is_empty()) {
        return Err("an entity's name is empty".into());
    }
    let memories = texts.iter().map(|text| {
        let memory = Entry::undated(Kind::Memory, text).with(TAGS, names.clone());
        Item::new(
            place.into(),
            memory.with(SOURCE, "memory.jsonl".to_owned()),
            None,
        )
    });
    Ok(memories.collect())
}
