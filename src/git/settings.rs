//! Where a folder lies in its repository, and that repository's settings.

use super::Git;
use super::failure::GitFailure;

impl Git<'_> {
    /// Returns the path from the top of the checkout to this folder: empty, or ending in `/`.
    pub fn path_from_top(&self) -> Option<String> {
        if let Some(prefix) = self.single_line(&["rev-parse", "--show-prefix"]) {
            return Some(prefix);
        }
        // Git is missing, or refuses the repository.
        let from_top = self.folder.strip_prefix(self.checkout()?).ok()?;
        let names = from_top.iter().map(|name| format!("{}/", name.display()));
        Some(names.collect())
    }

    /// Returns the repository's own config file, which its linked worktrees share.
    pub fn config_file(&self) -> Result<String, GitFailure> {
        let path = self.try_output(&["rev-parse", "--git-path", "config"])?;
        Ok(String::from_utf8_lossy(&path).trim_end().into())
    }

    /// Returns the value in force, whichever config file gives it.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.single_line(&["config", "--get", key])
            .filter(|value| !value.is_empty())
    }

    pub(super) fn is_switched_off(&self, key: &str) -> bool {
        self.single_line(&["config", "--bool", "--get", key])
            .is_some_and(|value| value == "false")
    }

    /// Writes to the repository's own config file. Returns whether git did.
    pub fn set(&self, key: &str, value: &str) -> bool {
        self.output(&["config", "--local", key, value]).is_some()
    }

    fn single_line(&self, args: &[&str]) -> Option<String> {
        let text = self.text(args)?;
        Some(text.trim_end_matches(['\n', '\r']).into())
    }
}
