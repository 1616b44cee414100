//! One walk over a file's syntax tree, which yields its tokens and its definitions.

use std::ops::{Range, RangeInclusive};

use tree_sitter::{Node, Parser};

use super::definitions::{self, DefinitionReader, Sort};
use super::language::Language;
use super::symbols::{self, Symbol, SymbolDefinition};
use super::tokens::{Token, TokenRole, Tokenizer};

/// A larger file is generated, and would take seconds to parse.
const MAX_BYTES: usize = 1 << 20;
/// Of definitions within definitions. Each holds the names of all around it.
const MAX_NESTING: usize = 32;

pub struct CodeOutline {
    pub tokens: Vec<Token>,
    definitions: Vec<SymbolDefinition>,
    /// The lines that the grammar could not make out.
    errors: Vec<RangeInclusive<usize>>,
}

impl CodeOutline {
    /// Returns `None` for a file that is too large. `source` has no BOM and no CRLF.
    pub fn parse(language: Language, source: &str) -> Option<Self> {
        if source.len() > MAX_BYTES {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).ok()?;
        // Some grammars want a line end after the last line.
        let source = format!("{source}\n");
        let tree = parser.parse(&source, None)?;
        let mut walk = Walk::new(language, &source);
        let mut cursor = tree.walk();
        // A loop and not recursion, since a chain of operators nests as deep as it is long.
        loop {
            if walk.enter(cursor.node()) && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(walk.finish());
                }
                walk.leave();
            }
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn has_errors_in(&self, lines: &RangeInclusive<usize>) -> bool {
        let mut errors = self.errors.iter();
        errors.any(|error| error.start() <= lines.end() && lines.start() <= error.end())
    }

    /// Returns all symbols, in the order of the file.
    pub fn symbols(&self) -> Vec<Symbol<'_>> {
        symbols::grouped(self.definitions.iter())
    }

    /// Returns each symbol that `name` could mean, the likeliest first.
    pub fn symbols_like(&self, name: &str) -> Vec<Symbol<'_>> {
        let ranked = symbols::ranked(&self.definitions, name);
        ranked.into_iter().map(|(_, symbol)| symbol).collect()
    }

    /// Returns the symbols that `name` fits best. A full name wins over the end of a longer one.
    pub fn symbols_named(&self, name: &str) -> Vec<Symbol<'_>> {
        let mut ranked = symbols::ranked(&self.definitions, name);
        let best = ranked.first().map(|(fit, _)| *fit);
        ranked.retain(|(fit, _)| Some(*fit) == best);
        ranked.into_iter().map(|(_, symbol)| symbol).collect()
    }

    /// Returns a name that means this symbol alone, if there is one.
    pub fn unique_name(&self, symbol: &Symbol) -> Option<String> {
        let names = [symbol.name(), symbol.long_name()];
        names.into_iter().find(
            |name| matches!(&self.symbols_named(name)[..], [only] if only.lines() == symbol.lines()),
        )
    }

    /// Returns the indexes of the tokens on these lines. It is `None` if they have none, or have
    /// only a part of one, such as a long string.
    pub fn tokens_on(&self, lines: &RangeInclusive<usize>) -> Option<Range<usize>> {
        let tokens = &self.tokens;
        let start = tokens.partition_point(|token| token.last_line < *lines.start());
        let mut end = tokens.partition_point(|token| token.first_line <= *lines.end());
        // The end of a block that began further up says nothing about these lines.
        while end > start && matches!(tokens[end - 1].role, TokenRole::End(first) if first < start)
        {
            end -= 1;
        }
        let run = tokens.get(start..end)?;
        let is_whole =
            lines.contains(&run.first()?.first_line) && lines.contains(&run.last()?.last_line);
        is_whole.then_some(start..end)
    }

    /// Returns the lines of a run of tokens, which is not empty.
    pub fn lines_of(&self, run: &Range<usize>) -> RangeInclusive<usize> {
        self.tokens[run.start].first_line..=self.tokens[run.end - 1].last_line
    }
}

/// A node that the walk is within.
struct OpenNode<'a> {
    node: Node<'a>,
    first_token: usize,
    /// Where its definition starts, with its attributes and wrappers.
    start_byte: usize,
    /// Where the attributes start that wait for its next child.
    attributes_start: Option<usize>,
    /// The column at which its statements start, for a Python block.
    column: Option<usize>,
    is_in_function: bool,
    of_trait: Option<&'a str>,
    /// How many names the scope had outside it.
    outer_names: usize,
    /// The definitions that it makes.
    defines: Range<usize>,
}

