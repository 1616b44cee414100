//! The part of the reasoning that matters, as nodes and edges.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::answer::{shown, shown_related};
use super::audit::{self, Weakness};
use super::belief::{Belief, Evidence, Origin, rounded};
use super::gather::Found;
use super::question::{Question, sameness};
use crate::model::{Id, Stance, excerpt, word_enum};

const LABEL_CHARS: usize = 120;
const EVIDENCE_PER_STANCE: usize = 10;
const ROOT: &str = "root";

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

/// Nodes are in the order in which they deserve room.
#[derive(Clone, Default, Serialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Always empty: each piece of evidence bears on one hypothesis at a time.
    hyperedges: [Edge; 0],
    layers: BTreeMap<&'static str, Vec<String>>,
    metadata: GraphFacts,
}

#[derive(Clone, Default, Serialize)]
struct GraphFacts {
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
    pub metadata: NodeFacts,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum NodeFacts {
    Plain {},
    Entry {
        entry_id: Option<Id>,
        source: Option<String>,
    },
    Hypothesis {
        entry_id: Option<Id>,
        origin: Origin,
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
    metadata: EdgeFacts,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum EdgeFacts {
    Plain {},
    Stance {
        likelihood_ratio: f64,
        origin: Origin,
        stale: bool,
        disputed: bool,
    },
}

impl Graph {
    pub fn extract(question: &Question, found: &Found) -> Self {
        let mut graph = Self::default();
        let part_id = |place: usize| format!("part{}", place + 1);
        graph.node(ROOT, &question.text, NodeType::Root, NodeFacts::Plain {});
        for belief in shown(&found.beliefs) {
            graph.belief(belief);
            graph.edge(
                &belief.part.map_or(ROOT.into(), part_id),
                &belief.name,
                EdgeType::Generates,
            );
        }
        for (place, part) in question.parts.iter().enumerate() {
            graph.node(
                &part_id(place),
                &part.text,
                NodeType::Part,
                NodeFacts::Plain {},
            );
            graph.edge(&part_id(place), ROOT, EdgeType::PartOf);
        }
        // Each hypothesis gets its best evidence on either side before any gets its second best.
        let sides: Vec<_> = shown(&found.beliefs)
            .flat_map(|it| {
                Stance::ALL
                    .iter()
                    .map(move |side| (it, it.with_stance(*side)))
            })
            .collect();
        for turn in 0..EVIDENCE_PER_STANCE {
            sides.iter().for_each(|(belief, side)| {
                side.get(turn)
                    .into_iter()
                    .for_each(|it| graph.evidence(belief, it))
            });
        }
        for entry in shown_related(found) {
            let facts = NodeFacts::Entry {
                entry_id: Some(entry.id),
                source: None,
            };
            graph.node(&entry.id.to_string(), &entry.text, NodeType::Related, facts);
            graph.edge(&entry.id.to_string(), ROOT, EdgeType::Related);
        }
        graph.first(usize::MAX)
    }

    /// The first nodes, and the edges among them.
    pub fn first(&self, most_nodes: usize) -> Self {
        let nodes: Vec<Node> = self.nodes.iter().take(most_nodes).cloned().collect();
        let ids: HashSet<&String> = nodes.iter().map(|node| &node.node_id).collect();
        let edges = self
            .edges
            .iter()
            .filter(|it| ids.contains(&it.source) && ids.contains(&it.target))
            .cloned()
            .collect();
        let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        nodes.iter().for_each(|node| {
            layers
                .entry(node.kind.name())
                .or_default()
                .push(node.node_id.clone())
        });
        let metadata = GraphFacts {
            nodes_left_out: self.nodes.len() - nodes.len(),
        };
        Self {
            nodes,
            edges,
            hyperedges: [],
            layers,
            metadata,
        }
    }

    fn belief(&mut self, belief: &Belief) {
        let facts = NodeFacts::Hypothesis {
            entry_id: belief.name.parse().ok(),
            origin: belief.origin,
            prior: rounded(belief.prior()),
            posterior: belief.posterior(),
            pruned: belief.is_pruned(),
            merged: belief.merged.clone(),
            audit: Weakness::of(belief),
        };
        self.node(&belief.name, &belief.text, NodeType::Hypothesis, facts);
        self.nodes
            .last_mut()
            .into_iter()
            .for_each(|node| node.confidence = Some(audit::confidence(belief)));
    }

    fn evidence(&mut self, belief: &Belief, evidence: &Evidence) {
        let id = evidence.id.map_or_else(
            || format!("given{}", Id::derive(&[&sameness(&evidence.text)])),
            |id| id.to_string(),
        );
        let source = evidence.source.as_deref().map(|source| excerpt(source, 40));
        self.node(
            &id,
            &evidence.text,
            NodeType::Evidence,
            NodeFacts::Entry {
                entry_id: evidence.id,
                source,
            },
        );
        let kind = if evidence.stance == Stance::Supports {
            EdgeType::Supportive
        } else {
            EdgeType::Contradictory
        };
        self.edge(&id, &belief.name, kind);
        if let Some(edge) = self.edges.last_mut() {
            let (likelihood_ratio, origin) =
                (rounded(evidence.likelihood_ratio()), evidence.origin);
            edge.confidence = Some(evidence.weight());
            edge.metadata = EdgeFacts::Stance {
                likelihood_ratio,
                origin,
                stale: evidence.is_stale,
                disputed: evidence.is_disputed,
            };
        }
    }

    /// An entry that has two roles is one node.
    fn node(&mut self, id: &str, text: &str, kind: NodeType, metadata: NodeFacts) {
        if self.nodes.iter().all(|node| node.node_id != id) {
            self.nodes.push(Node {
                node_id: id.into(),
                label: excerpt(text, LABEL_CHARS),
                kind,
                confidence: None,
                metadata,
            });
        }
    }

    fn edge(&mut self, source: &str, target: &str, edge_type: EdgeType) {
        let (edge_id, source, target) = (
            format!("e{}", self.edges.len() + 1),
            source.into(),
            target.into(),
        );
        self.edges.push(Edge {
            edge_id,
            source,
            target,
            edge_type,
            confidence: None,
            metadata: EdgeFacts::Plain {},
        });
    }
}
