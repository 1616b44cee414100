//! The tokens of a syntax tree: all that is left of the code without its comments and layout.
//!
//! Hashes of tokens are committed, so the rules here are part of the file format.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64;

use super::language::Language;

/// Each is one token, whatever the grammar sees within it.
const LITERALS: [&str; 9] = [
    "string",
    "string_literal",
    "raw_string_literal",
    "interpreted_string_literal",
    "template_string",
    "char_literal",
    "character_literal",
    "rune_literal",
    "regex",
];
/// A comma after their only item makes them what they are.
const TUPLES: [&str; 7] = [
    "tuple",
    "tuple_expression",
    "tuple_pattern",
    "tuple_type",
    "expression_list",
    "pattern_list",
    "expression_statement",
];

pub struct Token {
    pub hash: u64,
    pub role: TokenRole,
    /// Counted from 1.
    pub first_line: usize,
    pub last_line: usize,
    /// How many Python blocks are around it.
    pub depth: usize,
    pub(super) start_byte: usize,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.hash == xxh3_64(text.as_bytes())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenRole {
    /// An opening bracket.
    Opener,
    Closer,
    /// A comma or a semicolon.
    Separator,
    /// Stands for the end of a block or statement that only layout shows. It holds the index of
    /// that one's first token.
    End(usize),
    Other,
}

/// Gathers tokens as a walk enters and leaves nodes.
pub struct Tokenizer<'a> {
    language: Language,
    source: &'a str,
    tokens: Vec<Token>,
    /// All of the source before this byte is dealt with.
    done: usize,
    depth: usize,
}

impl<'a> Tokenizer<'a> {
    pub fn new(language: Language, source: &'a str) -> Self {
        Self {
            language,
            source,
            tokens: Vec::new(),
            done: 0,
            depth: 0,
        }
    }

    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    pub fn finish(self) -> Vec<Token> {
        self.tokens
    }

    /// Returns whether the walk must go on to the node's children.
    pub fn enter(&mut self, node: Node, parent: Option<Node>) -> bool {
        let is_ignored = self.is_comment(node) || self.is_optional_punctuation(node, parent);
        let is_literal = node.is_named() && LITERALS.contains(&node.kind());
        if !is_ignored && !is_literal && node.child_count() > 0 {
            self.depth += usize::from(self.is_python_block(node));
            return true;
        }
        let line = node.start_position().row + 1;
        self.push_hidden_text(node.start_byte(), line);
        self.done = self.done.max(node.end_byte());
        if is_ignored {
            return false;
        }
        let text = self.text(node.byte_range());
        match node.kind() {
            "string" if is_literal => self.push(&without_quote_style(text), node),
            "jsx_text" => self.push_words(text, node.start_byte(), line),
            "preproc_arg" => {
                let code = text.split(" //").next().unwrap_or_default();
                self.push_words(code, node.start_byte(), line);
            }
            _ if text.trim().is_empty() => {}
            _ => self.push(text, node),
        }
        false
    }

    /// Takes a node whose children were walked, and the count of tokens before it.
    pub fn leave(&mut self, node: Node, first: usize) {
        let is_block = self.is_python_block(node);
        self.depth -= usize::from(is_block);
        let kind = node.kind();
        let is_statement = self.language.has_optional_semicolons()
            && (kind.ends_with("_statement") || kind.ends_with("_declaration"))
            // These only wrap another, which has its own end.
            && kind != "export_statement"
            && self.tokens.len() > first;
        if (is_block || is_statement)
            && let Some(last) = self.tokens.last()
        {
            self.tokens.push(Token {
                hash: xxh3_64(if is_block { b"\0block" } else { b"\0end" }),
                role: TokenRole::End(first),
                first_line: last.last_line,
                ..*last
            });
        }
    }

