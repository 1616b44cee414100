//! A reasoning graph as SVG: the question on the left, then its parts, the hypotheses, and their
//! evidence.

use std::collections::HashMap;

use maud::{Markup, html};

use super::parts::entry_address;
use crate::model::excerpt;
use crate::reasoning::{EdgeType, NodeType, SavedGraph, SavedNode};

/// The most important nodes come first, and no more than this can be taken in.
const MAX_NODES: usize = 40;
const NODE_WIDTH: usize = 200;
const NODE_HEIGHT: usize = 76;
const COLUMN_STEP: usize = NODE_WIDTH + 48;
const ROW_STEP: usize = NODE_HEIGHT + 12;
const MARGIN: usize = 4;
/// In widths of a Latin letter.
const LINE_WIDTH: usize = 27;
const LINES: usize = 3;

/// The top left corner of a node.
#[derive(Clone, Copy)]
struct Corner {
    x: usize,
    y: usize,
}

pub fn picture(graph: &SavedGraph) -> Markup {
    let nodes = &graph.nodes[..graph.nodes.len().min(MAX_NODES)];
    let corners = lay_out(nodes, graph);
    let extent = |of: fn(&Corner) -> usize| corners.values().map(of).max().unwrap_or(0) + MARGIN;
    let width = extent(|corner| corner.x + NODE_WIDTH);
    let height = extent(|corner| corner.y + NODE_HEIGHT);
    html! {
        div.graph tabindex="0" role="group" aria-label={"The graph of: " (graph.question())} {
            svg width=(width) height=(height) viewBox={"0 0 " (width) " " (height)} {
                @for edge in &graph.edges {
                    @if let (Some(from), Some(to)) = (corners.get(&*edge.source), corners.get(&*edge.target)) {
                        path class={"edge " (edge.edge_type)} d=(curve(*from, *to)) {}
                    }
                }
                @for node in nodes {
                    @if let Some(corner) = corners.get(&*node.node_id) { (linked_node(node, *corner, graph)) }
                }
            }
        }
        p.meta {
            span.key.supportive { "supports" }
            span.key.contradictory { "contradicts" }
            @if graph.nodes.len() > nodes.len() { span { (graph.nodes.len() - nodes.len()) " lesser nodes are not drawn." } }
        }
    }
}

/// Gives each type of node a column. A node stands near the first one to its left that it is
/// joined to, so that few edges cross.
fn lay_out<'a>(nodes: &'a [SavedNode], graph: &SavedGraph) -> HashMap<&'a str, Corner> {
    let mut columns: [Vec<&SavedNode>; 4] = Default::default();
    for node in nodes {
        let column = match node.kind {
            NodeType::Root => 0,
            NodeType::Part | NodeType::Related => 1,
            NodeType::Hypothesis => 2,
            NodeType::Evidence => 3,
        };
        columns[column].push(node);
    }
    let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
    let mut corners: HashMap<&str, Corner> = HashMap::new();
    for (position, column) in columns
        .iter_mut()
        .filter(|column| !column.is_empty())
        .enumerate()
    {
        column.sort_by_cached_key(|node| {
            let outgoing = graph
                .edges
                .iter()
                .filter(|edge| edge.source == node.node_id);
            let incoming = graph
                .edges
                .iter()
                .filter(|edge| edge.target == node.node_id);
            let neighbours = outgoing
                .map(|edge| &edge.target)
                .chain(incoming.map(|edge| &edge.source));
            let nearest = neighbours.filter_map(|id| corners.get(id.as_str()));
            nearest
                .map(|corner| (usize::MAX - corner.x, corner.y))
                .min()
        });
        let top = MARGIN + (rows - column.len()) * ROW_STEP / 2;
        for (row, node) in column.iter().enumerate() {
            let corner = Corner {
                x: MARGIN + position * COLUMN_STEP,
                y: top + row * ROW_STEP,
            };
            corners.insert(&node.node_id, corner);
        }
    }
    corners
}

fn curve(one: Corner, other: Corner) -> String {
    let (left, right) = if one.x <= other.x {
        (one, other)
    } else {
        (other, one)
    };
    let (start_x, end_x) = (left.x + NODE_WIDTH, right.x);
    let (start_y, end_y) = (left.y + NODE_HEIGHT / 2, right.y + NODE_HEIGHT / 2);
    let middle = (start_x + end_x) / 2;
    format!("M{start_x} {start_y}C{middle} {start_y} {middle} {end_y} {end_x} {end_y}")
}

fn linked_node(node: &SavedNode, corner: Corner, graph: &SavedGraph) -> Markup {
    let drawn = html! {
        g class={"node " (node.kind)} transform={"translate(" (corner.x) " " (corner.y) ")"} {
            title { (node.label) }
            rect width=(NODE_WIDTH) height=(NODE_HEIGHT) rx="8" {}
            text.role x="10" y="17" { (role_of(node, graph)) }
            @for (row, line) in wrapped(&node.label).iter().enumerate() {
                text x="10" y=(35 + 15 * row) { (line) " " }
            }
        }
    };
    match node.metadata.entry_id {
        Some(id) => html! { a href=(entry_address(id)) { (drawn) } },
        None => drawn,
    }
}

/// Says in words what the colours and lines say.
fn role_of(node: &SavedNode, graph: &SavedGraph) -> String {
    let has_edge = |kind| {
        graph
            .edges
            .iter()
            .any(|edge| edge.source == node.node_id && edge.edge_type == kind)
    };
    let role = match node.kind {
        NodeType::Root => "Question",
        NodeType::Part => "Part",
        NodeType::Hypothesis if node.metadata.pruned => "Ruled out",
        NodeType::Hypothesis => "Hypothesis",
        NodeType::Related => "Related",
        NodeType::Evidence => match (
            has_edge(EdgeType::Supportive),
            has_edge(EdgeType::Contradictory),
        ) {
            (true, false) => "Evidence for",
            (false, true) => "Evidence against",
            _ => "Evidence",
        },
    };
    match node.metadata.posterior {
        Some(posterior) => format!("{role}, {:.0}%", posterior * 100.0),
        None => role.into(),
    }
}

/// Breaks a label into lines, at spaces where it can. SVG breaks none by itself.
fn wrapped(label: &str) -> Vec<String> {
    // East Asian scripts and emoji are about twice as wide.
    let width_of = |text: &str| {
        text.chars()
            .map(|letter| if letter >= '\u{2E80}' { 2 } else { 1 })
            .sum::<usize>()
    };
    let mut lines = Vec::new();
    let mut line = String::new();
    for letter in excerpt(label, LINES * LINE_WIDTH + 1).chars() {
        line.push(letter);
        if width_of(&line) > LINE_WIDTH {
            let end = line
                .rfind(' ')
                .map_or(line.len() - letter.len_utf8(), |space| space + 1);
            let rest = line.split_off(end);
            lines.push(std::mem::replace(&mut line, rest));
        }
    }
    lines.push(line);
    if lines.len() > LINES {
        lines.truncate(LINES);
        lines[LINES - 1] = format!("{}…", lines[LINES - 1].trim_end());
    }
    lines
}
