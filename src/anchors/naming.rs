//! The names of symbols, as a caller gives them and as they are offered.

use std::collections::HashSet;

use super::content::{FileContent, FileVersion};
use super::sought::lines_of_symbol;
use crate::model::field::FILES;
use crate::model::{Anchor, Entry, Result, excerpt};
use crate::syntax::{CodeOutline, Symbol, last_name};
use crate::workspace::Call;

const MAX_OFFERED: usize = 10;
const MAX_NAME_CHARS: usize = 200;
/// A shorter name is too likely a word of the sentence.
const MIN_SUGGESTED_CHARS: usize = 3;

/// Fails unless `name` means one symbol of the file. It warns if the file's text must stand in.
pub fn check_symbol(call: &Call, anchor: &Anchor, name: &str, file: &FileVersion) -> Result<()> {
    let path = &anchor.path;
    let invalid = |why: String| Err(Anchor::invalid(&anchor.to_string(), &why));
    let outline = file.code().map(|code| &code.outline);
    if let Some(outline) = outline {
        match &outline.symbols_named(name)[..] {
            [] => {}
            [_] => return Ok(()),
            several => {
                let candidates = listed(path, outline, several);
                return invalid(format!("is ambiguous. Give one of: {candidates}"));
            }
        }
    }
    if lines_of_symbol(file, name).is_some() {
        call.warn(format!(
            "{path} cannot be parsed for its symbols, so {anchor} goes by the text of the whole \
             file. Lines would be narrower."
        ));
        return Ok(());
    }
    let mut symbols = outline.map(CodeOutline::symbols).unwrap_or_default();
    let wanted = last_name(name).to_lowercase();
    symbols.sort_by_cached_key(|symbol| {
        let own = last_name(&symbol.name()).to_lowercase();
        let likeness = strsim::jaro_winkler(&own, &wanted);
        (
            own != wanted && symbol.is_minor(),
            ((1.0 - likeness) * 1e3) as u32,
        )
    });
    match outline.filter(|_| !symbols.is_empty()) {
        Some(outline) => invalid(format!(
            "names no symbol of that file. The nearest are: {}",
            listed(path, outline, &symbols)
        )),
        None => invalid("names nothing in that file. Give the path alone, or with lines".into()),
    }
}

fn listed(path: &str, outline: &CodeOutline, symbols: &[Symbol]) -> String {
    let mut items = Vec::new();
    for symbol in symbols.iter().take(MAX_OFFERED) {
        let anchor = anchor_of(path, outline, symbol).to_string();
        items.push(excerpt(&anchor, path.len() + MAX_NAME_CHARS));
    }
    if symbols.len() > items.len() {
        items.push(format!("and {} more", symbols.len() - items.len()));
    }
    items.join(", ")
}

/// Overloads have no name of their own, so they go by their lines.
fn anchor_of(path: &str, outline: &CodeOutline, symbol: &Symbol) -> Anchor {
    let name = outline.unique_name(symbol);
    Anchor {
        path: path.into(),
        lines: name.is_none().then(|| symbol.lines()),
        symbol: name,
    }
}

/// Returns the symbols that the entry's text names, of the files that it is anchored to as a whole.
pub fn suggested_anchors(call: &Call, entry: &Entry) -> Vec<String> {
    let is_boundary = |letter: char| !letter.is_alphanumeric() && !"_$".contains(letter);
    let words: HashSet<&str> = entry.text.split(is_boundary).collect();
    let files = entry.get(FILES).unwrap_or_default();
    let mut suggested = Vec::new();
    for anchor in files.iter().map(|file| Anchor::parse(file)) {
        if anchor.is_part() || entry.guards_its_files() {
            continue;
        }
        let content = FileContent::read(call.root(), &anchor.path);
        let Some(code) = content.file().and_then(FileVersion::code) else {
            continue;
        };
        let named = named_symbols(&code.outline, &words);
        for symbol in named.iter().take(MAX_OFFERED) {
            suggested.push(anchor_of(&anchor.path, &code.outline, symbol).to_string());
        }
    }
    suggested.retain(|anchor| !files.contains(anchor));
    suggested.truncate(MAX_OFFERED);
    suggested
}

/// Of several methods with one name, it keeps those whose type is named too, if any is.
fn named_symbols<'a>(outline: &'a CodeOutline, words: &HashSet<&str>) -> Vec<Symbol<'a>> {
    let is_named_in_full = |name: &str| name.split('.').all(|step| words.contains(step));
    let mut symbols = outline.symbols();
    symbols.retain(|symbol| {
        let name = symbol.name();
        let own = last_name(&name);
        words.contains(own)
            && (own.len() >= MIN_SUGGESTED_CHARS || (own != name && is_named_in_full(&name)))
            && (!symbol.is_minor() || own.contains('_') || is_named_in_full(&name))
    });
    let names = symbols.iter().map(Symbol::name);
    let in_full: Vec<String> = names.filter(|name| is_named_in_full(name)).collect();
    symbols.retain(|symbol| {
        let name = symbol.name();
        in_full.contains(&name)
            || in_full
                .iter()
                .all(|full| last_name(full) != last_name(&name))
    });
    symbols
}
