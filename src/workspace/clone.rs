//! Which clone a project is in. All worktrees of a clone agree on that, and nothing else does.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::git::{Membership, RepoPaths};

const MAX_NAME_CHARS: usize = 40;
const HASH_BYTES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectClone {
    membership: Membership,
    /// From the top of the checkout to the project. Two projects in one repository share nothing.
    subfolder: PathBuf,
    key: String,
}

impl ProjectClone {
    /// Looks at a few small files, and runs no git. `root` must be canonical.
    pub fn of(root: &Path) -> Self {
        let (membership, subfolder) = match RepoPaths::find(root) {
            Some(repo) => {
                let subfolder = root.strip_prefix(&repo.checkout).unwrap_or(root);
                (repo.membership(), subfolder.to_path_buf())
            }
            // It keeps its key if it becomes a repository.
            None => (
                Membership::of_main_checkout(root.join(".git")),
                PathBuf::new(),
            ),
        };
        Self {
            key: key_of(&membership.common_dir, &subfolder),
            membership,
            subfolder,
        }
    }

    /// Returns `<name>-<hash>`, which stays the same until the clone is moved.
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.membership.is_linked_worktree
    }

    /// Returns the project's root in each checkout of the clone.
    pub fn roots(&self) -> Vec<PathBuf> {
        let checkouts = self.membership.named_checkouts().into_iter();
        checkouts
            .filter_map(|checkout| dunce::canonicalize(checkout.join(&self.subfolder)).ok())
            .filter(|root| Self::of(root).key == self.key)
            .collect()
    }
}

fn key_of(common_dir: &Path, subfolder: &Path) -> String {
    let mut hasher = Sha256::new();
    hasher.update(common_dir.as_os_str().as_encoded_bytes());
    hasher.update([0]);
    hasher.update(subfolder.as_os_str().as_encoded_bytes());
    let hash = hex::encode(&hasher.finalize()[..HASH_BYTES]);
    let name = subfolder.file_name().or_else(|| clone_name(common_dir));
    format!("{}-{hash}", plain_name(name.unwrap_or_default()))
}

/// Returns `shop` for `shop/.git`, `shop/.bare`, `shop.git` and `.git/modules/shop`.
fn clone_name(common_dir: &Path) -> Option<&OsStr> {
    let name = common_dir.file_name()?;
    if name.as_encoded_bytes().starts_with(b".") {
        common_dir.parent()?.file_name()
    } else if common_dir.extension() == Some("git".as_ref()) {
        common_dir.file_stem()
    } else {
        Some(name)
    }
}

/// Returns a name that every file system takes, and no shell minds.
fn plain_name(name: &OsStr) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
    let name = name.to_string_lossy();
    let words: Vec<&str> = name
        .split(|letter| !is_plain(letter))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return "project".into();
    }
    words.join("-").chars().take(MAX_NAME_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::{Path, key_of};

    #[test]
    fn a_key_is_named_for_the_project() {
        let cases = [
            ("/src/shop/.git", "", "shop"),
            ("/src/shop/.bare", "", "shop"),
            ("/src/shop.git", "", "shop"),
            ("/src/shop/.git/modules/next.js", "", "next.js"),
            ("/src/shop/.git", "services/api", "api"),
            ("/src/.My $hop/.git", "", "My-hop"),
            ("/src/商店/.git", "", "project"),
            ("/.git", "", "project"),
        ];
        for (common_dir, subfolder, name) in cases {
            let key = key_of(Path::new(common_dir), Path::new(subfolder));
            assert_eq!(key.rsplit_once('-').unwrap().0, name);
        }
    }

    /// Another key would lose every user their private folders.
    #[test]
    fn a_key_is_the_same_in_every_release() {
        let key = key_of(Path::new("/src/shop/.git"), Path::new("api"));
        assert_eq!(key, "api-0453b3c6e596f863");
    }
}