    fn text(&self, bytes: Range<usize>) -> &'a str {
        self.source.get(bytes).unwrap_or_default()
    }

    fn is_python_block(&self, node: Node) -> bool {
        self.language == Language::Python && node.kind() == "block"
    }

    fn is_comment(&self, node: Node) -> bool {
        match node.kind() {
            "expression_statement" if self.language == Language::Python => {
                node.child_count() == 1 && node.child(0).is_some_and(|only| self.is_docstring(only))
            }
            // `{/* a comment in JSX */}`
            "jsx_expression" => code_children(node) == 0,
            kind => kind.ends_with("comment") || kind == "line_continuation",
        }
    }

    fn is_docstring(&self, node: Node) -> bool {
        node.kind() == "string" && !self.text(node.byte_range()).starts_with(['f', 'F'])
    }

    /// Returns whether it is a comma or semicolon that a formatter may add or drop.
    fn is_optional_punctuation(&self, node: Node, parent: Option<Node>) -> bool {
        let Some(parent) = parent else { return false };
        match node.kind() {
            ";" => {
                self.language.has_optional_semicolons()
                    && !matches!(parent.kind(), "for_statement" | "for_clause")
            }
            "," if matches!(parent.kind(), "interface_body" | "object_type") => true,
            "," if TUPLES.contains(&parent.kind()) && code_children(parent) == 1 => false,
            "," if parent.kind() == "subscript" && code_children(parent) == 2 => false,
            "," => self.is_last_in_list(node, parent),
            _ => false,
        }
    }

    fn is_last_in_list(&self, comma: Node, list: Node) -> bool {
        let rest = self.text(comma.end_byte()..list.end_byte()).trim_start();
        if !rest.starts_with(['/', '#']) {
            return rest.is_empty() || rest.starts_with([')', ']', '}', '>', ';']);
        }
        let mut next = comma.next_sibling();
        while let Some(comment) = next.filter(Node::is_extra) {
            next = comment.next_sibling();
        }
        next.is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">" | ";"))
    }

    /// A grammar may leave some text out of its tree, and a change to that counts too.
    fn push_hidden_text(&mut self, until: usize, line_there: usize) {
        let hidden = self.text(self.done..until);
        if !hidden.trim().is_empty() {
            let line = line_there.saturating_sub(hidden.matches('\n').count());
            self.push_words(hidden, self.done, line);
        }
    }

    fn push_words(&mut self, text: &str, start_byte: usize, first_line: usize) {
        for (line, text) in (first_line..).zip(text.split('\n')) {
            for word in text.trim_end_matches('\\').split_whitespace() {
                self.tokens.push(Token {
                    hash: xxh3_64(word.as_bytes()),
                    role: TokenRole::Other,
                    first_line: line,
                    last_line: line,
                    depth: self.depth,
                    start_byte,
                });
            }
        }
    }

    fn push(&mut self, text: &str, node: Node) {
        self.tokens.push(Token {
            hash: xxh3_64(text.as_bytes()),
            role: match text {
                "(" | "[" | "{" => TokenRole::Opener,
                ")" | "]" | "}" => TokenRole::Closer,
                "," | ";" => TokenRole::Separator,
                _ => TokenRole::Other,
            },
            first_line: node.start_position().row + 1,
            last_line: node.end_position().row + 1,
            depth: self.depth,
            start_byte: node.start_byte(),
        });
    }
}

/// Counts the named children that are no comments.
fn code_children(node: Node) -> usize {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|child| !child.is_extra()).count()
}

/// Spells a string of Python or JavaScript the same whichever quotes it has.
fn without_quote_style(literal: &str) -> Cow<'_, str> {
    let Some(start) = literal.find(['"', '\'']) else {
        return literal.into();
    };
    let (prefix, quoted) = literal.split_at(start);
    let is_triple = quoted.starts_with("\"\"\"") || quoted.starts_with("'''");
    let width = if is_triple { 3 } else { 1 };
    let content = quoted
        .get(width..quoted.len().saturating_sub(width))
        .unwrap_or(quoted);
    let prefix = prefix.to_lowercase();
    if prefix.contains('r') {
        return format!("{prefix}\"{content}").into();
    }
    let pieces: Vec<String> = content
        .split("\\\\")
        .map(|piece| piece.replace("\\'", "'").replace("\\\"", "\""))
        .collect();
    format!("{prefix}\"{}", pieces.join("\\\\")).into()
}
