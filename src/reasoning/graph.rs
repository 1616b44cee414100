//! What the answer reports, as nodes and edges.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::audit::{self, Weakness};
use super::belief::{Belief, Evidence, Provenance, rounded};
use super::extent::Extent;
use super::gather::Gathered;
use super::question::DecomposedQuestion;
use super::text::normalize;
use crate::model::{Entry, Id, Stance, excerpt, word_enum};

const MAX_LABEL_CHARS: usize = 120;
const MAX_EVIDENCE_PER_STANCE: usize = 10;
const ROOT_ID: &str = "root";

word_enum!(NodeType {
    Root = "root",
    Part = "decomposition_dimension",
    Hypothesis = "hypothesis",
    Evidence = "evidence",
    Related = "related",
});
word_enum!(EdgeType {
    PartOf = "decomposition_of",
    Generates = "generates_hypothesis",
    Supportive = "supportive",
    Contradictory = "contradictory",
    Related = "related",
});

#[derive(Clone, Default, Serialize)]
pub struct Graph {
    /// Most important first, so that a reply can leave out the last ones.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Always empty: each piece of evidence bears on one hypothesis at a time.
    hyperedges: [Edge; 0],
    /// The ids of the nodes, by their type.
    layers: BTreeMap<&'static str, Vec<String>>,
    metadata: GraphMetadata,
}

#[derive(Clone, Default, Serialize)]
struct GraphMetadata {
    nodes_left_out: usize,
}

#[derive(Clone, Serialize)]
pub struct Node {
    pub node_id: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: NodeType,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<[f64; 4]>,
    pub metadata: NodeMetadata,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum NodeMetadata {
    Plain {},
    Entry {
        entry_id: Option<Id>,
        source: Option<String>,
    },
    Hypothesis {
        entry_id: Option<Id>,
        origin: Provenance,
        prior: f64,
        posterior: f64,
        pruned: bool,
        merged: Vec<String>,
        audit: Vec<Weakness>,
    },
}

#[derive(Clone, Serialize)]
pub struct Edge {
    edge_id: String,
    pub source: String,
    pub target: String,
    pub edge_type: EdgeType,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    metadata: EdgeMetadata,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum EdgeMetadata {
    Plain {},
    Stance {
        likelihood_ratio: f64,
        origin: Provenance,
        stale: bool,
        disputed: bool,
    },
}

impl Graph {
    pub fn extract(question: &DecomposedQuestion, gathered: &Gathered) -> Self {
        let mut graph = Self::default();
        graph.add_node(
            ROOT_ID,
            &question.text,
            NodeType::Root,
            NodeMetadata::Plain {},
        );
        let beliefs = Extent::FULL.select(&gathered.beliefs);
        for belief in &beliefs {
            graph.add_belief(belief);
        }
        for (index, part) in question.parts.iter().enumerate() {
            let id = part_id(index);
            graph.add_node(&id, &part.text, NodeType::Part, NodeMetadata::Plain {});
            graph.add_edge(&id, ROOT_ID, EdgeType::PartOf);
        }
        graph.add_evidence_in_rounds(&beliefs);
        for entry in gathered.related.iter().take(Extent::FULL.related) {
            graph.add_related(entry);
        }
        graph.layers = ids_by_type(&graph.nodes);
        graph
    }

    /// Returns a graph of the first `max_nodes` nodes and the edges among them.
    pub fn truncated(&self, max_nodes: usize) -> Self {
        let nodes: Vec<Node> = self.nodes.iter().take(max_nodes).cloned().collect();
        let ids: HashSet<&String> = nodes.iter().map(|node| &node.node_id).collect();
        let edges = self
            .edges
            .iter()
            .filter(|edge| ids.contains(&edge.source) && ids.contains(&edge.target))
            .cloned()
            .collect();
        Self {
            layers: ids_by_type(&nodes),
            metadata: GraphMetadata {
                nodes_left_out: self.nodes.len() - nodes.len(),
            },
            nodes,
            edges,
            hyperedges: [],
        }
    }

