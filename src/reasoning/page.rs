//! A graph as a Markdown page with a Mermaid picture. No stored text can break out of its place.

use std::fmt::Write;

use super::graph::{EdgeType, Graph, NodeFacts};
use crate::model::excerpt;

pub fn render(query: &str, answer: &str, trace: &[String], graph: &Graph) -> String {
    let mut page = format!(
        "# {}\n\n{}\n\n```mermaid\nflowchart TD\n",
        prose(&excerpt(query, 200)),
        prose(answer)
    );
    for node in &graph.nodes {
        let belief = match node.metadata {
            NodeFacts::Hypothesis { posterior, .. } => format!(" ({posterior:.2})"),
            _ => String::new(),
        };
        let _ = writeln!(
            page,
            "  n_{}[\"{}\"]",
            node.node_id,
            label(&(excerpt(&node.label, 70) + &belief))
        );
    }
    for edge in &graph.edges {
        let arrow = match edge.edge_type {
            EdgeType::Supportive => "-- supports -->",
            EdgeType::Contradictory => "-- contradicts --x",
            EdgeType::Related => "-.-",
            EdgeType::PartOf | EdgeType::Generates => "---",
        };
        let _ = writeln!(page, "  n_{} {arrow} n_{}", edge.source, edge.target);
    }
    page += "```\n\n";
    page.extend(trace.iter().map(|stage| format!("- {stage}\n")));
    page
}

/// Mermaid spells any character as `#` with its number.
fn label(text: &str) -> String {
    let spelled = text.chars().map(
        |it| match it.is_alphanumeric() || " .,?()'-_/".contains(it) {
            true => it.to_string(),
            false => format!("#{};", u32::from(it)),
        },
    );
    spelled.collect()
}

fn prose(text: &str) -> String {
    let spelled = text.chars().map(|it| match it {
        '\\' | '`' | '~' | '<' | '>' | '[' | ']' | '*' | '_' | '#' | '|' | '&' => format!("\\{it}"),
        _ if it.is_control() && it != '\n' => '\u{FFFD}'.into(),
        _ => it.into(),
    });
    spelled.collect()
}
