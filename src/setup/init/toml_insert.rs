//! Adds keys to a TOML file. It splices the text, since printing the parsed document again would
//! change its line ends.

use toml_edit::{Item, Key};

use super::project_file::{gap_after, parse_toml};
use crate::format::Source;
use crate::format::source::Splice;
use crate::model::Diagnostic;

/// A table's keys, each with its value as TOML.
pub type Members = [(String, String)];

/// Returns `config` with a new table at `path`: at the end of the file, or within the inline table
/// that `path` leads into, to which no later header may add.
pub fn with_table(config: &Source, path: &[&str], members: &Members) -> Result<Source, Diagnostic> {
    let document = parse_toml(&config.text)?;
    let mut deepest = document.as_item();
    let mut rest = path;
    while let [key, below @ ..] = rest
        && let Some(item) = deepest.get(key)
    {
        (deepest, rest) = (item, below);
    }
    let pairs: Vec<String> = members
        .iter()
        .map(|(key, value)| format!("{} = {value}", Key::new(key)))
        .collect();
    let splice = if let Some(table) = deepest.as_inline_table()
        && let Some(span) = deepest.span()
    {
        let separator = if table.is_empty() { " " } else { "," };
        let member = format!(" {} = {{ {} }}{separator}", dotted(rest), pairs.join(", "));
        let after_brace = span.start + 1;
        Splice::insert(after_brace, member)
    } else {
        let gap = gap_after(&config.text);
        let table = format!("{gap}[{}]\n{}\n", dotted(path), pairs.join("\n"));
        Splice::insert(config.text.len(), table)
    };
    let edited = config.spliced(vec![splice]);
    if !parse_toml(&edited.text).is_ok_and(|read| item_at(read.as_item(), path).is_some()) {
        let message = format!("`{}` cannot be added here", dotted(path));
        return Err(Diagnostic::new(1, message, "Add it in an editor"));
    }
    Ok(edited)
}

pub fn item_at<'a>(top: &'a Item, path: &[&str]) -> Option<&'a Item> {
    path.iter().try_fold(top, |item, key| item.get(key))
}

/// Returns a list of texts as TOML.
pub fn list(words: &[String]) -> String {
    words.iter().collect::<toml_edit::Array>().to_string()
}

fn dotted(path: &[&str]) -> String {
    let keys: Vec<String> = path.iter().map(|key| Key::new(*key).to_string()).collect();
    keys.join(".")
}
