//! The definitions that a project can run: built in, the user's, then its own, the later winning.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::definition::Definition;
use super::parse::{Parsed, name_of_file, parse, slug};
use super::trust;
use crate::config::approvals::Request;
use crate::model::{Diagnostic, Error, Result, digest, excerpt, word_enum};
use crate::store::Store;
use crate::workspace::Call;

pub const FOLDER: &str = "subagents";
const BUILT_IN: [&str; 4] = [
    include_str!("../../../templates/subagents/explore.md"),
    include_str!("../../../templates/subagents/general-purpose.md"),
    include_str!("../../../templates/subagents/task-executor.md"),
    include_str!("../../../templates/subagents/code-reviewer.md"),
];

word_enum!(Origin { BuiltIn = "built-in", User = "user", Project = "project" });

/// What one file defines, or fails to.
#[derive(Clone)]
pub struct DefinitionFile {
    pub name: String,
    pub origin: Origin,
    /// Empty for a built-in.
    pub file: String,
    pub definition: Result<Arc<Definition>, Diagnostic>,
    pub notices: Vec<Diagnostic>,
    /// Of its text, line ends aside.
    pub(super) digest: String,
}

impl DefinitionFile {
    fn read(origin: Origin, file: &str, text: &str) -> Self {
        let Parsed {
            name,
            definition,
            notices,
        } = parse(file, text);
        Self {
            name,
            origin,
            file: file.into(),
            definition: definition
                .map(Arc::new)
                .map_err(|problem| problem.in_file(file)),
            notices: notices
                .into_iter()
                .map(|notice| notice.in_file(file))
                .collect(),
            digest: digest(text.replace("\r\n", "\n")),
        }
    }
}

/// A README is for people, unless it has front matter.
pub fn is_readme(path: &str, text: &str) -> bool {
    name_of_file(path) == "readme" && !text.trim_start().starts_with("---")
}

type Layer = Arc<[Arc<DefinitionFile>]>;

/// All that one store defines.
pub fn defined_in(store: &Store, origin: Origin) -> Layer {
    let folder = store.folder(FOLDER);

    let documents = folder
        .documents()
        .filter(|it| !is_readme(&it.file.path, it.text()));
    let read = documents.map(|it| DefinitionFile::read(origin, &it.file.display_path, it.text()));
    let unread = folder.problems().map(|problem| {
        // A file with a bad byte in it still says which definition it was to replace.
        let path = problem.path.strip_prefix(&store.display_path(""));
        let bytes = path
            .and_then(|path| store.read_bytes(path).ok()?)
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).replace(['\0', '\u{FEFF}', '\u{FFFD}'], "");
        DefinitionFile {
            definition: Err(problem.clone()),
            ..DefinitionFile::read(origin, &problem.path, &text)
        }
    });
    let mut all: Vec<DefinitionFile> = read.chain(unread).collect();
    all.sort_by(|one, other| one.name.cmp(&other.name));
    // To pick one of two would be to guess at its limits.
    for twins in all
        .chunk_by_mut(|one, other| one.name == other.name)
        .filter(|it| it.len() > 1)
    {
        let files = [twins[0].file.clone(), twins[1].file.clone()];
        for twin in twins.iter_mut().filter(|twin| twin.definition.is_ok()) {
            let other = &files[usize::from(files[0] == twin.file)];
            let message = format!("the name `{}` is also that of {other}", twin.name);
            twin.definition = Err(Diagnostic::new(1, message, "Rename one").in_file(&twin.file));
        }
    }
    all.into_iter().map(Arc::new).collect()
}

/// The definition that a name means.
pub struct Subagent {
    pub defined: Arc<DefinitionFile>,
    pub replaced: Option<Arc<DefinitionFile>>,
}

impl Subagent {
    /// What it needs the user to approve, with its scripts as they are now.
    pub fn request(&self, call: &Call) -> Option<Request> {
        let is_untrusted = self.defined.origin == Origin::Project;
        is_untrusted
            .then(|| trust::request(call.root(), &self.defined, self.replaced.as_deref()))?
    }

    /// One that may not run fails, and never gives way to the one that it replaces.
    pub fn runnable(&self, call: &Call) -> Result<Arc<Definition>> {
        let definition = self.defined.definition.clone()?;
        match self.request(call) {
            Some(request) if !call.policy().has_approved(&request) => Err(Error::denied(format!(
                "The subagent `{}` in {} is not approved as it is now. It asks to {}. Ask the user \
                 to review it by running `agi-mcp trust` in {}.",
                definition.name,
                self.defined.file,
                excerpt(&request.asks.join("; "), 200),
                call.root().display()
            ))),
            _ => Ok(definition),
        }
    }
}

fn layered(user: Option<&Store>, call: Option<&Store>) -> BTreeMap<String, Subagent> {
    static BUILT: LazyLock<Layer> = LazyLock::new(|| {
        BUILT_IN
            .map(|text| Arc::new(DefinitionFile::read(Origin::BuiltIn, "", text)))
            .into()
    });
    let stores = [(user, Origin::User), (call, Origin::Project)];
    let layers = stores
        .into_iter()
        .filter_map(|(store, origin)| Some(defined_in(store?, origin)));
    let mut all = BTreeMap::<_, Subagent>::new();
    for layer in [BUILT.clone()].into_iter().chain(layers) {
        for defined in layer
            .chunk_by(|one, other| one.name == other.name)
            .map(|it| it[0].clone())
        {
            let replaced = all.remove(&defined.name).map(|earlier| earlier.defined);
            all.insert(defined.name.clone(), Subagent { defined, replaced });
        }
    }
    all
}

/// By name.
pub fn all(call: &Call) -> Vec<Subagent> {
    layered(call.stores().user().map(Arc::as_ref), Some(call.store()))
        .into_values()
        .collect()
}

pub fn find(call: &Call, name: &str) -> Result<Subagent> {
    let mut all = layered(call.stores().user().map(Arc::as_ref), Some(call.store()));
    // A file or folder that could not be opened may hold a definition of any name.
    for store in call.stores().user().into_iter().chain([call.store()]) {
        store
            .folder(FOLDER)
            .problems()
            .for_each(|problem| call.warn(problem));
    }
    all.remove(&slug(name)).ok_or_else(|| {
        let names = excerpt(&Vec::from_iter(all.into_keys()).join(", "), 600);
        Error::not_found(format!(
            "There is no subagent `{}`. Use one of: {names}.",
            excerpt(name, 60)
        ))
    })
}

/// The definition of that name as it is now, if it may run.
pub fn runnable(call: &Call, name: &str) -> Result<Arc<Definition>> {
    find(call, name)?.runnable(call)
}

/// Returns all that may run where there is no project: the built-in ones and the user's.
pub fn runnable_anywhere(user: Option<&Store>) -> Vec<Arc<Definition>> {
    let all = layered(user, None).into_values();
    all.filter_map(|subagent| subagent.defined.definition.clone().ok())
        .collect()
}

/// Returns all that may run in the project.
pub fn all_runnable(call: &Call) -> Vec<Arc<Definition>> {
    all(call)
        .iter()
        .filter_map(|subagent| subagent.runnable(call).ok())
        .collect()
}
