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
    // Mermaid refuses an empty label.
    if label.is_empty() {
        label.clone_from(&node.node_id);
    }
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
        if is_safe_in_label(character, &escaped) {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}

/// Quotes do not protect all of a label: Mermaid looks into them for a statement such as
/// `direction LR`, and reads what they hold as Markdown.
fn is_safe_in_label(character: char, label_so_far: &str) -> bool {
    match character {
        // It could start a list.
        _ if label_so_far.is_empty() => character.is_alphabetic(),
        ' ' => !label_so_far.ends_with("direction"),
        // It would make a link.
        '.' => !label_so_far.ends_with("www"),
        _ => character.is_alphanumeric() || ",?()'-/".contains(character),
    }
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

#[cfg(test)]
mod tests {
    use super::escape_mermaid;

    #[test]
    fn a_label_holds_no_statement_and_no_markdown() {
        for (text, escaped) in [
            ("It sets direction LR", "It sets direction#32;LR"),
            ("A redirection TBD", "A redirection#32;TBD"),
            ("1. __init__", "#49;. #95;#95;init#95;#95;"),
            ("- www.example.com", "#45; www#46;example.com"),
            ("Größe, 大小 (2.5)?", "Größe, 大小 (2.5)?"),
        ] {
            assert_eq!(escape_mermaid(text), escaped);
        }
    }
}
