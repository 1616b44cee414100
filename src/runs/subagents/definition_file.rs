//! The definition files of one store, and the built-in ones.

use std::sync::{Arc, LazyLock};

use super::definition::Definition;
use super::parse::{name_of_file, parse};
use crate::format::text;
use crate::model::{Diagnostic, digest, word_enum};
use crate::store::Store;

pub const FOLDER: &str = "subagents";

pub static BUILT_IN: LazyLock<[Arc<DefinitionFile>; 4]> = LazyLock::new(|| {
    [
        include_str!("../../../templates/subagents/explore.md"),
        include_str!("../../../templates/subagents/general-purpose.md"),
        include_str!("../../../templates/subagents/task-executor.md"),
        include_str!("../../../templates/subagents/code-reviewer.md"),
    ]
    .map(|text| Arc::new(DefinitionFile::from_text(Origin::BuiltIn, "", text)))
});

word_enum!(Origin { BuiltIn = "built-in", User = "user", Project = "project" });

/// What one file defines, or fails to.
#[derive(Clone)]
pub struct DefinitionFile {
    pub name: String,
    pub origin: Origin,
    /// The path to display. Empty for a built-in.
    pub file: String,
    pub definition: Result<Arc<Definition>, Diagnostic>,
    pub notices: Vec<Diagnostic>,
    /// A hash of the text that ignores the style of its line ends.
    pub(super) digest: String,
}

impl DefinitionFile {
    fn from_text(origin: Origin, file: &str, text: &str) -> Self {
        let parsed = parse(file, text);
        let in_file = |diagnostic: Diagnostic| diagnostic.in_file(file);
        Self {
            name: parsed.name,
            origin,
            file: file.into(),
            definition: parsed.definition.map(Arc::new).map_err(in_file),
            notices: parsed.notices.into_iter().map(in_file).collect(),
            digest: digest(text.replace("\r\n", "\n")),
        }
    }

    /// A file with a bad byte in it still says which definition it was to replace.
    fn from_unreadable(store: &Store, origin: Origin, problem: &Diagnostic) -> Self {
        let bytes = if let Some(path) = problem.path.strip_prefix(&store.display_path(""))
            && let Ok(Some(bytes)) = store.read_bytes(path)
        {
            bytes
        } else {
            Vec::new()
        };
        // The bad bytes must not break up the `name` line.
        let text = text::decode(&bytes).text.replace(['\0', '\u{FFFD}'], "");
        Self {
            definition: Err(problem.clone()),
            ..Self::from_text(origin, &problem.path, &text)
        }
    }
}

/// Whether the file is a README for people. One that has front matter is a definition.
pub fn is_readme(path: &str, text: &str) -> bool {
    name_of_file(path) == "readme" && !text.trim_start().starts_with("---")
}

/// Returns all the definition files of one store, broken ones too, sorted by name.
pub fn defined_in(store: &Store, origin: Origin) -> Arc<[Arc<DefinitionFile>]> {
    let folder = store.read_folder(FOLDER);
    let mut files = Vec::new();
    for document in &folder.documents {
        if !is_readme(&document.file.path, document.text()) {
            let display_path = &document.file.display_path;
            files.push(DefinitionFile::from_text(
                origin,
                display_path,
                document.text(),
            ));
        }
    }
    for problem in &folder.problems {
        files.push(DefinitionFile::from_unreadable(store, origin, problem));
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    for same_name in files.chunk_by_mut(|a, b| a.name == b.name) {
        refuse_duplicates(same_name);
    }
    files.into_iter().map(Arc::new).collect()
}

/// Marks files that share a name as broken, since to pick one would be to guess at its limits.
fn refuse_duplicates(same_name: &mut [DefinitionFile]) {
    let [first, second, ..] = &*same_name else {
        return;
    };
    let first_file = first.file.clone();
    let second_file = second.file.clone();
    for duplicate in same_name {
        if duplicate.definition.is_err() {
            continue;
        }
        let other_file = if duplicate.file == first_file {
            &second_file
        } else {
            &first_file
        };
        let message = format!("the name `{}` is also that of {other_file}", duplicate.name);
        let problem = Diagnostic::new(1, message, "Rename one").in_file(&duplicate.file);
        duplicate.definition = Err(problem);
    }
}
