//! From a word as it is typed to the word that a program is given.

use tree_sitter::Node;

pub fn source_of<'a>(node: Node, line: &'a str) -> &'a str {
    line.get(node.byte_range()).unwrap_or_default()
}

/// Takes off quotes and backslashes. It expands nothing.
pub fn unquoted(node: Node, line: &str) -> String {
    let source = source_of(node, line);
    let inside = |opening: usize| {
        source
            .get(opening..source.len().saturating_sub(1))
            .unwrap_or_default()
    };
    match node.kind() {
        "word" => unescaped(source, |_| true),
        "raw_string" => inside(1).into(),
        "string" => unescaped(inside(1), |letter| "$`\"\\\n".contains(letter)),
        "ansi_c_string" => inside(2)
            .replace("\\n", "\n")
            .replace("\\t", "\t")
            .replace("\\'", "'"),
        "concatenation" | "command_name" => {
            let mut cursor = node.walk();
            node.children(&mut cursor)
                .map(|part| unquoted(part, line))
                .collect()
        }
        _ => source.into(),
    }
}

fn unescaped(text: &str, is_escapable: fn(char) -> bool) -> String {
    let mut result = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letters.next_if(|next| letter == '\\' && is_escapable(*next)) {
            Some('\n') => {}
            Some(escaped) => result.push(escaped),
            None => result.push(letter),
        }
    }
    result
}