    fn add_belief(&mut self, belief: &Belief) {
        let metadata = NodeMetadata::Hypothesis {
            entry_id: belief.name.parse().ok(),
            origin: belief.origin,
            prior: rounded(belief.prior()),
            posterior: belief.posterior(),
            pruned: belief.is_pruned(),
            merged: belief.merged.clone(),
            audit: Weakness::of(belief),
        };
        self.add_node(&belief.name, &belief.text, NodeType::Hypothesis, metadata);
        if let Some(node) = self.nodes.last_mut() {
            node.confidence = Some(audit::confidence(belief));
        }
        let parent_id = belief.part.map_or(ROOT_ID.into(), part_id);
        self.add_edge(&parent_id, &belief.name, EdgeType::Generates);
    }

    /// Gives each hypothesis its best evidence on either side before any gets its second best.
    fn add_evidence_in_rounds(&mut self, beliefs: &[&Belief]) {
        let mut sides = Vec::new();
        for belief in beliefs {
            for stance in Stance::ALL {
                sides.push((belief, belief.evidence_with(*stance)));
            }
        }
        for round in 0..MAX_EVIDENCE_PER_STANCE {
            for (belief, best_first) in &sides {
                if let Some(evidence) = best_first.get(round) {
                    self.add_evidence(belief, evidence);
                }
            }
        }
    }

    fn add_evidence(&mut self, belief: &Belief, evidence: &Evidence) {
        let id = match evidence.id {
            Some(entry_id) => entry_id.to_string(),
            None => format!("given{}", Id::derive(&[&normalize(&evidence.text)])),
        };
        let metadata = NodeMetadata::Entry {
            entry_id: evidence.id,
            source: evidence.source.as_deref().map(|source| excerpt(source, 40)),
        };
        self.add_node(&id, &evidence.text, NodeType::Evidence, metadata);

        let edge_type = match evidence.stance {
            Stance::Supports => EdgeType::Supportive,
            Stance::Contradicts => EdgeType::Contradictory,
        };
        self.add_edge(&id, &belief.name, edge_type);
        if let Some(edge) = self.edges.last_mut() {
            edge.confidence = Some(evidence.weight());
            edge.metadata = EdgeMetadata::Stance {
                likelihood_ratio: rounded(evidence.likelihood_ratio()),
                origin: evidence.origin,
                stale: evidence.is_stale,
                disputed: evidence.is_disputed,
            };
        }
    }

    fn add_related(&mut self, entry: &Entry) {
        let id = entry.id.to_string();
        let metadata = NodeMetadata::Entry {
            entry_id: Some(entry.id),
            source: None,
        };
        self.add_node(&id, &entry.text, NodeType::Related, metadata);
        self.add_edge(&id, ROOT_ID, EdgeType::Related);
    }

    /// Adds a node unless its id is there already: an entry that has two roles is one node.
    fn add_node(&mut self, id: &str, text: &str, kind: NodeType, metadata: NodeMetadata) {
        if self.nodes.iter().any(|node| node.node_id == id) {
            return;
        }
        self.nodes.push(Node {
            node_id: id.into(),
            label: excerpt(text, MAX_LABEL_CHARS),
            kind,
            confidence: None,
            metadata,
        });
    }

    fn add_edge(&mut self, source: &str, target: &str, edge_type: EdgeType) {
        self.edges.push(Edge {
            edge_id: format!("e{}", self.edges.len() + 1),
            source: source.into(),
            target: target.into(),
            edge_type,
            confidence: None,
            metadata: EdgeMetadata::Plain {},
        });
    }
}

/// Returns the node id of the question's part at `index`.
fn part_id(index: usize) -> String {
    format!("part{}", index + 1)
}

fn ids_by_type(nodes: &[Node]) -> BTreeMap<&'static str, Vec<String>> {
    let mut ids: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for node in nodes {
        ids.entry(node.kind.name())
            .or_default()
            .push(node.node_id.clone());
    }
    ids
}
