//! The store's files in one commit, or in the working tree.

use std::collections::BTreeMap;

use super::range::Commit;
use crate::git::{Git, Objects};
use crate::model::limits::FILE_BYTES;
use crate::model::{Error, Result};
use crate::store::{FOLDER, Store, ignored_folder, is_editor_temp, within_store};

pub struct Snapshot<'a> {
    /// By path within the store.
    pub files: BTreeMap<String, File>,
    /// Set for the working tree.
    on_disk: Option<&'a Store>,
}

/// Its name as a git object, where it has one. A link has none.
pub type File = Option<String>;

pub enum Content {
    Absent,
    Bytes(Vec<u8>),
    /// A link, a special file, or one past the limit.
    Unreadable,
}

impl<'a> Snapshot<'a> {
    pub fn of_commit(git: &Git, commit: &Commit) -> Result<Self> {
        let listed = git
            .files_in_commit(&commit.object, FOLDER)
            .ok_or_else(lacking)?;
        let mut files = BTreeMap::new();
        for (shown, file) in listed {
            let object = file.is_regular.then_some(file.object);
            files.extend(shared_path(&shown)?.map(|path| (path, object)));
        }
        Ok(Self {
            files,
            on_disk: None,
        })
    }

    /// Only files that `base` has too are given a name, as no other can be unchanged.
    pub fn of_working_tree(git: &Git, store: &'a Store, base: &Self) -> Result<Self> {
        let listed = git.unignored_files(FOLDER).ok_or_else(|| {
            Error::invalid("Git could not list the store's files. `git status` may say why.")
        })?;
        let mut files = BTreeMap::new();
        for shown in &listed {
            files.extend(shared_path(shown)?.map(|path| (path, None)));
        }
        if files.is_empty()
            && base.files.is_empty()
            && store
                .paths("")?
                .iter()
                .any(|path| ignored_folder(path).is_none())
        {
            return Err(Error::invalid(format!(
                "Git ignores {FOLDER}, so it has no versions to compare. \
                 `git check-ignore -v {FOLDER}/*` names the rule."
            )));
        }
        let is_absent = |path| store.metadata(path).is_none();
        if git
            .skipped_files(FOLDER)
            .iter()
            .filter_map(|it| within_store(it))
            .any(is_absent)
        {
            return Err(Error::invalid(format!(
                "This sparse checkout leaves out files of the store. \
                 Run `git sparse-checkout add {FOLDER}`, or compare two commits with A..B."
            )));
        }
        let is_comparable = |path: &String| {
            base.files.contains_key(path)
                && store
                    .metadata(path)
                    .is_some_and(|it| it.is_file() && it.len() <= FILE_BYTES)
        };
        let (dir, comparable) = (
            store.dir(),
            files.iter_mut().filter(|it| is_comparable(it.0)),
        );
        let (places, slots): (Vec<_>, Vec<_>) = comparable
            .map(|(path, slot)| (dir.join(path), slot))
            .unzip();
        // Without names, every file is read and compared, which is only slower.
        for (slot, name) in slots
            .into_iter()
            .zip(git.object_names(&places).unwrap_or_default())
        {
            *slot = Some(name);
        }
        Ok(Self {
            files,
            on_disk: Some(store),
        })
    }

    pub fn has_same(&self, other: &Self, path: &str) -> bool {
        let name = self.files.get(path);
        name.is_some_and(Option::is_some) && name == other.files.get(path)
    }

    pub fn read(&self, path: &str, objects: &mut Objects) -> Result<Content> {
        Ok(match (self.files.get(path), self.on_disk) {
            (None, _) => Content::Absent,
            (Some(_), Some(store)) => store.read_bytes(path).map_or(Content::Unreadable, |it| {
                it.map_or(Content::Absent, Content::Bytes)
            }),
            (Some(None), None) => Content::Unreadable,
            (Some(Some(object)), None) => {
                match objects.read(object, FILE_BYTES + 1).ok_or_else(lacking)? {
                    bytes if bytes.len() as u64 > FILE_BYTES => Content::Unreadable,
                    bytes => Content::Bytes(bytes),
                }
            }
        })
    }
}

/// The path within the store, unless the file is one checkout's own or an editor's.
fn shared_path(shown: &str) -> Result<Option<String>> {
    let path = within_store(shown)
        .filter(|path| !path.is_empty())
        .ok_or_else(|| {
            Error::invalid(format!(
                "{FOLDER} is a link, a file or a repository of its own, so this repository has no \
             versions of its files. Put the real folder here."
            ))
        })?;
    Ok((ignored_folder(path).is_none() && !is_editor_temp(path)).then(|| path.into()))
}

fn lacking() -> Error {
    Error::not_found(format!(
        "This clone lacks some versions of the store's files, and agi-mcp fetches nothing. \
         In a partial clone, `git diff REF -- {FOLDER}` fetches them."
    ))
}
