//! Renders a graph as a Markdown page with a Mermaid diagram. All stored text is escaped, so that
//! none can add markup.

use super::graph::{Edge, EdgeType, Graph, Node, NodeMetadata};
use crate::model::excerpt;

pub fn render(query: &str, answer: &str, trace: &[String], graph: &Graph) -> String {
    let title = escape_markdown(&excerpt(query, 200));
    let answer = escape_markdown(answer);
    let mut page = format!("# {title}\n\n{answer}\n\n```mermaid\nflowchart TD\n");
    for node in &graph.nodes {
        page += &node_line(node);
    }
    for edge in &graph.edges {
        page += &edge_line(edge);
    }
    page += "```\n\n";
    for stage in trace {
        page += &format!("- {stage}\n");
    }
    page
}

fn node_line(node: &Node) -> String {
    let mut label = excerpt(&node.label, 70);
    if let NodeMetadata::Hypothesis { posterior, .. } = node.metadata {
        label += &format!(" ({posterior:.2})");
    }
    format!("  n_{}[\"{}\"]\n", node.node_id, escape_mermaid(&label))
}

fn edge_line(edge: &Edge) -> String {
    let arrow = match edge.edge_type {
        EdgeType::Supportive => "-- supports -->",
        EdgeType::Contradictory => "-- contradicts --x",
        EdgeType::Related => "-.-",
        EdgeType::PartOf | EdgeType::Generates => "---",
    };
    format!("  n_{} {arrow} n_{}\n", edge.source, edge.target)
}

/// Writes each character that is not known to be safe as a Mermaid entity code, such as `#34;`.
fn escape_mermaid(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_alphanumeric() || " .,?()'-_/".contains(character) {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' | '`' | '~' | '<' | '>' | '[' | ']' | '*' | '_' | '#' | '|' | '&' => {
                escaped.push('\\');
                escaped.push(character);
            }
            '\n' => escaped.push(character),
            _ if character.is_control() => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