struct Walk<'a> {
    reader: DefinitionReader<'a>,
    tokenizer: Tokenizer<'a>,
    frames: Vec<OpenNode<'a>>,
    scope: Vec<&'a str>,
    /// Until the walk ends, the start of each one's `tokens` is a byte.
    definitions: Vec<SymbolDefinition>,
    errors: Vec<RangeInclusive<usize>>,
}

impl<'a> Walk<'a> {
    fn new(language: Language, source: &'a str) -> Self {
        Self {
            reader: DefinitionReader { language, source },
            tokenizer: Tokenizer::new(language, source),
            frames: Vec::new(),
            scope: Vec::new(),
            definitions: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Returns whether the node's children are to be walked.
    fn enter(&mut self, node: Node<'a>) -> bool {
        if node.is_error() || node.is_missing() || self.is_misindented(node) {
            let lines = node.start_position().row + 1..=node.end_position().row + 1;
            self.errors.push(lines);
        }
        let start_byte = self.start_with_attributes(node);
        let first_token = self.tokenizer.count();
        let parent = self.frames.last();
        if !self.tokenizer.enter(node, parent.map(|frame| frame.node)) {
            return false;
        }
        let mut frame = OpenNode {
            node,
            first_token,
            start_byte,
            attributes_start: None,
            column: None,
            is_in_function: parent.is_some_and(|frame| frame.is_in_function)
                || definitions::is_function(node),
            of_trait: parent.and_then(|frame| frame.of_trait),
            outer_names: self.scope.len(),
            defines: 0..0,
        };
        if self.scope.len() < MAX_NESTING {
            self.define(&mut frame);
        }
        self.frames.push(frame);
        true
    }

    fn define(&mut self, frame: &mut OpenNode<'a>) {
        let Some(defined) = self.reader.read(frame.node, frame.is_in_function) else {
            return;
        };
        self.scope.extend(defined.owner);
        let first = self.definitions.len();
        if defined.sort != Sort::Scope {
            for name in &defined.names {
                let path = self.scope.iter().chain([name]);
                self.definitions.push(SymbolDefinition {
                    path: path.map(|step| (*step).to_owned()).collect(),
                    of_trait: frame.of_trait.map(String::from),
                    sort: defined.sort,
                    tokens: frame.start_byte..0,
                    lines: 0..=0,
                    name_line: name_line(frame.node),
                });
            }
        }
        frame.defines = first..self.definitions.len();
        frame.is_in_function |= matches!(defined.sort, Sort::Function | Sort::Overload);
        frame.of_trait = defined.of_trait;
        self.scope.extend(defined.names.first());
    }

    fn leave(&mut self) {
        let Some(frame) = self.frames.pop() else {
            return;
        };
        self.tokenizer.leave(frame.node, frame.first_token);
        self.scope.truncate(frame.outer_names);
        for definition in &mut self.definitions[frame.defines] {
            definition.tokens.end = self.tokenizer.count();
        }
    }

    fn start_with_attributes(&mut self, node: Node) -> usize {
        let start = node.start_byte();
        let Some(parent) = self.frames.last_mut() else {
            return start;
        };
        if definitions::is_attribute(node) {
            parent.attributes_start.get_or_insert(start);
        } else if definitions::is_wrapper(parent.node) {
            return parent.start_byte;
        } else if !node.is_extra() {
            return parent.attributes_start.take().unwrap_or(start);
        }
        start
    }

    /// Python refuses a statement that is out of line with its block, though the grammar takes it.
    fn is_misindented(&mut self, node: Node) -> bool {
        let Some(parent) = self.frames.last_mut() else {
            return false;
        };
        if self.reader.language != Language::Python
            || !matches!(parent.node.kind(), "block" | "module")
            || node.is_extra()
        {
            return false;
        }
        let column = node.start_position().column;
        let indent = node.start_byte().saturating_sub(column)..node.start_byte();
        let before = self.reader.source.get(indent).unwrap_or_default();
        before.trim().is_empty() && *parent.column.get_or_insert(column) != column
    }

    fn finish(self) -> CodeOutline {
        let mut outline = CodeOutline {
            tokens: self.tokenizer.finish(),
            definitions: Vec::new(),
            errors: self.errors,
        };
        for mut definition in self.definitions {
            let start_byte = definition.tokens.start;
            let tokens = &outline.tokens;
            definition.tokens.start = tokens.partition_point(|token| token.start_byte < start_byte);
            if !definition.tokens.is_empty() {
                definition.lines = outline.lines_of(&definition.tokens);
                outline.definitions.push(definition);
            }
        }
        outline
    }
}

fn name_line(node: Node) -> usize {
    let name = node.child_by_field_name("name").unwrap_or(node);
    name.start_position().row + 1
}
