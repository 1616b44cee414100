//! Which nodes of each grammar define something, and under what name.
//!
//! The grammars' own tag queries leave out constants, constructors and more, and take
//! milliseconds to compile.

use tree_sitter::Node;

use super::language::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// Variables within it are local, and no definitions.
    Function,
    /// A function that may share its name with an unrelated one, as in Java.
    Overload,
    /// A type, a module, a constant or a macro.
    Item,
    /// A field or a prototype. Any other definition of its name comes first.
    Minor,
    /// It only lends its name to what it holds, as Rust's `impl` does.
    Scope,
}

/// What one node defines.
pub struct Defined<'a> {
    pub sort: Sort,
    /// Several for `int a, b;`.
    pub names: Vec<&'a str>,
    /// The type that the node itself names as the owner, as a method of Go does.
    pub owner: Option<&'a str>,
    /// The trait of Rust's `impl Trait for Type`.
    pub of_trait: Option<&'a str>,
}

pub struct DefinitionReader<'a> {
    pub language: Language,
    pub source: &'a str,
}

impl<'a> DefinitionReader<'a> {
    pub fn read(&self, node: Node, is_in_function: bool) -> Option<Defined<'a>> {
        if !node.is_named() {
            return None;
        }
        match self.language {
            Language::Rust => self.rust(node),
            Language::Python => self.python(node, is_in_function),
            Language::Go => self.go(node, is_in_function),
            Language::Java => self.java(node),
            Language::C => self.c(node, is_in_function),
            Language::TypeScript | Language::Tsx | Language::JavaScript => {
                self.script(node, is_in_function)
            }
        }
    }

    fn rust(&self, node: Node) -> Option<Defined<'a>> {
        let sort = match node.kind() {
            "function_item" | "function_signature_item" => Sort::Function,
            "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item"
            | "associated_type" | "const_item" | "static_item" | "macro_definition" => Sort::Item,
            "mod_item" if node.child_by_field_name("body").is_some() => Sort::Item,
            "mod_item" | "enum_variant" | "field_declaration" => Sort::Minor,
            "impl_item" => {
                let of_trait = node.child_by_field_name("trait");
                return Some(Defined {
                    sort: Sort::Scope,
                    names: vec![self.type_name(node.child_by_field_name("type")?)],
                    owner: None,
                    of_trait: of_trait.map(|name| self.type_name(name)),
                });
            }
            _ => return None,
        };
        self.named_by(node, "name", sort)
    }

    fn python(&self, node: Node, is_in_function: bool) -> Option<Defined<'a>> {
        match node.kind() {
            "function_definition" => self.named_by(node, "name", Sort::Function),
            "class_definition" => self.named_by(node, "name", Sort::Item),
            "assignment" | "type_alias_statement" if !is_in_function => {
                self.named_by(node, "left", Sort::Item)
            }
            _ => None,
        }
    }

    fn go(&self, node: Node, is_in_function: bool) -> Option<Defined<'a>> {
        match node.kind() {
            "function_declaration" | "method_elem" => self.named_by(node, "name", Sort::Function),
            "method_declaration" => {
                let receiver = node.child_by_field_name("receiver")?.named_child(0)?;
                Some(Defined {
                    owner: Some(self.type_name(receiver.child_by_field_name("type")?)),
                    ..self.named_by(node, "name", Sort::Function)?
                })
            }
            _ if is_in_function => None,
            "type_spec" | "type_alias" | "const_spec" | "var_spec" => {
                self.named_by(node, "name", Sort::Item)
            }
            "field_declaration" => self.named_by(node, "name", Sort::Minor),
            _ => None,
        }
    }

    fn java(&self, node: Node) -> Option<Defined<'a>> {
        match node.kind() {
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "annotation_type_element_declaration" => self.named_by(node, "name", Sort::Overload),
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => self.named_by(node, "name", Sort::Item),
            "enum_constant" => self.named_by(node, "name", Sort::Minor),
            "field_declaration" | "constant_declaration" => {
                self.named_by(node, "declarator", Sort::Minor)
            }
            _ => None,
        }
    }

    fn c(&self, node: Node, is_in_function: bool) -> Option<Defined<'a>> {
        match node.kind() {
            "function_definition" => self.named_by(node, "declarator", Sort::Function),
            "preproc_def" | "preproc_function_def" => self.named_by(node, "name", Sort::Item),
            _ if is_in_function => None,
            "struct_specifier" | "union_specifier" | "enum_specifier" => {
                node.child_by_field_name("body")?;
                self.named_by(node, "name", Sort::Item)
            }
            "type_definition" => self.named_by(node, "declarator", Sort::Item),
            "declaration" | "field_declaration" => self.named_by(node, "declarator", Sort::Minor),
            "enumerator" => self.named_by(node, "name", Sort::Minor),
            _ => None,
        }
    }

    fn script(&self, node: Node, is_in_function: bool) -> Option<Defined<'a>> {
        let holds_function = |field| node.child_by_field_name(field).is_some_and(is_function);
        let (field, sort) = match node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "method_definition"
            | "method_signature"
            | "abstract_method_signature" => ("name", Sort::Function),
            "class_declaration"
            | "abstract_class_declaration"
            | "interface_declaration"
            | "type_alias_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module" => ("name", Sort::Item),
            "variable_declarator" | "public_field_definition" if holds_function("value") => {
                ("name", Sort::Function)
            }
            "field_definition" if holds_function("value") => ("property", Sort::Function),
            "pair" if holds_function("value") => ("key", Sort::Function),
            "assignment_expression" if holds_function("right") => return self.assigned(node),
            _ if is_in_function => return None,
            "variable_declarator" => ("name", Sort::Item),
            "public_field_definition" | "property_signature" => ("name", Sort::Minor),
            "field_definition" => ("property", Sort::Minor),
            _ => return None,
        };
        self.named_by(node, field, sort)
    }

    /// Reads `exports.open = function …` and `Pool.prototype.open = function …`.
    fn assigned(&self, node: Node) -> Option<Defined<'a>> {
        let target = node.child_by_field_name("left")?;
        let object = self.text(target.child_by_field_name("object")?);
        Some(Defined {
            owner: Some(object.trim_end_matches(".prototype"))
                .filter(|owner| is_name(owner) && !matches!(*owner, "this" | "exports")),
            ..self.named_by(target, "property", Sort::Function)?
        })
    }

    fn named_by(&self, node: Node, field: &str, sort: Sort) -> Option<Defined<'a>> {
        let mut cursor = node.walk();
        let names: Vec<&str> = node
            .children_by_field_name(field, &mut cursor)
            .map(|name| self.declared_name(name))
            .filter(|name| is_name(name))
            .collect();
        (!names.is_empty()).then_some(Defined {
            sort,
            names,
            owner: None,
            of_trait: None,
        })
    }

    /// Returns the name within a declarator, such as C's `*(*handlers[4])(int)`.
    fn declared_name(&self, mut node: Node) -> &'a str {
        while node.kind().ends_with("_declarator")
            && let Some(inner) = node
                .child_by_field_name("declarator")
                .or_else(|| node.named_child(0))
        {
            node = inner;
        }
        self.text(node).trim_start_matches("r#")
    }

    /// Returns the `Pool` of `&mut db::Pool<T>` or `*Pool[T]`.
    fn type_name(&self, node: Node) -> &'a str {
        let text = self.text(node);
        let bare = text.split(['<', '[']).next().unwrap_or_default();
        let last_word = |text: &'a str| {
            let mut words = text.rsplit(|letter| !is_name_letter(letter));
            words.find(|word| !word.is_empty())
        };
        last_word(bare).or_else(|| last_word(text)).unwrap_or("_")
    }

    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }
}

/// Returns whether the node's body may have local variables.
pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function" | "func_literal"
    )
}

/// Returns whether `parent` is a part of the definition that it holds, as `export` and `const` are.
pub fn is_wrapper(parent: Node) -> bool {
    match parent.kind() {
        "decorated_definition" | "export_statement" | "ambient_declaration" => true,
        "lexical_declaration"
        | "variable_declaration"
        | "expression_statement"
        | "type_declaration"
        | "const_declaration"
        | "var_declaration" => parent.named_child_count() == 1,
        _ => false,
    }
}

/// Returns whether the node belongs to the definition that follows it.
pub fn is_attribute(node: Node) -> bool {
    matches!(node.kind(), "attribute_item" | "decorator")
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_letter)
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_$#".contains(letter)
}
