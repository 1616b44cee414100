//! Finding the rule files that may bear on some paths. Every tool event asks, so this looks only
//! at the folders above those paths, and not at git. As for their own clients, untracked ones count.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use super::choice::DocChoice;
use super::role::{RULE_FOLDERS, RuleFile};
use crate::model::{LinkPolicy, RepoPath};

/// Of the folders above one call's files. The outermost come first.
const MAX_PACKAGES: usize = 100;
/// Of the files and folders in one folder of rules.
const MAX_LISTED: usize = 1_000;

/// Returns the rule files of the project's root, and of each folder that holds one of `paths`.
pub fn rules_above(root: &Path, paths: &[String], choice: &DocChoice) -> Vec<String> {
    let mut rules = Vec::new();
    if choice.is_off() {
        return rules;
    }
    let mut packages = BTreeSet::from([(0, Path::new(""))]);
    for path in paths {
        let above = Path::new(path).ancestors().skip(1);
        packages.extend(above.map(|folder| (folder.iter().count(), folder)));
    }
    for (_, package) in packages.into_iter().take(MAX_PACKAGES) {
        for (folder, _) in RULE_FOLDERS {
            rules.extend(files_below(root, &package.join(folder)));
        }
    }
    rules.retain(|path| RuleFile::at(path).is_some() && choice.includes(path));
    rules
}

fn files_below(root: &Path, folder: &Path) -> Vec<String> {
    let abs_path = root.join(folder);
    if !abs_path.is_dir() || RepoPath::resolve(root, folder, LinkPolicy::FollowInside).is_err() {
        return Vec::new();
    }
    let mut files = Vec::new();
    for item in WalkDir::new(abs_path)
        .into_iter()
        .take(MAX_LISTED)
        .flatten()
    {
        if !item.file_type().is_dir()
            && let Ok(path) = item.path().strip_prefix(root)
            && let Some(path) = path.to_str()
        {
            files.push(path.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    files
}
