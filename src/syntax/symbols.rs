//! Finding definitions by the names that people give them.

use std::ops::{Range, RangeInclusive};

use super::definitions::Sort;

/// One definition in a file.
pub struct SymbolDefinition {
    /// What it is within, from the outside in, and then its own name.
    pub(super) path: Vec<String>,
    /// The trait that it implements, which tells `Display`'s `fmt` from `Debug`'s.
    pub(super) of_trait: Option<String>,
    pub(super) sort: Sort,
    pub(super) tokens: Range<usize>,
    pub(super) lines: RangeInclusive<usize>,
    /// The line of its name, or near it: below most attributes.
    pub(super) name_line: usize,
}

/// The definitions that one name stands for: mostly one, but a getter and its setter, or a
/// function and its signatures, go together.
pub struct Symbol<'a> {
    /// Never empty.
    parts: Vec<&'a SymbolDefinition>,
}

impl<'a> Symbol<'a> {
    /// Returns `Type.method`.
    pub fn name(&self) -> String {
        self.parts[0].path.join(".")
    }

    /// Returns `Type.Trait.method` for a trait's method, and else the same as [`Self::name`].
    pub fn long_name(&self) -> String {
        self.parts[0].long_path().join(".")
    }

    pub fn is_minor(&self) -> bool {
        self.parts[0].sort == Sort::Minor
    }

    pub fn lines(&self) -> RangeInclusive<usize> {
        let last = self.parts[self.parts.len() - 1];
        *self.parts[0].lines.start()..=*last.lines.end()
    }

    pub fn name_line(&self) -> usize {
        self.parts[0].name_line
    }

    /// Returns the indexes of each part's tokens.
    pub fn token_runs(&self) -> impl Iterator<Item = Range<usize>> + use<'_, 'a> {
        self.parts.iter().map(|part| part.tokens.clone())
    }
}

impl SymbolDefinition {
    fn long_path(&self) -> Vec<&str> {
        let mut path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        if let Some(of_trait) = &self.of_trait {
            path.insert(path.len() - 1, of_trait);
        }
        path
    }

    /// Returns how well the names fit, where less is better.
    fn fit(&self, names: &[&str]) -> Option<(bool, u8)> {
        if self.path.last()? != names.last()? {
            return None;
        }
        let long_path = self.long_path();
        let mut steps = long_path.iter();
        let closeness = if long_path == names {
            0
        } else if self.path == names {
            1
        } else if names.iter().all(|name| steps.any(|step| step == name)) {
            2
        } else {
            return None;
        };
        Some((self.sort == Sort::Minor, closeness))
    }

    fn goes_with(&self, other: &Self) -> bool {
        let stands_alone = |one: &Self| one.sort == Sort::Overload || one.of_trait.is_some();
        self.path == other.path
            && (self.sort == Sort::Minor) == (other.sort == Sort::Minor)
            && !stands_alone(self)
            && !stands_alone(other)
    }
}

/// Returns the symbols that `name` fits, the best first, each with its rank.
pub(super) fn ranked<'a>(
    definitions: &'a [SymbolDefinition],
    name: &str,
) -> Vec<((bool, u8), Symbol<'a>)> {
    let names: Vec<&str> = steps(name).collect();
    let fitting = definitions.iter().filter(|one| one.fit(&names).is_some());
    let mut ranked = Vec::new();
    for symbol in grouped(fitting) {
        ranked.extend(symbol.parts[0].fit(&names).map(|fit| (fit, symbol)));
    }
    ranked.sort_by_key(|(fit, _)| *fit);
    ranked
}

/// Returns the symbols that the definitions make up, in the order of the file.
pub(super) fn grouped<'a>(
    definitions: impl Iterator<Item = &'a SymbolDefinition>,
) -> Vec<Symbol<'a>> {
    let mut by_path: Vec<&SymbolDefinition> = definitions.collect();
    by_path.sort_by_key(|one| (&one.path, one.sort == Sort::Minor, one.tokens.start));
    let mut symbols: Vec<Symbol> = by_path
        .chunk_by(|one, other| one.goes_with(other))
        .map(|parts| Symbol {
            parts: parts.into(),
        })
        .collect();
    symbols.sort_by_key(|symbol| symbol.parts[0].tokens.start);
    symbols
}

fn steps(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', ':']).filter(|step| !step.is_empty())
}

/// Returns the `method` of `Type.method` or `Type::method`.
pub fn last_name(name: &str) -> &str {
    steps(name).last().unwrap_or(name)
}
