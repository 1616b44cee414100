//! Where a folder lies in its repository, and that repository's settings.

use super::Git;

impl Git<'_> {
    /// Returns the path from the top of the checkout to this folder: empty, or ending in `/`.
    pub fn path_from_top(&self) -> Option<String> {
        self.single_line(&["rev-parse", "--show-prefix"])
    }

    /// Returns the repository's own config file, which its linked worktrees share.
    pub fn config_file(&self) -> Option<String> {
        self.single_line(&["rev-parse", "--git-path", "config"])
    }

    /// Returns the value in force, whichever config file gives it.
    pub fn setting(&self, key: &str) -> Option<String> {
        self.single_line(&["config", "--get", key])
            .filter(|value| !value.is_empty())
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
