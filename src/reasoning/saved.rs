//! The graphs that earlier answers left in the store, read back to be drawn.

use std::cmp::Reverse;

use serde::Deserialize;

use super::graph::{EdgeType, NodeType};
use crate::model::{Diagnostic, Id, Result, Time};
use crate::store::{GRAPH_KEY, GRAPHS};
use crate::workspace::Call;

#[derive(Deserialize)]
pub struct SavedGraph {
    /// Within the store.
    #[serde(skip)]
    pub path: String,
    #[serde(skip)]
    pub time: Option<Time>,
    pub nodes: Vec<SavedNode>,
    pub edges: Vec<SavedEdge>,
}

#[derive(Deserialize)]
pub struct SavedNode {
    pub node_id: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: NodeType,
    #[serde(default)]
    pub metadata: SavedNodeMetadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SavedNodeMetadata {
    pub entry_id: Option<Id>,
    pub posterior: Option<f64>,
    pub pruned: bool,
}

#[derive(Deserialize)]
pub struct SavedEdge {
    pub source: String,
    pub target: String,
    pub edge_type: EdgeType,
}

impl SavedGraph {
    /// Returns `None` for a session that was saved without its graph.
    fn read(call: &Call, path: String, time: Option<Time>) -> Result<Option<Self>> {
        let Some(document) = call.store().read(&path)? else {
            return Ok(None);
        };
        let Some(json) = document.json()?.remove(GRAPH_KEY) else {
            return Ok(None);
        };
        let graph = Self::deserialize(json).map_err(|cause| {
            Diagnostic::new(1, format!("this is no saved graph: {cause}"), "Delete it")
                .in_file(&document.file.display_path)
        })?;
        Ok(Some(Self {
            path,
            time,
            ..graph
        }))
    }

    pub fn question(&self) -> &str {
        let root = self.nodes.iter().find(|node| node.kind == NodeType::Root);
        root.map_or(&self.path, |root| &root.label)
    }
}

/// Returns the newest graphs, newest first. One that cannot be read becomes a warning.
pub fn saved_graphs(call: &Call, limit: usize) -> Result<Vec<SavedGraph>> {
    let mut files = Vec::new();
    for path in call.store().paths(GRAPHS)? {
        if path.ends_with(".json") {
            let modified = call
                .store()
                .metadata(&path)
                .and_then(|metadata| metadata.modified().ok());
            files.push((Reverse(modified.and_then(Time::from_system)), path));
        }
    }
    files.sort();
    let mut graphs = Vec::new();
    for (Reverse(time), path) in files.into_iter().take(limit) {
        match SavedGraph::read(call, path, time) {
            Ok(graph) => graphs.extend(graph),
            Err(problem) => call.warn(problem),
        }
    }
    Ok(graphs)
}
