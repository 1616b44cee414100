//! Which files of a source git ignores. They are private or generated, and memory is committed.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::format::text::decode;

const IGNORE_FILE: &str = ".gitignore";
const EXCLUDE_FILE: &str = ".git/info/exclude";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The rules in force during a walk that goes depth first.
pub struct IgnoreRules {
    /// The folder that is walked, with its links resolved.
    folder: PathBuf,
    /// The outermost first.
    files: Vec<Gitignore>,
}

impl IgnoreRules {
    /// Reads the rules of `folder`, and of the folders above it in its repository or project.
    pub fn of(folder: &Path, project_root: &Path) -> Self {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let top = top_above(&folder, project_root).to_owned();
        let mut downwards: Vec<PathBuf> = folder
            .ancestors()
            .take_while(|above| above.starts_with(&top))
            .map(PathBuf::from)
            .collect();
        downwards.reverse();

        let mut rules = Self {
            folder,
            files: Vec::new(),
        };
        rules.add_file(&top, EXCLUDE_FILE);
        for above in downwards {
            // Whoever names an ignored folder wants it, so the rules that hide it do not count.
            if above != top && rules.matches(&above, true) {
                rules.files.clear();
            }
            rules.add_file(&above, IGNORE_FILE);
        }
        rules
    }

    /// Returns whether the next item of the walk is ignored. A folder that is not adds its rules.
    pub fn visit(&mut self, relative_path: &Path, is_folder: bool) -> bool {
        let path = self.folder.join(relative_path);
        self.files.retain(|file| path.starts_with(file.path()));
        let is_ignored = self.matches(&path, is_folder);
        if is_folder && !is_ignored {
            self.add_file(&path, IGNORE_FILE);
        }
        is_ignored
    }

    /// The innermost file that has a rule for the path decides.
    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let innermost_first = self.files.iter().rev();
        innermost_first
            .map(|file| file.matched(path, is_folder))
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    /// Like git, this follows no link and passes over a line that is no pattern.
    fn add_file(&mut self, folder: &Path, name: &str) {
        let path = folder.join(name);
        let is_readable = path
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES);
        if !is_readable {
            return;
        }
        let bytes = fs::read(&path).unwrap_or_default();
        let mut builder = GitignoreBuilder::new(folder);
        for line in decode(&bytes).text.lines() {
            let _ = builder.add_line(None, line);
        }
        if let Ok(file) = builder.build() {
            self.files.push(file);
        }
    }
}

/// Returns the repository that holds `folder`, or else the project, or else `folder` itself.
fn top_above<'a>(folder: &'a Path, project_root: &'a Path) -> &'a Path {
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    match repository {
        Some(repository) => repository,
        None if folder.starts_with(project_root) => project_root,
        None => folder,
    }
}
