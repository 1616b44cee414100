//! From a line to the commands in it, by tree-sitter's grammar of Bash.

use std::path::PathBuf;

use tree_sitter::{Node, Parser};

use super::command::{Direction, Redirection, SimpleCommand};
use super::words::{source_of, unquoted};
use super::wrappers::{self, Inner};
use crate::model::{Error, Result};

/// A here-document may hold a whole source file.
const MAX_BYTES: usize = 1 << 20;
/// Of the syntax tree, in which each `&&` is one level.
const MAX_DEPTH: usize = 400;
/// Of commands that run commands, as in `sudo env bash -c '…'`.
const MAX_WRAPPERS: usize = 8;

/// Returns each command that the line could run, in order. A wrapper such as `sudo` is followed
/// by the command that it runs. Of a line with a syntax error, it returns what can be made out.
pub fn parse(line: &str) -> Result<Vec<SimpleCommand>> {
    if line.len() > MAX_BYTES {
        return Err(Error::limit(format!(
            "A shell line may have {MAX_BYTES} bytes."
        )));
    }
    let mut walk = CommandWalk::default();
    walk.script(line)?;
    Ok(walk.commands)
}

#[derive(Default)]
struct CommandWalk {
    commands: Vec<SimpleCommand>,
    folder: PathBuf,
    /// What the stage before in a pipeline prints, if that is known.
    piped: Option<String>,
    depth: usize,
    wrappers: usize,
}

/// What a statement's redirections say.
#[derive(Default)]
struct Redirected {
    files: Vec<Redirection>,
    input: Option<String>,
    /// The grammar takes the `b` of `echo a > file b` for a part of the redirection.
    more_args: Vec<String>,
}

impl CommandWalk {
    fn script(&mut self, line: &str) -> Result<()> {
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .map_err(Error::internal)?;
        // The grammar wants a line end after a here-document's last line.
        let line = format!("{line}\n");
        let tree = parser
            .parse(&line, None)
            .ok_or_else(|| Error::internal("The shell parser gave up"))?;
        self.visit(tree.root_node(), &line, Redirected::default())
    }

    /// `redirected` belongs to the last command within `node`.
    fn visit(&mut self, node: Node, line: &str, redirected: Redirected) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Error::limit(format!(
                "A shell line may nest {MAX_DEPTH} deep."
            )));
        }
        match node.kind() {
            "command" | "declaration_command" | "unset_command" => {
                self.command(node, line, redirected)?;
            }
            "redirected_statement" => self.redirected_statement(node, line, redirected)?,
            "subshell" | "command_substitution" | "process_substitution" => {
                let folder = self.folder.clone();
                self.children(node, line, redirected)?;
                self.folder = folder;
            }
            _ => self.children(node, line, redirected)?,
        }
        self.depth -= 1;
        Ok(())
    }

    fn children(&mut self, node: Node, line: &str, mut redirected: Redirected) -> Result<()> {
        let children = named_children(node);
        for (index, child) in children.iter().enumerate() {
            if node.kind() == "pipeline" && index > 0 {
                self.piped = self.commands.last().and_then(SimpleCommand::output);
            }
            let is_last = index + 1 == children.len();
            let own = if is_last {
                std::mem::take(&mut redirected)
            } else {
                Redirected::default()
            };
            self.visit(*child, line, own)?;
        }
        // No command took it, as in `> file` or `[ -f a ] > file`.
        if !redirected.files.is_empty() {
            self.add(&[], redirected)?;
        }
        Ok(())
    }

    fn redirected_statement(
        &mut self,
        node: Node,
        line: &str,
        mut redirected: Redirected,
    ) -> Result<()> {
        let body = node.child_by_field_name("body");
        let mut others = named_children(node);
        others.retain(|child| Some(*child) != body);
        for redirection in &others {
            redirected.take_in(*redirection, line);
        }
        match body {
            Some(body) => self.visit(body, line, redirected)?,
            None => self.add(&[], redirected)?,
        }
        // They may hold substitutions, and a here-document holds the rest of its first line.
        for redirection in others {
            self.piped = self.commands.last().and_then(SimpleCommand::output);
            self.visit(redirection, line, Redirected::default())?;
            self.piped = None;
        }
        Ok(())
    }

    fn command(&mut self, node: Node, line: &str, mut redirected: Redirected) -> Result<()> {
        let piped = self.piped.take();
        let mut words = Vec::new();
        if node.kind() != "command" {
            words.extend(
                node.child(0)
                    .map(|keyword| source_of(keyword, line).to_owned()),
            );
        }
        for child in named_children(node) {
            // Substitutions run first.
            self.visit(child, line, Redirected::default())?;
            if child.kind().ends_with("_redirect") {
                redirected.take_in(child, line);
            } else if !(words.is_empty() && child.kind() == "variable_assignment") {
                words.push(unquoted(child, line));
            }
        }
        words.append(&mut redirected.more_args);
        redirected.input = redirected.input.or(piped);
        self.add(&words, redirected)
    }

    fn add(&mut self, words: &[String], redirected: Redirected) -> Result<()> {
        let mut command = SimpleCommand {
            redirections: redirected.files,
            input: redirected.input,
            ..SimpleCommand::new(words, self.folder.clone())
        };
        if matches!(command.program.as_str(), "cd" | "pushd") {
            let target = command.args.iter().find(|arg| !arg.starts_with('-'));
            self.folder.push(target.map_or("~", String::as_str));
        }
        let outer = command.clone();
        let inner = wrappers::inner(&outer).filter(|_| self.wrappers < MAX_WRAPPERS);
        command.is_wrapper = inner.is_some();
        self.commands.push(command);
        let Some(inner) = inner else { return Ok(()) };
        let folder = self.folder.clone();
        self.wrappers += 1;
        match inner {
            Inner::Words(words) => self.add(
                words,
                Redirected {
                    input: outer.input.clone(),
                    ..Redirected::default()
                },
            )?,
            Inner::Script(script) => self.script(&script)?,
        }
        self.wrappers -= 1;
        self.folder = folder;
        Ok(())
    }
}

impl Redirected {
    fn take_in(&mut self, node: Node, line: &str) {
        let children = named_children(node);
        match node.kind() {
            "file_redirect" => self.take_in_file(node, line),
            "herestring_redirect" => self.input = children.last().map(|word| unquoted(*word, line)),
            "heredoc_redirect" => {
                for child in children {
                    match child.kind() {
                        "heredoc_body" => self.input = Some(source_of(child, line).into()),
                        "file_redirect" => self.take_in_file(child, line),
                        "word" | "string" | "raw_string" | "concatenation" => {
                            self.more_args.push(unquoted(child, line));
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn take_in_file(&mut self, node: Node, line: &str) {
        let mut cursor = node.walk();
        let operator = node.children(&mut cursor).find(|child| !child.is_named());
        let mut words = node
            .children_by_field_name("destination", &mut cursor)
            .map(|word| unquoted(word, line));
        let path = words.next();
        self.more_args.extend(words);
        let direction = match operator.map(|operator| operator.kind()) {
            Some("<") => Direction::Read,
            Some(">" | ">|" | "&>") => Direction::Overwrite,
            Some(">>" | "&>>") => Direction::Append,
            // The others copy or close a descriptor.
            _ => return,
        };
        self.files
            .extend(path.map(|path| Redirection { path, direction }));
    }
}

fn named_children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor).collect()
}
