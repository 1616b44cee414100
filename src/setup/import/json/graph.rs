//! Reads the `memory.jsonl` of the Model Context Protocol's reference memory server, which is a
//! knowledge graph.

use serde::Deserialize;
use serde_json::Value;

use crate::model::field::{SOURCE, TAGS};
use crate::model::{Entry, JsonObject, Kind};
use crate::setup::import::batch::ImportedEntry;
use crate::setup::import::position::SourcePosition;

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum GraphLine {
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

impl GraphLine {
    fn entity_names(&self) -> Vec<String> {
        match self {
            Self::Entity { name, .. } => vec![name.clone()],
            Self::Relation { from, to, .. } => vec![from.clone(), to.clone()],
        }
    }

    /// Returns each fact as a text that stands alone.
    fn facts(&self) -> Vec<String> {
        match self {
            Self::Entity {
                name,
                entity_type,
                observations,
            } => entity_facts(name, entity_type.trim(), observations),
            Self::Relation {
                from,
                to,
                relation_type,
            } => vec![format!("{from} {} {to}", relation_type.replace('_', " "))],
        }
    }
}

/// Returns a fact for each observation. An entity that has none is a fact in itself.
fn entity_facts(name: &str, entity_type: &str, observations: &[String]) -> Vec<String> {
    let subject = if entity_type.is_empty() {
        name.to_owned()
    } else {
        format!("{name} ({entity_type})")
    };
    let facts: Vec<String> = observations
        .iter()
        .map(|observation| observation.trim())
        .filter(|observation| !observation.is_empty())
        .map(|observation| format!("{subject}: {observation}"))
        .collect();
    if facts.is_empty() {
        vec![subject]
    } else {
        facts
    }
}

/// Returns whether the line is an entity or a relation, and not one of our own entries.
pub fn is_graph_line(line: &JsonObject) -> bool {
    let line_type = line.get("type").and_then(Value::as_str);
    matches!(line_type, Some("entity" | "relation")) && !line.contains_key("text")
}

/// Returns one memory for each fact, so that each can be found, replaced or forgotten alone.
pub fn to_memories(
    origin: &SourcePosition,
    line: JsonObject,
) -> Result<Vec<ImportedEntry>, String> {
    let line = GraphLine::deserialize(Value::Object(line))
        .map_err(|cause| format!("this is no whole entity or relation: {cause}"))?;
    let names = line.entity_names();
    if names.iter().any(|name| name.trim().is_empty()) {
        return Err("an entity's name is empty".into());
    }
    let mut memories = Vec::new();
    for fact in line.facts() {
        let memory = Entry::undated(Kind::Memory, &fact)
            .with(TAGS, names.clone())
            .with(SOURCE, "memory.jsonl".to_owned());
        memories.push(ImportedEntry::new(origin.clone(), memory, None));
    }
    Ok(memories)
}
